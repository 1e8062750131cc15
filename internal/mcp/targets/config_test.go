package targets

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys/userfile"
)

func environment(name string) (string, bool) {
	value, ok := map[string]string{"TOKEN": secret, "HOME": "/home/u", "USERPROFILE": "/home/u"}[name]
	return value, ok
}

const webServer = `{"web":{"url":"https://a.example/mcp"}}`

var web = Server{Name: "web", URL: "https://a.example/mcp"}

var configs = map[string][]Server{
	`// Claude Desktop, Cursor
	{"mcpServers":{"z":{"command":"npx","args":["-y",8,true],"env":{"A":"b=c","PORT":80,"UNSET":null}},
		"a":{"type":"http","url":" https://a.example/mcp ","headers":{"Authorization":"CANARY"}},}}`: {
		{Name: "z", Command: "npx", Args: []string{"-y", "8", "true"}, Env: []string{"A=b=c", "PORT=80"}},
		{Name: "a", URL: web.URL, HasHeaders: true},
	},
	`{"inputs":[],"servers":` + webServer + `}`:                                            {web},
	`{"editor.tabSize":2,"mcp":{"servers":` + webServer + `}}`:                             {web},
	`{"mcp.servers":` + webServer + `}`:                                                    {web},
	`{"folders":[],"settings":{"mcp":{"servers":` + webServer + `}}}`:                      {web},
	`{"mcpServers":{"web":{"command":"old"},"web":{"serverUrl":"https://a.example/mcp"}}}`: {web},
	`{"projects":{"/p":{"mcpServers":{"local":{"command":"x","args":null},"off":{"command":"y"}},"disabledMcpServers":["off"]},"/q":{"mcpServers":{}}},"mcpServers":` + webServer + `}`: {
		{Name: "local", Command: "x", Dir: "/p"},
		{Name: "off", Command: "y", Skip: check.Textf("it is disabled in the configuration")},
		web,
	},
	`{"servers":{"a":{"disabled":true,"args":1},"b":{"type":"ws","url":"wss://b"},"c":{"type":"stdio","command":"x","url":"y","disabled":false}}}`: {
		{Name: "a", Skip: check.Textf("it is disabled in the configuration")},
		{Name: "b", URL: "wss://b", Skip: check.Textf("its type, ws, is not an MCP transport that dryfit speaks")},
		{Name: "c", Command: "x"},
	},
	`{"servers":{"a":{"command":"${userHome}/x","args":["${NONE:-d}","${env:NONE}","${1%.c} $A ${"],"env":{"A":"${TOKEN}","B":"${env:TOKEN}"}}}}`: {
		{Name: "a", Command: "/home/u/x", Args: []string{"d", "", "${1%.c} $A ${"}, Env: []string{"A=CANARY", "B=CANARY"}},
	},
	`{"servers":{"a":{"command":"x","env":{"K":"${input:key}"}},"b":{"command":"${NONE}"}}}`: {
		{Name: "a", Command: "x", Env: []string{"K=${input:key}"}, Skip: check.Textf("it needs ${input:key}, which has no value here")},
		{Name: "b", Command: "${NONE}", Skip: check.Textf("it needs ${NONE}, which has no value here")},
	},
	`{"servers":{"a":{"url":"https://a/?k=${env:TOKEN}"},"web":{"url":"${TOKEN:-https://a.example}/mcp"}}}`: {
		{Name: "a", URL: "https://a/?k=${env:TOKEN}", Skip: check.Textf("its URL needs ${env:TOKEN}, and dryfit puts no variable in a URL")},
		web,
	},
}

func TestReadConfig(t *testing.T) {
	for content, want := range configs {
		got, err := ReadConfig(save(t, "mcp.json", content), environment)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", content, err, diff)
		}
	}
}

func TestTheWorkspaceIsTheFolderThatHoldsTheClientsFolder(t *testing.T) {
	path := save(t, ".vscode/mcp.json", `{"servers":{"a":{"command":"${workspaceFolder}${/}run","cwd":"sub"}}}`)
	workspace := filepath.Dir(filepath.Dir(path))
	got, err := ReadConfig(path, nil)
	want := []Server{{Name: "a", Command: filepath.Join(workspace, "run"), Dir: filepath.Join(workspace, "sub")}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestReadConfigNamesWhatIsWrong(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"a\": CANARY}":                                     "line 2",
		`{"mcpServers":{}}`:                                     "no server",
		`["CANARY"]`:                                            "no server",
		`{"mcpServers":["CANARY"]}`:                             `"mcpServers" is an array`,
		`{"servers":{"a":"CANARY"}}`:                            "server a: it is a string",
		`{"servers":{"a":{"uri":"CANARY"}}}`:                    `server a: it has neither a "url" nor a "command"`,
		`{"servers":{"a":{"command":"x","args":"CANARY"}}}`:     `server a: "args" is a string, not an array`,
		`{"servers":{"a":{"command":"x","env":{"CANARY":[]}}}}`: `server a: "env" holds an array`,
		`{"servers":{"a":{"command":"x","disabled":"CANARY"}}}`: `server a: "disabled" is a string`,
	} {
		_, err := ReadConfig(save(t, "mcp.json", content), nil)
		wantError(t, content, err, want)
	}
}

func FuzzConfig(f *testing.F) {
	for content := range configs {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		document, err := userfile.ParseJSON([]byte(content))
		if err != nil {
			return
		}
		servers, _ := parseConfig(document, variables{workspace: "/w", lookupEnv: environment})
		for _, server := range servers {
			if server.Skip.IsZero() && (server.URL == "") == (server.Command == "") {
				t.Fatalf("got %+v", server)
			}
		}
	})
}
