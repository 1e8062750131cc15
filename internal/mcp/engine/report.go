package mcpcheck

import (
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/clients"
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
	// RefusedBy lists those of openai, anthropic, gemini, vscode and cursor that would
	// refuse a tool or the whole list, going by the findings that are not waived.
	RefusedBy []string `json:"refusedBy,omitempty"`
	// Clients has an entry for each of [Clients], if the tool list was read. No waiver changes it.
	Clients []Client `json:"clients,omitempty"`
	// ElapsedMs is rounded to the nearest 100.
	ElapsedMs int64           `json:"elapsedMs"`
	Findings  []check.Finding `json:"findings"`
}

// Client says what the users of one MCP client get of a server's tools.
type Client struct {
	Name string `json:"name"`
	// Version is the client's or, if it was only read, the day of the reading.
	Version string `json:"version"`
	// Evidence is "measured" for a profile that is held to that version of the real client,
	// "read" for one made from source code and reports, and "ran" if the client itself was asked.
	Evidence string `json:"evidence"`
	// Effect is the worst that the tool list does in the client.
	Effect check.Effect `json:"effect"`
	// Each tool that is affected is in one of these lists, by the worst that it meets.
	// FatalTools are those that make the client lose the whole server.
	FatalTools   []check.Text `json:"fatalTools,omitempty"`
	LostTools    []check.Text `json:"lostTools"`
	FailingTools []check.Text `json:"failingTools,omitempty"`
	ChangedTools []check.Text `json:"changedTools,omitempty"`
}

func clientsOf(target *result.Target) []Client {
	var entries []Client
	for _, client := range target.Clients {
		entries = append(entries, Client{
			Name: client.Name, Version: client.Version, Evidence: client.Evidence, Effect: client.Effect,
			FatalTools:   client.ToolsWith(check.ServerLost),
			LostTools:    append([]check.Text{}, client.ToolsWith(check.ToolLost)...),
			FailingTools: client.ToolsWith(check.CallFails),
			ChangedTools: client.ToolsWith(check.Changed),
		})
	}
	return entries
}

// reportOf projects a finished run.
func reportOf(run *result.Run) *Report {
	report := headOf(run)
	if run.OnlyRendered {
		return report
	}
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
		Target: t.Name, Name: t.Key, Project: t.Project, Outcome: t.Outcome,
		Transport: t.Server.Transport, ProtocolVersion: t.Server.Revision, ServerName: t.Server.Name, ToolNames: t.Server.ToolNames,
		RefusedBy: clients.Refusers(t.Findings), Clients: clientsOf(t), ElapsedMs: t.ElapsedMs, Findings: t.AllFindings(),
	}
	if projected.Findings == nil {
		projected.Findings = []check.Finding{}
	}
	return projected
}
