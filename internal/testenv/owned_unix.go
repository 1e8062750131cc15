//go:build unix

package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// KillOwned kills a process whose id a test has only read somewhere, provided that
// its command line names dir, a temporary folder of that test.
func KillOwned(pid int, dir string) error {
	if pid <= 1 || dir == "" {
		return fmt.Errorf("process %d is not this test's", pid)
	}
	// The handle comes before the check: on Linux it stays with its process if the id is used again.
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	defer func() { _ = process.Release() }()
	if !strings.Contains(commandLine(pid), dir) {
		return fmt.Errorf("process %d is gone, or is not this test's", pid)
	}
	return process.Kill()
}

func commandLine(pid int) string {
	id := strconv.Itoa(pid)
	if runtime.GOOS == "linux" {
		line, _ := os.ReadFile("/proc/" + id + "/cmdline")
		return string(line)
	}
	line, _ := exec.Command("ps", "-ww", "-o", "command=", "-p", id).Output()
	return string(line)
}

// RemoveIfKilled removes dir if the test binary dies before its cleanups have run, as
// on a timeout. Session hosts outlive their parent, but end when their project is gone.
func RemoveIfKilled(tb testing.TB, dir string) {
	tb.Helper()
	// The read fails when the pipe closes with no line. The path is kept off the command
	// line, where tests look for what a project has left running.
	watcher := exec.Command("/bin/sh", "-c", `read -r line || rm -rf -- "$DIR" || { sleep 1; rm -rf -- "$DIR"; }`)
	watcher.Env = []string{"PATH=/usr/bin:/bin", "DIR=" + dir}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C must not reach it
	pipe, err := watcher.StdinPipe()
	if err != nil {
		tb.Fatal(err)
	}
	if err := watcher.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		_, _ = fmt.Fprintln(pipe)
		_ = watcher.Wait()
	})
}
