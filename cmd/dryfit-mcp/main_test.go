package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
	"github.com/dryfit/dryfit/mcpcheck"
)

type arguments = map[string]any

func TestTheBinary(t *testing.T) {
	binary, dryfit := testenv.Build(t, "./cmd/dryfit-mcp"), testenv.Build(t, "./cmd/dryfit")
	testenv.IsolateHome(t)
	root, sessionID := projectWithASession(t, dryfit)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(binary, "--root", root)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	call := func(tool string, args arguments) (text string, failed bool) {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			return err.Error(), true
		}
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}

	t.Run("passes its own check", func(t *testing.T) {
		report, err := mcpcheck.Run(t.Context(), []mcpcheck.Target{mcpcheck.Command(binary)}, mcpcheck.Options{Clients: mcpcheck.Clients(), Timeout: time.Minute})
		if err != nil || report.Outcome != check.Compatible {
			t.Errorf("got %+v, %v", report, err)
		}
	})

	t.Run("offers only read-only tools", func(t *testing.T) {
		var offered []string
		for tool, err := range client.Tools(t.Context(), nil) {
			if err != nil || !tool.Annotations.ReadOnlyHint {
				t.Fatalf("got %+v, %v", tool, err)
			}
			offered = append(offered, tool.Name)
		}
		if got := fmt.Sprint(offered); got != "[check_adapter check_board check_mcp inspect session_read]" {
			t.Errorf("it offers %s", got)
		}
	})

	t.Run("answers", func(t *testing.T) {
		server, untrusted := httptest.NewServer(sample.NewBoard("")), "https://"+testenv.ClosedPort(t)
		defer server.Close()
		for _, c := range []struct {
			tool   string
			args   arguments
			says   string
			failed bool
		}{
			{"check_mcp", arguments{"url": server.URL + "/mcp"}, `"outcome":"compatible"`, false},
			{"check_mcp", arguments{"url": server.URL + "/mcp"}, `"name":"codex-cli"`, false},
			{"check_board", arguments{"baseUrl": untrusted}, "net.refused", false},
			{"check_adapter", arguments{"id": "codex-cli"}, `"ok":true`, false},
			{"inspect", nil, sessionID, false},
			{"check_board", arguments{"baseUrl": "http://localhost:1"}, "https://", true},
			{"check_mcp", arguments{"url": server.URL, "command": "true"}, "command", true},
			{"check_adapter", arguments{"id": filepath.Join(testenv.Root(t), "examples", "manifest", "example.json")}, "", true},
			{"inspect", arguments{"root": t.TempDir()}, "root", true},
		} {
			if text, failed := call(c.tool, c.args); failed != c.failed || !strings.Contains(text, c.says) {
				t.Errorf("%s %v gave %s (an error: %t)", c.tool, c.args, text, failed)
			}
		}
		testenv.Eventually(t, "the session's output can be read", func() bool {
			text, failed := call("session_read", arguments{"sessionId": sessionID})
			return !failed && strings.Contains(text, "git version")
		})
	})
}

// projectWithASession opens a session whose agent is `git --version`.
func projectWithASession(t *testing.T, dryfit string) (root, sessionID string) {
	t.Helper()
	root, git := testenv.TempDir(t), testenv.Program(t, "git")
	run := func(program string, args ...string) []byte {
		cmd := exec.Command(program, args...)
		cmd.Dir = root
		out, _ := cmd.Output() // an agent that has already left is an error of `session open`
		return out
	}
	run(git, "init", "--quiet")
	run(dryfit, "setup", "configure", "--agent", "dev", "--adapter", "generic-cli", "--command", git, "--args", `["--version"]`)
	run(dryfit, "session", "open", "--agent", "dev")
	var listed struct{ Sessions []struct{ ID string } }
	if out := run(dryfit, "session", "list", "--json"); json.Unmarshal(out, &listed) != nil || len(listed.Sessions) != 1 {
		t.Fatalf("no session was opened: %s", out)
	}
	t.Cleanup(func() { run(dryfit, "session", "close", listed.Sessions[0].ID) })
	return root, listed.Sessions[0].ID
}
