package probe

import (
	"cmp"
	"sync"
)

// crew runs tasks side by side, within a bound that nested calls share. It holds
// a token for each task that may run beside the caller's. A nil crew has none.
type crew chan struct{}

func newCrew(size int) crew { return make(crew, max(size, 1)-1) }

// run starts the tasks in order, and returns the first of their errors when all
// have ended. A task that finds no free place runs in the caller's goroutine, so
// nothing ever waits for a place.
func (c crew) run(tasks ...func() error) error {
	errs, panics := make([]error, len(tasks)), make([]any, len(tasks))
	var running sync.WaitGroup
	for i, task := range tasks {
		guarded := func() {
			defer func() { panics[i] = recover() }()
			errs[i] = task()
		}
		if i == len(tasks)-1 || !c.take() {
			guarded()
			continue
		}
		running.Go(func() {
			guarded()
			<-c
		})
	}
	running.Wait()
	for _, cause := range panics {
		if cause != nil {
			panic(cause) // here, where a caller can recover
		}
	}
	return cmp.Or(errs...)
}

func (c crew) take() bool {
	select {
	case c <- struct{}{}:
		return true
	default:
		return false
	}
}
