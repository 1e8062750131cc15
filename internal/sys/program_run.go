package sys

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"time"
)

// ErrTimeout is the cause of an error for a program that [RunProgram] had to stop.
var ErrTimeout = errors.New("did not end within the limit")

// RunResult is what a program left behind.
type RunResult struct {
	ExitCode       int
	Stdout, Stderr string
}

// RunProgram runs cmd to its end and keeps the first keep bytes of each output. Nothing
// that it started is left running.
func RunProgram(ctx context.Context, cmd *exec.Cmd, limit time.Duration, keep int) (RunResult, error) {
	stdout, stderr := &Head{Keep: keep}, &Head{Keep: keep}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	tree, err := StartProgram(cmd)
	if err != nil {
		return RunResult{}, err
	}
	defer tree.Kill()
	select {
	case <-tree.Exited():
		return RunResult{tree.ExitCode(), stdout.String(), stderr.String()}, nil
	case <-time.After(limit):
		return RunResult{}, fmt.Errorf("%w of %v", ErrTimeout, limit)
	case <-ctx.Done():
		return RunResult{}, ctx.Err()
	}
}

// StartProgram is [sys.StartTree] with an error that holds the cause and not the path.
func StartProgram(cmd *exec.Cmd) (*Tree, error) {
	tree, err := StartTree(cmd)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return tree, err
}

// Head is a writer that keeps the first Keep bytes and drops the rest.
type Head struct {
	Keep int
	kept []byte
}

func (h *Head) Write(data []byte) (int, error) {
	h.kept = append(h.kept, data[:min(len(data), h.Keep-len(h.kept))]...)
	return len(data), nil
}

func (h *Head) String() string { return string(h.kept) }
