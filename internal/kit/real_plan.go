package kit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/sys"
)

// ErrNotInstalled is the cause of an error for a CLI that cannot be found or started.
var ErrNotInstalled = errors.New("is not installed, or does not start")

// route is the way in which a prompt gets to the CLI.
type route string

const (
	asArgument route = "argument"
	onStdin    route = "stdin"
	typed      route = "typed"
)

// launch is one start of the CLI, on a stage of its own.
type launch struct {
	session bool
	route   route
	prompt  string
	// program is the CLI's path, followed by the plan's prefix.
	program, args []string
	stage         *rehearsal.Stage
	signs         contract.Signs
}

func (l launch) name() string {
	if l.session {
		return "real-session-" + string(l.route)
	}
	return "real-one-shot-" + string(l.route)
}

// planner asks an adapter for its launches. It must be closed, and so removes their stages.
type planner struct {
	realCheck
	options  RealOptions
	offline  clients.Recipe
	instance *contract.Instance
	stages   []*rehearsal.Stage
	// reopened is a second process of an adapter that has one.
	reopened *Loaded
}

func (p *planner) close() error {
	if p.reopened != nil {
		p.reopened.Close()
	}
	var err error
	for _, stage := range p.stages {
		err = errors.Join(err, stage.Close())
	}
	return err
}

func (p *planner) newStage() (*rehearsal.Stage, error) {
	stage, err := rehearsal.New(p.offline)
	if err == nil {
		p.stages = append(p.stages, stage)
	}
	return stage, err
}

// plan returns a launch for each kind and route that the adapter has. An
// [*adapter.Error] is the adapter's fault, and any other error leaves no verdict.
func (p *planner) plan(ctx context.Context) ([]launch, error) {
	if err := p.createInstance(ctx); err != nil {
		return nil, err
	}
	var oneShots, sessions []launch
	var err error
	declared := p.Adapter.Descriptor.Capabilities()
	if declared.OneShotLaunch {
		oneShots, err = p.planOneShots(ctx)
	}
	if declared.PersistentSession && err == nil {
		sessions, err = p.planSessions(ctx)
	}
	return slices.Concat(oneShots, sessions), err
}

func (p *planner) planOneShots(ctx context.Context) ([]launch, error) {
	short, err := p.resolve(ctx, shortPrompt, false)
	if err != nil || short.route == onStdin {
		return []launch{short}, err
	}
	long, err := p.resolve(ctx, longPrompt(), false)
	if err != nil || long.route != onStdin {
		return []launch{short}, nil // the kit has a note for that
	}
	return []launch{short, long}, nil
}

func (p *planner) planSessions(ctx context.Context) ([]launch, error) {
	first, err := p.resolve(ctx, shortPrompt, true)
	if err != nil {
		return nil, err
	}
	first.signs, err = p.Adapter.Signs()
	if err != nil || first.route == typed {
		return []launch{first}, err
	}
	// A host types every prompt but the first, and the first too if the session opened without one.
	bare, err := p.resolve(ctx, "", true)
	bare.prompt, bare.signs = shortPrompt, first.signs
	return []launch{first, bare}, err
}

func (p *planner) createInstance(ctx context.Context) error {
	p.offline = p.options.Offline
	descriptor, err := p.isolatedDescriptor(ctx)
	if err != nil {
		return err
	}
	config := p.Config
	config.Command = p.options.Command
	p.instance, err = contract.NewInstance(ctx, descriptor, config, p.Timeout)
	if err != nil {
		return err
	}
	own := p.instance.OfflineRecipe()
	if p.options.Offline.Args != nil {
		own.Args = nil // two lists of arguments cannot be merged
	}
	p.offline = own.With(p.options.Offline)
	return nil
}

// isolatedDescriptor starts an adapter's process again, in a stage's environment,
// because an adapter may run the CLI to detect it.
func (p *planner) isolatedDescriptor(ctx context.Context) (adapter.Descriptor, error) {
	if p.Adapter.Process == nil {
		return p.Adapter.Descriptor, nil
	}
	stage, err := p.newStage()
	if err != nil {
		return adapter.Descriptor{}, err
	}
	entry := Entry{Path: p.Adapter.Path, Exec: p.Adapter.Kind == Executable}
	p.reopened, err = open(ctx, entry, environment{stage.Environment(), p.Adapter.Process.Node}, p.Timeout)
	if err != nil {
		// It did load in the user's environment, so this is no fault of the adapter's.
		return adapter.Descriptor{}, fmt.Errorf("the adapter does not load in an empty home; give what it needs in offline: %s", err.Error())
	}
	return p.reopened.Descriptor, nil
}

func (p *planner) resolve(ctx context.Context, prompt string, session bool) (launch, error) {
	stage, err := p.newStage()
	if err != nil {
		return launch{}, err
	}
	if p.Adapter.Descriptor.Capabilities().Detection {
		found, err := p.instance.Detect(ctx, adapter.DetectRequest{Root: stage.Root})
		if err != nil {
			return launch{}, err
		}
		if !found.Available {
			return launch{}, p.notInstalled(errors.New(found.Details))
		}
	}
	request := adapter.LaunchRequest{Root: stage.Root, Prompt: prompt, Agent: "conformance-agent", Language: "en"}
	plan, _, err := p.instance.Prepare(ctx, request, session) // the kit has reported the warnings
	if err != nil {
		return launch{}, err
	}
	program, err := sys.ResolveProgram(plan.Command, stage.Root)
	if err != nil {
		return launch{}, p.notInstalled(err)
	}
	l := launch{session: session, route: asArgument, prompt: prompt, args: plan.Args, stage: stage}
	l.program = slices.Concat([]string{program.Path}, program.Prefix, plan.Prefix)
	if plan.PromptOnStdin {
		l.route = onStdin
	} else if session && !plan.InitialInputConsumed {
		l.route = typed
	}
	return l, nil
}

func (s realCheck) notInstalled(cause error) error {
	return fmt.Errorf("the CLI of %s %w: %s", s.Adapter.Descriptor.ID(), ErrNotInstalled, check.Line(cause.Error()))
}
