package sys

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// KillMarked kills every process that has mark, a "NAME=value" which only the
// caller hands out, in its environment. That finds daemons whose parents are gone.
func KillMarked(mark string) {
	// A process may fork between the listing and the signal, so look again until none is left.
	for deadline := time.Now().Add(sweepLimit); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		marked := findMarked(mark)
		if len(marked) == 0 {
			return
		}
		killAll(marked)
	}
}

func findMarked(mark string) []*os.Process {
	var marked []*os.Process
	for _, p := range processes() {
		// The handle comes first, since it stays with its process if the id is used again.
		process, err := os.FindProcess(p.pid)
		if err != nil {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + strconv.Itoa(p.pid) + "/environ") // another user's is closed
		if slices.Contains(strings.Split(string(environment), "\x00"), mark) {
			marked = append(marked, process)
		} else {
			_ = process.Release()
		}
	}
	return marked
}
