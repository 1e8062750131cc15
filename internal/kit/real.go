package kit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/result"
)

// DefaultRealLimit is how long each start of the CLI has to send its prompt.
const DefaultRealLimit = 30 * time.Second

// planStep stands for all the launches when there is none to name.
const planStep = "real-plan"

// realCheck is an adapter, and how to call it.
type realCheck struct {
	Adapter *Loaded
	Config  adapter.Config
	// Timeout is the deadline of each call into the adapter.
	Timeout time.Duration
}

// RealOptions adjust a check.
type RealOptions struct {
	// Command, if set, replaces the adapter's default: an absolute path, or a name on PATH.
	Command string
	// Offline adds to the adapter's own recipe. Its arguments, if it has any, replace that one's.
	Offline clients.Recipe
	// Limit is the time for each start of the CLI, or 0 for [DefaultRealLimit].
	Limit time.Duration
}

// Installed returns an [ErrNotInstalled] if the adapter does not find its CLI. It starts no launch.
func (s realCheck) Installed(ctx context.Context, options RealOptions) error {
	p := &planner{realCheck: s, options: options}
	_, err := p.plan(ctx)
	if !errors.Is(err, ErrNotInstalled) {
		err = nil // Check reports it
	}
	return errors.Join(err, p.close())
}

// Check adds a step for each launch to a target that holds the kit's steps. scrub makes
// the adapter's text fit for a report. An error means that there is no verdict.
func (s realCheck) Check(ctx context.Context, target *result.Target, scrub func(string) check.Text, options RealOptions) (err error) {
	if slices.ContainsFunc(target.AllFindings(), func(finding check.Finding) bool { return finding.Level == check.Fail }) {
		leaveUnchecked(target, planStep, check.Textf("the kit failed"))
		return nil
	}
	p := &planner{realCheck: s, options: options}
	defer func() { err = errors.Join(err, p.close()) }()
	launches, err := p.plan(ctx)
	fault, isAdaptersFault := errors.AsType[*adapter.Error](err)
	switch {
	case ctx.Err() != nil:
		leaveUnchecked(target, planStep, check.Textf("the run was interrupted"))
		return nil
	case isAdaptersFault:
		finding := rulePlan.finding(scrub(fault.Message))
		finding.Subject, finding.Code = scrub(fault.Path), string(fault.Code)
		target.Steps = append(target.Steps, result.Step{Name: planStep, Findings: []check.Finding{finding}})
		target.Unchecked = check.Textf("the real CLI")
		return nil
	case err != nil:
		return err
	}
	// One at a time, since CLIs that compete for the processor would miss their limits.
	for _, l := range launches {
		seen, err := l.run(ctx, cmp.Or(options.Limit, DefaultRealLimit))
		if ctx.Err() != nil {
			leaveUnchecked(target, l.name(), check.Textf("the run was interrupted"))
			return nil
		}
		if err != nil {
			return s.notInstalled(err)
		}
		seen.report(target)
		if err := l.stage.Close(); err != nil {
			return err
		}
	}
	return nil
}

func leaveUnchecked(target *result.Target, step string, reason check.Text) {
	target.Steps = append(target.Steps, result.Step{Name: step, Status: check.StatusSkipped, Detail: reason})
	if target.Unchecked.IsZero() {
		target.Unchecked = check.Textf("the real CLI")
	}
}
