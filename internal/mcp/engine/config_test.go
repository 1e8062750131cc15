package engine

import (
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func configured(t *testing.T, name, format string, args ...any) []Target {
	t.Helper()
	targets, err := ReadConfig(save(t, name, fmt.Sprintf(format, args...)), Trust{RunCommands: true})
	if err != nil {
		t.Fatal(err)
	}
	return targets
}

// requireFinding requires a finding of the rule that holds the words, or none if they are "".
func requireFinding(t *testing.T, got Result, rule check.Rule, words string) {
	t.Helper()
	testenv.Saw(got.Findings...)
	found := slices.ContainsFunc(got.Findings, func(f check.Finding) bool { return f.Rule == rule.ID && strings.Contains(f.String(), words) })
	if found != (words != "") {
		t.Errorf("%s has %v, want %s with %q", got.Name, got.Findings, rule.ID, words)
	}
}

func TestATypeThatTheServerDoesNotSpeak(t *testing.T) {
	get := func(*http.Request) *mcp.Server { return goServer(t) }
	oldHandler, newHandler := mcp.NewSSEHandler(get, nil), mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true})
	old, current := listen(t, oldHandler.ServeHTTP), listen(t, newHandler.ServeHTTP)
	both := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" || (r.Method == http.MethodGet && r.Header.Get("Mcp-Protocol-Version") == "") {
			oldHandler.ServeHTTP(w, r)
			return
		}
		newHandler.ServeHTTP(w, r)
	})
	for _, c := range []struct{ file, kind, address, want string }{
		{".mcp.json", "sse", current, "Claude Code speak only http+sse"},
		{".mcp.json", "sse", old, ""},
		{".mcp.json", "sse", both, ""},
		{".mcp.json", "http", old, ""},
		{"mcp-config.json", "http", old, "Copilot CLI speak only streamable-http"},
	} {
		got := checkAll(t, Options{}, configured(t, c.file, `{"mcpServers": {"a": {"type": %q, "url": %q}}}`, c.kind, c.address)...)[0]
		requireFinding(t, got, ruleWrongTransport, c.want)
	}
}

func TestARefusalSaysThatHeadersWereNotSent(t *testing.T) {
	locked := listen(t, testenv.Reply(http.StatusUnauthorized, ""))
	const file = `{"servers": {"a": {"url": %q, "headers": {"K": %q}}, "b": {"url": %[1]q, "headers": {}}}}`
	got := checkAll(t, Options{}, configured(t, "mcp.json", file, locked, testenv.Secret)...)
	requireFinding(t, got[0], ruleHeadersUnsent, "not sent")
	requireFinding(t, got[1], ruleHeadersUnsent, "")
}

func TestADeathFromWhatTheClientWithholds(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the server is a shell script")
	}
	t.Setenv("NOTES_SITE", "one")
	const file = `{"mcpServers": {"a": {"command": "sh", "args": ["-c", "test -n \"$NOTES_SITE\" || echo NOTES_SITE is not set >&2"]},
		"b": {"command": "sh", "args": ["server.sh"]}}}`
	got := checkAll(t, Options{}, configured(t, "claude_desktop_config.json", "%s", file)...)
	requireFinding(t, got[0], ruleSurroundings, "names NOTES_SITE")
	requireFinding(t, got[1], ruleSurroundings, "only a part of its environment")
	requireFinding(t, got[1], check.Rule{ID: "config.cannot-start"}, "relative path")
	requireFinding(t, checkAll(t, Options{}, configured(t, ".mcp.json", "%s", file)...)[0], ruleSurroundings, "")
}

// serveTools returns the URL of a server whose tools are named prefix0, prefix1 and so on.
func serveTools(t *testing.T, prefix string, count int) string {
	return serve(t, func(b *sample.Board) {
		b.ToolList["tools"] = []any{}
		for i := range count {
			schema := sample.Object{"type": "object", "properties": sample.Object{}}
			b.AddTools(sample.Object{"name": fmt.Sprint(prefix, i), "description": "A tool.", "inputSchema": schema})
		}
	})
}

func TestServersAreJudgedTogether(t *testing.T) {
	const file = `{"mcpServers": {"a": {"url": %q}}, "projects": {
		"/home/ann/one": {"mcpServers": {"b": {"url": %q}}},
		"/home/ann/two": {"mcpServers": {"c": {"url": %[2]q, "excludeTools": ["t0"]}}},
		"/home/ann/three": {"mcpServers": {"d": {"url": %q}}}}}`
	targets := configured(t, "mcp.json", file, serveTools(t, "t", 70), serveTools(t, "t", 1), serveTools(t, "u", 70))
	for want, clients := range map[check.Outcome][]string{check.Compatible: nil, check.ReviewNeeded: {"vscode"}} {
		got := checkAll(t, Options{Clients: clients}, targets...)
		requireVerdict(t, got[0], check.Compatible, "")
		requireVerdict(t, got[1], want, ruleSharedName.ID)
		requireFinding(t, got[2], ruleSharedName, "")
		requireVerdict(t, got[3], want, ruleToolCount.ID)
		if got[1].Project.String() != "one" {
			t.Errorf("the project is %q", got[1].Project)
		}
	}
}

func TestASkippedEntryIsMatchedWithThePinByItsURL(t *testing.T) {
	a, b, c := serve(t, nil), serve(t, nil), serve(t, nil)
	options := pinned(t, urlTarget(t, a), urlTarget(t, b))
	const file = `{"servers": {"a": {"url": %q}, "b": {"url": %q, "disabled": true}, "c": {"url": %q, "disabled": true}, "d": {"url": "${URL}"}}}`
	got := checkAll(t, options, configured(t, "mcp.json", file, a, b, c)...)
	for i, want := range []string{"", "pinned", "", "pinned"} {
		requireFinding(t, got[i], rulePinSkipped, want)
	}
}

func TestResultsKeepTheirPlaceInAFile(t *testing.T) {
	saved, err := ReadTools(save(t, "tools.json", "[\n{\"name\": \"a\"},\n{\"name\": \"b\"}]"))
	if err != nil {
		t.Fatal(err)
	}
	targets := append(configured(t, "mcp.json", "{\"servers\": {\n\n\"a\": {\"url\": \"unix:///none\"}}}"), saved)
	var run result.Run
	if err := Check(t.Context(), &run, targets, Options{}); err != nil {
		t.Fatal(err)
	}
	entry, tools := run.Targets[0], run.Targets[1]
	if !entry.Skipped || entry.Source.Line != 3 || !strings.HasSuffix(entry.Source.Path, "mcp.json") || tools.ToolLines[check.Name("b")] != 3 {
		t.Errorf("got %+v and %+v", entry, tools)
	}
}
