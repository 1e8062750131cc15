package sys

import (
	"bytes"
	"os"
	"strconv"
)

// IsWorking reports whether a process or one below it is computing, or waiting for a
// processor or the disk, at this moment.
func IsWorking(pid int) bool {
	family := []int{pid}
	for _, process := range descendants(pid) {
		family = append(family, process.Pid)
		_ = process.Release() // only its id is needed
	}
	for _, member := range family {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(member) + "/stat") // the process may be gone
		state := stat[bytes.LastIndexByte(stat, ')')+1:]
		if bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
			return true
		}
	}
	return false
}
