//go:build unix

package terminal

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/dryfit/dryfit/internal/sys"
)

// device keeps the program's end open too: only that end tells what the program
// has yet to read, and macOS drops unread output when it closes.
type device struct{ ours, theirs *os.File }

func start(cmd *exec.Cmd, cols, rows int) (*Terminal, error) {
	ours, theirs, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &Terminal{device: device{ours, theirs}}
	err = t.Resize(cols, rows)
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs, theirs, theirs
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
		t.Tree, err = sys.StartTree(cmd)
	}
	if err != nil {
		_ = errors.Join(ours.Close(), theirs.Close())
		return nil, err
	}
	return t, nil
}

func (d device) Read(p []byte) (int, error)  { return d.ours.Read(p) }
func (d device) Write(p []byte) (int, error) { return d.ours.Write(p) }

// Resize changes the terminal's size, and tells the program.
func (d device) Resize(cols, rows int) error {
	return pty.Setsize(d.ours, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
}

// HangUp makes Read fail once the output of the ended program is read.
func (d device) HangUp() { _ = d.theirs.Close() }

// LineLimit returns the most bytes that a line can hold in canonical mode, or 0
// if the program has left that mode.
func (d device) LineLimit() int {
	if d.hasMode(unix.ICANON) {
		return canonicalLine
	}
	return 0
}

// Echoes reports whether the terminal itself shows what is typed, whatever the program does.
func (d device) Echoes() bool { return d.hasMode(unix.ECHO) }

func (d device) hasMode(flag uint64) (has bool) {
	d.control(func(fd int) {
		mode, err := unix.IoctlGetTermios(fd, getMode)
		has = err == nil && uint64(mode.Lflag)&flag != 0 // its width differs by system
	})
	return has
}

// HasReader reports whether the program is known to be blocked in a read of its input.
func (d device) HasReader() bool { return hasReader(d.theirs.Name()) }

// Unread returns how many bytes of input wait for the program.
func (d device) Unread() (count int) {
	d.control(func(fd int) { count, _ = unix.IoctlGetInt(fd, countInput) })
	return count
}

// DiscardInput drops the input that waits for the program.
func (d device) DiscardInput() { d.control(discardInput) }

// control does nothing after HangUp, when there is no program left to ask about.
func (d device) control(use func(fd int)) {
	if raw, err := d.theirs.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}
