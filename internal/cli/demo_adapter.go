package cli

import (
	"context"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/conformance"
)

func (a *app) demoAdapters(ctx context.Context) error {
	var builtins []checkedAdapter
	for _, id := range adapter.ReservedIDs() {
		checked, err := conformance.ByID(ctx, id, adaptertest.Options{})
		if err != nil {
			return err
		}
		builtins = append(builtins, checkedAdapter{Result: checked})
	}
	faulty := conformance.Result{Kind: "sample", Report: adaptertest.Run(ctx, adapter.Definition{
		ContractVersion: adapter.ContractVersion,
		ID:              "quoting-cli",
		Capabilities:    adapter.Capabilities{OneShotLaunch: true},
		Create: func(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
			return quotingAdapter{config}, nil
		},
	}, adaptertest.Options{})}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := a.showScene("check adapter: the built-in adapters, on a fake agent", adapterResult(builtins, false), check.Compatible); err != nil {
		return err
	}
	return a.showScene("check adapter: an adapter that quotes its prompt", adapterResult([]checkedAdapter{{Result: faulty}}, true), check.Incompatible)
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
