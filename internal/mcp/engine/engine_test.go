package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func urlTarget(t *testing.T, address string) Target {
	t.Helper()
	target, err := URL(address, Trust{})
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// serve returns the URL of the sample server, after a change.
func serve(t *testing.T, change func(*sample.Board)) string {
	t.Helper()
	b := sample.NewBoard("")
	b.Initialize["instructions"] = testenv.Secret
	if change != nil {
		change(b)
	}
	return listen(t, b.ServeHTTP) + "/mcp"
}

func listen(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// checkAnew checks the targets in a new run, as the public package does.
func checkAnew(ctx context.Context, targets []Target, opts Options) (*Report, error) {
	var run result.Run
	err := Check(ctx, &run, targets, opts)
	if len(run.Targets) == 0 {
		return nil, err
	}
	return ReportOf(&run), err
}

func checkAll(t *testing.T, opts Options, targets ...Target) []Result {
	t.Helper()
	report, err := checkAnew(t.Context(), targets, opts)
	if err != nil {
		t.Fatal(err)
	}
	if encoded, _ := json.Marshal(report); strings.Contains(string(encoded), testenv.Secret) {
		t.Errorf("the report holds a secret: %s", encoded)
	}
	return report.Targets
}

// requireVerdict requires an outcome, and a finding of the rule unless that is "".
func requireVerdict(t *testing.T, result Result, outcome check.Outcome, rule string) {
	t.Helper()
	if rules := fmt.Sprint(testenv.RuleIDs(result.Findings)); result.Outcome != outcome || !strings.Contains(rules, rule) {
		t.Errorf("%s is %s with %s, want %s with %s", result.Target, result.Outcome, rules, outcome, rule)
	}
}

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWaiversAndClients(t *testing.T) {
	target := urlTarget(t, serve(t, func(b *sample.Board) {
		b.AddTools(sample.Tool("post_message", "Again.", sample.Object{}), sample.Tool("notes.list", "Lists.", sample.Object{}))
	}))
	const duplicate = "mcp.tool-name-duplicate"
	for _, c := range []struct {
		opts Options
		want check.Outcome
	}{
		{Options{}, check.ReviewNeeded},
		{Options{Ignore: []string{duplicate + ":list_messages"}}, check.ReviewNeeded},
		{Options{Ignore: []string{duplicate + ":post_message"}}, check.Compatible},
		{Options{Ignore: []string{duplicate}, Clients: []string{"gemini"}}, check.Compatible},
		{Options{Ignore: []string{duplicate}, Clients: []string{"Anthropic"}}, check.ReviewNeeded},
	} {
		result := checkAll(t, c.opts, target)[0]
		requireVerdict(t, result, c.want, duplicate)
		if !strings.Contains(fmt.Sprint(result.RefusedBy), "anthropic") {
			t.Errorf("refused by %v", result.RefusedBy)
		}
	}
}

func TestBadOptions(t *testing.T) {
	target := urlTarget(t, listen(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	for want, opts := range map[string]Options{
		"no rule with that id": {Ignore: []string{"board.item-id"}},
		"must follow":          {Ignore: []string{"rpc.error:"}},
		"looks like a secret":  {Ignore: []string{"rpc.error:sk-0123456789"}},
		"choose from":          {Clients: []string{"netscape"}},
		"limit of 256":         {Jobs: 1000},
		"needs its file":       {UpdatePin: true},
		"create it with":       {PinFile: filepath.Join(t.TempDir(), "none")},
		"damaged.json":         {PinFile: save(t, "damaged.json", "{"), UpdatePin: true},
		"folder":               {PinFile: filepath.Join(t.TempDir(), "no", "pin"), UpdatePin: true},
	} {
		if report, err := checkAnew(t.Context(), []Target{target}, opts); report != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for _, targets := range [][]Target{nil, {{}}} {
		if _, err := checkAnew(t.Context(), targets, Options{}); err == nil {
			t.Errorf("%v was accepted", targets)
		}
	}
}

func TestPlainHTTPNeedsLoopbackOrTrust(t *testing.T) {
	if _, err := URL("http://mcp:3000/mcp", Trust{}); err == nil || !strings.Contains(err.Error(), "Trust.AllowHTTP") {
		t.Errorf("got %v", err)
	}
	if _, err := URL("http://mcp:3000/mcp", Trust{AllowHTTP: true}); err != nil {
		t.Error(err)
	}
}

func TestACommandIsNamedWithoutItsArguments(t *testing.T) {
	for _, program := range []string{
		"./none/server", "./none/server --key /SECRET", "server SECRET/x", "KEY_X=SECRET server x", `C:\Users\SECRET\server`,
	} {
		result := checkAll(t, Options{}, Command(strings.ReplaceAll(program, "SECRET", testenv.Secret), testenv.Secret))[0]
		if requireVerdict(t, result, check.Incompatible, "mcp.command"); result.Target.String() != "stdio:server" {
			t.Errorf("the target is called %s", result.Target)
		}
	}
}

func TestAStuckTargetHoldsUpNoOther(t *testing.T) {
	const count = 40
	var (
		b            = sample.NewBoard("")
		mu           sync.Mutex
		active, peak int
	)
	origin := listen(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		active++
		peak = max(peak, active)
		mu.Unlock()
		if r.URL.Path == "/0" {
			testenv.Stall(w, r)
		}
		r.URL.Path = "/mcp"
		mu.Lock()
		active--
		mu.Unlock()
		b.ServeHTTP(w, r)
	})
	var targets []Target
	for i := range count {
		targets = append(targets, urlTarget(t, fmt.Sprint(origin, "/", i, "?key=", testenv.Secret)))
	}
	// The stuck target is released only by the interruption, once all others are done.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	report, err := checkAnew(ctx, targets, Options{Timeout: 10 * time.Minute, Progress: func(done int) {
		if done == count-1 {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) || !report.Interrupted {
		t.Fatalf("got %v", err)
	}
	requireVerdict(t, report.Targets[0], check.Skipped, "mcp.skipped")
	for i, result := range report.Targets[1:] {
		if requireVerdict(t, result, check.Compatible, ""); result.Target.String() != fmt.Sprint(origin, "/", i+1) {
			t.Errorf("target %d is %s", i+1, result.Target)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if peak > jobsPerOrigin {
		t.Errorf("%d requests at a time on one origin", peak)
	}
}

func TestAClientConfiguration(t *testing.T) {
	var withHeader atomic.Int64
	b := sample.NewBoard("")
	origin := listen(t, func(w http.ResponseWriter, r *http.Request) {
		withHeader.Add(int64(len(r.Header.Values("Authorization"))))
		b.ServeHTTP(w, r)
	})
	path := save(t, "mcp.json", fmt.Sprintf(`{"mcpServers": {
		"web": {"url": "%s/mcp", "headers": {"Authorization": %[2]q}},
		"local": {"command": "./none", "env": {"KEY": %[2]q}},
		"off": {"url": "%[1]s/mcp", "disabled": true}}}`, origin, testenv.Secret))
	for trust, want := range map[Trust]string{
		{}:                  "[web compatible local skipped off skipped]",
		{RunCommands: true}: "[web compatible local incompatible off skipped]",
	} {
		targets, err := ReadConfig(path, trust)
		if err != nil {
			t.Fatal(err)
		}
		var got []any
		for _, result := range checkAll(t, Options{}, targets...) {
			got = append(got, result.Name, result.Outcome)
		}
		if fmt.Sprint(got) != want || withHeader.Load() != 0 {
			t.Errorf("got %v and %d headers, want %s and none", got, withHeader.Load(), want)
		}
	}
}
