// Package contract is the host's side of Adapter Contract v1. It reads manifests,
// descriptors and results, holds the built-in adapters, and calls an adapter of any
// kind with a deadline. A fault of an adapter is an [*adapter.Error].
package contract

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/clients"
)

// Instance is an adapter that has all the methods that it declared. It is not
// safe for concurrent use.
type Instance struct {
	adapter  adapter.Adapter
	declared adapter.Capabilities
	timeout  time.Duration
	broken   error
}

// NewInstance creates an instance from a copy of config. A timeout of zero is [DefaultTimeout].
func NewInstance(
	ctx context.Context, descriptor adapter.Descriptor, config adapter.Config, timeout time.Duration,
) (*Instance, error) {
	var copied adapter.Config
	if err := copyJSON(config, &copied); err != nil {
		return nil, adapter.Errorf(adapter.CodeInvalidInput, "config", "is not JSON: %w", err)
	}
	created, err := Call(ctx, timeout, "create", func(ctx context.Context) (adapter.Adapter, error) {
		return descriptor.Definition().Create(ctx, copied)
	})
	if err != nil {
		return nil, err
	}
	if created == nil {
		return nil, invalid("create", "returned nil, and must return the adapter")
	}
	if err := RequireMethods(descriptor.Capabilities(), methodsOf(created)); err != nil {
		return nil, err
	}
	return &Instance{adapter: created, declared: descriptor.Capabilities(), timeout: timeout}, nil
}

// Detect calls detect. An agent that is not available is a result, not an error.
func (i *Instance) Detect(ctx context.Context, request adapter.DetectRequest) (adapter.Detection, error) {
	found, err := callDeclared(ctx, i, "detect", adapter.Detector.Detect, request)
	found.Prefix = slices.Clone(found.Prefix)
	return found, cmp.Or(err, CheckDetection(found))
}

// ValidateConfiguration calls validateConfiguration. A configuration that is not
// compatible is a result, not an error.
func (i *Instance) ValidateConfiguration(
	ctx context.Context, request adapter.ConfigurationRequest,
) (adapter.Compatibility, error) {
	method := adapter.ConfigurationValidator.ValidateConfiguration
	verdict, err := callDeclared(ctx, i, "validateConfiguration", method, request)
	return verdict, cmp.Or(err, CheckCompatibility(verdict))
}

// LaunchPolicy calls launchPolicy.
func (i *Instance) LaunchPolicy(ctx context.Context) (adapter.LaunchPolicy, error) {
	policy, err := callUnbroken(ctx, i, "launchPolicy", i.adapter.LaunchPolicy)
	return policy, cmp.Or(err, CheckPolicy(policy))
}

// Capabilities returns a copy of the legacy metadata, or nil if there is none.
func (i *Instance) Capabilities(ctx context.Context) (map[string]any, error) {
	reporter, ok := i.adapter.(adapter.CapabilityReporter)
	if !ok {
		return nil, nil
	}
	return callUnbroken(ctx, i, "capabilities", func(ctx context.Context) (copied map[string]any, err error) {
		facts, err := reporter.Capabilities(ctx)
		if err != nil {
			return nil, err
		}
		if err := copyJSON(facts, &copied); err != nil {
			return nil, invalid("capabilities", "returned something that is not JSON: %w", err)
		}
		return copied, nil
	})
}

// Resolve calls resolveSessionLaunch or resolveLaunch. The plan must still pass
// [adapter.ValidatePlan]; [Instance.Prepare] does both.
func (i *Instance) Resolve(
	ctx context.Context, request adapter.LaunchRequest, session bool,
) (plan adapter.Plan, err error) {
	if session {
		plan, err = callDeclared(ctx, i, "resolveSessionLaunch", adapter.SessionLauncher.ResolveSessionLaunch, request)
	} else {
		plan, err = callDeclared(ctx, i, "resolveLaunch", adapter.OneShotLauncher.ResolveLaunch, request)
	}
	// The adapter must not be able to change a plan that has been validated.
	plan.Prefix, plan.Args = slices.Clone(plan.Prefix), slices.Clone(plan.Args)
	return plan, err
}

// StrayLines counts the lines that an executable adapter wrote to stdout besides
// its replies.
func (i *Instance) StrayLines() int {
	if counter, ok := i.adapter.(interface{ StrayLines() int }); ok {
		return counter.StrayLines()
	}
	return 0
}

// OfflineRecipe returns how to run the CLI of a built-in or a manifest against a
// stand-in model. Other adapters have the empty recipe.
func (i *Instance) OfflineRecipe() clients.Recipe {
	if carrier, ok := i.adapter.(interface{ OfflineRecipe() clients.Recipe }); ok {
		return carrier.OfflineRecipe()
	}
	return clients.Recipe{}
}

// callDeclared calls a method that an adapter has only if it declares a capability.
func callDeclared[Capability, Request, Result any](
	ctx context.Context, i *Instance, name string,
	method func(Capability, context.Context, Request) (Result, error), request Request,
) (result Result, err error) {
	if !slices.ContainsFunc(requiredMethods(i.declared), func(m requirement) bool { return m.method == name }) {
		return result, adapter.Errorf(adapter.CodeUnsupportedCapability, name, "is not among the adapter's capabilities")
	}
	return callUnbroken(ctx, i, name, func(ctx context.Context) (Result, error) {
		return method(i.adapter.(Capability), ctx, request)
	})
}

// callUnbroken is [Call], unless an earlier call has left the instance unusable.
func callUnbroken[Result any](
	ctx context.Context, i *Instance, name string, method func(context.Context) (Result, error),
) (result Result, err error) {
	if i.broken != nil {
		return result, i.broken
	}
	result, err = Call(ctx, i.timeout, name, method)
	if errors.Is(err, ErrUnusable) {
		i.broken = err
	}
	return result, err
}

func copyJSON(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
