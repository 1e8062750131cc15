// Package kit loads adapters of every kind and checks them. It keeps the user
// configuration, runs adapters that are other processes, serves the JavaScript SDK,
// and runs the conformance suite and then, on request, the real CLI.
package kit

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/suite"
	"github.com/dryfit/dryfit/internal/result"
)

// shownStderrLines bounds what the console shows of a failed program's stderr.
const shownStderrLines = 12

// Subject is an adapter to check: the one in File, or else the one with ID.
type Subject struct {
	ID   string
	File Entry
}

// Options adjust a check.
type Options struct {
	Kit suite.Options
	// ShowPlans adds each launch kind's arguments for the console.
	ShowPlans bool
	// Real, if set, also checks each adapter against its installed CLI.
	Real *RealOptions
}

// Rules returns the rules of the suite and of the check against the real CLI.
func Rules() []check.Rule { return slices.Concat(suite.Rules(), realRules()) }

// CheckAll adds a target for each of the adapters to a run. It stops
// at the first for which there is no verdict.
func CheckAll(ctx context.Context, run *result.Run, subjects []Subject, options Options) error {
	if options.Real != nil && len(subjects) > 1 {
		if err := requireCLIs(ctx, subjects, options); err != nil {
			return err
		}
	}
	run.Begin("adapter", Rules())
	for _, subject := range subjects {
		if _, err := subject.Check(ctx, run, options); err != nil {
			return err
		}
		run.Interrupted = ctx.Err() != nil
		if run.Interrupted {
			break
		}
	}
	for _, note := range run.NoteIdleWaivers() {
		first := run.Reports[0].(*suite.Report)
		problem := suite.Problem{Check: "policy", Message: note.Message, Rule: note.Rule, Fix: note.Fix}
		first.Notes = append(first.Notes, problem)
	}
	return nil
}

// requireCLIs looks for every CLI first, so that a missing one does not discard
// minutes of work on the others.
func requireCLIs(ctx context.Context, subjects []Subject, options Options) error {
	for _, subject := range subjects {
		loaded, err := subject.load(ctx, options.Kit.Timeout)
		if err != nil {
			continue // its own check reports that
		}
		err = newRealCheck(loaded, options).Installed(ctx, *options.Real)
		loaded.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func newRealCheck(loaded *Loaded, options Options) realCheck {
	return realCheck{Adapter: loaded, Config: options.Kit.Config, Timeout: options.Kit.Timeout}
}

func (s Subject) load(ctx context.Context, timeout time.Duration) (*Loaded, error) {
	if s.File.Path == "" {
		return Load(ctx, s.ID, timeout)
	}
	return open(ctx, s.File, usersEnvironment(), timeout)
}

// Check adds the adapter to a run, and returns its report. A file that does not load
// gets a report too. An error means that there is no verdict, as for an unknown id.
func (s Subject) Check(ctx context.Context, run *result.Run, options Options) (*suite.Report, error) {
	loaded, err := s.load(ctx, options.Kit.Timeout)
	if err != nil {
		return s.reportLoadFailure(ctx, run, err)
	}
	defer loaded.Close()
	options.Kit.AllowReserved = loaded.Kind == Builtin
	if loaded.Kind == JavaScript {
		options.Kit.Node = loaded.Process.Node
	}
	examined := suite.Examine(ctx, loaded.Descriptor.Definition(), options.Kit)
	if options.Real != nil {
		err = newRealCheck(loaded, options).Check(ctx, examined.Target, examined.Scrub, *options.Real)
	}
	report := AddTo(run, examined, loaded.Kind, options.ShowPlans)
	examined.Target.Source = result.Source{Path: s.File.Path, Line: 1}
	if loaded.Kind == Executable && !report.OK {
		showStderr(examined.Target, loaded.Process.Stderr())
	}
	return report, err
}

// reportLoadFailure gives a report for a file that is at fault, and otherwise returns err.
func (s Subject) reportLoadFailure(ctx context.Context, run *result.Run, err error) (*suite.Report, error) {
	fault, faulty := errors.AsType[*adapter.Error](err)
	if !faulty || s.File.Path == "" {
		return nil, err
	}
	// Where the file is kept is no part of a report.
	name := filepath.Base(s.File.Path)
	fault.Message = strings.ReplaceAll(fault.Message, s.File.Path, name)
	examined := suite.Examine(ctx, adapter.Definition{}, suite.Options{LoadError: fault})
	report := AddTo(run, examined, s.File.Kind(), false)
	examined.Target.Name = check.Name(name)
	examined.Target.Source = result.Source{Path: s.File.Path, Line: 1}
	if crash, ok := errors.AsType[*LoadError](err); ok && !report.OK {
		showStderr(examined.Target, crash.Stderr)
	}
	return report, nil
}

// AddTo puts an examined adapter in a run, with what only the console shows.
func AddTo(run *result.Run, examined suite.Examined, kind Kind, showPlans bool) *suite.Report {
	report, target := examined.AddTo(run), examined.Target
	target.Facts = slices.Insert(target.Facts, 0, check.Name(string(kind)))
	if showPlans {
		showPlan(target, "one-shot", report.Observations.OneShotLaunch)
		showPlan(target, "session", report.Observations.PersistentSession)
	}
	return report
}

func showPlan(target *result.Target, label string, launch *suite.LaunchObservation) {
	if launch == nil {
		return
	}
	routes := map[string]string{"stdin": "with the prompt on stdin", "typed": "and the host types the prompt"}
	plan := check.Join([]check.Text{launch.Arguments, check.Line(routes[launch.PromptDelivery])}, " ")
	target.Plans = append(target.Plans, result.Row{Label: label, Value: plan})
}

func showStderr(target *result.Target, stderr string) {
	for line := range strings.Lines(check.Redact(stderr)) {
		if len(target.Rows) < shownStderrLines && strings.TrimSpace(line) != "" {
			target.Rows = append(target.Rows, result.Row{Label: "stderr", Value: check.Line(line)})
		}
	}
}
