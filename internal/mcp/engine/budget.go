package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/dryfit/dryfit/internal/mcp"
)

// A run's memory follows what servers have sent and is not yet judged. Tests lower these limits.
var (
	// ownBytes is what any target may receive, whatever the others do.
	ownBytes = 1 << 20
	// sharedBytes is what the targets being checked may receive beyond that, together.
	sharedBytes = 64 << 20
	// mostBytes is what one target may receive even alone.
	mostBytes = 96 << 20
)

const (
	// workBytes is what the targets that are being judged may build from that, together.
	workBytes = 64 << 20
	// treeFactor is how many times its text a parsed schema can take, with what is made of it.
	treeFactor = 64
	// pinFactor is the same for the snapshots of a list.
	pinFactor = 8
)

// errPutOff ends the check of a target for which the budget has no room.
var errPutOff = errors.New("put off until later, because the targets being checked have reached their shared limit on memory")

// errTooMuch ends the check of a target that has sent more than mostBytes.
var errTooMuch = errors.New("the server has sent too much")

// budget is the memory that the jobs of a run share.
//
// No exchange waits for it. A reply that was left half read would run into the server's
// own time limits, or block a server that answers one request at a time, and either
// would look like its fault. So a target that finds no room hangs up, and is checked
// anew in a later round. Judging can wait, since the exchange is over by then.
type budget struct {
	mu   sync.Mutex
	used int
	work *semaphore.Weighted
}

func newBudget() *budget { return &budget{work: semaphore.NewWeighted(workBytes)} }

// awaitRoom waits until a target can be judged and compared with its pin, or until ctx ends.
// Entries are parsed one at a time, so the largest decides, and any of a pin may be large.
func (r *run) awaitRoom(ctx context.Context, index int, seen mcp.Observation) (release func()) {
	largest, total := 0, 0
	for _, listing := range []*mcp.Listing{&seen.Listing, cmp.Or(seen.Older, new(mcp.Listing))} {
		for _, entry := range slices.Concat(listing.Tools, listing.Prompts, listing.Templates) {
			largest, total = max(largest, len(entry.Raw())), total+len(entry.Raw())
		}
	}
	need := treeFactor * int64(largest)
	if r.pin != nil {
		need += treeFactor*int64(r.pin.file.Size(r.pin.keys[index])) + pinFactor*int64(total)
	}
	need, work := min(need, workBytes), r.observing.budget.work
	if work.Acquire(ctx, need) != nil {
		return func() {}
	}
	return func() { work.Release(need) }
}

// share is the part of a budget that one check of a target holds.
type share struct {
	budget *budget
	// The budget's lock guards the other fields.
	received int
	// refusal is set once the share is refused or released, and takes nothing more.
	refusal error
}

// take counts bytes that have arrived, or refuses them and all that follow. It never
// puts off a target that has the budget to itself.
func (s *share) take(bytes int) error {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	others, wanted := s.budget.used-beyondOwn(s.received), beyondOwn(s.received+bytes)
	switch {
	case s.refusal != nil:
	case s.received+bytes > mostBytes:
		s.refusal = errTooMuch
	case wanted > 0 && others > 0 && wanted+others > sharedBytes:
		s.refusal = errPutOff
	}
	if s.refusal != nil {
		return s.refusal
	}
	s.received += bytes
	s.budget.used = others + wanted
	return nil
}

// release gives back all that the share has taken.
func (s *share) release() {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	s.budget.used -= beyondOwn(s.received)
	s.received, s.refusal = 0, errPutOff
}

func beyondOwn(received int) int { return max(0, received-ownBytes) }
