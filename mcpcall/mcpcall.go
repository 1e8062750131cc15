// Package mcpcall calls the tools of an MCP server in a Go test, and says what the model
// of each real client gets of each result. It does for an [http.Handler] what the command
// `dryfit call` does for a URL.
//
// It makes only the calls that it is given, each exactly once and in order. It is apart
// from package mcpcheck so that a program which imports only that one cannot call a tool.
package mcpcall

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/call"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
)

// Call is one call to make.
type Call struct {
	Tool string
	// Args is any value whose JSON is an object, such as a map, a struct or a
	// [json.RawMessage]. Nil means no arguments.
	Args any
	// AllowWrites permits a tool that lacks readOnlyHint: true.
	AllowWrites bool
	// ExpectError means that the server must refuse the call. Args may then break the input schema.
	ExpectError bool
}

// Options adjust a [Run]. The zero value is ready to use.
type Options struct {
	// Path is where the handler serves MCP, such as "/mcp". Empty means "/".
	Path string
	// Timeout bounds each call. 0 means 60 seconds.
	Timeout time.Duration
	// Revision is the one to call under. Empty means the one that most clients would use.
	Revision string
	// Clients names those that matter. A change to what their models get is then a review,
	// and a loss in any other client is a note.
	Clients []string
	// Ignore holds waivers, each "RULE" or "RULE:TOOL". A waived finding stays, as a note.
	Ignore []string
	// Show, if set, gets what each client gives its model. That is not safe to publish.
	Show io.Writer
}

// Report is the result of a [Run]. It holds no argument, and nothing that a result says.
type Report struct {
	Outcome check.Outcome `json:"outcome"`
	// ProtocolVersion is the revision in which the calls were made.
	ProtocolVersion string `json:"protocolVersion,omitempty"`
	// Findings holds those about the exchange and the tool list, and then those of the calls.
	Findings []check.Finding `json:"findings"`
	// Calls goes with the calls that were given, index by index.
	Calls []Result `json:"calls"`
}

// Result is what came of one call.
type Result struct {
	Tool check.Text `json:"tool"`
	// Outcome is [check.Skipped] for a call that was not made, as after a timeout.
	Outcome   check.Outcome   `json:"outcome"`
	ElapsedMs int64           `json:"elapsedMs"`
	Findings  []check.Finding `json:"findings"`
	// Clients has an entry for each measured client, and for each of [Options.Clients].
	Clients []Client `json:"clients"`
}

// Client says what one client's model gets of one call.
type Client struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Evidence is "measured" for a client that was run, and "read" for one that was not.
	Evidence string `json:"evidence"`
	// Effect is [check.Works], [check.Changed], [check.CallFails] or [check.Unknown].
	Effect check.Effect `json:"effect"`
}

// Run makes the calls on a handler, which listens on a loopback port meanwhile. A bad
// result gives a finding and no error.
//
// All calls are checked first. An unknown tool, a missing permission, or arguments that
// the input schema refuses give an error without a report, and then no tool was called.
// If the context ends, Run returns what it knows together with the context's error.
func Run(ctx context.Context, handler http.Handler, calls []Call, opts Options) (*Report, error) {
	specs := make([]call.Call, len(calls))
	for i, c := range calls {
		args, err := json.Marshal(c.Args)
		if err != nil {
			return nil, fmt.Errorf("the arguments of call %d have no JSON: %w", i+1, err)
		}
		if string(args) == "null" {
			args = []byte("{}")
		}
		specs[i] = call.Call{Tool: c.Tool, Args: args, AllowWrites: c.AllowWrites, ExpectError: c.ExpectError}
	}
	var run result.Run
	options := engine.Options{
		Timeout: opts.Timeout, Revision: opts.Revision, Clients: opts.Clients, Ignore: opts.Ignore,
	}
	err := call.Run(ctx, &run, engine.Handler(handler, opts.Path), specs, options, opts.Show)
	if len(run.Targets) == 0 {
		return nil, err
	}
	target := call.ReportOf(&run).Targets[0]
	report := &Report{Outcome: target.Outcome, ProtocolVersion: target.ProtocolVersion, Findings: target.Findings}
	for _, c := range target.Calls {
		made := Result{Tool: c.Tool, Outcome: c.Outcome, ElapsedMs: c.ElapsedMs, Findings: c.Findings}
		for _, client := range c.Clients {
			made.Clients = append(made.Clients, Client(client))
		}
		report.Calls = append(report.Calls, made)
	}
	return report, err
}

// ReadFile returns the calls in a file that `dryfit call --calls` takes.
func ReadFile(path string) ([]Call, error) {
	specs, err := call.ReadFile(path)
	var calls []Call
	for _, c := range specs {
		calls = append(calls, Call{c.Tool, json.RawMessage(c.Args), c.AllowWrites, c.ExpectError})
	}
	return calls, err
}

// T is the part of testing.TB that [Test] uses. It keeps package testing out of
// the programs that link this one.
type T interface {
	Helper()
	Context() context.Context
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Test makes the calls in a test, which fails unless the outcome is compatible. Notes are
// logged. It returns the report, which is empty after an error.
//
//	search := mcpcall.Call{Tool: "search", Args: map[string]any{"q": "otter"}}
//	mcpcall.Test(t, handler, mcpcall.Options{Path: "/mcp"}, search)
func Test(t T, handler http.Handler, opts Options, calls ...Call) Report {
	t.Helper()
	report, err := Run(t.Context(), handler, calls, opts)
	if err != nil {
		t.Errorf("mcpcall: %v", err)
		return Report{}
	}
	result.Tell(t, report.Findings)
	return *report
}
