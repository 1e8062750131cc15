package terminal

import (
	"errors"

	"golang.org/x/sys/unix"
)

const (
	getMode       = unix.TCGETS
	countInput    = unix.TIOCINQ
	canonicalLine = 4095
)

func discardInput(fd int) { _ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }

// hasReader reports whether a process is blocked in a read of the named terminal.
// Linux lets one read in at a time, and turns away a second that will not wait.
// This one asks for no bytes, so it takes none of the program's input.
func hasReader(name string) bool {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	_, err = unix.Read(fd, nil)
	return errors.Is(err, unix.EAGAIN)
}
