package sys

import (
	"errors"
	"os"
	"os/exec"
)

// Piped is a [Tree] that is spoken to over its standard input and output. The
// caller closes both files.
type Piped struct {
	*Tree
	Stdin, Stdout *os.File
}

// StartPiped is [StartTree] with pipes that stay readable after the program has ended.
func StartPiped(cmd *exec.Cmd) (*Piped, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer childOut.Close()
	cmd.Stdin, cmd.Stdout = childIn, childOut
	tree, err := StartTree(cmd)
	if err != nil {
		_ = errors.Join(stdin.Close(), stdout.Close())
		return nil, err
	}
	return &Piped{tree, stdin, stdout}, nil
}
