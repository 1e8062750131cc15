package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/sys"
)

// SetupRequest is a change to one agent's set-up.
type SetupRequest struct {
	Agent, Adapter string
	// Command, Args and Options go to Scope. One that is nil stays as it is there, and an
	// empty Command is removed.
	Command *string
	Args    []string
	// Options is a JSON object.
	Options json.RawMessage
	// Signs go to Scope too, where they replace those of the same kind. With ForgetSigns, no
	// earlier one is kept.
	Signs       *contract.Signs
	ForgetSigns bool
	// Scope is [User] or [Project].
	Scope Source
}

// Configure validates a set-up and detects its agent, and only then stores it.
func Configure(ctx context.Context, b *store.Bus, request SetupRequest) (agent Agent, warnings []string, err error) {
	if !store.ValidID(request.Agent) {
		return agent, nil, result.Errorf(result.InvalidInput,
			"an agent's id is lower-case letters, digits, - and _, up to a limit of 64, and begins with a letter or digit; try one such as dev")
	}
	p, user, err := readSetup(b)
	if err != nil {
		return agent, nil, err
	}
	inProject, forUser := request.toProject(p.Agents[request.Agent]), request.toUser(user.Agents[request.Agent])
	agent = effective(request.Agent, inProject, forUser)
	// What the project overrides here is still stored, and counts in other projects.
	hidesCommand := request.Command != nil && inProject.Command != ""
	hidesArgs := request.Args != nil && inProject.Args != nil
	hidesOptions := request.Options != nil && inProject.Options != nil
	hidesSigns := request.Signs != nil && inProject.Signs != nil
	if request.Scope == User && (hidesCommand || hidesArgs || hidesOptions || hidesSigns) {
		alone := effective(request.Agent, projectAgent{Adapter: request.Adapter}, forUser)
		if err := alone.detect(ctx, b.Root(), true); err != nil {
			return agent, nil, err
		}
		warnings = append(warnings, fmt.Sprintf(
			"this project has its own command, args, options or signs for agent %s, which win here; change them with --scope project", agent.ID))
	}
	if err := agent.detect(ctx, b.Root(), true); err != nil {
		return agent, nil, err
	}
	return agent, warnings, request.store(ctx, b, agent)
}

func (r SetupRequest) toProject(old projectAgent) projectAgent {
	if old.Adapter != r.Adapter { // a command, arguments and options suit only their own adapter
		old = projectAgent{Adapter: r.Adapter}
	}
	if r.Scope == Project {
		changed := r.over(kit.Agent{Command: old.Command, Args: old.Args, Options: old.Options, Signs: old.Signs})
		old.Command, old.Args, old.Options = changed.Command, changed.Args, changed.Options
		old.Signs = changed.Signs
	}
	return old
}

func (r SetupRequest) toUser(old kit.Agent) kit.Agent {
	if r.Scope == User {
		return r.over(old)
	}
	return old
}

func (r SetupRequest) over(old kit.Agent) kit.Agent {
	if r.Command != nil {
		old.Command = *r.Command
	}
	if r.Args != nil {
		old.Args = r.Args
	}
	if r.Options != nil {
		old.Options = r.Options
	}
	if r.Signs != nil {
		var kept contract.Signs
		if old.Signs != nil && !r.ForgetSigns {
			kept = *old.Signs
		}
		if len(r.Signs.Dialogs) > 0 {
			kept.Dialogs = nil
		}
		old.Signs = new(kept.With(*r.Signs))
	}
	return old
}

// store changes the user configuration and then the project. If the second fails,
// the registry puts the first back.
func (r SetupRequest) store(ctx context.Context, b *store.Bus, agent Agent) error {
	storeProject := func() error {
		if err := b.Create(); err != nil {
			return err
		}
		return b.Update(func(tx *store.Tx) error {
			p, err := loadProject(tx)
			if err != nil {
				return err
			}
			p.Agents[r.Agent] = r.toProject(p.Agents[r.Agent])
			tx.Record(store.Event{Type: "AGENT_CONFIGURED", AgentID: r.Agent, Data: map[string]any{
				"adapter": r.Adapter, "commandSource": agent.CommandSource,
			}})
			return tx.Put(projectRecord, p)
		})
	}
	if r.Scope == Project || (r.Command == nil && r.Args == nil && r.Options == nil && r.Signs == nil) {
		return storeProject()
	}
	_, err := kit.UpdateConfig(ctx, func(user *kit.Config) error {
		return user.SetAgent(r.Agent, r.toUser(user.Agents[r.Agent]))
	}, storeProject)
	return err
}

// detect fills in what the adapter finds, and fails if the agent could not be started.
func (a *Agent) detect(ctx context.Context, root string, saving bool) error {
	return a.withInstance(ctx, func(instance *contract.Instance, loaded *kit.Loaded) error {
		if slices.ContainsFunc(a.args, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
			return result.Errorf(result.InvalidInput, "an argument holds a NUL character, which no process can receive")
		}
		if _, err := a.allSigns(loaded); err != nil {
			return err
		}
		var found adapter.Detection
		if loaded.Descriptor.Capabilities().Detection && !saving {
			// Even a negative result names the default command.
			found, _ = instance.Detect(ctx, adapter.DetectRequest{Root: root, Version: true})
			a.learn(found)
		}
		ready, err := instance.Ready(ctx, root, saving)
		if err != nil {
			return err
		}
		if ready != nil && saving {
			found = *ready
			a.learn(found)
		}
		// An adapter may report a program that it never looked for.
		if program := cmp.Or(found.RuntimeCommand, found.Command, a.Command); program != "" {
			_, err = resolve(program, root)
		}
		return err
	})
}

// allSigns returns the adapter's signs with those of the set-up, if together they are sound.
func (a *Agent) allSigns(loaded *kit.Loaded) (signs contract.Signs, err error) {
	if loaded.Descriptor.Capabilities().PersistentSession {
		signs, err = loaded.Signs()
	}
	signs = signs.With(a.signs)
	// The set-up's own dialogs come first, so that an error counts among them.
	_, _, ownErr := contract.Signs{Dialogs: a.signs.Dialogs}.Compile()
	_, _, allErr := signs.Compile()
	if bad, ok := errors.AsType[*contract.SignError](cmp.Or(ownErr, allErr)); ok {
		flags := map[string]string{"dialogs": "--dialog", "ready": "--ready", "echo": "--no-echo"}
		return signs, result.Errorf(result.InvalidInput, "%s %s", flags[bad.Key], check.Line(bad.Problem))
	}
	return signs, err
}

func (a *Agent) learn(found adapter.Detection) {
	a.Command = cmp.Or(a.Command, check.Line(found.Command).String())
	if found.Version != "" {
		a.Version = new(check.Name(found.Version))
	}
}

// resolve returns the first arguments of a process that runs command.
func resolve(command, root string) ([]string, error) {
	program, err := sys.ResolveProgram(command, root)
	if err != nil {
		return nil, result.Errorf(result.CommandNotFound, "%s", check.Line(err.Error()))
	}
	return append([]string{program.Path}, program.Prefix...), nil
}
