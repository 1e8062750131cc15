package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	// jobsPerOrigin keeps a run gentle on a server that hosts many targets.
	jobsPerOrigin = 4
	// jobsForLarge is how many replies of the largest size fit in the [budget].
	jobsForLarge = 4
)

// queue holds the targets of one origin, which share a client and its
// connections. Any other target has a queue to itself.
type queue struct {
	mu sync.Mutex
	// waiting holds indexes of targets, and working counts those taken from it.
	waiting []int
	working int
	client  *safehttp.Client
}

// lanes returns the queues of the targets that have no result yet, each once for every job
// that may work on it. Every queue comes once before any comes twice, so a slow origin
// holds up no other.
func lanes(targets []Target, results []*result.Target) []*queue {
	var queues []*queue
	byOrigin := map[safehttp.Origin]*queue{}
	for i, target := range targets {
		if results[i] != nil {
			continue
		}
		q := byOrigin[target.origin]
		if q == nil || target.address == nil {
			q = new(queue)
			byOrigin[target.origin] = q
			queues = append(queues, q)
		}
		q.waiting = append(q.waiting, i)
	}
	var all []*queue
	for lane := range jobsPerOrigin {
		for _, q := range queues {
			if lane < len(q.waiting) {
				all = append(all, q)
			}
		}
	}
	return all
}

// take returns the next target's index. The client is made on first use and
// closed after the last, so a run over many origins holds few connections.
func (q *queue) take(r *run) (index int, client *safehttp.Client, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return 0, nil, false
	}
	index, q.waiting = q.waiting[0], q.waiting[1:]
	q.working++
	if target := r.targets[index]; q.client == nil && target.address != nil {
		q.client = safehttp.New(target.origin, r.http)
	}
	return index, q.client, true
}

func (q *queue) finish() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.working--
	if q.working == 0 && len(q.waiting) == 0 && q.client != nil {
		q.client.Close()
		q.client = nil
	}
}

// checkAll returns a result for every target. An error is a local one, such as
// running out of file descriptors, and stops the run.
func (r *run) checkAll(parent context.Context) ([]*result.Target, error) {
	ctx, abort := context.WithCancel(parent)
	defer abort()
	var (
		results = make([]*result.Target, len(r.targets))
		mu      sync.Mutex
		done    int
		failure error
	)
	record := func(index int, checked *result.Target, err error) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case errors.Is(err, errPutOff):
			return
		case err != nil:
			failure = cmp.Or(failure, err)
			abort()
		default:
			checked.Ledger.Compact()
			results[index] = checked
		}
		done++
		if r.progress != nil {
			r.progress(done)
		}
	}

	// Each round takes the targets that were put off. Alone in the last one, none can be.
	for _, jobs := range []int{r.jobs, min(r.jobs, jobsForLarge), 1} {
		if failure == nil {
			r.checkRound(ctx, jobs, lanes(r.targets, results), record)
		}
	}
	return results, failure
}

// checkRound passes each target of the lanes to record, with what its check returned.
func (r *run) checkRound(ctx context.Context, jobs int, lanes []*queue, record func(int, *result.Target, error)) {
	work := make(chan *queue)
	var workers sync.WaitGroup
	for range min(jobs, len(lanes)) {
		workers.Go(func() {
			for q := range work {
				for index, client, ok := q.take(r); ok; index, client, ok = q.take(r) {
					checked, err := r.checkSafely(ctx, index, client)
					q.finish()
					record(index, checked, err)
				}
			}
		})
	}
	for _, q := range lanes {
		work <- q
	}
	close(work)
	workers.Wait()
}

// checkSafely turns a panic into an error, since the caller of Check could not
// recover one from this goroutine.
func (r *run) checkSafely(ctx context.Context, index int, client *safehttp.Client) (_ *result.Target, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error while checking %s, which is a bug in dryfit: %s", r.targets[index].shown, check.Line(fmt.Sprint(cause)))
		}
		if err != nil { // it may name what the server lists
			err = r.targets[index].Secrets().HideError(err)
		}
	}()
	return r.checkOne(ctx, index, client)
}

// takeTurn waits until a stdio server may run, and returns the function that ends its turn.
// With more of them than cores, each would start so slowly that it looked broken.
func (r *run) takeTurn(ctx context.Context, target Target) (end func()) {
	if target.command == nil {
		return func() {}
	}
	select {
	case r.turns <- struct{}{}:
		return func() { <-r.turns }
	case <-ctx.Done():
		return func() {}
	}
}
