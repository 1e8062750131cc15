package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

var started = Options{Start: true, Environ: []string{"HOME=/home/u", "USERPROFILE=/home/u", "PATH=/bin", "SITE=one", "MY_TOKEN=" + token}}

func save(t testing.TB, root, name, content string) string {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe writes the parts of an entry that are set, on one line.
func describe(e *Entry) string {
	// The commands are made up. Package doctor tests those that cannot start.
	rules := slices.DeleteFunc(testenv.RuleIDs(e.Findings), func(id string) bool { return id == ruleCannotStart.ID })
	parts := []string{fmt.Sprintf("%s:%d", e.Key, e.Line), e.URL, e.Command, strings.Join(e.Args, " ")}
	for _, part := range [][2]string{
		{"only", string(e.Only)}, {"in", e.Dir}, {"env", strings.Join(e.Env, ",")}, {"unset", strings.Join(e.Unset, ",")},
		{"withheld", strings.Join(e.Withheld, ",")}, {"skip", e.Skip.String()}, {"rules", strings.Join(rules, ",")},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+"="+part[1])
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// files holds a file's name and content, and its entries. W stands for the workspace.
var files = []struct{ name, content, want string }{
	// Each client's format.
	{"mcp.json", `// any client
		{"mcpServers": {"z": {"command": "npx", "args": ["-y", 8, true], "env": {"A": "b=c", "PORT": 80, "SITE": null}},
		"a": {"url": " https://a/mcp "},}}`, "z:2 npx -y 8 true env=A=b=c,PORT=80 unset=SITE | a:3 https://a/mcp"},
	{"x.code-workspace", `{"settings": {"mcp": {"servers": {"a": {"url": "https://a"}}}}}`, "a:1 https://a"},
	{".vscode/settings.json", `{"mcp.servers": {"a": {"type": "sse", "url": "https://a"}}}`, "a:1 https://a"},
	{".claude.json", `{"projects": {"/p": {"mcpServers": {"a": {"command": "x"}, "b": {"command": "y"}}, "disabledMcpServers": ["b"]}}}`,
		`a:1 x in=/p | b:1 y in=/p skip=it is turned off by "disabledMcpServers" in .claude.json:1`},
	{".mcp.json", `{"a": {"command": "${CLAUDE_PLUGIN_ROOT}/x"}}`, "a:1 W/x in=W"},
	{"other/.mcp.json", `{"a": {"type": "sse", "url": "https://a"}}`, "a:1 https://a rules=config.entry-unread"},
	{".gemini/settings.json", `{"mcp": {"excluded": ["b"]}, "mcpServers": {"a": {"httpUrl": "https://a"}, "b": {"url": "https://b"},
		"c": {"command": "x", "args": ["$SITE", "$1", "$NONE"], "env": {"A": "$SITE"}}}}`,
		"a:1 https://a only=streamable-http | b:1 https://b skip=it is turned off by \"mcp.excluded\" in .gemini/settings.json:1 | " +
			"c:2 x one $1 $NONE in=W env=A=one withheld=MY_TOKEN"},
	{".qwen/settings.json", `{"mcp": {"allowed": ["a"]}, "mcpServers": {"a": {"type": "http", "url": "https://a"}, "b": {"httpUrl": "https://b"}}}`,
		"a:1 https://a only=http+sse | b:1 https://b only=streamable-http skip=it is not allowed by \"mcp.allowed\" in .qwen/settings.json:1"},
	{".codex/config.toml", "[[hooks]]\nx = 1\n[hooks.y]\n[mcp_servers.'a.b'.env]\nA = 'C:\\x'\n[mcp_servers.'a.b']\ncommand = \"x\"\nargs = [\n'1',\n]\n" +
		"env_vars = ['SITE', 'USERPROFILE']\n[mcp_servers]\nc = { url = \"https://c\", enabled = false }\nd.url = 'https://d'",
		`a.b:4 x 1 in=W env=A=C:\x withheld=MY_TOKEN | c:13 https://c only=streamable-http skip=it is disabled in the configuration | ` +
			"d:14 https://d only=streamable-http"},
	{"opencode.jsonc", `{"mcp": {"a": {"type": "local", "command": ["x", "{env:SITE}"], "environment": {"A": "{env:NONE}"}}, "b": {"enabled": true}}}`,
		"a:1 x one in=W env=A= | b:1 skip=it only changes a server that another file defines"},
	{".copilot/mcp-config.json", `{"mcpServers": {"a": {"type": "local", "command": "x", "args": ["${NONE:-d}"], "tools": ["*"]}}}`, "a:1 x d in=W"},
	{".zed/settings.json", `{"context_servers": {"a": {"command": {"path": "x", "args": ["1"]}}, "b": {"settings": {}}}}`,
		"a:1 x 1 in=W | b:1 skip=the client gets it from an extension or a hub, so the file does not say how to start it"},
	{".continue/mcpServers/a.yaml", "base: &base {command: x, args: [007, 1.10, no, 2026-01-02]}\nmcpServers:\n  - name: a\n    <<: *base\n" +
		"  - {name: b, command: y, <<: [*base], env: {K: '${{ secrets.K }}'}}\n",
		"a:3 x 007 1.10 no 2026-01-02 in=W | b:5 y 007 1.10 no 2026-01-02 in=W env=K=${{ secrets.K }} skip=it needs ${{ secrets.K }}, which has no value here"},
	{"config.yaml", "extensions:\n  dev: {type: builtin, bundled: true}\n  a:\n    type: streamable_http\n    uri: https://a\n    enabled: True\n",
		"dev:2 skip=its type, builtin, is not an MCP transport that dryfit speaks | a:3 https://a only=streamable-http"},
	{"server.json", `{"remotes": [{"type": "sse", "url": "https://a"}, {"type": "sse", "url": "https://{tenant}.a"}]}`,
		"remotes[0]:1 https://a only=http+sse | remotes[1]:1 https://{tenant}.a only=http+sse skip=its URL is a template, which each user fills in"},

	{"notes/manifest.json", `{"name": "n", "user_config": {"size": {"default": 5}}, "server": {"mcp_config":
		{"command": "x", "args": ["${__dirname}${/}a", "${user_config.size}"], "platform_overrides": {"plan9": {"command": "y"}}}}}`,
		"n:2 x W/notes/a 5 in=W/notes withheld=MY_TOKEN,SITE"},
	{"cline_mcp_settings.json", `{"mcpServers": {"a": {"transport": {"type": "sse", "url": "https://a"}}}}`, "a:1 https://a only=http+sse"},

	// How a server is started.
	{".vscode/mcp.json", `{"servers": {"a": {"command": "~/x", "args": ["${workspaceFolder}", "${env:NONE}", "${1%.c}"], "cwd": "sub",
		"envFile": ".env", "env": {"B": "env", "C": null, "PATH": "/more"}}}}`,
		"a:1 /home/u/x W ${1%.c} in=W/sub env=A=pa$SITE x,B=env,PATH=/bin" + string(filepath.ListSeparator) + "/more unset=C"},
	{".vscode/mcp.json", `{"servers": {"a": {"command": "x", "args": ["${input:key}"]}, "b": {"command": "x", "envFile": "none"}}}`,
		"a:1 x ${input:key} in=W skip=it needs ${input:key}, which has no value here | b:1 x in=W skip=its entry cannot be used rules=config.env-file"},
	{".mcp.json", `{"mcpServers": {"a": {"command": "~/x", "args": ["${env:SITE}", "${SITE}"], "cwd": "sub"}}}`,
		"a:1 ~/x ${env:SITE} one in=W rules=config.no-effect"},
	{"mcp.json", `{"servers": {"a": {"url": "https://a/${env:MY_TOKEN}"}, "b": {"url": "${NONE:-https://b}/mcp"}, "c": {"url": "unix:///s"}}}`,
		"a:1 https://a/${env:MY_TOKEN} skip=its URL needs ${env:MY_TOKEN}, and dryfit puts no variable in a URL | b:1 https://b/mcp | " +
			"c:1 unix:///s skip=its URL is for a transport that dryfit does not speak"},

	// An odd byte counts only where it is used.
	{"mcp.json", "// \xe9\n{\"theme\": \"\xe9\", \"servers\": {\"a\": {\"command\": \"x\" /* \xe9 */}}}", "a:2 x"},
	{"mcp.json", `{"servers": {"a": {"command": "x", "envFile": "odd.env"}}}`, "a:1 x skip=its entry cannot be used rules=config.env-file"},

	// Faults of the file.
	{".mcp.json", `{"mcpServers": {"a": {"url": "https://a"}, "b": {"type": "streamableHttp", "url": "https://b"}, "c": {"command": "x", "args": [1]}}}`,
		"a:1 https://a rules=config.entry-unread | b:1 https://b rules=config.entry-unread | c:1 x 1 in=W rules=config.entry-unread"},
	{".mcp.json", `{"mcpServers": {"a": {"command": "x"},}}`, "a:1 x in=W rules=config.comments"},
	{"claude_desktop_config.json", `{"mcpServers": {"a": {"url": "https://a"}}}`, "a:1 https://a rules=config.entry-unread"},
	{".vscode/mcp.json", `{"servers": {"a": {"url": "https://a"}}, "mcpServers": {"b": {"url": "https://b"}}}`,
		"a:1 https://a | b:1 https://b rules=config.entry-unread"},
	{".codex/config.toml", "[mcp_servers.a]\nurl = 'https://a'\ncommand = 'x'\n[mcp_servers.b]\nurl = 'https://b'",
		"a:1 x in=W withheld=MY_TOKEN,SITE rules=config.entry-unread | b:4 https://b only=streamable-http rules=config.lost-with-others"},
	{"opencode.json", `{"mcp": {"a": {"type": "local", "command": ["x"], "args": ["1"]}, "b": {"command": ["y"]}}}`,
		"a:1 x in=W rules=config.no-effect | b:1 y in=W rules=config.entry-unread"},
	{"config.toml", "[mcp.servers.a]\nurl = 'https://a'", "a:1 https://a rules=config.entry-unread"},
	{"mcp.json", "{\"servers\": {\"a\": {\"command\": \"x\"},\n\"a\": {\"command\": \"y\"}, \"b\": {\"url\": \"x\", \"url\": \"https://b\"}}}",
		"a:2 y rules=config.repeated-key | b:2 https://b rules=config.repeated-key"},
	{"mcp.json", `{"servers": {"a": {"command": "x"}}, "servers": {"b": {"command": "y"}}}`, "a:1 x rules=config.repeated-key | b:1 y"},
	{"mcp.json", `{"servers": {"//": "a remark", "a": 1, "b": {}, "c": {"url": "htps://c"}, "d": {"disabled": true, "args": 1}, "e": {"command": "x"}}}`,
		"a:1 skip=its entry cannot be used rules=config.entry-invalid | b:1 skip=its entry cannot be used rules=config.entry-invalid | " +
			"c:1 htps://c skip=its entry cannot be used rules=config.entry-invalid | d:1 skip=it is disabled in the configuration | e:1 x"},
	{"mcp.json", `{"servers": {"a": {"url": "https://a", "headers": {"Authorization": "Bearer ` + token + `"}}}}`, "a:1 https://a rules=config.secret"},
}

func TestRead(t *testing.T) {
	for _, file := range files {
		root := t.TempDir()
		save(t, root, ".claude-plugin/plugin.json", "{}")
		save(t, root, "odd.env", "A=caf\xe9\n")
		save(t, root, ".env", "# caf\xe9\r\nexport A=\"pa$SITE x\"\r\nB=file\r\nC=file\r\n")
		entries, err := Read(save(t, root, file.name, file.content), started)
		var lines []string
		for _, entry := range entries {
			lines = append(lines, strings.ReplaceAll(describe(entry), root, "W"))
		}
		if got := strings.Join(lines, " | "); err != nil || filepath.ToSlash(got) != filepath.ToSlash(file.want) {
			t.Errorf("%s: %s\n got %s (%v)\nwant %s", file.name, file.content, got, err, file.want)
		}
	}
}

func TestAUsersOwnFileHasTheCurrentFolderAsItsWorkspace(t *testing.T) {
	home := t.TempDir()
	path := save(t, home, ".gemini/settings.json", `{"mcpServers": {"a": {"command": "x"}}}`)
	entries, err := Read(path, Options{Start: true, Environ: []string{"HOME=" + home, "USERPROFILE=" + home}})
	if current, _ := os.Getwd(); err != nil || entries[0].Dir != current {
		t.Errorf("got %+v and %v", entries, err)
	}
}

func TestAFilesNeighboursAreInputsToo(t *testing.T) {
	root := t.TempDir()
	neighbour := save(t, root, ".claude/settings.json", "{}")
	entries, err := Read(save(t, root, ".mcp.json", `{"mcpServers": {"a": {"type": "http", "url": "https://a"}}}`), Options{})
	if err != nil || !slices.Contains(entries[0].Files(), neighbour) {
		t.Errorf("got %+v and %v", entries, err)
	}
}

func TestSecretsAreKnownByTheirForm(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"X", token, true},
		{"", "--key=" + token, true},
		{"", "Authorization: Bearer " + token, true},
		{"", "postgres://ann:hunter22@db/notes", true},
		{"", "https://a/mcp?api_key=4f9a8b7c6d5e4f3a2b1c0d9e", true},
		{"API_KEY", "4f9a8b7c6d5e4f3a2b1c0d9e", true},
		{"Authorization", "Bearer ${env:MY_TOKEN}", false},
		{"Authorization", "Bearer YOUR_TOKEN_HERE", false},
		{"", "postgres://ann:${PASSWORD}@db/notes", false},
		{"", "https://a/mcp?transport=streamable-http", false},
		{"TOKEN_FILE", "/run/secrets/4f9a8b7c6d5e4f3a2b1c0d9e", false},
		{"bearer_token_env_var", "GITHUB_PERSONAL_TOKEN", false},
		{"-e", "GITHUB_PERSONAL_ACCESS_TOKEN", false},
		{"", "--max-tokens=100000", false},
		{"-y", "@modelcontextprotocol/server-github@2025.4.8", false},
	} {
		if got := holdsSecret(c.name, c.text); got != c.want {
			t.Errorf("%s %s: got %t", c.name, c.text, got)
		}
	}
}

// aliasBomb returns YAML in which each of 30 levels uses the one before it twice.
func aliasBomb(level string) string {
	var text strings.Builder
	text.WriteString("l0: &l0 {a: b}\n")
	for i := range 30 {
		fmt.Fprintf(&text, "l%[2]d: &l%[2]d "+level+"\n", i, i+1)
	}
	return text.String()
}

func TestErrorsNameTheCauseAndQuoteNothing(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.json", "{\n\"a\": CANARY}", "line 2"},
		{"a.json", `["CANARY"]`, `no server under "mcpServers"`},
		{"a.json", `{"mcpServers": ["CANARY"]}`, `no server under "mcpServers"`},
		{"a.json", strings.Repeat("[", 600), "limit of 512 levels"},
		{"a.json", "{\"servers\": {\n\"a\": {\"command\": \"CANARY\xe9\"}}}", "line 2: it is not UTF-8"},
		{"a.json", "{\x00}\x00", "save the file as UTF-8"},
		{"a.toml", "# \xe9", "save the file as UTF-8"},
		{"a.yaml", "a: \xe9", "save the file as UTF-8"},
		{"package.json", `{"name": "a", "author": {"url": "https://CANARY"}}`, "no MCP client's configuration"},
		{"api.yaml", "openapi: 3.1.0\nservers: [{url: 'https://CANARY'}]", "no MCP client's configuration"},
		{"hosts.json", `{"servers": [{"url": "https://CANARY"}]}`, "no server"},
		{"hosts.toml", "[servers.a]\nurl = 'https://CANARY'", "no server"},
		{"graphql.yml", "extensions: {endpoint: {url: 'https://CANARY'}}", "no MCP client's configuration"},
		{"mcp-server.toml", "[database]\nurl = 'https://CANARY'", "lists no server"},
		{"mcp_agent.yaml", "otel: {url: 'https://CANARY'}", "no MCP client's configuration"},
		{".mcp.json", `{"name": "a", "author": {"url": "https://CANARY"}}`, "lists no server"},
		{"mirror.json", `{"name": "a", "remotes": [{"url": "https://CANARY"}]}`, "no MCP client's configuration"},
		{"links.json", `{"repository": {"url": "https://CANARY"}}`, "no MCP client's configuration"},
		{"manifest.json", `{"name": "a", "icons": [{"url": "https://CANARY"}]}`, "no MCP client's configuration"},
		{"a.json", `{"servers": {"a": {"command": "` + strings.Repeat("x", maxEntry) + `"}}}`, "limit of 256 KiB"},
		{"a.json", `{"mcpServers": [` + strings.Repeat(`{"cmd": 1},`, maxEntries+1) + `]}`, "limit of 30000 servers"},
		{"server.json", `{"packages": []}`, "give the command after --"},
		{"a.toml", "a = 1\nb = CANARY\n\n", "invalid at line 2"},
		{"a.toml", "\nb = \"C:\\Users\\CANARY\"\n", "line 2; put a Windows path"},
		{"a.toml", "[a]\n[b]\n[a]", "line 3 has a repeated key"},
		{"a.toml", "a = 1\na.b = 1", "line 2 has a repeated key"},
		{"a.toml", "a = " + strings.Repeat("[", 20_000), "limit of 512 levels"},
		{"a.toml", strings.Repeat("a.", 600) + "a = 1", "limit of 512 levels"},
		{"a.toml", strings.Repeat("\n", maxTree+1), "limit of 1 MiB"},
		{"a.yaml", "a: 1\n\tb: CANARY", "near line 2"},
		{"a.yaml", "a: *CANARY", "without an anchor"},
		{"a.toml", "\na\u00a0= 1", "line 2 has a no-break space"},
		{"a.yaml", "# nothing", "empty"},
		{"a.yaml", strings.Repeat("[", 20_000), "limit of 512 levels"},
		{"a.yaml", "a: &a [*a]", "limit of 512 levels"},
		{"a.yaml", "a: &a {<<: *a}", "limit of 512 levels"},
		{"a.yaml", aliasBomb("[*l%[1]d, *l%[1]d]"), "aliases expand past the limit"},
		{"a.yaml", aliasBomb("{<<: [*l%[1]d, *l%[1]d]}"), "aliases expand past the limit"},
	} {
		_, err := Read(save(t, t.TempDir(), c.name, c.content), Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%s, %.60q: got %v, want %q", c.name, c.content, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for i, file := range files {
		f.Add(uint8(i), file.content)
	}
	f.Fuzz(func(t *testing.T, i uint8, content string) {
		entries, _ := Read(save(t, t.TempDir(), files[int(i)%len(files)].name, content), Options{})
		for _, entry := range entries {
			if entry.Skip.IsZero() && (entry.URL == "" || entry.Command != "") {
				t.Fatalf("got %+v", entry)
			}
		}
	})
}
