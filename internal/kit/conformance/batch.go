package conformance

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/realcli"
	"github.com/dryfit/dryfit/internal/result"
)

// shownStderrLines bounds what the console shows of a failed program's stderr.
const shownStderrLines = 12

// Options adjust [CheckAll].
type Options struct {
	Kit adaptertest.Options
	// ShowPlans adds each launch kind's arguments for the console.
	ShowPlans bool
	// Real, if set, also checks each adapter against its installed CLI.
	Real *realcli.Options
}

// CheckAll adds a target for each of the adapters to the context's run. It stops
// at the first for which there is no verdict.
func CheckAll(ctx context.Context, subjects []Subject, options Options) error {
	if options.Real != nil && len(subjects) > 1 {
		if err := requireCLIs(ctx, subjects, options); err != nil {
			return err
		}
	}
	run := result.Begin(ctx, "adapter", Rules())
	ctx = result.Into(ctx, run)
	for _, subject := range subjects {
		checked, err := subject.check(ctx, options)
		if err != nil {
			return err
		}
		target := run.Targets[len(run.Targets)-1]
		target.Source = result.Source{Path: subject.File.Path, Line: 1}
		if target.Name.IsZero() { // it did not load
			target.Name = check.Name(filepath.Base(subject.File.Path))
		}
		checked.Describe(target, options.ShowPlans)
		run.Interrupted = ctx.Err() != nil
		if run.Interrupted {
			break
		}
	}
	run.Rules = Rules() // the kit has put in only its own
	for _, note := range run.NoteIdleWaivers() {
		first := run.Reports[0].(*adaptertest.Report)
		first.Notes = append(first.Notes, adaptertest.Problem{Check: "policy", Message: note.Message, Rule: note.Rule, Fix: note.Fix})
	}
	return nil
}

// Describe adds to a target what the kit does not know or does not publish.
func (r Result) Describe(target *result.Target, showPlans bool) {
	target.Facts = slices.Insert(target.Facts, 0, check.Name(string(r.Kind)))
	if showPlans {
		addPlan(target, "one-shot", r.Report.Observations.OneShotLaunch)
		addPlan(target, "session", r.Report.Observations.PersistentSession)
	}
	if r.Report.OK {
		return
	}
	for line := range strings.Lines(check.Redact(r.Stderr)) {
		if len(target.Rows) < shownStderrLines && strings.TrimSpace(line) != "" {
			target.Rows = append(target.Rows, result.Row{Label: "stderr", Value: check.Line(line)})
		}
	}
}

func addPlan(target *result.Target, label string, launch *adaptertest.LaunchObservation) {
	if launch == nil {
		return
	}
	routes := map[string]string{"stdin": "with the prompt on stdin", "typed": "and the host types the prompt"}
	plan := check.Join([]check.Text{launch.Arguments, check.Line(routes[launch.PromptDelivery])}, " ")
	target.Plans = append(target.Plans, result.Row{Label: label, Value: plan})
}
