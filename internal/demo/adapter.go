package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/demoagent"
	"github.com/dryfit/dryfit/internal/kit/conformance"
	"github.com/dryfit/dryfit/internal/kit/realcli"
	"github.com/dryfit/dryfit/internal/kit/registry"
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

func checkBuiltins(ctx context.Context) error {
	var builtins []conformance.Subject
	for _, id := range adapter.ReservedIDs() {
		builtins = append(builtins, conformance.Subject{ID: id})
	}
	return conformance.CheckAll(ctx, builtins, conformance.Options{})
}

func checkQuotingAdapter(ctx context.Context) error {
	report := adaptertest.Run(ctx, adapter.Definition{
		ContractVersion: adapter.ContractVersion,
		ID:              "quoting-cli",
		Capabilities:    adapter.Capabilities{OneShotLaunch: true},
		Create: func(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
			return quotingAdapter{config}, nil
		},
	}, adaptertest.Options{})
	run := result.Begin(ctx, "adapter", adaptertest.Rules())
	conformance.Result{Kind: "sample", Report: report}.Describe(run.Targets[0], true)
	return nil
}

// checkRealCLI checks a manifest for the demo's agent, with that agent as the real CLI.
func checkRealCLI(ctx context.Context) error {
	const manifest = `{
  "contractVersion": 1,
  "id": "demo-cli",
  "command": "demo-agent",
  "oneShot": {"args": ["run", "--", "{prompt}"], "stdinArgs": ["run"]},
  "offline": {"args": ["` + demoagent.ModelArgument + `", "{modelUrl}/v1"]}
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
		subjects := []conformance.Subject{{File: registry.Entry{Path: path}}}
		err = conformance.CheckAll(ctx, subjects, conformance.Options{Real: &realcli.Options{Command: self}})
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
