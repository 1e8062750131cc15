package adaptertest

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/adapterhost"
	"github.com/dryfit/dryfit/internal/executable"
	"github.com/dryfit/dryfit/internal/fakeagent"
)

// maxFakeOutput holds the longest arguments that a plan may have, escaped as JSON.
const maxFakeOutput = 8 << 20

// execute starts a kind's plan for the fixture's prompt, and compares what the fake
// agent received with what was planned.
func (s *suite) execute(ctx context.Context, kind *launchKind) string {
	switch {
	case !kind.declared:
		return notDeclared
	case s.options.NoExecute:
		return "execution is turned off"
	case slices.ContainsFunc(s.report.Failures, func(p Problem) bool { return p.Code == adapter.CodeUnsafeLaunch }):
		return "a plan is unsafe"
	case kind.valid == nil:
		return "the plan is not valid"
	}
	plan, stdin := kind.valid, ""
	if kind.observation.PromptDelivery != "argument" {
		stdin = samplePrompt
	}
	// The fixture's own strings are used, and never the adapter's spelling of them.
	cmd := exec.Command(s.fixture.Command, slices.Concat(s.fixture.Prefix, plan.Args)...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.fixture.Root, s.fixture.environment(), strings.NewReader(stdin)
	// A short deadline for the adapter is no reason to hurry the kit's own program.
	run, err := executable.Run(ctx, cmd, max(s.options.Timeout, adapterhost.DefaultTimeout), maxFakeOutput)
	if cmd.Process != nil {
		s.report.Fixture.Spawned++
		kind.observation.Executed = true
	}
	failed := func(code adapter.Code, format string, args ...any) {
		s.fail(adapter.Errorf(code, kind.method(), format, args...))
	}
	switch seen, printed := fakeagent.Parse(run.Stdout); {
	case err != nil:
		failed(adapter.CodeProcessFailed, "its process failed: %w", err)
	case run.ExitCode != 0:
		failed(adapter.CodeProcessFailed, "its process exited with code %d", run.ExitCode)
	case !printed:
		failed(adapter.CodeProcessFailed, "its process did not print the fake agent's line")
	case !executable.SamePath(seen.Cwd, s.fixture.Root):
		failed(adapter.CodeProcessFailed, "its process ran outside the root")
	case !slices.Equal(seen.Argv, plan.Args) || seen.Stdin != stdin:
		failed(adapter.CodeInputMismatch, "its process received other arguments or input than were planned")
	}
	return ""
}
