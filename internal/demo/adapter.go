package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/suite"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

func (t Tour) adapters(ctx context.Context) error {
	err := t.showCheck(ctx, "check adapter --real: a sound adapter, whose CLI quotes an argument", check.ReviewNeeded, checkRealCLI)
	if err != nil || !t.inFull {
		return err
	}
	err = t.showCheck(ctx, "check adapter: the built-in adapters, on a fake agent", check.Compatible, checkBuiltins)
	if err != nil {
		return err
	}
	return t.showCheck(ctx, "check adapter: an adapter that quotes its prompt", check.Incompatible, checkQuotingAdapter)
}

func checkBuiltins(ctx context.Context, run *result.Run) error {
	var builtins []kit.Subject
	for _, id := range adapter.ReservedIDs() {
		builtins = append(builtins, kit.Subject{ID: id})
	}
	return kit.CheckAll(ctx, run, builtins, kit.Options{})
}

func checkQuotingAdapter(ctx context.Context, run *result.Run) error {
	examined := suite.Examine(ctx, adapter.Definition{
		ContractVersion: adapter.ContractVersion,
		ID:              "quoting-cli",
		Capabilities:    adapter.Capabilities{OneShotLaunch: true},
		Create: func(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
			return quotingAdapter{config}, nil
		},
	}, suite.Options{})
	run.Begin("adapter", suite.Rules())
	kit.AddTo(run, examined, "sample", true)
	return nil
}

// checkRealCLI checks a manifest for the demo's agent, with that agent as the real CLI.
func checkRealCLI(ctx context.Context, run *result.Run) error {
	const manifest = `{
  "contractVersion": 1,
  "id": "demo-cli",
  "command": "demo-agent",
  "oneShot": {"args": ["run", "--", "{prompt}"], "stdinArgs": ["run"]},
  "offline": {"args": ["` + AgentRole + `", "{modelUrl}/v1"]}
}`
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := sys.ScratchDir("dryfit-demo-")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "demo-cli.json")
	err = os.WriteFile(path, []byte(manifest), 0o600)
	if err == nil {
		subjects := []kit.Subject{{File: kit.Entry{Path: path}}}
		err = kit.CheckAll(ctx, run, subjects, kit.Options{Real: &kit.RealOptions{Command: self}})
	}
	return errors.Join(err, sys.RemoveScratch(dir))
}

// quotingAdapter makes a common mistake: it quotes the prompt, although no shell
// will take the quotes off again.
type quotingAdapter struct{ config adapter.Config }

func (quotingAdapter) LaunchPolicy(context.Context) (adapter.LaunchPolicy, error) {
	return adapter.LaunchPolicy{Mode: adapter.ModeOneShot}, nil
}

func (q quotingAdapter) ResolveLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return adapter.Plan{Command: q.config.Command, Prefix: q.config.Fixture.Prefix, Args: []string{"run", "'" + request.Prompt + "'"}}, nil
}
