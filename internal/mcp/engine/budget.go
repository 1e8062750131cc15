package engine

import (
	"errors"
	"sync"
)

// A run's memory follows what servers have sent and is not yet judged. Tests lower these limits.
var (
	// ownBytes is what any target may receive, whatever the others do.
	ownBytes = 1 << 20
	// sharedBytes is what the targets being checked may receive beyond that, together.
	sharedBytes = 64 << 20
)

// errPutOff ends the check of a target for which the budget has no room.
var errPutOff = errors.New("put off until later, because the targets being checked have reached their shared limit on memory")

// budget is the memory that the jobs of a run share.
//
// Nothing waits for it. A reply that was left half read would run into the server's
// own time limits, or block a server that answers one request at a time, and either
// would look like its fault. So a target that finds no room hangs up, and is checked
// anew in a later round.
type budget struct {
	mu   sync.Mutex
	used int
}

// share is the part of a budget that one check of a target holds.
type share struct {
	budget *budget
	// The budget's lock guards the other fields.
	received int
	// closed means that the share was refused or released, and takes nothing more.
	closed bool
}

// take counts bytes that have arrived, or returns errPutOff from now on. It never
// refuses a target that has the budget to itself.
func (s *share) take(bytes int) error {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	others, wanted := s.budget.used-beyondOwn(s.received), beyondOwn(s.received+bytes)
	if wanted > 0 && others > 0 && wanted+others > sharedBytes {
		s.closed = true
	}
	if s.closed {
		return errPutOff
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
	s.received, s.closed = 0, true
}

func beyondOwn(received int) int { return max(0, received-ownBytes) }
