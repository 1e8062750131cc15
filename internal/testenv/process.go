package testenv

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Eventually polls until holds is true. The bound only keeps a broken test from
// hanging: it is no measure of speed.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Alive reports whether a process is running. One that has ended and waits for
// its parent to collect it is not.
func Alive(pid int) bool {
	id := strconv.Itoa(pid)
	switch runtime.GOOS {
	case "linux":
		stat, err := os.ReadFile("/proc/" + id + "/stat")
		return err == nil && !strings.Contains(string(stat), ") Z ")
	case "windows":
		list, err := exec.Command("tasklist", "/NH", "/FO", "CSV", "/FI", "PID eq "+id).Output()
		return err == nil && strings.Contains(string(list), `"`+id+`"`)
	}
	state, err := exec.Command("ps", "-o", "stat=", "-p", id).Output()
	return err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}
