package doctor

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/testenv"
)

// TestMain makes this program the fixtures' stdio server too: serve LOG KEY.
func TestMain(m *testing.M) {
	if len(os.Args) < 4 || os.Args[1] != "serve" {
		os.Exit(testenv.RunProvingRules(m, slices.Concat(config.Rules(), Rules())))
	}
	folder, _ := os.Getwd()
	given := slices.DeleteFunc(os.Environ(), func(pair string) bool { return !strings.HasPrefix(pair, "V_") })
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if reply := answer(lines.Bytes(), os.Args[2], os.Args[3], os.Args[4:], given, filepath.Base(folder)); reply != "" {
			fmt.Println(reply)
		}
	}
}

// answer returns a sound server's reply, and logs the key and more when it is asked for its tools.
func answer(message []byte, log, key string, more ...any) string {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ ProtocolVersion string }
	}
	if json.Unmarshal(message, &request) != nil || request.ID == nil {
		return ""
	}
	body := `"error": {"code": -32601, "message": "no such method"}`
	switch request.Method {
	case "initialize":
		body = fmt.Sprintf(`"result": {"protocolVersion": %q, "capabilities": {"tools": {}}, `+
			`"serverInfo": {"name": "notes", "version": "1"}}`, request.Params.ProtocolVersion)
	case "ping":
		body = `"result": {}`
	case "tools/list":
		body = `"result": {"tools": [{"name": "find", "description": "Finds notes.", "inputSchema": {"type": "object"}}]}`
		if file, err := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			fmt.Fprintln(file, key, more)
			file.Close()
		}
	}
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": %s, %s}`, request.ID, body)
}

func httpServer(t *testing.T, log string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		message, _ := io.ReadAll(r.Body)
		switch reply := answer(message, log, path.Base(r.URL.Path), r.Header.Values("V")); {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case reply == "":
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, reply)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// realStarts holds how to start each CLI with no file of its own, since the files are the fixture.
var realStarts = map[string]struct {
	command []string
	env     map[string]string
}{
	"claude-code": {[]string{"claude", "-p", "hi"}, map[string]string{
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
		"MCP_TIMEOUT": "90000", "MCP_CONNECT_TIMEOUT_MS": "90000", "MCP_CONNECTION_NONBLOCKING": "false",
	}},
	"codex-cli": {[]string{
		"codex", "exec", "--skip-git-repo-check", "-c", "model=m", "-c", "model_provider=m", "-c", "analytics.enabled=false",
		"-c", `model_providers.m={name="m",base_url="{modelUrl}/v1",env_key="OPENAI_API_KEY",wire_api="responses"}`,
		"-c", "mcp_optional_startup_grace_ms=90000", "hi",
	}, nil},
	"gemini-cli": {[]string{"gemini", "--prompt=hi"}, map[string]string{
		"GEMINI_CLI_AUTH_OVERRIDE": "gemini-api-key", "GEMINI_MODEL": "gemini-2.5-flash", "GEMINI_CLI_NO_RELAUNCH": "true",
	}},
	"qwen-code": {[]string{"qwen", "--auth-type=openai", "--prompt=hi"}, map[string]string{"OPENAI_MODEL": "m"}},
	"opencode": {[]string{"opencode", "mcp", "list"}, map[string]string{
		"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_PURE": "1",
	}},
	"copilot-cli": {[]string{"copilot", "--prompt=hi"}, map[string]string{
		"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "COPILOT_PROVIDER_TYPE": "openai", "COPILOT_MODEL": "gpt-4.1",
		"COPILOT_PROVIDER_BASE_URL": "{modelUrl}/v1", "COPILOT_PROVIDER_API_KEY": "made-up",
	}},
}

// TestRealCLIs gives each machine to its CLI, and judges by the servers' own log.
func TestRealCLIs(t *testing.T) {
	clis := os.Getenv("DRYFIT_TEST_CLIS")
	if clis == "" || os.Getenv("DRYFIT_TEST_HOMES") == "" {
		t.Skip("opt-in: run .ci/measure-homes")
	}
	cache := t.TempDir() // or Copilot CLI unpacks itself for each machine
	for _, m := range machines(t) {
		if realStarts[m.client].command == nil {
			continue
		}
		t.Run(m.client+"/"+m.name, func(t *testing.T) {
			command := realStarts[m.client].command
			if m.client == "claude-code" && slices.Contains(slices.Collect(maps.Values(m.fates)), "asks") {
				command = []string{"claude", "mcp", "list"} // -p takes every approval as given
			}
			listed := listedBy(t, m, command, clis, cache)
			for key, fate := range m.fates {
				if loads := listed[key]; loads != (fate == "loads") {
					t.Errorf("%s is given as %s, and loads is %t", key, fate, loads)
				}
			}
		})
	}
}

// listedBy builds a machine afresh, starts its CLI there, and returns the servers that it listed.
func listedBy(t *testing.T, m *machine, command []string, clis, cache string) map[string]bool {
	stage, err := rehearsal.New(clients.Recipe{Env: realStarts[m.client].env, Args: command[1:]})
	if err != nil {
		t.Fatal(err)
	}
	defer stage.Close()
	root := filepath.Dir(stage.Home)
	log := filepath.Join(root, "log")
	self, _ := os.Executable()
	env := m.build(t, root, httpServer(t, log), self+" serve "+log)
	cmd := stage.Command([]string{filepath.Join(clis, command[0])})
	cmd.Dir = filepath.Join(root, m.cwd)
	cmd.Env = slices.Concat(cmd.Env, env, []string{"COPILOT_PKG_CACHE_HOME=" + cache, "NODE_COMPILE_CACHE=" + cache})
	if err := os.Symlink(filepath.Join(clis, "node"), filepath.Join(stage.Home, "bin", "node")); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(root, "etc")); err == nil {
		overlayEtc(t, cmd, root)
	}
	result, err := stage.Run(t.Context(), cmd, rehearsal.Options{Limit: 3 * time.Minute})
	if err != nil || result.End != rehearsal.Exited {
		t.Fatalf("the CLI did not finish: %v\n%s", err, result.Output)
	}
	text, _ := os.ReadFile(log)
	t.Logf("%s exited with %d:\n%s\nlisted:\n%s", command[:2], result.ExitCode, strings.Join(result.Lines(), "\n"), text)
	listed := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		listed[strings.Fields(line)[0]] = true
	}
	return listed
}

// overlayEtc shows the machine's etc folder in /etc to this one command, in a mount namespace of its own.
func overlayEtc(t *testing.T, cmd *exec.Cmd, root string) {
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		t.Fatal(err)
	}
	const script = `cp /etc/passwd /etc/group /etc/hosts "$0" && mount --bind "$0" /etc && exec "$@"`
	cmd.Path = unshare
	cmd.Args = slices.Concat([]string{unshare, "--map-root-user", "--mount", "sh", "-c", script, filepath.Join(root, "etc")}, cmd.Args)
}
