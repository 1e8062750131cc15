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
	e := &templateAdapter{cli: c, extra: config.Args, fixture: config.Fixture}
	if own := template(config.Args); c.generic && len(own) > 0 {
		e.oneShot, e.session, e.extra = own, own, nil
		if !own.hasPrompt() {
			e.oneShot, e.stdin = nil, own
		}
	}
	return e, nil
}

// templateAdapter is a cli with one configuration.
type templateAdapter struct {
	cli
	extra   template
	fixture *adapter.Fixture
}

func (e *templateAdapter) LaunchPolicy(context.Context) (adapter.LaunchPolicy, error) {
	return adapter.LaunchPolicy{Mode: adapter.ModeOneShot}, nil
}

// OfflineRecipe is for the check against the real CLI, and is no part of the contract.
func (e *templateAdapter) OfflineRecipe() clients.Recipe {
	return e.offline
}

func (e *templateAdapter) Capabilities(context.Context) (map[string]any, error) {
	declared := e.definition().Capabilities
	return map[string]any{
		"name": e.id, "detect": true, "launch": true,
		"supportsHeadless": declared.OneShotLaunch, "supportsInteractive": declared.PersistentSession,
	}, nil
}

func (e *templateAdapter) ValidateConfiguration(context.Context, adapter.ConfigurationRequest) (adapter.Compatibility, error) {
	refuse := func(details string) (adapter.Compatibility, error) {
		return adapter.Compatibility{Code: string(adapter.CodeInvalidConfig), Details: details}, nil
	}
	switch err := cmp.Or(e.extra.check(), e.session.check()); {
	case e.command == "":
		return refuse(e.noCommand().Error())
	case err != nil:
		return refuse("args " + err.Error())
	case e.extra.hasPrompt():
		return refuse("args holds {prompt}, but " + e.id + " passes the prompt itself; generic-cli takes a whole template")
	}
	return adapter.Compatibility{Compatible: true}, nil
}

func (e *templateAdapter) ResolveLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	plan, err := e.plan(request.Root)
	if err != nil {
		return plan, err
	}
	if e.oneShot != nil {
		plan.Args = e.oneShot.with(e.extra).expand(request)
		tooLong := sys.CheckArgumentLength(plan.Argv())
		if tooLong == nil {
			return plan, nil
		}
		if e.stdin == nil {
			return adapter.Plan{}, adapter.Errorf(adapter.CodeInvalidInput, "",
				"the prompt is too long for %s, which takes it only as an argument: %w; shorten it, or use a session", e.id, tooLong)
		}
	}
	plan.Args, plan.PromptOnStdin = e.stdin.with(e.extra).expand(request), true
	return plan, nil
}

func (e *templateAdapter) ResolveSessionLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	plan, err := e.plan(request.Root)
	if err != nil {
		return plan, err
	}
	// A prompt that is too long for an argument is left for the host to type.
	if request.Prompt != "" && e.session.hasPrompt() {
		plan.Args = e.session.with(e.extra).expand(request)
		plan.InitialInputConsumed = sys.CheckArgumentLength(plan.Argv()) == nil
		if plan.InitialInputConsumed {
			return plan, nil
		}
	}
	plan.Args = e.session.withoutPrompt().with(e.extra).expand(request)
	return plan, nil
}

// plan returns a plan without its arguments.
func (e *templateAdapter) plan(root string) (adapter.Plan, error) {
	if e.command == "" {
		return adapter.Plan{}, e.noCommand()
	}
	program, err := sys.ResolveProgram(e.command, root)
	if err != nil {
		return adapter.Plan{}, err
	}
	if e.fixture != nil {
		program.Prefix = e.fixture.Prefix
	}
	return adapter.Plan{Command: program.Path, Prefix: program.Prefix, Cwd: root, ResolvedCommand: program.Real}, nil
}

func (e *templateAdapter) noCommand() error {
	return errors.New(e.id + " has no default command, so the agent's set-up must give one")
}
