package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
)

// language is that of the prompts that dryfit writes.
const language = "en"

// LaunchKind is the kind of launch that a caller needs.
type LaunchKind int

// Either is a session if the adapter's descriptor offers one, and else a one-shot.
const (
	Either LaunchKind = iota
	AsSession
	AsOneShot
)

// Plan is a launch that the validator has just passed.
type Plan struct {
	session.Launch
	// CarriesPrompt is false if the prompt is still to be typed.
	CarriesPrompt bool
	// AllSigns are the adapter's signs with those of the set-up.
	AllSigns contract.Signs
	Warnings []string
}

// Prepare asks an agent's adapter for a fresh plan, and validates it.
func Prepare(ctx context.Context, b *store.Bus, id, prompt string, kind LaunchKind) (plan Plan, err error) {
	p, user, err := readSetup(b)
	err = cmp.Or(err, p.require(id))
	if err != nil {
		return plan, err
	}
	agent := effective(id, p.Agents[id], user.Agents[id])
	err = agent.withInstance(ctx, func(instance *contract.Instance, loaded *kit.Loaded) error {
		oneShot, err := choose(kind, loaded.Descriptor.Capabilities())
		if err != nil {
			return err
		}
		request := adapter.LaunchRequest{Root: b.Root(), Prompt: prompt, Agent: id, Language: language}
		if !oneShot && contract.Restarts(agent.Adapter) {
			request.Prompt = "" // it is typed instead
		}
		valid, warnings, err := instance.Prepare(ctx, request, !oneShot)
		if err != nil {
			return err
		}
		program, err := resolve(valid.Command, b.Root())
		if err != nil {
			return err
		}
		plan.CarriesPrompt = oneShot || valid.InitialInputConsumed
		plan.Launch = session.Launch{
			AgentID: id, Command: cmp.Or(agent.Command, valid.Command), OneShot: oneShot, Argv: append(program, valid.Argv()[1:]...),
			Key: agent.sessionKey(b.Root(), program),
		}
		if !oneShot {
			plan.Signs, _ = loaded.Signs() // allSigns reports the error
			plan.AllSigns, err = agent.allSigns(loaded)
		}
		// An earlier session may hold a text that it never drew, which would be submitted too.
		if plan.AllSigns.NoEcho() {
			plan.Key += "-no-echo"
		}
		if valid.PromptOnStdin {
			plan.Stdin = prompt
		}
		for _, warning := range warnings {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("agent %s (%s): %s", id, agent.describe(), warning))
		}
		return err
	})
	return plan, err
}

// sessionKey is the same for set-ups that can share a session. It is a hash, since
// arguments and options may hold a secret.
func (a *Agent) sessionKey(root string, program []string) string {
	parts := fmt.Appendf(nil, "%q %q %q %q", root, a.Adapter, program, a.args)
	if config, err := a.config(); err == nil && len(config.Options) > 0 {
		sorted, _ := json.Marshal(config.Options) // they came from JSON
		parts = append(parts, sorted...)
	}
	return fmt.Sprintf("%x", sha256.Sum256(parts))
}

func choose(kind LaunchKind, declared adapter.Capabilities) (oneShot bool, err error) {
	switch {
	case kind == AsOneShot && !declared.OneShotLaunch:
		return false, adapter.Errorf(adapter.CodeUnsupportedCapability, "", "the adapter has no oneShotLaunch; dispatch without --one-shot")
	case kind == AsSession && !declared.PersistentSession:
		return false, adapter.Errorf(adapter.CodeUnsupportedCapability, "",
			"the adapter has no persistentSession; dispatch a task, which runs as a one-shot")
	}
	return kind == AsOneShot || !declared.PersistentSession, nil
}
