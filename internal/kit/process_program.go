package kit

import (
	"context"
	"errors"
	"os/exec"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/sys"
)

// LoadError is the fault of a program that did not describe itself.
type LoadError struct {
	error
	// Stderr is the start of what the program wrote there. It is not for reports.
	Stderr string
}

func (e *LoadError) Unwrap() error { return e.error }

// startProgram starts the program at an absolute path and reads its descriptor.
// An error is an [*adapter.Error].
func startProgram(ctx context.Context, path string, env environment, timeout time.Duration) (*Process, error) {
	program, err := sys.ResolveProgram(path, "")
	var p *Process
	if err == nil {
		cmd := exec.Command(program.Path, program.Prefix...)
		cmd.Env = env.variables
		p, err = startProcess(cmd)
	}
	if err != nil {
		return nil, adapter.Errorf(adapter.CodeInvalidConfig, "", "the program does not start: %w", err)
	}
	if err := p.describe(ctx, timeout); err != nil {
		return nil, &LoadError{err, p.Stderr()}
	}
	return p, nil
}

func (p *Process) describe(ctx context.Context, timeout time.Duration) error {
	result, err := p.callWithin(ctx, timeout, "describe", map[string]any{"protocolVersion": adapter.ProtocolVersion})
	if fault, ok := errors.AsType[*adapter.Error](err); ok {
		if fault.Path != "describe" && fault.Code != adapter.CodeMethodFailed {
			return fault
		}
		if fault.Path != "describe" {
			return adapter.Errorf(adapter.CodeInvalidConfig, fault.Path, "%s", fault.Message)
		}
		return adapter.Errorf(adapter.CodeInvalidConfig, "", "the adapter does not load: describe %s", fault.Message)
	}
	greeting := contract.ReadObject(result, "describe")
	greeting.Require("protocolVersion")
	if version := greeting.Positive("protocolVersion"); version != adapter.ProtocolVersion {
		greeting.Fail("protocolVersion", "is %d, and this dryfit speaks only version %d",
			version, adapter.ProtocolVersion)
	}
	if err := greeting.Err(); err != nil {
		return err
	}
	p.Descriptor, err = contract.ReadDescriptor(result.Get("descriptor"), p.create)
	return err
}

func (p *Process) create(ctx context.Context, config adapter.Config) (adapter.Adapter, error) {
	created, err := contract.NewRemote(ctx, p.call, p.Descriptor.Capabilities(), config)
	if err != nil {
		return nil, err
	}
	return processInstance{created, p}, nil
}

// processInstance is an adapter inside a Process.
type processInstance struct {
	*contract.Remote
	process *Process
}

// StrayLines counts the lines of stdout that were no reply. A JavaScript module
// may print what it likes, because the protocol is its host's business.
func (r processInstance) StrayLines() int {
	if r.process.Node != "" {
		return 0
	}
	return int(r.process.stray.Load())
}
