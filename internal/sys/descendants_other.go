//go:build unix && !linux

package sys

import (
	"os"
	"os/exec"
)

// Outside Linux, the process group is the only hold on a program's descendants.

type lifeline struct{}

func startTied(cmd *exec.Cmd) (lifeline, error) { return lifeline{}, cmd.Start() }

func (lifeline) cut() {}

func descendants(int) []*os.Process { return nil }

func killLeader(pid int) { (&group{id: pid}).kill() }
