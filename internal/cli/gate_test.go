package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// notes is a server of both eras. It holds the result of each method.
type notes map[string]any

// newNotes returns the server that the files in testdata/released were recorded from, by commit 3702d92.
func newNotes(t *testing.T) (server notes) {
	if err := json.Unmarshal([]byte(contentOf(t, "testdata/released/server.json")), &server); err != nil {
		t.Fatal(err)
	}
	return server
}

// reply returns the member of a response that follows its id.
func (n notes) reply(method string, isModern bool) string {
	result, _ := n[method].(map[string]any)
	if result == nil {
		text, _ := json.Marshal(cmp.Or[any](n[method], "Method not found"))
		return fmt.Sprintf(`"error":{"code":-32601,"message":%s,"data":%[1]s}`, text)
	}
	result = maps.Clone(result)
	if isModern {
		result["resultType"], result["ttlMs"], result["cacheScope"] = "complete", 0, "public"
	}
	text, _ := json.Marshal(result)
	return `"result":` + string(text)
}

func (n notes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
	}
	switch {
	case json.NewDecoder(r.Body).Decode(&request) != nil:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case request.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	default:
		w.Header().Set("Content-Type", "application/json")
		isModern := r.Header.Get("Mcp-Protocol-Version") == "2026-07-28"
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.ID, n.reply(request.Method, isModern))
	}
}

func serveGate(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func contentOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// gate runs `check mcp`, and returns its exit code and all that it printed.
func gate(t *testing.T, args ...string) (int, string) {
	var stdout, stderr bytes.Buffer
	code := Run(t.Context(), append([]string{"check", "mcp"}, args...), nil, &stdout, &stderr)
	return code, stdout.String() + stderr.String()
}

func requireGate(t *testing.T, want int, says string, args ...string) {
	t.Helper()
	if code, printed := gate(t, args...); code != want || !strings.Contains(printed, says) {
		t.Errorf("%q: want exit %d and %q, got %d:\n%s", args, want, says, code, printed)
	}
}

// The release exits with 0 for each of these.
func TestPinsAndPoliciesOfTheReleaseGiveItsVerdict(t *testing.T) {
	server := newNotes(t)
	origin := serveGate(t, server)
	stored := func(name string) string {
		content := contentOf(t, filepath.Join("testdata", "released", name))
		return save(t, strings.ReplaceAll(content, "http://127.0.0.1:3000", origin))
	}
	url := origin + "/mcp"
	several := []string{url + "/red", url + "/green", "--pin", stored("several.pin.json"), "--policy", stored("several.policy.json")}
	hidden := []string{url + "?env=production&key=mEymgmmSM11N", "--pin", stored("hidden.pin.json"), "--policy", stored("one.policy.json")}
	for _, args := range [][]string{several, hidden} {
		requireGate(t, exitOK, "record it again", append(args, "--format=json")...)
	}

	// Recording one target leaves the other's entry as it was, byte for byte.
	before := contentOf(t, several[3])
	requireGate(t, exitOK, "recorded", append(several[1:], "--update-pin")...)
	_, red, _ := strings.Cut(before, "/red")
	if after := contentOf(t, several[3]); !strings.HasSuffix(after, red) || !strings.Contains(after, "note://{id}") {
		t.Errorf("the pin became:\n%s", after)
	}

	delete(server["prompts/list"].(map[string]any)["prompts"].([]any)[0].(map[string]any), "arguments")
	for _, args := range [][]string{several, hidden} {
		requireGate(t, exitIncompatible, "week was removed", args...)
	}
}

func TestRunsSideBySideLoseNoWaiver(t *testing.T) {
	policy := filepath.Join(t.TempDir(), "policy.json")
	all := []string{"--policy", policy}
	var runs sync.WaitGroup
	for i := range 12 {
		tools := save(t, fmt.Sprintf(`[{"name": "old %d", "inputSchema": {"type": "object"}}]`, i/2))
		all = append(all, "--tools", tools)
		runs.Go(func() { requireGate(t, exitOK, "Recorded", "--tools", tools, "--policy", policy, "--update-waivers") })
	}
	runs.Wait()
	requireGate(t, exitOK, "12 compatible", all...)
	if count := strings.Count(contentOf(t, policy), "mcp.tool-name-format"); count != 6 {
		t.Errorf("%d waivers for 6 names:\n%s", count, contentOf(t, policy))
	}
}

func TestNoOutputReplacesAnInputOrAnotherOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	const config = `{"mcpServers": {"a": {"command": "python3", "args": ["server.py"]}}}`
	for name, content := range map[string]string{"server.py": "serve()", "mcp.json": config} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range [][]string{
		{"--report", "server.py", "--", "python3", "./server.py"},
		{"--badge", "server.py", "--", "./server.py"},
		{"--save-tools", "server.py", "--", "runner", "--main=server.py"},
		{"--output", "html=server.py", "--", "sh", "-c", "cd . && exec python3 'server.py'"},
		{"--report", "server.py", "--config", "mcp.json"},
		{"--pin", "new.json", "--update-pin", "--policy", "./new.json", "--update-waivers", "--", "server"},
		{"--pin", "new.json", "--update-pin", "--report", "new.json", "--", "server"},
	} {
		requireGate(t, exitError, "would overwrite", args...)
	}
	if files, _ := os.ReadDir("."); len(files) != 2 || contentOf(t, "server.py") != "serve()" {
		t.Errorf("the folder holds %v", files)
	}
}
