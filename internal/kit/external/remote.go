package external

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contractjson"
	"github.com/dryfit/dryfit/internal/kit/invoke"
	"github.com/dryfit/dryfit/internal/sys/executable"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// LoadError is the fault of a program that did not describe itself.
type LoadError struct {
	error
	// Stderr is the start of what the program wrote there. It is not for reports.
	Stderr string
}

func (e *LoadError) Unwrap() error { return e.error }

// StartProgram starts the program at an absolute path and reads its descriptor.
// An error is an [*adapter.Error].
func StartProgram(ctx context.Context, path string, timeout time.Duration) (*Process, error) {
	program, err := executable.Resolve(path, "")
	var p *Process
	if err == nil {
		p, err = start(exec.Command(program.Path, program.Prefix...))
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
	result, err := invoke.Call(ctx, cmp.Or(timeout, invoke.DefaultTimeout), "describe", func(ctx context.Context) (jsondoc.Value, error) {
		return p.call(ctx, "describe", map[string]any{"protocolVersion": adapter.ProtocolVersion})
	})
	if fault, ok := errors.AsType[*adapter.Error](err); ok {
		if fault.Path != "describe" {
			return adapter.Errorf(adapter.CodeInvalidConfig, fault.Path, "%s", fault.Message)
		}
		return adapter.Errorf(adapter.CodeInvalidConfig, "", "the adapter does not load: describe %s", fault.Message)
	}
	greeting := contractjson.Read(result, "describe")
	greeting.Require("protocolVersion")
	if version := greeting.Positive("protocolVersion"); version != adapter.ProtocolVersion {
		greeting.Fail("protocolVersion", "is %d, and this dryfit speaks only version %d", version, adapter.ProtocolVersion)
	}
	if err := greeting.Err(); err != nil {
		return err
	}
	p.Descriptor, err = contractjson.Descriptor(result.Get("descriptor"), p.create)
	return err
}

func (p *Process) create(ctx context.Context, config adapter.Config) (adapter.Adapter, error) {
	result, err := p.call(ctx, "create", map[string]any{"config": config})
	if err != nil {
		return nil, err
	}
	created := contractjson.Read(result, "create")
	created.Require("instance", "methods")
	r := &remote{p, created.Positive("instance"), created.Strings("methods"), config.Fixture}
	if err := created.Err(); err != nil {
		return nil, err
	}
	if err := invoke.RequireMethods(p.Descriptor.Capabilities(), r.methods); err != nil {
		return nil, err
	}
	return r, nil
}

// remote is an instance inside a Process.
type remote struct {
	process  *Process
	instance int
	methods  []string
	fixture  *adapter.Fixture
}

func callMethod[T any](ctx context.Context, r *remote, method string, params map[string]any, read func(contractjson.Object) T) (value T, err error) {
	params["instance"] = r.instance
	if r.fixture != nil {
		params["root"], params["conformanceFixture"] = r.fixture.Root, r.fixture
	}
	result, err := r.process.call(ctx, method, params)
	if err != nil {
		return value, err
	}
	if result.Kind() != jsondoc.Object {
		return value, adapter.Errorf(adapter.CodeInvalidConfig, method, "returned %s, and must return an object", result.Kind())
	}
	object := contractjson.Read(result, method)
	value = read(object)
	return value, object.Err()
}

func (r *remote) Detect(ctx context.Context, request adapter.DetectRequest) (adapter.Detection, error) {
	return callMethod(ctx, r, "detect", map[string]any{"root": request.Root, "version": request.Version}, contractjson.Detection)
}

func (r *remote) ValidateConfiguration(ctx context.Context, request adapter.ConfigurationRequest) (adapter.Compatibility, error) {
	return callMethod(ctx, r, "validateConfiguration",
		map[string]any{"root": request.Root, "setup": request.Setup}, contractjson.Compatibility)
}

func (r *remote) ResolveLaunch(ctx context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return callMethod(ctx, r, "resolveLaunch", launchParams(request, "prompt"), contractjson.Plan)
}

func (r *remote) ResolveSessionLaunch(ctx context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return callMethod(ctx, r, "resolveSessionLaunch", launchParams(request, "initialPrompt"), contractjson.SessionPlan)
}

func launchParams(request adapter.LaunchRequest, promptKey string) map[string]any {
	return map[string]any{"root": request.Root, promptKey: request.Prompt, "agent": request.Agent, "language": request.Language}
}

func (r *remote) LaunchPolicy(ctx context.Context) (adapter.LaunchPolicy, error) {
	return callMethod(ctx, r, "launchPolicy", map[string]any{}, contractjson.LaunchPolicy)
}

func (r *remote) Capabilities(ctx context.Context) (map[string]any, error) {
	if !slices.Contains(r.methods, "capabilities") {
		return nil, nil
	}
	return callMethod(ctx, r, "capabilities", map[string]any{}, contractjson.Metadata)
}

// StrayLines counts the lines of stdout that were no reply. A JavaScript module
// may print what it likes, because the protocol is its host's business.
func (r *remote) StrayLines() int {
	if r.process.Node != "" {
		return 0
	}
	return int(r.process.stray.Load())
}
