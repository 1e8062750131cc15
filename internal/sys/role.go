package sys

import (
	"fmt"
	"os"
	"syscall"
)

// Roles are the other programs inside this executable, by the first argument that
// starts each. That argument looks like a flag, so that a test binary which lacks
// the role refuses it, and does not run its tests again.
type Roles map[string]func(args []string) error

// Play runs the role that this process was started for, and exits. It returns if
// there is none.
func (r Roles) Play() {
	if len(os.Args) < 2 || r[os.Args[1]] == nil {
		return
	}
	// Unlike os.Exit, syscall.Exit skips the second that the race detector waits.
	if err := r[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "dryfit:", err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}
