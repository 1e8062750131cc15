package contract

import (
	"cmp"
	"context"
	"errors"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/sys"
)

// cli describes one agent CLI.
type cli struct {
	id, command string
	// versionArgs is nil for --version, and empty for no probe.
	versionArgs []string
	// stdin is the one-shot that reads its prompt from stdin. It is used when
	// there is no oneShot, or the prompt is too long for an argument.
	oneShot, stdin, session template
	// generic means that the configured arguments are the template, and that the
	// program need not know --version.
	generic bool
	offline clients.Recipe
}

func (c cli) definition() adapter.Definition {
	return adapter.Definition{
		ContractVersion: adapter.ContractVersion,
		ID:              c.id,
		Capabilities: adapter.Capabilities{
			Detection: true, Configuration: true,
			OneShotLaunch: c.oneShot != nil || c.stdin != nil, PersistentSession: c.session != nil,
		},
		Create: c.create,
	}
}

func (c cli) create(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
	c.command = cmp.Or(config.Command, c.command)
	a := &templateAdapter{cli: c, extra: config.Args, fixture: config.Fixture}
	if own := template(config.Args); c.generic && len(own) > 0 {
		a.oneShot, a.session, a.extra = own, own, nil
		if !own.hasPrompt() {
			a.oneShot, a.stdin = nil, own
		}
	}
	return a, nil
}

// templateAdapter is a cli with one configuration.
type templateAdapter struct {
	cli
	extra   template
	fixture *adapter.Fixture
}

func (a *templateAdapter) LaunchPolicy(context.Context) (adapter.LaunchPolicy, error) {
	return adapter.LaunchPolicy{Mode: adapter.ModeOneShot}, nil
}

// OfflineRecipe is for the check against the real CLI, and is no part of the contract.
func (a *templateAdapter) OfflineRecipe() clients.Recipe {
	return a.offline
}

func (a *templateAdapter) Capabilities(context.Context) (map[string]any, error) {
	declared := a.definition().Capabilities
	return map[string]any{
		"name": a.id, "detect": true, "launch": true,
		"supportsHeadless": declared.OneShotLaunch, "supportsInteractive": declared.PersistentSession,
	}, nil
}

func (a *templateAdapter) ValidateConfiguration(context.Context, adapter.ConfigurationRequest) (adapter.Compatibility, error) {
	refuse := func(details string) (adapter.Compatibility, error) {
		return adapter.Compatibility{Code: string(adapter.CodeInvalidConfig), Details: details}, nil
	}
	switch err := cmp.Or(a.extra.check(), a.session.check()); {
	case a.command == "":
		return refuse(a.noCommand().Error())
	case err != nil:
		return refuse("args " + err.Error())
	case a.extra.hasPrompt():
		return refuse("args holds {prompt}, but " + a.id + " passes the prompt itself; " +
			"generic-cli takes a whole template")
	}
	return adapter.Compatibility{Compatible: true}, nil
}

func (a *templateAdapter) ResolveLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	plan, err := a.plan(request.Root)
	if err != nil {
		return plan, err
	}
	if a.oneShot != nil {
		plan.Args = a.oneShot.with(a.extra).expand(request)
		tooLong := sys.CheckArgumentLength(plan.Argv())
		if tooLong == nil {
			return plan, nil
		}
		if a.stdin == nil {
			return adapter.Plan{}, adapter.Errorf(adapter.CodeInvalidInput, "",
				"the prompt is too long for %s, which takes it only as an argument: %w; shorten it, or use a session",
				a.id, tooLong)
		}
	}
	plan.Args, plan.PromptOnStdin = a.stdin.with(a.extra).expand(request), true
	return plan, nil
}

func (a *templateAdapter) ResolveSessionLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	plan, err := a.plan(request.Root)
	if err != nil {
		return plan, err
	}
	// A prompt that is too long for an argument is left for the host to type.
	if request.Prompt != "" && a.session.hasPrompt() {
		plan.Args = a.session.with(a.extra).expand(request)
		plan.InitialInputConsumed = sys.CheckArgumentLength(plan.Argv()) == nil
		if plan.InitialInputConsumed {
			return plan, nil
		}
	}
	plan.Args = a.session.withoutPrompt().with(a.extra).expand(request)
	return plan, nil
}

// plan returns a plan without its arguments.
func (a *templateAdapter) plan(root string) (adapter.Plan, error) {
	if a.command == "" {
		return adapter.Plan{}, a.noCommand()
	}
	program, err := sys.ResolveProgram(a.command, root)
	if err != nil {
		return adapter.Plan{}, err
	}
	if a.fixture != nil {
		program.Prefix = a.fixture.Prefix
	}
	return adapter.Plan{Command: program.Path, Prefix: program.Prefix, Cwd: root, ResolvedCommand: program.Real}, nil
}

func (a *templateAdapter) noCommand() error {
	return errors.New(a.id + " has no default command, so the agent's set-up must give one")
}
