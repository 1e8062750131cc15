package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// probeLimit fits within the host's default deadline. Some CLIs take seconds
	// to print their version.
	probeLimit = 8 * time.Second
	// genericProbeLimit is shorter, since any program may ignore --version.
	genericProbeLimit = 2 * time.Second
	maxProbeOutput    = 4 << 10
)

func (a *templateAdapter) Detect(ctx context.Context, request adapter.DetectRequest) (adapter.Detection, error) {
	unavailable := func(code string, cause error) (adapter.Detection, error) {
		return adapter.Detection{Command: a.command, Code: code, Details: cause.Error()}, nil
	}
	plan, err := a.plan(request.Root)
	switch {
	case a.command == "" || errors.Is(err, sys.ErrNotFound):
		return unavailable("COMMAND_NOT_FOUND", err)
	case err != nil:
		return unavailable("COMMAND_NOT_EXECUTABLE", err)
	}
	found := adapter.Detection{
		Available: true, Command: a.command, RuntimeCommand: plan.Command,
		ResolvedCommand: plan.ResolvedCommand, Prefix: plan.Prefix,
	}
	plan.Args = a.versionArgs
	if plan.Args == nil {
		plan.Args = []string{"--version"}
	}
	if !request.Version || len(plan.Args) == 0 {
		return found, nil
	}
	limit := probeLimit
	if a.generic {
		limit = genericProbeLimit
	}
	cmd := exec.Command(plan.Command, plan.Argv()[1:]...)
	cmd.Dir = request.Root
	run, err := sys.RunProgram(ctx, cmd, limit, maxProbeOutput)
	switch {
	case err == nil && run.ExitCode == 0 && a.fixture != nil: // the fake agent has no version
	case err == nil && run.ExitCode == 0:
		found.Version = versionIn(cmp.Or(strings.TrimSpace(run.Stdout), run.Stderr))
	case errors.Is(err, sys.ErrTimeout): // it starts, so it is there
	case err != nil:
		return unavailable("COMMAND_NOT_EXECUTABLE", fmt.Errorf("%s does not start: %w", a.command, err))
	case !a.generic:
		return unavailable("VERSION_CHECK_FAILED", fmt.Errorf("`%s %s` exited with code %d; run it to see why",
			a.command, strings.Join(plan.Args, " "), run.ExitCode))
	}
	return found, nil
}

// versionIn returns the first version number in a program's output, if any.
func versionIn(output string) string {
	number := regexp.MustCompile(`\d+(\.\d+)+([-+][0-9A-Za-z]+([.+-][0-9A-Za-z]+)*)?`)
	return check.Name(number.FindString(output)).String()
}
