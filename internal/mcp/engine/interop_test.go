package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

// requireSound requires a compatible server, on this transport and revision.
func requireSound(t *testing.T, result Result, speaks string) {
	t.Helper()
	if got := result.Transport + " " + result.ProtocolVersion; result.Outcome != check.Compatible || got != speaks || len(result.ToolNames) < 2 {
		t.Errorf("%s on %q with the tools %v, want compatible on %q; findings: %v", result.Outcome, got, result.ToolNames, speaks, result.Findings)
	}
	for _, client := range result.Clients {
		if client.Effect == check.Unknown && result.Transport == "streamable-http" {
			t.Errorf("%s is unknown, since %s", client.Name, client.Why)
		}
	}
}

func goServer(t *testing.T) *mcp.Server {
	type query struct {
		Text  string            `json:"text" jsonschema:"what to look for"`
		Tags  []string          `json:"tags,omitempty"`
		Since *time.Time        `json:"since,omitempty"`
		Extra map[string]string `json:"extra,omitempty"`
	}
	used := func() error {
		t.Error("a tool, prompt or resource was used")
		return errors.ErrUnsupported
	}
	read := func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) { return nil, used() }
	server := mcp.NewServer(&mcp.Implementation{Name: "go-sdk", Version: "1.0.0"}, &mcp.ServerOptions{PageSize: 1})
	mcp.AddTool(server, &mcp.Tool{Name: "search"}, func(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, query, error) {
		return nil, query{}, used()
	})
	mcp.AddTool(server, &mcp.Tool{Name: "delete_notes"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, nil, used()
	})
	server.AddPrompt(&mcp.Prompt{Name: "summarise"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) { return nil, used() })
	server.AddResource(&mcp.Resource{Name: "readme", URI: "file:///readme.md"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "note", URITemplate: "notes://{id}"}, read)
	return server
}

// readsAllPages names a client that loses nothing when a server lists one tool a page.
var readsAllPages = Options{Clients: []string{"claude-code"}}

func TestTheGoSDK(t *testing.T) {
	for name, c := range map[string]struct {
		options *mcp.StreamableHTTPOptions
		speaks  string
	}{
		"stateless":      {&mcp.StreamableHTTPOptions{Stateless: true}, "streamable-http 2026-07-28"},
		"stateless JSON": {&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}, "streamable-http 2026-07-28"},
		"stateful":       {&mcp.StreamableHTTPOptions{}, "streamable-http 2025-11-25"},
		"resumable":      {&mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}, "streamable-http 2025-11-25"},
		"old transport":  {nil, "http+sse 2025-11-25"},
	} {
		t.Run(name, func(t *testing.T) {
			server := goServer(t)
			get := func(*http.Request) *mcp.Server { return server }
			var handler http.Handler = mcp.NewSSEHandler(get, nil)
			if c.options != nil {
				handler = mcp.NewStreamableHTTPHandler(get, c.options)
			}
			listener := httptest.NewServer(handler)
			defer listener.Close()
			requireSound(t, checkAll(t, readsAllPages, urlTarget(t, listener.URL))[0], c.speaks)
			testenv.Eventually(t, "every session has ended", func() bool { return len(slices.Collect(server.Sessions())) == 0 })
		})
	}
}

func TestTheTypeScriptSDKs(t *testing.T) {
	for _, c := range []struct{ sdk, mode, speaks, log string }{
		{"v1", "stateless", "streamable-http 2025-11-25", "[]"},
		{"v1", "stateful", "streamable-http 2025-11-25", "[opened closed opened closed]"},
		{"v1", "sse", "http+sse 2025-11-25", "[]"},
		{"v2", "stateless", "streamable-http 2026-07-28", "[]"},
		{"v2", "modern-only", "streamable-http 2026-07-28", "[]"},
		{"v2", "stateful", "streamable-http 2025-11-25", "[opened closed opened closed]"},
	} {
		t.Run(c.sdk+" "+c.mode, func(t *testing.T) {
			t.Parallel()
			address, stop := testenv.TypeScriptServer(t, c.sdk, c.mode)
			var opts Options
			if c.mode == "modern-only" || c.mode == "sse" { // some clients cannot reach it
				opts.Clients = []string{"typescript-sdk-2"}
			}
			requireSound(t, checkAll(t, opts, urlTarget(t, address))[0], c.speaks)
			if log := fmt.Sprint(stop()); log != c.log { // a tool that is called logs that
				t.Errorf("the server logged %s, want %s", log, c.log)
			}
		})
	}
}

func TestTheReferenceServerOnStdio(t *testing.T) {
	t.Parallel()
	script := testenv.NPMFile(t, ".ci", "@modelcontextprotocol/server-everything/dist/index.js")
	log := filepath.Join(t.TempDir(), "sent")
	target := Command(testenv.Node(t, "22"), filepath.Join(testenv.Root(t), ".ci", "servers", "tap.mjs"), log, script, "stdio")
	requireSound(t, checkAll(t, Options{Timeout: time.Minute}, target)[0], "stdio 2025-11-25")
	if sent, _ := os.ReadFile(log); !strings.Contains(string(sent), "tools/list") || strings.Contains(string(sent), "tools/call") {
		t.Errorf("it sent:\n%s", sent)
	}
}
