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

// NewInstance creates an instance from a copy of config. A timeout of zero is
// [DefaultTimeout].
func NewInstance(ctx context.Context, descriptor adapter.Descriptor, config adapter.Config, timeout time.Duration) (*Instance, error) {
	var own adapter.Config
	if err := copyJSON(config, &own); err != nil {
		return nil, adapter.Errorf(adapter.CodeInvalidInput, "config", "is not JSON: %w", err)
	}
	instance := &Instance{declared: descriptor.Capabilities(), timeout: cmp.Or(timeout, DefaultTimeout)}
	var err error
	instance.adapter, err = Call(ctx, instance.timeout, "create", func(ctx context.Context) (adapter.Adapter, error) {
		return descriptor.Definition().Create(ctx, own)
	})
	if err != nil {
		return nil, err
	}
	if instance.adapter == nil {
		return nil, adapter.Errorf(adapter.CodeInvalidConfig, "create", "returned nil, and must return the adapter")
	}
	if err := RequireMethods(instance.declared, methodsOf(instance.adapter)); err != nil {
		return nil, err
	}
	return instance, nil
}

// Detect calls detect. An agent that is not available is a result, not an error.
func (i *Instance) Detect(ctx context.Context, request adapter.DetectRequest) (adapter.Detection, error) {
	found, err := invoke(ctx, i, i.declared.Detection, "detect", func(ctx context.Context) (adapter.Detection, error) {
		return i.adapter.(adapter.Detector).Detect(ctx, request)
	})
	found.Prefix = slices.Clone(found.Prefix)
	if err == nil {
		err = CheckDetection(found)
	}
	return found, err
}

// ValidateConfiguration calls validateConfiguration. A configuration that is not
// compatible is a result, not an error.
func (i *Instance) ValidateConfiguration(ctx context.Context, request adapter.ConfigurationRequest) (adapter.Compatibility, error) {
	verdict, err := invoke(ctx, i, i.declared.Configuration, "validateConfiguration", func(ctx context.Context) (adapter.Compatibility, error) {
		return i.adapter.(adapter.ConfigurationValidator).ValidateConfiguration(ctx, request)
	})
	if err == nil {
		err = CheckCompatibility(verdict)
	}
	return verdict, err
}

// LaunchPolicy calls launchPolicy.
func (i *Instance) LaunchPolicy(ctx context.Context) (adapter.LaunchPolicy, error) {
	policy, err := invoke(ctx, i, true, "launchPolicy", func(ctx context.Context) (adapter.LaunchPolicy, error) {
		return i.adapter.LaunchPolicy(ctx)
	})
	if err == nil {
		err = CheckPolicy(policy)
	}
	return policy, err
}

// Capabilities returns a copy of the legacy metadata, or nil if there is none.
func (i *Instance) Capabilities(ctx context.Context) (map[string]any, error) {
	reporter, ok := i.adapter.(adapter.CapabilityReporter)
	if !ok {
		return nil, nil
	}
	return invoke(ctx, i, true, "capabilities", func(ctx context.Context) (own map[string]any, err error) {
		facts, err := reporter.Capabilities(ctx)
		if err != nil {
			return nil, err
		}
		if err := copyJSON(facts, &own); err != nil {
			return nil, adapter.Errorf(adapter.CodeInvalidConfig, "capabilities", "returned something that is not JSON: %w", err)
		}
		return own, nil
	})
}

// Resolve calls resolveSessionLaunch or resolveLaunch. The plan must still pass
// [adapter.ValidatePlan]; [Instance.Prepare] does both.
func (i *Instance) Resolve(ctx context.Context, request adapter.LaunchRequest, session bool) (plan adapter.Plan, err error) {
	if session {
		plan, err = invoke(ctx, i, i.declared.PersistentSession, "resolveSessionLaunch", func(ctx context.Context) (adapter.Plan, error) {
			return i.adapter.(adapter.SessionLauncher).ResolveSessionLaunch(ctx, request)
		})
	} else {
		plan, err = invoke(ctx, i, i.declared.OneShotLaunch, "resolveLaunch", func(ctx context.Context) (adapter.Plan, error) {
			return i.adapter.(adapter.OneShotLauncher).ResolveLaunch(ctx, request)
		})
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

func invoke[T any](ctx context.Context, i *Instance, declared bool, method string, call func(context.Context) (T, error)) (result T, err error) {
	if !declared {
		return result, adapter.Errorf(adapter.CodeUnsupportedCapability, method, "is not among the adapter's capabilities")
	}
	if i.broken != nil {
		return result, i.broken
	}
	result, err = Call(ctx, i.timeout, method, call)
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
