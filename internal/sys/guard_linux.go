package sys

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ChecksMarks reports whether [KillSession] can tell its target from a process
// that has since been given the same id.
const ChecksMarks = true

// sweepLimit bounds the wait for killed processes that the kernel cannot end yet.
const sweepLimit = 3 * time.Second

// KillSession kills the processes in the session that leader started, even if
// leader is gone. Only those with mark, a "NAME=value", in their environment count.
func KillSession(leader int, mark string) {
	for _, p := range processes() {
		if p.session != leader || leader == 0 {
			continue
		}
		process, err := os.FindProcess(p.pid)
		if err != nil {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + strconv.Itoa(p.pid) + "/environ")
		if slices.ContainsFunc(bytes.Split(environment, []byte{0}), func(v []byte) bool { return string(v) == mark }) {
			_ = process.Kill()
		}
		_ = process.Release()
	}
}

// Guard starts a program with start, waits for it to end, and then kills all that
// it left running, daemons included. The calling process must have no other child.
func Guard(start func() (*os.Process, error)) error {
	// Orphans now come to this process and not to init.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	program, err := start()
	if err != nil {
		return err
	}
	for {
		pid, err := syscall.Wait4(-1, nil, 0, nil)
		failed := err != nil && !errors.Is(err, syscall.EINTR)
		if pid == program.Pid || failed {
			break
		}
	}
	for deadline := time.Now().Add(sweepLimit); time.Now().Before(deadline); {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			break
		}
		if pid == 0 {
			killAll(descendants(os.Getpid()))
			time.Sleep(2 * time.Millisecond)
		}
	}
	return nil
}
