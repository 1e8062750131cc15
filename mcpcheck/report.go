package mcpcheck

import (
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/engine"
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
	Project check.Text `json:"project,omitzero"`
	// Client names the client whose configuration has the key, if that is known, and File
	// is the end of that file's path.
	Client  string        `json:"client,omitempty"`
	File    check.Text    `json:"file,omitzero"`
	Outcome check.Outcome `json:"outcome"`
	// Transport is "streamable-http", "http+sse", "stdio" or "file".
	Transport       string       `json:"transport,omitempty"`
	ProtocolVersion string       `json:"protocolVersion,omitempty"`
	ServerName      check.Text   `json:"serverName,omitzero"`
	ToolNames       []check.Text `json:"toolNames,omitzero"`
	// RefusedBy lists those of openai, anthropic, gemini, vscode and cursor that would
	// refuse a tool or the whole list, going by the findings that are not waived.
	RefusedBy []string `json:"refusedBy,omitempty"`
	// Clients has an entry for each of [Clients], unless the target was skipped. No waiver changes it.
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
	// Effect is the worst that happens in the client.
	Effect check.Effect `json:"effect"`
	// Why says what is not known, if the effect is [check.Unknown].
	Why check.Text `json:"why,omitzero"`
	// Each tool that is affected is in one of these lists, by the worst that it meets.
	// FatalTools are those that make the client lose the whole server.
	FatalTools   []check.Text `json:"fatalTools,omitempty"`
	LostTools    []check.Text `json:"lostTools"`
	FailingTools []check.Text `json:"failingTools,omitempty"`
	ChangedTools []check.Text `json:"changedTools,omitempty"`
}

func reportOf(from *engine.Report) *Report {
	report := &Report{
		ToolVersion: from.ToolVersion, CheckedAt: from.CheckedAt,
		Outcome: from.Outcome, Interrupted: from.Interrupted,
	}
	for _, target := range from.Targets {
		report.Targets = append(report.Targets, resultOf(target))
	}
	return report
}

func resultOf(from engine.Result) Result {
	converted := Result{
		Target: from.Target, Name: from.Name, Project: from.Project, Outcome: from.Outcome,
		Client: from.Client, File: from.File,
		Transport: from.Transport, ProtocolVersion: from.ProtocolVersion,
		ServerName: from.ServerName, ToolNames: from.ToolNames,
		RefusedBy: from.RefusedBy, ElapsedMs: from.ElapsedMs, Findings: from.Findings,
	}
	for _, client := range from.Clients {
		converted.Clients = append(converted.Clients, Client(client))
	}
	return converted
}
