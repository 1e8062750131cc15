package terminal

import (
	"os/exec"

	"github.com/dryfit/dryfit/internal/sys"
)

// Terminal is a running program and our end of its terminal. Reads and writes
// block and know no deadline, and the terminal stays open until this process ends.
type Terminal struct {
	Tree *sys.Tree
	device
}

// Start gives a new terminal its size and then starts cmd on it.
func Start(cmd *exec.Cmd, cols, rows int) (*Terminal, error) { return start(cmd, cols, rows) }
