//go:build !linux

package sys

import "os"

// ChecksMarks reports whether [KillSession] can tell its target from a process
// that has since been given the same id. Here it cannot, so call it only for a
// process that is known to live, or to have ended a moment ago.
const ChecksMarks = false

// KillSession kills leader and, on Unix, its process group.
func KillSession(leader int, _ string) {
	if leader > 1 {
		killLeader(leader)
	}
}

// Guard starts a program with start and waits for it to end. Only Linux hands
// over the processes that the program leaves running.
func Guard(start func() (*os.Process, error)) error {
	program, err := start()
	if err == nil {
		_, err = program.Wait()
	}
	return err
}
