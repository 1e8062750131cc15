package pty

import "golang.org/x/sys/unix"

const (
	getMode       = unix.TCGETS
	countInput    = unix.TIOCINQ
	canonicalLine = 4095
)

func discardInput(fd int) { _ = unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }
