package kit

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const oldestNode = 18

// startLimit is the least time that Node.js gets to start. A busy machine needs much of it.
var startLimit = time.Minute

// nodeError is the error for a Node.js that is missing, old or broken.
func nodeError(format string, args ...any) error {
	return result.Errorf(result.NodeUnavailable, "a JavaScript adapter needs Node.js 18 or later, and "+format, args...)
}

// bootstrap is in a syntax that any Node.js can read.
var bootstrap = fmt.Sprintf(
	"if (parseInt(process.versions.node, 10) < %d) process.exit(1); eval('import(process.env.%s)')",
	oldestNode, startVariable)

// startModule loads the JavaScript module at an absolute path, in the Node.js on
// PATH, and reads its descriptor. A fault of the module is an *adapter.Error.
func startModule(ctx context.Context, path string, env environment, timeout time.Duration) (*Process, error) {
	node, err := sys.ResolveProgram(env.node, "")
	if err != nil {
		return nil, nodeError("no usable node is on PATH; install it, or write the adapter as a manifest")
	}
	files, err := hostEnvironment(path)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(node.Path, append(node.Prefix, "-e", bootstrap)...)
	cmd.Env = slices.Concat(env.variables, files)
	p, err := startProcess(cmd)
	if err != nil {
		return nil, nodeError("%s does not start: %w", node.Path, err)
	}
	// A slow start of Node.js is not the module's fault, so it has its own deadline.
	limit, started := max(timeout, startLimit), time.Now()
	hello, err := p.callWithin(ctx, limit, "hello", map[string]any{})
	p.Node = hello.Get("execPath").Str()
	if err != nil || p.Node == "" {
		timedOut := time.Since(started) >= limit
		p.Close()
		if timedOut {
			return nil, result.Errorf(result.NodeUnavailable, "%s did not start within the limit of %s; "+
				"try again when the machine is less busy, and check that `node -e 0` ends", node.Path, limit)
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
	cmd := exec.Command(node.Path, append(node.Prefix, "--version")...)
	run, _ := sys.RunProgram(ctx, cmd, contract.DefaultTimeout, 64)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var major int
	if _, err := fmt.Sscanf(run.Stdout, "v%d.", &major); err == nil && major < oldestNode {
		return nodeError("%s is version %d; put a newer one first on PATH", node.Path, major)
	}
	return nodeError("%s does not run dryfit's host; check that `node -e 0` works, and NODE_OPTIONS", node.Path)
}
