package adaptertest_test

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
)

// trial is a correct adapter with a hook for each way to break it.
type trial struct {
	definition adapter.Definition
	options    adaptertest.Options

	detect           func(*adapter.Detection) error
	oneShot, session func(plan *adapter.Plan, prompt string)
	verdict          adapter.Compatibility
	policy           adapter.LaunchPolicy
	metadata         map[string]any

	config atomic.Pointer[adapter.Config]
}

func newTrial() *trial {
	c := &trial{
		detect:   func(*adapter.Detection) error { return nil },
		oneShot:  func(*adapter.Plan, string) {},
		session:  func(*adapter.Plan, string) {},
		verdict:  adapter.Compatibility{Compatible: true},
		policy:   adapter.LaunchPolicy{Mode: adapter.ModeBusSupervised, PollIntervalMs: 500},
		metadata: map[string]any{"launch": true},
	}
	c.definition = adapter.Definition{
		ContractVersion: 1, ID: "trial-cli",
		Capabilities: adapter.Capabilities{Detection: true, Configuration: true, OneShotLaunch: true, PersistentSession: true},
		Create: func(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
			c.config.Store(&config)
			return c, nil
		},
	}
	return c
}

func (c *trial) run(ctx context.Context) *adaptertest.Report {
	return adaptertest.Run(ctx, c.definition, c.options)
}

func (c *trial) fixture() *adapter.Fixture { return c.config.Load().Fixture }

func (c *trial) requireCleaned(t *testing.T, report *adaptertest.Report) {
	t.Helper()
	if !report.Fixture.Cleaned {
		t.Error("cleaned is false")
	}
	if c.config.Load() != nil {
		if _, err := os.Lstat(filepath.Dir(c.fixture().Root)); err == nil {
			t.Error("the fixture is still there")
		}
	}
}

func (c *trial) Detect(context.Context, adapter.DetectRequest) (adapter.Detection, error) {
	found := adapter.Detection{Available: true, Command: c.fixture().Command, Prefix: c.fixture().Prefix, Version: "1.0.0"}
	err := c.detect(&found)
	return found, err
}

func (c *trial) ValidateConfiguration(context.Context, adapter.ConfigurationRequest) (adapter.Compatibility, error) {
	return c.verdict, nil
}

func (c *trial) LaunchPolicy(context.Context) (adapter.LaunchPolicy, error) { return c.policy, nil }
func (c *trial) Capabilities(context.Context) (map[string]any, error)       { return c.metadata, nil }

func (c *trial) plan(request adapter.LaunchRequest, change func(*adapter.Plan, string), args ...string) adapter.Plan {
	plan := adapter.Plan{Command: c.config.Load().Command, Prefix: c.fixture().Prefix, Args: args, Cwd: request.Root}
	change(&plan, request.Prompt)
	return plan
}

func (c *trial) ResolveLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return c.plan(request, c.oneShot, "--", request.Prompt), nil
}

func (c *trial) ResolveSessionLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return c.plan(request, c.session, "chat"), nil
}
