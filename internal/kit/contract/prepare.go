package contract

import (
	"context"
	"strings"

	"github.com/dryfit/dryfit/adapter"
)

// Ready validates the configuration and detects the agent, as far as the adapter
// has those capabilities, and makes a negative result an error. With setup, it
// also asks for the version. The detection is nil without that capability.
func (i *Instance) Ready(ctx context.Context, root string, setup bool) (*adapter.Detection, error) {
	if i.declared.Configuration {
		verdict, err := i.ValidateConfiguration(ctx, adapter.ConfigurationRequest{Root: root, Setup: setup})
		if err != nil {
			return nil, err
		}
		if !verdict.Compatible {
			return nil, invalid("", "the adapter refuses this configuration: %s (%s)", verdict.Details, verdict.Code)
		}
	}
	if !i.declared.Detection {
		return nil, nil
	}
	found, err := i.Detect(ctx, adapter.DetectRequest{Root: root, Version: setup})
	if err != nil {
		return nil, err
	}
	if !found.Available {
		return nil, failed("", "the agent is not available: %s (%s)", found.Details, found.Code)
	}
	return &found, nil
}

// Prepare returns a fresh plan that may be started in request.Root, and the
// warnings to print. It runs [Instance.Ready], [Instance.Resolve] and
// [adapter.ValidatePlan], and is meant to be called just before each spawn.
func (i *Instance) Prepare(
	ctx context.Context, request adapter.LaunchRequest, session bool,
) (adapter.Plan, []adapter.Warning, error) {
	if strings.Contains(request.Prompt, "\x00") {
		return adapter.Plan{}, nil, adapter.Errorf(adapter.CodeInvalidInput, "",
			"the prompt holds a NUL character, which no agent can receive")
	}
	found, err := i.Ready(ctx, request.Root, false)
	if err != nil {
		return adapter.Plan{}, nil, err
	}
	plan, err := i.Resolve(ctx, request, session)
	if err != nil {
		return adapter.Plan{}, nil, err
	}
	want := adapter.Expectation{Request: request, Session: session, Detection: found}
	failures, warnings := adapter.ValidatePlan(plan, want)
	if len(failures) > 0 {
		return adapter.Plan{}, nil, failures[0]
	}
	return plan, warnings, nil
}
