//go:build unix

package sys

import (
	"os/exec"
	"syscall"
)

// group is a Unix process group.
type group struct {
	id   int
	line lifeline
}

func (g *group) start(cmd *exec.Cmd) (err error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A session leader leads a group already, and may not call setpgid.
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
	g.line, err = startTied(cmd)
	if err != nil {
		return err
	}
	g.id = cmd.Process.Pid
	return nil
}

// Signalling fails only when the group is empty, which is the aim.
func (g *group) interrupt() { _ = syscall.Kill(-g.id, syscall.SIGINT) }
func (g *group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }

// kill may be called only once.
func (g *group) kill() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	g.line.cut()
}

// Detach makes cmd start apart from the caller's terminal, so that it outlives both.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
