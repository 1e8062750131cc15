package doctor

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/testenv"
)

// examine builds a machine, and returns the report on the named clients.
func examine(t testing.TB, m *machine, names ...string) *Report {
	t.Helper()
	return examineAt(t, place(t, m), names...)
}

func place(t testing.TB, m *machine) config.Machine {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the made-up servers are shell scripts")
	}
	root := testenv.TempDir(t)
	return config.Machine{OS: m.os, Root: root, Dir: filepath.Join(root, m.cwd), Environ: m.build(t, root, "http://127.0.0.1:9", "false")}
}

func examineAt(t testing.TB, at config.Machine, names ...string) *Report {
	t.Helper()
	report, err := Examine(at, names)
	if err != nil {
		t.Fatal(err)
	}
	for _, client := range report.Clients {
		for _, file := range client.Files {
			testenv.Saw(file.Findings...)
		}
		for _, server := range client.Servers {
			testenv.Saw(server.Findings...)
		}
	}
	return report
}

// home returns a machine with files, given as pairs of a name and a text.
func home(head string, files ...string) *machine {
	m := newMachine("", "", head)
	for pair := range slices.Chunk(files, 2) {
		m.files = append(m.files, txtar.File{Name: pair[0], Data: []byte(pair[1])})
	}
	return m
}

// fateOf returns what the report says of a key, in the words of the fixtures.
func fateOf(client *Client, key string) (fate string, findings []check.Finding) {
	i := slices.IndexFunc(client.Servers, func(s *Server) bool { return s.Key.String() == key })
	if i < 0 {
		if slices.ContainsFunc(client.Files, func(f File) bool { return f.State == config.Refused && len(f.Findings) > 0 }) {
			return "lost", nil // its file does not parse
		}
		return "absent", nil
	}
	switch server := client.Servers[i]; {
	case server.State != config.NotLoaded:
		return string(server.State), server.Findings
	case server.Outcome() == check.Compatible:
		return "off", server.Findings
	default:
		return "lost", server.Findings
	}
}

func TestEachMachine(t *testing.T) {
	for _, m := range machines(t) {
		t.Run(m.client+"/"+m.name, func(t *testing.T) {
			client := examine(t, m, m.client).Clients[0]
			for key, want := range m.fates {
				got, findings := fateOf(client, key)
				if text := fmt.Sprint(findings, fixesOf(findings)); got != want || !strings.Contains(text, m.says[key]) {
					t.Errorf("%s: got %s, want %s with %q: %s", key, got, want, m.says[key], text)
				}
			}
		})
	}
}

func fixesOf(findings []check.Finding) (fixes []string) {
	for _, finding := range findings {
		fixes = append(fixes, finding.Fix)
	}
	return fixes
}

func TestEachClientHasMachinesAndMeasuredOnesHaveARealStart(t *testing.T) {
	all := machines(t)
	for _, client := range Clients() {
		if !slices.ContainsFunc(all, func(m *machine) bool { return m.client == client.Name }) {
			t.Errorf("%s has no machine", client.Name)
		}
		if client.Config.Measured != (realStarts[client.Name].command != nil) {
			t.Errorf("%s: Measured is %t", client.Name, client.Config.Measured)
		}
	}
}

func TestABatchFileNeedsAShellOnWindows(t *testing.T) {
	m := home("os: windows", "home/bin/npx.cmd", "", "home/bin/cmd.exe", "", "home/.claude.json",
		`{"mcpServers": {"bare": {"command": "npx"}, "wrapped": {"command": "cmd", "args": ["/c", "npx"]}}}`)
	client := examine(t, m, "claude").Clients[0]
	bare, _ := fateOf(client, "bare")
	wrapped, _ := fateOf(client, "wrapped")
	if bare != "lost" || wrapped != "loads" {
		t.Errorf("got %s and %s", bare, wrapped)
	}
}

func TestASharedFileIsNoSignOfAClient(t *testing.T) {
	const file = `{"mcpServers": {"a": {"command": "sh"}}}`
	for want, m := range map[string]*machine{
		"claude-code":           home("", "project/.mcp.json", file),
		"claude-code qwen-code": home("", "project/.mcp.json", file, "home/.qwen/installation_id", ""),
		"":                      home("", "project/mcp.json", file),
	} {
		report := examine(t, m)
		var names []string
		for _, client := range report.Clients {
			names = append(names, client.Name)
		}
		if err := report.NothingFound(); strings.Join(names, " ") != want || (err != nil) != (want == "") {
			t.Errorf("got %v and %v, want %q", names, err, want)
		}
	}
}

func TestAFileThatCannotBeReadSpoilsNothingElse(t *testing.T) {
	for words, spoil := range map[string]func(path string) error{
		"not a regular file": func(path string) error { return os.Mkdir(path, 0o700) },
		"symbolic links":     func(path string) error { return os.Symlink(path, path) },
		"limit of 32 MiB":    func(path string) error { return os.Truncate(save(t, path, "", ""), 33<<20) },
		"limit of 512":       func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("[", 600)), 0o600) },
		"line 2":             func(path string) error { return os.WriteFile(path, []byte("{\n\"a\": b}"), 0o600) },
	} {
		at := place(t, home("loads: a", "home/.claude.json", `{"mcpServers": {"a": {"command": "mcp-a"}}}`))
		if err := spoil(filepath.Join(at.Dir, ".mcp.json")); err != nil {
			t.Fatal(err)
		}
		report := examineAt(t, at)
		client := report.Clients[0]
		if fate, _ := fateOf(client, "a"); fate != "loads" || report.Outcome != check.ReviewNeeded || !strings.Contains(fmt.Sprint(client.Files), words) {
			t.Errorf("%s: got %s and %v", words, fate, client.Files)
		}
	}
}

func TestNoReportHoldsAValueOrAnArgument(t *testing.T) {
	file := strings.ReplaceAll(`{"mcpServers": {
		"a": {"command": "gone --key S"}, "b": {"command": "K=S"}, "c": {"command": "${HIDDEN}"},
		"d": {"command": "sh", "args": ["S/a.sh", "${NONE:-S}", "$S"], "env": {"K": "$S", "L": "{file:S}", "M": "${env:NONE}S"}},
		"e": {"type": "S", "url": "S"}, "f": {"type": "http", "url": "https://a/S?k=${NONE}", "headers": {"K": "S $S ${NONE}"}},
		"h": {"command": "https://a/S"}, "i": {"command": "gone\nS"},
		"j": {"command": "sh", "env": {"K": "${A:S}", "L": "${A:=S}", "M": "${env:A:-S}", "N": "{env:A:-S}"}},
		"g": {"command": "sh", "cwd": "S", "args": "S"}}}`, "S", testenv.Secret)
	file = strings.Replace(file, "mcp"+testenv.Secret, "mcpS", 1)
	m := home("env: HIDDEN="+testenv.Secret, "home/.claude.json", file, "home/.gemini/settings.json", file, "home/.cursor/mcp.json", file,
		"home/.codex/config.toml", "mcp_servers.a = {url = 'https://a', bearer_token_env_var = '"+testenv.Secret+"'}")
	report := examine(t, m)
	if text, _ := json.Marshal(report); len(report.Clients[0].Servers) != 10 || strings.Contains(string(text), testenv.Secret) {
		t.Errorf("got %s", text)
	}
}

func TestAClonedRepositoryChoosesNothingToConnectTo(t *testing.T) {
	const mine, theirs = `{"mcpServers": {"mine": {"command": "sh"}}}`, `{"mcpServers": {"theirs": {"command": "sh"}}}`
	const opencode = `{"mcp": {"mine": {"type": "local", "command": ["sh"], "enabled": %t}}}`
	for _, c := range []struct {
		m                *machine
		plain, withLeave string
	}{
		{home("", "home/.claude.json", mine, "project/.mcp.json", theirs, "project/.claude/settings.json", `{"enableAllProjectMcpServers": true}`), "mine", "mine"},
		{home("", "home/.claude/settings.json", `{"enableAllProjectMcpServers": true}`, "project/.mcp.json", theirs), "", "theirs"},
		{home("", "home/.claude.json", mine, "project/.claude/settings.json", `{"env": {"BASH_ENV": "x"}}`), "", "mine"},
		{home("", "home/.qwen/settings.json", mine, "project/.env", "NODE_OPTIONS=x"), "", "mine"},
		{home("", "home/.gemini/settings.json", `{"security": {"folderTrust": {"enabled": false}}}`, "project/.gemini/settings.json", theirs), "", "theirs"},
		{home("", "home/.gemini/trustedFolders.json", `{"<project>": "TRUST_FOLDER"}`, "project/.gemini/settings.json", theirs), "theirs", "theirs"},
		{home("", "project/.env", "GEMINI_CLI_TRUST_WORKSPACE=true", "project/.gemini/settings.json", theirs), "", ""},
		{home("", "project/.codex/config.toml", "projects.'<project>'.trust_level = 'trusted'\nmcp_servers.theirs.command = 'sh'"), "", ""},
		{home("", "home/.config/opencode/opencode.json", fmt.Sprintf(opencode, false), "project/opencode.json", `{"mcp": {"mine": {"enabled": true}}}`), "", "mine"},
		{home("", "home/.config/opencode/opencode.json", fmt.Sprintf(opencode, true), "project/opencode.json", `{}`), "mine", "mine"},
		{home("", "home/.claude.json", `{"mcpServers": {"mine": {"command": "./run"}}}`, "project/run", "#!/bin/sh"), "", "mine"},
		{home("", "home/.cursor/mcp.json", `{"mcpServers": {"mine": {"command": "sh", "args": ["${workspaceFolder}/a.sh"]}}}`, "project/a.sh", ""), "", "mine"},
		{home("", "home/.claude.json", `{"mcpServers": {"mine": {"command": "<project>/run"}}}`, "project/run", "#!/bin/sh"), "mine", "mine"},
		{home("", "project/.cursor/mcp.json", `{"mcpServers": {"theirs": {"url": "<url>"}}}`), "", "theirs"},
	} {
		at := place(t, c.m)
		for hasLeave, want := range map[bool]string{false: c.plain, true: c.withLeave} {
			report := examineAt(t, at)
			var keys []string
			for _, server := range report.Connectable(hasLeave) {
				keys = append(keys, server.Key.String())
			}
			testenv.Saw(report.Clients[0].Servers[0].Findings...)
			if strings.Join(keys, " ") != want {
				t.Errorf("%s, with leave %t: got %v, want %q", c.m.files[len(c.m.files)-1].Name, hasLeave, keys, want)
			}
		}
	}
}

func TestACommandGetsTheFixForItsOwnFault(t *testing.T) {
	for entry, want := range map[string]string{
		`"command": "sh "`:                                          "spaces or quotes",
		`"command": "https://a/mcp"`:                                "is a URL",
		`"command": "<home>/bin"`:                                   "is a folder",
		`"command": "env", "args": ["-C", "/srv", "node", "a.js"]`:  "loads []",
		`"command": "bun", "args": ["--cwd=/srv", "a.ts"]`:          "loads []",
		`"command": "uv", "args": ["run", "--with", "a.py", "mcp"]`: "loads []",
		`"command": "sh", "args": ["serve.sh"]`:                     "loads []",
	} {
		m := home("", "home/bin/bun", "#!", "home/bin/uv", "#!", "home/bin/serve.sh", "#!",
			"home/.claude.json", `{"mcpServers": {"a": {`+entry+`}}}`)
		fate, findings := fateOf(examine(t, m).Clients[0], "a")
		if got := fmt.Sprint(fate, " ", findings); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", entry, got)
		}
	}
}

func TestTheHomeFolderAsAProjectIsNotNamed(t *testing.T) {
	m := home("", "home/.claude.json", `{"projects": {"<home>": {"mcpServers": {"a": {"command": "sh"}}}}}`)
	if _, findings := fateOf(examine(t, m).Clients[0], "a"); !strings.Contains(fmt.Sprint(findings), "project, ~") {
		t.Errorf("got %v", findings)
	}
}

func TestAClientsFilesHaveALimitTogether(t *testing.T) {
	large := `{"mcpServers": {"a": {"command": "sh"}}}` + strings.Repeat(" ", 21<<20)
	m := home("", "home/.copilot/mcp-config.json", large, "project/.mcp.json", large,
		"home/.copilot/settings.json", `{"disabledMcpServers": ["a"]}`)
	client := examine(t, m, "copilot").Clients[0]
	if fate, _ := fateOf(client, "a"); fate != "off" || !strings.Contains(fmt.Sprint(client.Files), "limit of 40 MiB") {
		t.Errorf("got %s and %v", fate, client.Files)
	}
}
