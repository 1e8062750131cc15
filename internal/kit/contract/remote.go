package contract

import (
	"context"
	"slices"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// Caller calls one method of the protocol and returns its result.
type Caller func(ctx context.Context, method string, params map[string]any) (jsondoc.Value, error)

// NewRemote makes an instance that has the methods that are declared.
func NewRemote(ctx context.Context, call Caller, declared adapter.Capabilities, config adapter.Config) (*Remote, error) {
	result, err := call(ctx, "create", map[string]any{"config": config})
	if err != nil {
		return nil, err
	}
	created := ReadObject(result, "create")
	created.Require("instance", "methods")
	r := &Remote{call, created.Positive("instance"), created.Strings("methods"), config.Fixture}
	if err := created.Err(); err != nil {
		return nil, err
	}
	if err := RequireMethods(declared, r.methods); err != nil {
		return nil, err
	}
	return r, nil
}

// Remote is an adapter in another process.
type Remote struct {
	call     Caller
	instance int
	methods  []string
	fixture  *adapter.Fixture
}

func callMethod[T any](
	ctx context.Context, r *Remote, method string, params map[string]any, read func(Object) T,
) (value T, err error) {
	params["instance"] = r.instance
	if r.fixture != nil {
		params["root"], params["conformanceFixture"] = r.fixture.Root, r.fixture
	}
	result, err := r.call(ctx, method, params)
	if err != nil {
		return value, err
	}
	if result.Kind() != jsondoc.Object {
		return value, invalid(method, "returned %s, and must return an object", result.Kind())
	}
	object := ReadObject(result, method)
	value = read(object)
	return value, object.Err()
}

// Detect implements [adapter.Detector].
func (r *Remote) Detect(ctx context.Context, request adapter.DetectRequest) (adapter.Detection, error) {
	params := map[string]any{"root": request.Root, "version": request.Version}
	return callMethod(ctx, r, "detect", params, ReadDetection)
}

// ValidateConfiguration implements [adapter.ConfigurationValidator].
func (r *Remote) ValidateConfiguration(
	ctx context.Context, request adapter.ConfigurationRequest,
) (adapter.Compatibility, error) {
	params := map[string]any{"root": request.Root, "setup": request.Setup}
	return callMethod(ctx, r, "validateConfiguration", params, ReadCompatibility)
}

// ResolveLaunch implements [adapter.OneShotLauncher].
func (r *Remote) ResolveLaunch(ctx context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return callMethod(ctx, r, "resolveLaunch", launchParams(request, "prompt"), ReadPlan)
}

// ResolveSessionLaunch implements [adapter.SessionLauncher].
func (r *Remote) ResolveSessionLaunch(ctx context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return callMethod(ctx, r, "resolveSessionLaunch", launchParams(request, "initialPrompt"), ReadSessionPlan)
}

func launchParams(request adapter.LaunchRequest, promptKey string) map[string]any {
	return map[string]any{
		"root": request.Root, promptKey: request.Prompt, "agent": request.Agent, "language": request.Language,
	}
}

// LaunchPolicy implements [adapter.Adapter].
func (r *Remote) LaunchPolicy(ctx context.Context) (adapter.LaunchPolicy, error) {
	return callMethod(ctx, r, "launchPolicy", map[string]any{}, ReadLaunchPolicy)
}

// Capabilities implements [adapter.CapabilityReporter].
func (r *Remote) Capabilities(ctx context.Context) (map[string]any, error) {
	if !slices.Contains(r.methods, "capabilities") {
		return nil, nil
	}
	return callMethod(ctx, r, "capabilities", map[string]any{}, ReadMetadata)
}

// ReplyResult returns the result of a reply, or its error.
func ReplyResult(reply jsondoc.Value, method string) (jsondoc.Value, error) {
	result, failure := reply.Get("result"), reply.Get("error")
	switch {
	case reply.Get("jsonrpc").Str() != "2.0":
		return result, invalid(method, `has a reply without "jsonrpc": "2.0"`)
	case failure.Kind() == jsondoc.Object:
		message, data := failure.Get("message").Str(), failure.Get("data")
		if code := data.Get("code").Str(); code != "" {
			return result, &adapter.Error{Code: adapter.Code(code), Path: data.Get("path").Str(), Message: message}
		}
		return result, failed(method, "failed: %s", message)
	case !result.Exists():
		return result, invalid(method, "has a reply with neither a result nor an error object")
	}
	return result, nil
}
