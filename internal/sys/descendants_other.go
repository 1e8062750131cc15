//go:build unix && !linux

package sys

import (
	"os"
	"syscall"
)

// Outside Linux, the process group is the only hold on a program's descendants.

func dieWithParent(*syscall.SysProcAttr) {}

func descendants(int) []*os.Process { return nil }

func killLeader(pid int) { (&group{pid}).kill() }
