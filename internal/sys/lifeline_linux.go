package sys

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// lifeline makes the kernel kill a process group when this process ends, however it ends.
//
// The parent-death signal reaches only our own child, which may be a launcher such as npx.
// So we hold both ends of a pipe that is never used, and each end is set to send SIGKILL to
// the group when the other closes. That takes no helper process, and the kernel remembers the
// group itself and not its number, so it never signals a stranger.
type lifeline [2]int

// startTied starts cmd, which must be set to lead a process group.
func startTied(cmd *exec.Cmd) (line lifeline, err error) {
	if err := unix.Pipe2(line[:], unix.O_CLOEXEC); err != nil {
		return line, err
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL // this holds from the first instant
	if err := cmd.Start(); err != nil {
		line.cut()
		return line, err
	}
	for _, end := range line {
		// A sandbox may refuse these. The parent-death signal is then all that there is.
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -cmd.Process.Pid)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
	}
	return line, nil
}

func (l lifeline) cut() { _ = errors.Join(unix.Close(l[0]), unix.Close(l[1])) }
