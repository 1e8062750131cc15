package mcpcheck_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/mcpcheck"
)

func notesHandler() http.Handler {
	type query struct {
		Text string `json:"text"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "search", Description: "Finds notes."},
		func(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, any, error) {
			return nil, nil, nil
		})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

func ExampleHandler() {
	targets := []mcpcheck.Target{mcpcheck.Handler(notesHandler(), "/mcp")}
	report, err := mcpcheck.Run(context.Background(), targets, mcpcheck.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Targets[0].Target, report.Outcome, report.Targets[0].ToolNames)
	// Output: handler:/mcp compatible [search]
}

func ExampleTools() {
	tools := []*mcp.Tool{{Name: "search", Description: "Finds notes.", InputSchema: map[string]any{"type": "object"}}}
	report, err := mcpcheck.Run(context.Background(), []mcpcheck.Target{mcpcheck.Tools(tools)}, mcpcheck.Options{Directories: []string{"chatgpt"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Outcome)
	// Output: review-needed
}

// failureLog is a test whose failures are only written down.
type failureLog struct {
	*testing.T
	failures strings.Builder
}

func (l *failureLog) Errorf(format string, args ...any) {
	fmt.Fprintf(&l.failures, format+"\n", args...)
}

func TestTestFailsOnAllButAPass(t *testing.T) {
	mcpcheck.Test(t, mcpcheck.Handler(notesHandler(), "mcp"), mcpcheck.Options{})

	for want, target := range map[string]mcpcheck.Target{
		"review: a b: /name":        mcpcheck.Tools(`[{"name": "a b", "inputSchema": {"type": "object"}}]`),
		"fail: a: /inputSchema":     mcpcheck.Tools(map[string]any{"tools": []any{map[string]any{"name": "a"}}}),
		"cannot check memory:tools": mcpcheck.Tools(42),
		"404":                       mcpcheck.Handler(http.NewServeMux(), "/mcp"),
	} {
		log := &failureLog{T: t}
		mcpcheck.Test(log, target, mcpcheck.Options{})
		if !strings.Contains(log.failures.String(), want) {
			t.Errorf("got %q, want %q", &log.failures, want)
		}
	}
}
