package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/conformance"
	"github.com/dryfit/dryfit/internal/render"
)

// shownStderrLines bounds what the console shows of a failed program's stderr.
const shownStderrLines = 12

type checkedAdapter struct {
	conformance.Result
	// name stands in for the id of an adapter that did not load.
	name string
}

func (c checkedAdapter) title() check.Text {
	if c.Report.AdapterID.IsZero() {
		return check.Name(c.name)
	}
	return c.Report.AdapterID
}

func adapterResult(checked []checkedAdapter, showPlan bool) result {
	r := result{document: render.Document{Check: "adapter"}, badge: render.AdapterBadge, checkedAt: time.Now()}
	var reports []*adaptertest.Report
	for _, c := range checked {
		target := adapterTarget(c)
		if showPlan {
			target.Rows = append(planRows(c.Report), target.Rows...)
		}
		r.document.Targets = append(r.document.Targets, target)
		r.document.Outcome = r.document.Outcome.Worse(c.Report.Outcome)
		reports = append(reports, c.Report)
	}
	if r.report = reports; len(reports) == 1 {
		r.report = reports[0]
	}
	return r
}

func adapterTarget(c checkedAdapter) render.Target {
	report := c.Report
	target := render.Target{Name: c.title(), Outcome: report.Outcome, Facts: []check.Text{
		check.Name(string(c.Kind)), check.Textf("%s passed", render.Count(report.Summary.Passed, "check")),
		check.Textf("%s run", render.Count(report.Fixture.Spawned, "plan")),
	}}
	for _, result := range report.Checks {
		step := render.Step{Name: result.Name, Status: result.Status, Detail: check.Line(result.Reason)}
		step.Findings = append(findingsOf(report.Failures, result.Name, check.Fail), findingsOf(report.Warnings, result.Name, check.Review)...)
		if len(step.Findings) > 0 {
			step.Status = check.StatusOf(step.Findings)
		}
		target.Steps = append(target.Steps, step)
	}
	if !report.OK {
		for line := range strings.Lines(check.Redact(c.Stderr)) {
			if len(target.Rows) < shownStderrLines && strings.TrimSpace(line) != "" {
				target.Rows = append(target.Rows, render.Row{Label: "stderr", Value: check.Line(line)})
			}
		}
	}
	return target
}

func findingsOf(problems []adaptertest.Problem, checkName string, level check.Level) (findings []check.Finding) {
	for _, p := range problems {
		if p.Check != checkName {
			continue
		}
		finding := check.Finding{Rule: p.Rule, Level: level, Subject: p.Path, Message: p.Message, Fix: p.Fix}
		if level == check.Fail {
			finding.Message = check.Textf("%s (%s)", p.Message, p.Code)
		}
		findings = append(findings, finding)
	}
	return findings
}

func planRows(report *adaptertest.Report) (rows []render.Row) {
	notes := map[string]string{"stdin": "with the prompt on stdin", "typed": "and the host types the prompt"}
	add := func(label string, launch *adaptertest.LaunchObservation) {
		if launch != nil {
			value := check.Join([]check.Text{launch.Arguments, check.Line(notes[launch.PromptDelivery])}, " ")
			rows = append(rows, render.Row{Label: label, Value: value})
		}
	}
	add("one-shot", report.Observations.OneShotLaunch)
	add("session", report.Observations.PersistentSession)
	return rows
}

// printPlans keeps the plans on the console when stdout holds a report.
func (a *app) printPlans(checked []checkedAdapter) {
	for _, c := range checked {
		for _, row := range planRows(c.Report) {
			fmt.Fprintf(a.stderr, "%s %s: %s\n", c.title(), row.Label, row.Value)
		}
	}
}
