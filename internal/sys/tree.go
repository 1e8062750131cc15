package sys

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// pipeDelay bounds the wait for output pipes that a descendant still holds
// after the program has exited.
const pipeDelay = 500 * time.Millisecond

// Tree is a running program and its descendants.
type Tree struct {
	process *os.Process
	group   group
	exited  chan struct{}
	state   *os.ProcessState // set before exited is closed
	stop    sync.Once
}

// StartTree starts cmd in a process group of its own, or a job object on Windows.
// On Linux and Windows, that ends with this process even if it is killed.
// The caller must call [Tree.Stop] or [Tree.Kill], also after the program has
// exited by itself, and must not call cmd.Wait. Since the Tree waits for cmd,
// use [StartPiped] and not cmd.StdoutPipe, which would be closed under a reader.
func StartTree(cmd *exec.Cmd) (*Tree, error) {
	tree := &Tree{exited: make(chan struct{})}
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = pipeDelay
	}
	started := make(chan error)
	go func() {
		// Linux ties the parent-death signal to the thread that forked.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := tree.group.start(cmd)
		tree.process = cmd.Process
		started <- err
		if err == nil {
			_ = cmd.Wait() // ExitCode has what callers need
			tree.state = cmd.ProcessState
			close(tree.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return tree, nil
}

// PID returns the process id of the program.
func (t *Tree) PID() int { return t.process.Pid }

// Exited is closed once the program itself has ended and its output is copied.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// ExitCode waits for the program to end and returns its exit code, or -1 if a
// signal ended it.
func (t *Tree) ExitCode() int {
	<-t.exited
	return t.state.ExitCode()
}

// Signal waits for the program to end and returns the name of the signal that
// ended it, such as "killed", or "".
func (t *Tree) Signal() string {
	<-t.exited
	if t.state != nil {
		if status, ok := t.state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return status.Signal().String()
		}
	}
	return ""
}

// Interrupt does what Ctrl-C would to the process group. On Windows it does nothing.
func (t *Tree) Interrupt() { t.group.interrupt() }

// Kill ends the whole tree at once.
func (t *Tree) Kill() { t.Stop(nil, 0) }

// Stop ends the whole tree. It first calls ask, if there is one, to close the
// program's input or the like, and gives the program grace to leave. Then it
// sends a termination signal and waits for grace again. Whatever is left is
// killed. Only the first call does anything.
func (t *Tree) Stop(ask func(), grace time.Duration) {
	t.stop.Do(func() {
		// Descendants that left the group can be traced only while their parents live.
		var strays []*os.Process
		if !t.waitFor(0) {
			strays = descendants(t.PID())
		}
		if ask != nil {
			ask()
		}
		if grace > 0 && (ask == nil || !t.waitFor(grace)) {
			t.group.terminate()
			t.waitFor(grace)
		}
		t.group.kill()
		killAll(strays)
		_ = t.process.Kill() // in case it moved to another group
		<-t.exited
	})
}

// waitFor reports whether the program has exited, or does so within limit.
func (t *Tree) waitFor(limit time.Duration) bool {
	select {
	case <-t.exited:
		return true
	default:
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-t.exited:
		return true
	case <-timer.C:
		return false
	}
}

func killAll(processes []*os.Process) {
	for _, process := range processes {
		_ = errors.Join(process.Kill(), process.Release()) // it may have gone already
	}
}
