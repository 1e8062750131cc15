package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// descendants returns handles to the processes below pid. A handle stays tied to
// its process, so a process id that is used again is never signalled.
func descendants(pid int) []*os.Process {
	entries, _ := os.ReadDir("/proc") // without /proc, the group is all that is known
	children := map[int][]int{}
	for _, entry := range entries {
		if child, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(entry.Name())
			children[parent] = append(children[parent], child)
		}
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

// parentOf returns the parent's id from "PID (NAME) STATE PARENT ...", or 0.
func parentOf(pid string) int {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat") // the process may be gone
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}
