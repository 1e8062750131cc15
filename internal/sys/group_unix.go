//go:build unix

package sys

import (
	"os/exec"
	"syscall"
)

// group is a Unix process group.
type group struct{ id int }

func (g *group) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A session leader leads a group already, and may not call setpgid.
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return err
	}
	g.id = cmd.Process.Pid
	return nil
}

// Signalling fails only when the group is empty, which is the aim.
func (g *group) interrupt() { _ = syscall.Kill(-g.id, syscall.SIGINT) }
func (g *group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }
func (g *group) kill()      { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

// Detach makes cmd start apart from the caller's terminal, so that it outlives both.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
