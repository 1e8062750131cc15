package board

import (
	"encoding/json"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// Report is the JSON of a check. The facade declares the same types, and explains each field.
type Report struct {
	ToolVersion     string        `json:"toolVersion"`
	CheckedAt       time.Time     `json:"checkedAt"`
	Origin          string        `json:"origin"`
	Outcome         check.Outcome `json:"outcome"`
	ProtocolVersion check.Text    `json:"protocolVersion,omitzero"`
	ServerName      check.Text    `json:"serverName,omitzero"`
	FeedItemCount   *int          `json:"feedItemCount,omitzero"`
	ToolNames       []check.Text  `json:"toolNames,omitzero"`
	Checks          []Check       `json:"checks"`
}

// Check is the result of one of the four checks.
type Check struct {
	Name       string       `json:"name"`
	Status     check.Status `json:"status"`
	ElapsedMs  *int64       `json:"elapsedMs,omitzero"`
	HTTPStatus int          `json:"httpStatus,omitzero"`
	Reasons    []Reason     `json:"reasons"`
}

// Reason is a finding of a [Check]. Its JSON has only rule, level and message, so
// there the message also says where the fault is and how to fix it.
type Reason check.Finding

// MarshalJSON writes the reason's three keys.
func (r Reason) MarshalJSON() ([]byte, error) {
	message := check.Finding(r).String()
	if r.Level != check.Note && r.Fix != "" {
		message += ". Fix: " + r.Fix
	}
	return json.Marshal(struct {
		Rule    string      `json:"rule"`
		Level   check.Level `json:"level"`
		Message string      `json:"message"`
	}{r.Rule, r.Level, message})
}

// reportOf projects a run whose one target is a board.
func reportOf(run *result.Run, feedItemCount *int) *Report {
	target := run.Targets[0]
	report := &Report{
		ToolVersion: run.Version, CheckedAt: run.CheckedAt, Origin: target.Name.String(), Outcome: target.Outcome,
		ProtocolVersion: check.Name(target.Server.Revision), ServerName: target.Server.Name,
		FeedItemCount: feedItemCount, ToolNames: target.Server.ToolNames,
	}
	for _, step := range target.Steps {
		c := Check{Name: step.Name, Status: step.Status, HTTPStatus: step.HTTPStatus, Reasons: []Reason{}}
		if step.Status == check.StatusSkipped {
			c.Reasons = append(c.Reasons, Reason(ruleSkipped.At(check.Text{}, "%s", step.Detail)))
		} else {
			c.ElapsedMs = new(step.ElapsedMs)
		}
		for _, finding := range step.Findings {
			c.Reasons = append(c.Reasons, Reason(finding))
		}
		report.Checks = append(report.Checks, c)
	}
	return report
}
