package config

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// client is what one program does with its configuration. The facts about CLIs
// come from runs of the versions named below, and the others from the source or
// the documentation named there.
type client struct {
	// name is for sentences, and id is the name that --client takes, if there is one.
	name, id string
	// files are patterns for the end of the file's path.
	files []string
	// lists are the paths of the members that hold servers.
	lists []string
	// asArray means that the servers are the items of an array, not the members of an object.
	asArray bool
	// plainJSON means that a comment or a trailing comma makes the whole file unreadable.
	plainJSON bool
	// allOrNothing means that one malformed entry does too.
	allOrNothing bool

	// types holds each "type" that the client takes, or is nil if it takes any.
	types []string
	// needsType means that an entry without a type is taken for a command, whatever it holds.
	needsType bool
	// only holds, by type, the one transport that is tried. "*" is any other type
	// or none, and "httpUrl" an entry with that field.
	only map[string]Transport
	// urlFields are the names that the client knows for a URL.
	urlFields []string
	// stringsOnly means that a number, a boolean or a null in args or env loses the entry.
	stringsOnly bool

	variables   forms
	expandsHome bool
	// ignores holds the fields that other clients apply, and this one does not.
	ignores []string
	// appendsPath means that a PATH in env follows the inherited one, instead of replacing it.
	appendsPath bool
	// passes reports whether a variable of the client's reaches a server. Nil passes all.
	passes func(name string) bool
	// startsAtRoot means that there is no workspace, and servers start in the root folder.
	startsAtRoot bool
}

var (
	justURL = []string{"url"}

	// Claude Code 2.1.358. With the type http it falls back to HTTP+SSE.
	claudeCode = client{
		name: "Claude Code", id: "claude-code", files: []string{".mcp.json", ".claude.json"}, lists: []string{"mcpServers"}, plainJSON: true,
		types: strings.Fields("stdio http streamable-http sse ws sdk"), needsType: true, only: map[string]Transport{"sse": SSE},
		urlFields: justURL, stringsOnly: true, variables: braced | withDefault | pluginRoot, ignores: []string{"cwd", "envFile"},
	}
	// github.com/sooperset/mcp-atlassian/issues/503; github.com/modelcontextprotocol/servers/issues/1971.
	claudeDesktop = client{
		name: "Claude Desktop", files: []string{"claude_desktop_config.json"}, lists: []string{"mcpServers"}, plainJSON: true,
		ignores: []string{"envFile"}, passes: typeScriptSDKPasses, startsAtRoot: true,
	}
	// Cursor's source is closed, so whatever it is not known to refuse is accepted.
	cursor = client{
		name: "Cursor", id: "cursor", files: []string{".cursor/mcp.json"}, lists: []string{"mcpServers"},
		urlFields: justURL, variables: braced | withDefault | editor, expandsHome: true,
	}
	// github.com/microsoft/vscode, extHostMcpNode.ts.
	vsCode = client{
		name: "VS Code", id: "vscode", lists: []string{"servers", "mcp/servers", "mcp.servers", "settings/mcp/servers", "settings/mcp.servers"},
		files:     []string{".vscode/*.json", "*.code-workspace", "Code*/User/mcp.json", "Code*/User/settings.json"},
		urlFields: justURL, variables: editor, expandsHome: true, appendsPath: true,
	}
	// Gemini CLI 0.72.0.
	geminiCLI = client{
		name: "Gemini CLI", id: "gemini-cli", files: []string{".gemini/settings.json"}, lists: []string{"mcpServers"},
		only: map[string]Transport{"sse": SSE, "http": Streamable, "httpUrl": Streamable}, urlFields: []string{"httpUrl", "url"},
		variables: braced | withDefault | bare, ignores: []string{"envFile"}, passes: geminiPasses,
	}
	// Qwen Code 0.24.4. It takes url for HTTP+SSE, whatever the type.
	qwenCode = client{
		name: "Qwen Code", id: "qwen-code", files: []string{".qwen/settings.json"}, lists: []string{"mcpServers"},
		only: map[string]Transport{"*": SSE, "httpUrl": Streamable}, urlFields: []string{"httpUrl", "url"},
		variables: braced | bare, ignores: []string{"envFile"},
	}
	// Codex 0.177.3.
	codex = client{
		name: "Codex", id: "codex-cli", files: []string{"*.toml"}, lists: []string{"mcp_servers"}, allOrNothing: true,
		only: map[string]Transport{"*": Streamable}, urlFields: justURL, stringsOnly: true, ignores: []string{"envFile"}, passes: codexPasses,
	}
	// opencode 1.19.5.
	opencode = client{
		name: "opencode", id: "opencode", files: []string{"opencode.json", "opencode.jsonc"}, lists: []string{"mcp"}, allOrNothing: true,
		types: []string{"local", "remote"}, needsType: true, urlFields: justURL, variables: curly, ignores: []string{"args", "envFile"},
	}
	// Copilot CLI 1.0.102.
	copilotCLI = client{
		name: "Copilot CLI", id: "copilot-cli", files: []string{"mcp-config.json"}, lists: []string{"mcpServers"},
		only: map[string]Transport{"*": Streamable, "sse": SSE}, urlFields: justURL,
		variables: braced | withDefault | bare, ignores: []string{"envFile"},
	}
	// github.com/zed-industries/zed, stdio_transport.rs. It starts a command through a shell.
	zed = client{
		name: "Zed", files: []string{".zed/settings.json", "[Zz]ed/settings.json"}, lists: []string{"context_servers"},
		urlFields: justURL, expandsHome: true, ignores: []string{"envFile"},
	}
	// Continue's cn 1.5.47.
	continueDev = client{
		name: "Continue", files: []string{".continue/*.y*ml", ".continue/mcpServers/*.y*ml"}, lists: []string{"mcpServers"}, asArray: true,
		only: map[string]Transport{"sse": SSE, "streamable-http": Streamable}, urlFields: justURL,
		variables: template, ignores: []string{"envFile"},
	}
	// github.com/block/goose, agents/extension.rs. It no longer starts an entry of the type sse.
	goose = client{
		name: "Goose", files: []string{"goose/config.yaml", "goose/config/config.yaml"}, lists: []string{"extensions"},
		types: strings.Fields("stdio streamable_http builtin platform frontend inline_python"), only: map[string]Transport{"*": Streamable},
		urlFields: []string{"uri"}, ignores: []string{"envFile"},
	}
	// The MCP registry's description of one server, which clients install from.
	registry = client{
		name: "a client of the registry", lists: []string{"remotes"}, asArray: true,
		types: []string{"streamable-http", "sse"}, only: map[string]Transport{"streamable-http": Streamable, "sse": SSE}, urlFields: justURL,
	}
	// anyClient reads a file whose name tells nothing, and accepts what any client would.
	anyClient = client{
		name: "the client", lists: append([]string{"mcpServers"}, vsCode.lists...),
		urlFields: urlFields, variables: braced | withDefault | editor | pluginRoot, expandsHome: true,
	}
)

var clients = []*client{
	&claudeCode, &claudeDesktop, &cursor, &vsCode, &geminiCLI, &qwenCode, &codex, &opencode, &copilotCLI, &zed, &continueDev, &goose,
}

// clientNamed returns the client that a file's name and folder point to, or nil.
func clientNamed(path string) *client {
	parts := strings.Split(filepath.ToSlash(path), "/")
	for _, c := range clients {
		for _, pattern := range c.files {
			end := parts[max(len(parts)-1-strings.Count(pattern, "/"), 0):]
			if matched, _ := filepath.Match(filepath.FromSlash(pattern), filepath.Join(end...)); matched {
				return c
			}
		}
	}
	return nil
}

// typeScriptSDKPasses is getDefaultEnvironment of the official TypeScript SDK.
func typeScriptSDKPasses(name string) bool {
	names := "HOME LOGNAME PATH SHELL TERM USER"
	if runtime.GOOS == "windows" {
		names = "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE PROGRAMFILES " +
			"SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"
	}
	return slices.Contains(strings.Fields(names), canonical(name))
}

// codexPasses follows DEFAULT_ENV_VARS in github.com/openai/codex, rmcp-client.
func codexPasses(name string) bool {
	more := "__CF_USER_TEXT_ENCODING LANG LC_ALL TMPDIR TZ"
	if runtime.GOOS == "windows" {
		more = "PATHEXT TMP USERDOMAIN"
	}
	return typeScriptSDKPasses(name) || slices.Contains(strings.Fields(more), canonical(name))
}

// geminiPasses holds back the variables that are named like a secret.
func geminiPasses(name string) bool {
	words := strings.Fields("TOKEN SECRET PASSWORD PASSWD KEY AUTH CREDENTIAL CREDS PRIVATE CERT")
	isSecret := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToUpper(name), word) })
	return !isSecret || strings.HasPrefix(name, "GEMINI_CLI_")
}

// canonical spells a variable's name so that equal names compare equal.
func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}
