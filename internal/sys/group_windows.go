package sys

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object that kills its processes when its last handle closes,
// which covers the death of this process too.
type group struct{ job windows.Handle }

func (g *group) start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := g.adopt(cmd.Process.Pid); err != nil {
		_ = errors.Join(cmd.Process.Kill(), cmd.Wait())
		return err
	}
	return nil
}

func (g *group) adopt(pid int) (err error) {
	g.job, err = windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		g.kill()
		return err
	}
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid)); err == nil {
		_ = windows.AssignProcessToJobObject(g.job, process) // fails for a program that has already exited
		_ = windows.CloseHandle(process)
	}
	return nil
}

// Windows has no polite signal for a program without a console window.
func (g *group) interrupt() {}
func (g *group) terminate() { _ = windows.TerminateJobObject(g.job, 1) }
func (g *group) kill()      { _ = windows.CloseHandle(g.job) }

// descendants is empty because nothing can leave the job.
func descendants(int) []*os.Process { return nil }

func killLeader(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		killAll([]*os.Process{process})
	}
}

// Detach makes cmd start apart from the caller's console, so that it outlives both.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// AdoptTree makes a Tree of a program that was started without [exec.Cmd], as one in
// a pseudo console must be.
func AdoptTree(process *os.Process) (*Tree, error) {
	tree := &Tree{process: process, exited: make(chan struct{})}
	if err := tree.group.adopt(process.Pid); err != nil {
		killAll([]*os.Process{process})
		return nil, err
	}
	go func() {
		tree.state, _ = process.Wait() // without a state, the exit code is -1
		close(tree.exited)
	}()
	return tree, nil
}
