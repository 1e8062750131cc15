package sys

import (
	"bytes"
	"os"
	"strconv"
)

type relations struct{ pid, parent, session int }

// processes lists what /proc shows. Without /proc, the group is all that is known.
func processes() []relations {
	entries, _ := os.ReadDir("/proc")
	var all []relations
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The form is "PID (NAME) STATE PARENT GROUP SESSION ...".
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // the process may be gone
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 3 {
			parent, _ := strconv.Atoi(string(fields[1]))
			session, _ := strconv.Atoi(string(fields[3]))
			all = append(all, relations{pid, parent, session})
		}
	}
	return all
}

// descendants returns handles to the processes below pid. A handle stays tied to
// its process, so a process id that is used again is never signalled.
func descendants(pid int) []*os.Process {
	children := map[int][]int{}
	for _, p := range processes() {
		children[p.parent] = append(children[p.parent], p.pid)
	}
	var found []*os.Process
	for queue := children[pid]; len(queue) > 0; queue = queue[1:] {
		if process, err := os.FindProcess(queue[0]); err == nil {
			found = append(found, process)
		}
		queue = append(queue, children[queue[0]]...)
		delete(children, queue[0])
	}
	return found
}
