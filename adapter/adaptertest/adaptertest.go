// Package adaptertest is the conformance kit for Adapter Contract v1. It checks an
// adapter against a temporary repository and a fake agent, and needs no account,
// network, Node.js, Git or TestMain:
//
//	func TestConformance(t *testing.T) {
//		adaptertest.Test(t, mycli.Descriptor, adaptertest.Options{})
//	}
//
// The adapter is trusted code that runs in this process: the kit is no sandbox.
package adaptertest

import (
	"context"
	"strings"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/suite"
)

// KitVersion is the version of the checks and of their report. It is independent
// of [adapter.ContractVersion] and of dryfit's version.
const KitVersion = suite.Version

// DefaultPrompt is the prompt of the plans that the kit executes.
const DefaultPrompt = suite.DefaultPrompt

// Marker starts the line that the fake agent prints. The rest of the line is a JSON
// object with the argv, cwd and stdin that it received.
const Marker = suite.Marker

// Subject is what the kit checks: a validated descriptor, or a factory with its id
// and capabilities.
type Subject interface {
	adapter.Descriptor | adapter.Definition
}

// Options adjusts a run. The zero value is the full check.
type Options struct {
	// Config is the adapter's configuration, which is copied and never changed.
	// The kit adds the fixture and its command; any other command is unsafe.
	Config adapter.Config
	// ConfigFunc takes the place of Config, for one that depends on the fixture.
	ConfigFunc func(adapter.Fixture) adapter.Config
	// RegisteredIDs are ids that are taken.
	RegisteredIDs []string
	// AllowReserved lets the adapter have the id of a built-in.
	AllowReserved bool
	// NoExecute skips starting the plans, and nothing else.
	NoExecute bool
	// Prompt, if set, takes the place of [DefaultPrompt].
	Prompt string
	// Strict makes each warning a failure.
	Strict bool
	// Timeout is the deadline of each call into the adapter. Zero is 10 seconds.
	Timeout time.Duration
	// Node, if set, is the absolute path of a Node.js that runs the fake agent
	// and so is the fixture's command. Otherwise this binary is the fake.
	Node string
	// LoadError, if set, says why the adapter could not be loaded. It is the failure
	// in the report, and the subject is not looked at.
	LoadError error
}

// Run checks an adapter. Whatever goes wrong, in the adapter or in the call, is in
// the report, and the fixture is removed, also when ctx is cancelled.
func Run[S Subject](ctx context.Context, subject S, options Options) *Report {
	definition, ok := any(subject).(adapter.Definition)
	if !ok {
		definition = any(subject).(adapter.Descriptor).Definition()
	}
	return reportFrom(suite.Run(ctx, definition, suite.Options(options)))
}

// Rules returns the kit's entries in the catalogue that `dryfit rules` prints. The
// source of each names the code that its problems have.
func Rules() []check.Rule { return suite.Rules() }

// LoadFailure returns the report for an adapter that could not be loaded or
// defined, with err as the failure and the later checks skipped.
func LoadFailure(err error) *Report {
	return Run(context.Background(), adapter.Definition{}, Options{LoadError: err})
}

// Assert is [Run] for code that should stop on a failure. The error is an [*Error].
func Assert[S Subject](ctx context.Context, subject S, options Options) (*Report, error) {
	report := Run(ctx, subject, options)
	if !report.OK {
		return report, &Error{report}
	}
	return report, nil
}

// Error is a failed check, with its report attached.
type Error struct{ Report *Report }

// Error returns the report's diagnostics, one on each line.
func (e *Error) Error() string {
	lines := []string{"the adapter does not conform to Contract v1:"}
	for _, diagnostic := range e.Report.Diagnostics {
		lines = append(lines, diagnostic.String())
	}
	return strings.Join(lines, "\n\t")
}

// Unwrap returns each failure as an [*adapter.Error], for [errors.As].
func (e *Error) Unwrap() []error {
	causes := make([]error, len(e.Report.Failures))
	for i, failure := range e.Report.Failures {
		causes[i] = &adapter.Error{Code: failure.Code, Path: failure.Path.String(), Message: failure.Message.String()}
	}
	return causes
}

// T is the part of *testing.T that [Test] uses. It keeps package testing out of
// the programs that link the kit.
type T[Self any] interface {
	Helper()
	Context() context.Context
	Run(name string, test func(Self)) bool
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
	Skip(args ...any)
}

// Test is [Run] with each check as a subtest of t. Warnings are logged.
func Test[Testing T[Testing], S Subject](t Testing, subject S, options Options) *Report {
	t.Helper()
	report := Run(t.Context(), subject, options)
	for _, result := range report.Checks {
		t.Run(result.Name, func(t Testing) {
			t.Helper()
			show := func(problems []Problem, log func(string, ...any), label string) {
				t.Helper()
				for _, problem := range problems {
					if problem.Check == result.Name {
						log("%s%s\nfix: %s", label, problem, problem.Fix)
					}
				}
			}
			show(report.Failures, t.Errorf, "")
			show(report.Warnings, t.Logf, "warning: ")
			show(report.Notes, t.Logf, "note: ")
			if result.Status == check.StatusSkipped {
				t.Skip(result.Reason)
			}
		})
	}
	return report
}

// Fixture is a temporary Git repository and a fake agent, for a harness of your
// own. Call [Fixture.Cleanup] when you are done.
type Fixture struct {
	adapter.Fixture
	made suite.Fixture
}

// NewFixture makes a fixture in the system's temporary folder. An error is an
// [*adapter.Error].
func NewFixture() (*Fixture, error) {
	made, err := suite.NewFixture("")
	if err != nil {
		return nil, err
	}
	return &Fixture{made.Fixture, *made}, nil
}

// Cleanup removes the fixture, and returns nil only once it is gone. It may be
// called again.
func (f *Fixture) Cleanup() error { return f.made.Cleanup() }
