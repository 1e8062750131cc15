package mcpcheck

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// T is the part of testing.TB that [Test] uses. It keeps package testing out of
// the programs that link this one.
type T interface {
	Helper()
	Context() context.Context
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Test checks one target in a test, which fails unless the target is compatible.
// Notes are logged. It returns the target's result, or the zero Result after an error.
//
//	mcpcheck.Test(t, mcpcheck.Handler(mux, "/mcp"), mcpcheck.Options{Clients: []string{"codex-cli"}})
func Test(t T, target Target, opts Options) Result {
	t.Helper()
	report, err := Run(t.Context(), []Target{target}, opts)
	if err != nil {
		t.Errorf("mcpcheck: %v", err)
		return Result{}
	}
	checked := report.Targets[0]
	result.Tell(t, checked.Findings)
	if checked.Outcome == check.Skipped {
		t.Errorf("mcpcheck: %s was skipped", checked.Target)
	}
	return checked
}
