package rehearsal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// startLimitMs replaces each CLI's own wait for a server, so that a busy machine does not look like a lost server.
const startLimitMs = 45_000

// commands holds the command of each server, by its key in the CLI's configuration.
type commands map[string][]string

// kind is what differs from one CLI to the next.
type kind struct {
	client, program string
	// args ask for one answer to a prompt on stdin.
	args []string
	env  map[string]string
	// prefix starts the name that the model sees of a server's tools, with %s for the server's key.
	prefix string
	// withheld are names that the CLI leaves out only because nobody is there to approve a call.
	withheld  []string
	configure func(*Stage, commands) error
}

func kinds() []kind {
	return []kind{
		{
			client: "claude-code", program: "claude", args: []string{"-p"}, prefix: "mcp__%s__",
			env:       map[string]string{"MCP_TIMEOUT": fmt.Sprint(startLimitMs), "MCP_CONNECTION_NONBLOCKING": "false"},
			configure: inSettings(".claude.json", object{"type": "stdio"}),
		},
		{client: "codex-cli", program: "codex", args: []string{"exec", "-"}, prefix: "mcp__%s__", configure: configureCodex},
		{
			client: "gemini-cli", program: "gemini", prefix: "mcp_%s_",
			withheld: []string{
				"write_file", "replace", "run_shell_command", "ask_user", "web_fetch", "activate_skill", "write_todos", "exit_plan_mode",
			},
			// With nobody to ask, it leaves out the tools of a server that it does not trust. The stub runs no tool.
			configure: inSettings(".gemini/settings.json", object{"trust": true, "timeout": startLimitMs}),
		},
		{
			client: "qwen-code", program: "qwen", prefix: "mcp__%s__",
			configure: inSettings(".qwen/settings.json", object{"alwaysLoadTools": true, "discoveryTimeoutMs": startLimitMs}),
		},
		{client: "opencode", program: "opencode", args: []string{"run"}, prefix: "%s_", configure: configureOpencode},
		{
			client: "copilot-cli", program: "copilot", prefix: "%s-",
			// It refuses to start when the tools would not fit the context of the model that it assumes.
			env:       map[string]string{"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "10000000"},
			configure: inSettings(".copilot/mcp-config.json", object{"type": "local", "tools": []string{"*"}, "timeout": startLimitMs}),
		},
	}
}

// inSettings configures a CLI that reads mcpServers from a JSON file. Each entry also gets the members of more.
func inSettings(file string, more object) func(*Stage, commands) error {
	return func(stage *Stage, servers commands) error {
		entries := object{}
		for key, command := range servers {
			entry := object{"command": command[0], "args": command[1:]}
			maps.Copy(entry, more)
			entries[key] = entry
		}
		return setMember(stage, file, "mcpServers", entries)
	}
}

func configureOpencode(stage *Stage, servers commands) error {
	entries := object{}
	for key, command := range servers {
		entries[key] = object{"type": "local", "command": command, "timeout": startLimitMs}
	}
	return setMember(stage, ".config/opencode/opencode.json", "mcp", entries)
}

func configureCodex(stage *Stage, servers commands) error {
	const file = ".codex/config.toml"
	recipe, err := os.ReadFile(filepath.Join(stage.Home, file))
	if err != nil {
		return err
	}
	var config strings.Builder
	fmt.Fprintf(&config, "mcp_optional_startup_grace_ms = %d\n%s", startLimitMs, recipe)
	for key, command := range servers {
		// These JSON values are TOML values too.
		program, _ := json.Marshal(command[0])
		args, _ := json.Marshal(command[1:])
		fmt.Fprintf(&config, "\n[mcp_servers.%s]\ncommand = %s\nargs = %s\nstartup_timeout_sec = %d\n", key, program, args, startLimitMs/1000)
	}
	return stage.WriteFile(file, config.String())
}

// setMember sets one member of a JSON file in the stage's home, which the recipe may have written.
func setMember(stage *Stage, file, key string, value any) error {
	settings := object{}
	data, err := os.ReadFile(filepath.Join(stage.Home, file))
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	settings[key] = value
	data, err = json.Marshal(settings)
	if err != nil {
		return err
	}
	return stage.WriteFile(file, string(data))
}
