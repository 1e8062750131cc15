package suite

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/sys"
)

// maxFakeOutput holds the longest arguments that a plan may have, escaped as JSON.
const maxFakeOutput = 8 << 20

// checkProcess reports on the start of one kind's plan. The first call starts both
// kinds side by side, since starting Node.js is most of a check's time.
func (s *checker) checkProcess(ctx context.Context, kind *launchKind) string {
	s.executeOnce.Do(func() {
		var running sync.WaitGroup
		for _, kind := range []*launchKind{&s.oneShot, &s.session} {
			if kind.notExecuted = s.whyNotExecute(kind); kind.notExecuted == "" {
				running.Go(func() { kind.processErr = s.execute(ctx, kind) })
			}
		}
		running.Wait()
	})
	if kind.notExecuted == "" && kind.observation.Executed {
		s.report.Fixture.Spawned++
		succeeded := kind.processErr == nil
		kind.observation.ProcessSucceeded, kind.observation.InitialInputVerified = &succeeded, &succeeded
	}
	s.passes(kind.processErr)
	return kind.notExecuted
}

func (s *checker) whyNotExecute(kind *launchKind) string {
	switch {
	case !kind.declared:
		return notDeclared
	case s.options.NoExecute:
		return "execution is turned off"
	case s.unsafe:
		return "a plan is unsafe"
	case kind.valid == nil:
		return "the plan is not valid"
	}
	return ""
}

// execute starts a kind's plan for the fixture's prompt, and compares what the fake
// agent received with what was planned.
func (s *checker) execute(ctx context.Context, kind *launchKind) error {
	plan, stdin := kind.valid, ""
	if kind.observation.PromptDelivery != "argument" {
		stdin = s.fixture.Prompt
	}
	// The fixture's own strings are used, and never the adapter's spelling of them.
	cmd := exec.Command(s.fixture.Command, slices.Concat(s.fixture.Prefix, plan.Args)...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.fixture.Root, s.fixture.environment(), strings.NewReader(stdin)
	// A short deadline for the adapter is no reason to hurry the kit's own program.
	run, err := sys.RunProgram(ctx, cmd, max(s.options.Timeout, contract.DefaultTimeout), maxFakeOutput)
	kind.observation.Executed = cmd.Process != nil
	processFailed := func(format string, args ...any) error {
		return adapter.Errorf(adapter.CodeProcessFailed, kind.method(), "its process "+format, args...)
	}
	switch seen, printed := parseFakeOutput(run.Stdout); {
	case err != nil:
		return processFailed("failed: %w", err)
	case run.ExitCode != 0:
		return processFailed("exited with code %d", run.ExitCode)
	case !printed:
		return processFailed("did not print the fake agent's line")
	case !sys.SamePath(seen.Cwd, s.fixture.Root):
		return processFailed("ran outside the root")
	case !slices.Equal(seen.Argv, plan.Args) || seen.Stdin != stdin:
		return adapter.Errorf(adapter.CodeInputMismatch, kind.method(),
			"its process received other arguments or input than were planned")
	}
	return nil
}
