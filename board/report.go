package board

import (
	"time"

	"github.com/dryfit/dryfit/check"
	engine "github.com/dryfit/dryfit/internal/board"
)

// Report is all that a check records. It is safe to publish: it holds no body,
// header, address of a host, query or local path. A fact that was not learnt is
// the zero value, and is left out of the JSON.
type Report struct {
	ToolVersion string `json:"toolVersion"`
	// CheckedAt is rounded to the nearest hour.
	CheckedAt time.Time     `json:"checkedAt"`
	Origin    string        `json:"origin"`
	Outcome   check.Outcome `json:"outcome"`
	// ProtocolVersion is the MCP revision that the board chose.
	ProtocolVersion check.Text `json:"protocolVersion,omitzero"`
	ServerName      check.Text `json:"serverName,omitzero"`
	// FeedItemCount counts all items, and not only the inspected ones.
	FeedItemCount *int         `json:"feedItemCount,omitzero"`
	ToolNames     []check.Text `json:"toolNames,omitzero"`
	// Checks are always discovery, feed, mcp-initialize and mcp-tools, in that order.
	Checks []Check `json:"checks"`
}

// Check is the result of one of the four checks.
type Check struct {
	Name   string       `json:"name"`
	Status check.Status `json:"status"`
	// ElapsedMs is rounded to the nearest 100. It is nil for a skipped check.
	ElapsedMs *int64 `json:"elapsedMs,omitzero"`
	// HTTPStatus is that of the last reply, or 0 if none came.
	HTTPStatus int      `json:"httpStatus,omitzero"`
	Reasons    []Reason `json:"reasons"`
}

// Reason is a finding of a [Check]. Its JSON has only rule, level and message, so
// there the message also says where the fault is and how to fix it.
type Reason check.Finding

// MarshalJSON writes the reason's three keys.
func (r Reason) MarshalJSON() ([]byte, error) { return engine.Reason(r).MarshalJSON() }

func reportOf(from *engine.Report) *Report {
	report := &Report{
		ToolVersion: from.ToolVersion, CheckedAt: from.CheckedAt,
		Origin: from.Origin, Outcome: from.Outcome,
		ProtocolVersion: from.ProtocolVersion, ServerName: from.ServerName,
		FeedItemCount: from.FeedItemCount, ToolNames: from.ToolNames,
	}
	for _, c := range from.Checks {
		converted := Check{
			Name: c.Name, Status: c.Status, ElapsedMs: c.ElapsedMs, HTTPStatus: c.HTTPStatus,
			Reasons: make([]Reason, len(c.Reasons)),
		}
		for i, reason := range c.Reasons {
			converted.Reasons[i] = Reason(reason)
		}
		report.Checks = append(report.Checks, converted)
	}
	return report
}
