package call

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
)

// Report is the JSON of a run: that of a check, whose target also has its calls.
type Report struct {
	*engine.Report
	Targets []Target `json:"targets"`
}

// Target is what a [Report] says of the server.
type Target struct {
	engine.Result
	Calls []Result `json:"calls"`
}

// Result is what came of one call. Package mcpcall explains each field.
type Result struct {
	Tool      check.Text      `json:"tool"`
	Outcome   check.Outcome   `json:"outcome"`
	ElapsedMs int64           `json:"elapsedMs"`
	Findings  []check.Finding `json:"findings"`
	Clients   []Client        `json:"clients"`
}

// Client says what one client's model gets of one call.
type Client struct {
	Name     string       `json:"name"`
	Version  string       `json:"version"`
	Evidence string       `json:"evidence"`
	Effect   check.Effect `json:"effect"`
}

// ReportOf projects a finished run.
func ReportOf(run *result.Run) *Report {
	report := &Report{Report: engine.ReportOf(run)}
	for i, target := range run.Targets {
		projected := Target{Result: report.Report.Targets[i], Calls: []Result{}}
		for _, step := range target.Steps {
			if step.Call != nil {
				projected.Calls = append(projected.Calls, resultOf(target, step))
			}
		}
		report.Targets = append(report.Targets, projected)
	}
	return report
}

func resultOf(target *result.Target, step result.Step) Result {
	r := Result{
		Tool: step.Call.Tool, Outcome: check.OutcomeOf(step.Findings), ElapsedMs: step.ElapsedMs,
		Findings: append([]check.Finding{}, step.Findings...),
	}
	if step.Status == check.StatusSkipped {
		r.Outcome = check.Skipped
	}
	for _, harm := range step.Call.Effects {
		client := target.Client(harm.Client)
		r.Clients = append(r.Clients, Client{client.Name, client.Version, client.Evidence, harm.Effect})
	}
	return r
}
