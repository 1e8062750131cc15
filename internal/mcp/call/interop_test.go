package call

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// requirePlain calls each tool, one that is broken, and one with bad arguments.
func requirePlain(t *testing.T, target engine.Target, tools ...string) {
	t.Helper()
	calls := []Call{{Tool: "broken", Args: readGauge.Args, ExpectError: true}, {Tool: tools[0], Args: []byte("{}"), ExpectError: true}}
	for _, tool := range tools {
		calls = append(calls, Call{Tool: tool, Args: readGauge.Args})
	}
	called := callAll(t, target, engine.Options{}, calls...)
	if called.Outcome != check.Compatible {
		t.Errorf("%s under %s: %v", called.Outcome, called.ProtocolVersion, called.Findings)
	}
	// On a busy machine, the server's start can pass the limit of an impatient client.
	late := map[string]bool{}
	for _, finding := range called.Findings {
		for _, harm := range finding.Clients.List() {
			late[harm.Client] = late[harm.Client] || finding.Rule == "mcp.slow-start"
		}
	}
	for _, made := range called.Calls[:4] {
		for _, client := range made.Clients {
			if client.Effect != check.Works && !late[client.Name] {
				t.Errorf("%s is %s in %s: %v", made.Tool, client.Effect, client.Name, called.Findings)
			}
		}
	}
}

func goServer() *sdk.Server {
	type query struct {
		Port string `json:"port"`
	}
	type reading struct {
		Port   string    `json:"port"`
		Height float64   `json:"height"`
		At     time.Time `json:"at"`
		Notes  []string  `json:"notes"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "tides", Version: "1.0.0"}, nil)
	tool := func(name string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: "Reads a gauge.", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
	}
	sdk.AddTool(server, tool("text"), func(context.Context, *sdk.CallToolRequest, query) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "High tide is at noon."}}}, nil, nil
	})
	sdk.AddTool(server, tool("record"), func(_ context.Context, _ *sdk.CallToolRequest, q query) (*sdk.CallToolResult, reading, error) {
		return nil, reading{Port: q.Port, Height: 2.5}, nil
	})
	sdk.AddTool(server, tool("nothing"), func(context.Context, *sdk.CallToolRequest, query) (*sdk.CallToolResult, any, error) {
		return nil, nil, nil
	})
	sdk.AddTool(server, tool("broken"), func(context.Context, *sdk.CallToolRequest, query) (*sdk.CallToolResult, any, error) {
		return nil, nil, errors.New("the gauge is down")
	})
	return server
}

func TestPlainToolsOnTheGoSDK(t *testing.T) {
	server := goServer()
	get := func(*http.Request) *sdk.Server { return server }
	for name, handler := range map[string]http.Handler{
		"stateful":  sdk.NewStreamableHTTPHandler(get, nil),
		"stateless": sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{Stateless: true}),
		"resumable": sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{EventStore: sdk.NewMemoryEventStore(nil)}),
	} {
		t.Run(name, func(t *testing.T) {
			requirePlain(t, engine.Handler(handler, "/"), "text", "record", "nothing")
		})
	}
	for revision, handler := range map[string]http.Handler{
		"2026-07-28": sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{Stateless: true}),
		"2024-11-05": sdk.NewSSEHandler(get, nil),
	} {
		called := callAll(t, engine.Handler(handler, "/"), engine.Options{Revision: revision}, Call{Tool: "record", Args: readGauge.Args})
		if called.Calls[0].Outcome != check.Compatible || called.ProtocolVersion != revision {
			t.Errorf("%s: %+v", revision, called)
		}
	}
}

func TestPlainToolsOnTheTypeScriptSDKs(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			testenv.NPMFile(t, ".ci", "@modelcontextprotocol/sdk/package.json")
			script := filepath.Join(testenv.Root(t), ".ci", "servers", "tools.mjs")
			requirePlain(t, engine.Command(testenv.Node(t, "22"), script, version), "text", "record", "nothing")
		})
	}
}

func TestTheLogQuotesAServerOnlyWithShow(t *testing.T) {
	const server = `require("readline").createInterface({input: process.stdin}).on("line", line => {
		const {id, method, params} = JSON.parse(line)
		if (method == "tools/call") console.error(params.arguments.port), console.log(params.arguments.port)
		const result = {
			"initialize": {protocolVersion: "2025-11-25", capabilities: {tools: {}}, serverInfo: {name: "tides", version: "1"}},
			"tools/list": {tools: [` + gaugeTool + `}]},
			"tools/call": {content: []},
		}[method]
		if (result) console.log(JSON.stringify({jsonrpc: "2.0", id, result}))
	})`
	target := engine.Command(testenv.Node(t, "22"), "-e", server)
	for show, want := range map[io.Writer]int{nil: 0, io.Discard: 2} {
		var log strings.Builder
		opts := engine.Options{Revision: "2025-11-25", Verbose: &log}
		if err := Run(t.Context(), &result.Run{}, target, []Call{readGauge}, opts, show); err != nil {
			t.Fatal(err)
		}
		if got := strings.Count(log.String(), "Brest"); got != want {
			t.Errorf("the argument is %d times in the log, want %d:\n%s", got, want, &log)
		}
	}
}

func TestPlainToolsOnThePythonSDK(t *testing.T) {
	t.Parallel()
	python := filepath.Join(testenv.Root(t), ".ci", "clients", "python", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		testenv.Missing(t, "the Python SDK, which .ci/install provides")
	}
	target := engine.Command(python, "-B", filepath.Join(testenv.Root(t), ".ci", "servers", "tools.py"))
	requirePlain(t, target, "text", "record", "number", "names", "no_names", "untyped", "nothing")
}
