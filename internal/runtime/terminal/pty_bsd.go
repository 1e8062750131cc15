//go:build unix && !linux

package terminal

import "golang.org/x/sys/unix"

const (
	getMode       = unix.TIOCGETA
	countInput    = 0x4004667f // FIONREAD
	canonicalLine = 1023
)

func discardInput(fd int) {
	const inputQueue = 1 // FREAD
	_ = unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, inputQueue)
}

// hasReader returns false: these systems do not show a blocked read.
func hasReader(string) bool { return false }
