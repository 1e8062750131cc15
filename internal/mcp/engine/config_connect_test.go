package engine

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestEntriesShareACheckAndGetTheirOwnVerdict(t *testing.T) {
	address, locked := serve(t, nil), listen(t, testenv.Reply(http.StatusUnauthorized, ""))
	checks := 0
	runs, err := CheckEntries(t.Context(), []*config.Entry{
		{Key: "a", Client: clients.Find("claude"), URL: address},
		{Key: "b", Client: clients.Find("codex"), URL: address, Only: clients.Streamable},
		{Key: "c", Client: clients.Find("qwen"), URL: address, Only: clients.SSE},
		{Key: "d", Client: clients.Find("claude"), URL: locked, HasHeaders: true},
	}, Options{Progress: func(done int) { checks = done }})
	if err != nil || checks != 3 {
		t.Fatalf("got %d checks and %v", checks, err)
	}
	for i, want := range []check.Outcome{check.Compatible, check.Compatible, check.Incompatible, check.Skipped} {
		if got := runs[i].Targets[0]; got.Outcome != want || got.Key.String() != "abcd"[i:i+1] {
			t.Errorf("%s is %s, want %s: %v", got.Key, got.Outcome, want, got.Findings)
		}
	}
	if effect := runs[2].Targets[0].Effect("qwen-code"); effect != check.ServerLost {
		t.Errorf("the wrong transport has the effect %s", effect)
	}
}

func TestTheResultOfAnEntryHoldsNoValueOfItsVariables(t *testing.T) {
	entry := &config.Entry{Key: "a", Env: []string{"SITE=intranet"}}
	shared, run := &result.Target{}, &result.Run{}
	shared.Server.ToolNames = []check.Text{check.Name("search_intranet")}
	run.Add(resultFor(entry, shared))
	if got := run.Targets[0].Server.ToolNames[0].String(); got != "search_[redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestASkippedEntryNamesAFlagAndNoPartOfAURL(t *testing.T) {
	targets := configured(t, "mcp.json", `{"mcpServers": {"a": {"url": "http://mcp:3000"}, "b": {"command": "https://a/key"}}}`)
	if skip, shown := targets[0].skip.String(), targets[1].shown.String(); !strings.HasSuffix(skip, "--allow-http") || shown != "stdio:?" {
		t.Errorf("got %q and %q", skip, shown)
	}
}

func TestStdioServersTakeTurns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the server is a shell script")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	log := filepath.Join(t.TempDir(), "log")
	server := Command("sh", "-c", fmt.Sprintf("printf '(' >>%[1]s; sleep 0.05; printf ')' >>%[1]s", log))
	checkAll(t, Options{}, server, server, server)
	if events, _ := os.ReadFile(log); len(events) < 6 || strings.Contains(string(events), "((") {
		t.Errorf("the starts and ends were %s", events)
	}
}
