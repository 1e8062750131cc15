package proc

import (
	"errors"
	"os"
	"os/exec"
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
	if g.job, err = windows.CreateJobObject(nil, nil); err != nil {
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
func (g *group) terminate() { _ = windows.TerminateJobObject(g.job, 1) }
func (g *group) kill()      { _ = windows.CloseHandle(g.job) }

// descendants is empty because nothing can leave the job.
func descendants(int) []*os.Process { return nil }
