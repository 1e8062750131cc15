package board

import (
	"encoding/json"
	"time"

	"github.com/dryfit/dryfit/check"
)

// maxReasons is how many findings of one rule a check lists. It lets every
// inspected feed item be named, and keeps the report small whatever the board sends.
const maxReasons = maxItems

// maxReasonBytes bounds the text of those findings, for when names are long.
const maxReasonBytes = 16 << 10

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

func (s *step) result() Check {
	result := Check{Name: s.name, Status: check.StatusSkipped, HTTPStatus: s.status, Reasons: reasonsOf(s.findings)}
	if !s.skipped {
		result.Status, result.ElapsedMs = check.StatusOf(s.findings), new(check.RoundElapsed(s.elapsed))
	}
	return result
}

// reasonsOf lists findings up to the bounds of each rule, and counts the rest.
func reasonsOf(findings []check.Finding) []Reason {
	type tally struct{ listed, bytes, leftOut int }
	tallies := map[string]*tally{}
	reasons := []Reason{}
	var firstLeftOut []check.Finding
	for _, finding := range findings {
		if tallies[finding.Rule] == nil {
			tallies[finding.Rule] = new(tally)
		}
		t := tallies[finding.Rule]
		if t.listed < maxReasons && t.bytes < maxReasonBytes {
			t.listed, t.bytes = t.listed+1, t.bytes+len(finding.String())
			reasons = append(reasons, Reason(finding))
			continue
		}
		if t.leftOut++; t.leftOut == 1 {
			firstLeftOut = append(firstLeftOut, finding)
		}
	}
	for _, finding := range firstLeftOut {
		finding.Subject, finding.Entry = check.Text{}, check.Text{}
		finding.Message = check.Textf("%d more findings of this rule are past the report's limit", tallies[finding.Rule].leftOut)
		reasons = append(reasons, Reason(finding))
	}
	return reasons
}
