package kit

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/sys"
)

const oldestNode = 18

// startLimit is the least time that Node.js gets to start. A busy machine needs much of it.
var startLimit = time.Minute

// ErrNode is the cause of an error for a Node.js that is missing, old, broken or too slow.
var ErrNode = errors.New("a JavaScript adapter needs Node.js 18 or later")

// slowNodeError is an [ErrNode] whose text does not blame the version.
type slowNodeError struct {
	path  string
	limit time.Duration
}

func (slowNodeError) Unwrap() error { return ErrNode }

func (e slowNodeError) Error() string {
	return fmt.Sprintf("%s did not start within the limit of %s; try again when the machine is less busy, and check that `node -e 0` ends",
		e.path, e.limit)
}

// bootstrap is in a syntax that any Node.js can read.
var bootstrap = fmt.Sprintf(
	"if (parseInt(process.versions.node, 10) < %d) process.exit(1); eval('import(process.env.%s)')", oldestNode, startVariable)

// startModule loads the JavaScript module at an absolute path, in the Node.js on
// PATH, and reads its descriptor. A fault of the module is an *adapter.Error.
func startModule(ctx context.Context, path string, env environment, timeout time.Duration) (*Process, error) {
	node, err := sys.ResolveProgram(env.node, "")
	if err != nil {
		return nil, fmt.Errorf("%w, and no usable node is on PATH; install it, or write the adapter as a manifest", ErrNode)
	}
	files, err := hostEnvironment(path)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(node.Path, append(node.Prefix, "-e", bootstrap)...)
	cmd.Env = slices.Concat(env.variables, files)
	p, err := startProcess(cmd)
	if err != nil {
		return nil, fmt.Errorf("%w, and %s does not start: %w", ErrNode, node.Path, err)
	}
	// A slow start of Node.js is not the module's fault, so it has its own deadline.
	limit, started := max(timeout, startLimit), time.Now()
	hello, err := contract.Call(ctx, limit, "hello", func(ctx context.Context) (jsondoc.Value, error) {
		return p.call(ctx, "hello", map[string]any{})
	})
	p.Node = hello.Get("execPath").Str()
	if err != nil || p.Node == "" {
		timedOut := time.Since(started) >= limit
		p.Close()
		if timedOut {
			return nil, slowNodeError{node.Path, limit}
		}
		return nil, diagnoseNode(ctx, node)
	}
	if err := p.describe(ctx, timeout); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// diagnoseNode says why a Node.js did not run the host.
func diagnoseNode(ctx context.Context, node sys.Program) error {
	run, _ := sys.RunProgram(ctx, exec.Command(node.Path, append(node.Prefix, "--version")...), contract.DefaultTimeout, 64)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var major int
	if _, err := fmt.Sscanf(run.Stdout, "v%d.", &major); err == nil && major < oldestNode {
		return fmt.Errorf("%w, and %s is version %d; put a newer one first on PATH", ErrNode, node.Path, major)
	}
	return fmt.Errorf("%w, and %s does not run dryfit's host; check that `node -e 0` works, and NODE_OPTIONS", ErrNode, node.Path)
}
