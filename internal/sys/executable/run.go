package executable

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"time"

	"github.com/dryfit/dryfit/internal/sys/proc"
)

// ErrTimeout is the cause of an error for a program that [Run] had to stop.
var ErrTimeout = errors.New("did not end within the limit")

// Result is what a program left behind.
type Result struct {
	ExitCode       int
	Stdout, Stderr string
}

// Run runs cmd to its end and keeps the first keep bytes of each output. Nothing
// that it started is left running.
func Run(ctx context.Context, cmd *exec.Cmd, limit time.Duration, keep int) (Result, error) {
	stdout, stderr := &Head{Keep: keep}, &Head{Keep: keep}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	tree, err := Start(cmd)
	if err != nil {
		return Result{}, err
	}
	defer tree.Kill()
	select {
	case <-tree.Exited():
		return Result{tree.ExitCode(), stdout.String(), stderr.String()}, nil
	case <-time.After(limit):
		return Result{}, fmt.Errorf("%w of %v", ErrTimeout, limit)
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
}

// Start is [proc.Start] with an error that holds the cause and not the path.
func Start(cmd *exec.Cmd) (*proc.Tree, error) {
	tree, err := proc.Start(cmd)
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
