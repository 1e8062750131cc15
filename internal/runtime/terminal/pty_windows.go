package terminal

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"

	"github.com/dryfit/dryfit/internal/sys"
)

type device struct{ *conpty.ConPty }

func start(cmd *exec.Cmd, cols, rows int) (*Terminal, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	console, err := conpty.New(cols, rows, 0)
	if err != nil {
		return nil, err
	}
	tree, err := spawn(console, cmd)
	if err != nil {
		_ = console.Close()
		return nil, err
	}
	return &Terminal{tree, device{console}}, nil
}

func spawn(console *conpty.ConPty, cmd *exec.Cmd) (*sys.Tree, error) {
	// A process in a new group ignores Ctrl-C, and its children would inherit that.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	pid, handle, err := console.Spawn(cmd.Path, cmd.Args, &syscall.ProcAttr{Dir: cmd.Dir, Env: cmd.Env})
	if err != nil {
		return nil, err
	}
	// The open handle keeps the id from being used again until os has its own.
	defer func() { _ = windows.CloseHandle(windows.Handle(handle)) }()
	process, err := os.FindProcess(pid)
	if err != nil {
		return nil, err
	}
	return sys.AdoptTree(process)
}

// HangUp makes Read fail once the output of the ended program is read. Closing
// a pseudo console can block until then.
func (d device) HangUp() { go d.Close() }

// LineLimit returns 0: a console does not show its mode or its queue from outside.
func (device) LineLimit() int { return 0 }

// Echoes returns false, for the same reason.
func (device) Echoes() bool { return false }

// HasReader returns false, for the same reason.
func (device) HasReader() bool { return false }

// Unread returns 0, for the same reason.
func (device) Unread() int { return 0 }

// DiscardInput does nothing, for the same reason.
func (device) DiscardInput() {}
