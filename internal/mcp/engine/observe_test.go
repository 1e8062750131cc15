package engine

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

// smallServer serves both eras without sessions. Its one tool has an untyped field,
// which is a fault before 2026-07-28 only, and no description, which is one in both.
func smallServer(tb testing.TB) Target {
	type query struct {
		Extra any `json:"extra"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "small", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "search", Title: "key " + testenv.Secret},
		func(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, any, error) {
			return nil, nil, nil
		})
	get := func(*http.Request) *mcp.Server { return server }
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true}))
	tb.Cleanup(listener.Close)
	target, err := URL(listener.URL+"?key="+testenv.Secret, Trust{})
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

func TestBothErasAreJudgedAndEachFindingComesOnce(t *testing.T) {
	target := smallServer(t)
	both := checkAll(t, Options{}, target)[0]
	requireVerdict(t, both, check.ReviewNeeded, "mcp.schema-boolean-property")
	counts := map[string]int{}
	for _, finding := range both.Findings {
		counts[finding.Rule+" "+finding.Subject.String()]++
	}
	for finding, count := range counts {
		if count > 1 {
			t.Errorf("%s is reported %d times", finding, count)
		}
	}
	newest := checkAll(t, Options{Revision: "2026-07-28"}, target)[0]
	requireVerdict(t, newest, check.Compatible, "")
	if effectOn(newest, "claude-code") != check.Works || effectOn(newest, "gemini-cli") != check.Unknown {
		t.Errorf("only the clients whose era was not tried must be unknown: %+v", newest.Clients)
	}
	if got := checkAll(t, Options{Revision: "2025-03-26"}, target)[0].ProtocolVersion; got != "2025-03-26" {
		t.Errorf("it checked %s", got)
	}
	if _, err := checkAnew(t.Context(), []Target{target}, Options{Revision: "2020-01-01"}); err == nil {
		t.Error("an unknown revision was accepted")
	}
}

func TestSavedToolsGetTheSameVerdictAndHoldNoSecret(t *testing.T) {
	target, path := smallServer(t), filepath.Join(t.TempDir(), "tools.json")
	live := checkAll(t, Options{SaveTools: path}, target)[0]
	saved, err := ReadTools(path)
	if err != nil {
		t.Fatal(err)
	}
	if again := checkAll(t, Options{}, saved)[0]; again.Outcome != live.Outcome || !slices.Equal(again.ToolNames, live.ToolNames) {
		t.Errorf("the file is %s with %v, and the server %s", again.Outcome, again.ToolNames, live.Outcome)
	}
	before, _ := os.ReadFile(path)
	if bytes.Contains(before, []byte(testenv.Secret)) {
		t.Errorf("the file holds the URL's key: %s", before)
	}

	broken := urlTarget(t, listen(t, testenv.Reply(http.StatusInternalServerError, "")))
	for says, c := range map[string]struct {
		path    string
		targets []Target
	}{
		"was not written": {path, []Target{broken}},
		"2 targets":       {path, []Target{target, target}},
		"cannot save":     {filepath.Join(path, "below"), []Target{target}},
	} {
		if _, err := checkAnew(t.Context(), c.targets, Options{SaveTools: c.path}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Errorf("a run that failed changed the file to %s", after)
	}
}

func TestVerboseIsInertAndKeepsTargetsApart(t *testing.T) {
	const body = "no route\n::error::\x1b[31m ##[error] Bearer abcdefgh12345678 " + testenv.Secret
	address := listen(t, testenv.Reply(http.StatusInternalServerError, body))
	var log bytes.Buffer
	checkAll(t, Options{Verbose: &log}, urlTarget(t, address+"/a?key="+testenv.Secret), urlTarget(t, address+"/b?key="+testenv.Secret))
	for _, unwanted := range []string{testenv.Secret, "abcdefgh12345678", "\x1b", "##[", "\n::"} {
		if strings.Contains(log.String(), unwanted) {
			t.Errorf("the log holds %q:\n%s", unwanted, &log)
		}
	}
	blocks := strings.Split(log.String(), address)[1:]
	for _, block := range blocks {
		if len(blocks) != 2 || strings.Count(block, "HTTP 500") != 2 || strings.Count(block, "| no route") != 2 {
			t.Fatalf("want two requests under each of two targets:\n%s", &log)
		}
	}
	if blocks == nil {
		t.Error("nothing was logged")
	}
}

func TestALongLogKeepsItsStartAndEnd(t *testing.T) {
	var out bytes.Buffer
	log := newVerbose(&out, 1).open(Command("server"))
	for i := range 1000 {
		log.add(fmt.Sprint("line ", i))
	}
	log.close()
	text := out.String()
	if strings.Count(text, "\n") != 302 || !strings.Contains(text, "700 lines are left out") || !strings.HasSuffix(text, "line 999\n") {
		t.Errorf("got:\n%s", text)
	}
}

// BenchmarkSmallServer includes the server's own work, since it runs in this process.
func BenchmarkSmallServer(b *testing.B) {
	targets := []Target{smallServer(b)}
	for b.Loop() {
		if _, err := checkAnew(b.Context(), targets, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
