package mcpcheck

import (
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
)

// Report is the result of a [Run]. It is safe to publish: it holds names of
// servers, tools, prompts and parameters, and no other text from a server.
type Report struct {
	ToolVersion string `json:"toolVersion"`
	// CheckedAt is rounded to the nearest hour.
	CheckedAt time.Time `json:"checkedAt"`
	// Outcome is the worst of the targets'. It is [check.Skipped] if none was checked.
	Outcome check.Outcome `json:"outcome"`
	// Interrupted means that the run was stopped, so Outcome is no verdict.
	Interrupted bool `json:"interrupted,omitempty"`
	// Targets are in the order in which they were given.
	Targets []Result `json:"targets"`
}

// Result is what a [Report] says of one target. A fact that was not learnt is the
// zero value, and is left out of the JSON.
type Result struct {
	// Target is a URL without its query and with token-like segments masked, or
	// "stdio:" and a command's base name, or "file:" and a file's base name.
	Target check.Text `json:"target"`
	// Name is the server's key in a client's configuration.
	Name check.Text `json:"name,omitzero"`
	// Project is the name of the folder of the project that the key is under, if any.
	Project check.Text    `json:"project,omitzero"`
	Outcome check.Outcome `json:"outcome"`
	// Transport is "streamable-http", "http+sse", "stdio" or "file".
	Transport       string       `json:"transport,omitempty"`
	ProtocolVersion string       `json:"protocolVersion,omitempty"`
	ServerName      check.Text   `json:"serverName,omitzero"`
	ToolNames       []check.Text `json:"toolNames,omitzero"`
	// RefusedBy lists those of [Clients] that would refuse a tool or the whole list.
	RefusedBy []string `json:"refusedBy,omitempty"`
	// ElapsedMs is rounded to the nearest 100.
	ElapsedMs int64           `json:"elapsedMs"`
	Findings  []check.Finding `json:"findings"`
}

// reportOf projects a finished run.
func reportOf(run *result.Run) *Report {
	report := &Report{ToolVersion: run.Version, CheckedAt: run.CheckedAt, Outcome: run.Outcome, Interrupted: run.Interrupted}
	report.Targets = make([]Result, len(run.Targets))
	for i, t := range run.Targets {
		report.Targets[i] = Result{
			Target: t.Name, Name: t.Key, Project: t.Project, Outcome: t.Outcome,
			Transport: t.Server.Transport, ProtocolVersion: t.Server.Revision, ServerName: t.Server.Name, ToolNames: t.Server.ToolNames,
			RefusedBy: lint.Refusers(t.Findings), ElapsedMs: t.ElapsedMs, Findings: t.AllFindings(),
		}
		if report.Targets[i].Findings == nil {
			report.Targets[i].Findings = []check.Finding{}
		}
	}
	return report
}
