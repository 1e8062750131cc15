package engine

import (
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
)

// Report is the JSON of a run. Package mcpcheck declares the same types, and explains each field.
type Report struct {
	ToolVersion string        `json:"toolVersion"`
	CheckedAt   time.Time     `json:"checkedAt"`
	Outcome     check.Outcome `json:"outcome"`
	Interrupted bool          `json:"interrupted,omitempty"`
	Targets     []Result      `json:"targets"`
}

// Result is what a [Report] says of one target.
type Result struct {
	Target          check.Text      `json:"target"`
	Name            check.Text      `json:"name,omitzero"`
	Project         check.Text      `json:"project,omitzero"`
	Client          string          `json:"client,omitempty"`
	File            check.Text      `json:"file,omitzero"`
	Outcome         check.Outcome   `json:"outcome"`
	Transport       string          `json:"transport,omitempty"`
	ProtocolVersion string          `json:"protocolVersion,omitempty"`
	ServerName      check.Text      `json:"serverName,omitzero"`
	ToolNames       []check.Text    `json:"toolNames,omitzero"`
	RefusedBy       []string        `json:"refusedBy,omitempty"`
	Clients         []Client        `json:"clients,omitempty"`
	ElapsedMs       int64           `json:"elapsedMs"`
	Findings        []check.Finding `json:"findings"`
}

// Client says what the users of one MCP client get of a server's tools.
type Client struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Evidence     string       `json:"evidence"`
	Effect       check.Effect `json:"effect"`
	Why          check.Text   `json:"why,omitzero"`
	FatalTools   []check.Text `json:"fatalTools,omitempty"`
	LostTools    []check.Text `json:"lostTools"`
	FailingTools []check.Text `json:"failingTools,omitempty"`
	ChangedTools []check.Text `json:"changedTools,omitempty"`
}

func clientsOf(target *result.Target) []Client {
	var entries []Client
	for _, client := range target.Clients() {
		entries = append(entries, Client{
			Name: client.Name, Version: client.Version, Evidence: client.Evidence,
			Effect: client.Effect, Why: client.Why,
			FatalTools:   client.ToolsWith(check.ServerLost),
			LostTools:    append([]check.Text{}, client.ToolsWith(check.ToolLost)...),
			FailingTools: client.ToolsWith(check.CallFails),
			ChangedTools: client.ToolsWith(check.Changed),
		})
	}
	return entries
}

// ReportOf projects a finished run.
func ReportOf(run *result.Run) *Report {
	report := headOf(run)
	report.Targets = make([]Result, len(run.Targets))
	for i, target := range run.Targets {
		report.Targets[i] = resultOf(target)
	}
	return report
}

// longReportOf is the same projection for the JSON, which takes one target and one finding at a time.
func longReportOf(run *result.Run) result.LongReport {
	return result.Long(headOf(run), run.Targets, func(target *result.Target) any {
		head := resultOf(target)
		findings := head.Findings
		head.Findings = []check.Finding{}
		return result.Long(head, findings, func(finding check.Finding) any { return finding })
	})
}

func headOf(run *result.Run) *Report {
	return &Report{ToolVersion: run.Version, CheckedAt: run.CheckedAt, Outcome: run.Outcome, Interrupted: run.Interrupted, Targets: []Result{}}
}

func resultOf(t *result.Target) Result {
	projected := Result{
		Target: t.Name, Name: t.Key, Project: t.Project, Client: t.Reader, File: t.File, Outcome: t.Outcome,
		Transport: t.Server.Transport, ProtocolVersion: t.Server.Revision, ServerName: t.Server.Name, ToolNames: t.Server.ToolNames,
		RefusedBy: lint.Refusers(t.Findings), Clients: clientsOf(t), ElapsedMs: t.ElapsedMs, Findings: t.AllFindings(),
	}
	if projected.Findings == nil {
		projected.Findings = []check.Finding{}
	}
	return projected
}
