package clients

// From cursor.com/docs. Its source is closed, so whatever it is not known to refuse is taken.
var cursorConfig = Config{
	Places: []Place{
		{In: Folder{"~/.cursor"}, Names: []string{"mcp.json"}, Usual: "mcp.json", Takes: JSONC, Lists: mcpServers},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".cursor/mcp.json"}, Usual: ".cursor/mcp.json", Takes: JSONC, Lists: mcpServers},
		{Unread: true, In: Folder{"~/.cursor"}, Names: []string{".mcp.json", "mcp_config.json"}},
		{Unread: true, Scope: Project, Names: []string{".cursor/.mcp.json", ".cursor/rules/mcp.json"}},
	},
	Form: Form{
		Fields: "command args env cwd envFile url headers disabled", Local: anyType, Remote: anyRemote,
		Variables: Braced | WithDefault | Prefixed, Names: editorNames, Tilde: "command args cwd envFile",
	},
	Start: Start{Desktop: true, Shell: true},
}

var vsCodeSettings = []string{"mcp/servers", "mcp.servers"}

// From github.com/microsoft/vscode: extHostMcpNode.ts and mcpConfiguration.ts.
var vsCodeConfig = Config{
	Places: []Place{
		{In: applicationData("Code/User"), Names: []string{"settings.json"}, Takes: JSONC, Lists: vsCodeSettings},
		{In: applicationData("Code/User"), Names: []string{"mcp.json"}, Usual: "mcp.json", Takes: JSONC, Lists: []string{"servers"}},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".vscode/settings.json"}, Takes: JSONC, Lists: vsCodeSettings},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".vscode/mcp.json"}, Usual: ".vscode/mcp.json", Takes: JSONC, Lists: []string{"servers"}},
		{Unread: true, Scope: Project, Names: []string{".vscode/.mcp.json"}},
	},
	Named: []Place{
		{Names: []string{"Code*/User/mcp.json"}, Takes: JSONC, Lists: []string{"servers"}},
		{Names: []string{"Code*/User/settings.json"}, Takes: JSONC, Lists: vsCodeSettings},
		{Scope: Project, Names: []string{".vscode/*.json"}, Takes: JSONC, Lists: []string{"servers", "mcp/servers", "mcp.servers"}},
		{
			Scope: Project, Names: []string{"*.code-workspace"}, Takes: JSONC,
			Lists: []string{"settings/mcp/servers", "settings/mcp.servers", "mcp/servers"},
		},
	},
	Form: Form{
		Fields: "command args env cwd envFile url headers", Local: anyType, Remote: anyRemote,
		Variables: Prefixed, Names: editorNames, Tilde: "command args cwd envFile",
	},
	Start: Start{Desktop: true, AppendsPath: true},
}

// From github.com/zed-industries/zed: configuring-zed.md and stdio_transport.rs.
var zedConfig = Config{
	Places: []Place{
		{
			In:    Folder{"darwin:~/.config/zed", "windows:$APPDATA/Zed", "$XDG_CONFIG_HOME/zed", "~/.config/zed"},
			Names: []string{"settings.json"}, Usual: "settings.json", Takes: JSONC, Lists: []string{"context_servers"},
		},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".zed/settings.json"}, Usual: ".zed/settings.json", Takes: JSONC, Lists: []string{"context_servers"}},
	},
	Named: []Place{{Names: []string{"[Zz]ed/settings.json"}, Takes: JSONC, Lists: []string{"context_servers"}}},
	Form: Form{
		Fields: "command args env url headers enabled", Local: anyType, Remote: anyRemote,
		Nested: "command", Elsewhere: "settings source enabled", Tilde: "command args",
	},
	Start: Start{Desktop: true, Shell: true},
}

// From the source of Cline 3.0.76, whose CLI and extension each have a file.
var clineConfig = Config{
	Places: []Place{
		{
			In:    applicationData("Code/User/globalStorage/saoudrizwan.claude-dev/settings"),
			Names: []string{"cline_mcp_settings.json"}, Lists: mcpServers,
		},
		{
			In:    Folder{"$CLINE_DATA_DIR/settings", "$CLINE_DIR/data/settings", "~/.cline/data/settings"},
			Names: []string{"cline_mcp_settings.json"}, PathVariable: "CLINE_MCP_SETTINGS_PATH", Usual: "cline_mcp_settings.json", Lists: mcpServers,
		},
		{Unread: true, In: Folder{"$CLINE_DIR", "~/.cline"}, Names: []string{"mcp.json", "cline_mcp_settings.json"}},
	},
	Named: []Place{{Names: []string{"cline_mcp_settings.json"}, Lists: mcpServers}},
	Form: Form{
		Fields: "command args env cwd url headers disabled", Nested: "transport", Strict: true, Spoils: true,
		Local: []string{"stdio", ""}, Remote: map[string]Transport{"": SSE, "sse": SSE, "streamableHttp": Streamable},
		Variables: Prefixed,
	},
}

var continueFolder = Folder{"$CONTINUE_GLOBAL_DIR", "~/.continue"}

// From the source of Continue's cn 1.5.47.
var continueConfig = Config{
	Places: []Place{
		{In: continueFolder, Names: []string{"config.yaml", "mcpServers/*.y*ml"}, Usual: "config.yaml", Takes: JSONC, Lists: mcpServers},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".continue/mcpServers/*.y*ml"}, Takes: JSONC, Lists: mcpServers},
	},
	Named: []Place{{Scope: Project, Names: []string{".continue/*.y*ml"}, Takes: JSONC, Lists: mcpServers}},
	Form: Form{
		Fields: "command args env cwd url", AsArray: true, Elsewhere: "uses", Variables: Template,
		Local: anyType, Remote: map[string]Transport{"*": Either, "sse": SSE, "streamable-http": Streamable},
	},
}

// From github.com/block/goose, agents/extension.rs. It starts no entry of the type sse.
var gooseConfig = Config{
	Places: []Place{{
		In:    Folder{"windows:$APPDATA/Block/goose/config", "$XDG_CONFIG_HOME/goose", "~/.config/goose"},
		Names: []string{"config.yaml"}, Usual: "config.yaml", Takes: JSONC, Lists: []string{"extensions"},
	}},
	Named: []Place{{Names: []string{"goose/config.yaml", "goose/config/config.yaml"}, Takes: JSONC, Lists: []string{"extensions"}}},
	Form: Form{
		Fields: "cmd args envs env_keys uri headers enabled available_tools",
		Local:  []string{"stdio", ""}, Remote: map[string]Transport{"streamable_http": Streamable, "": Streamable},
		Others: []string{"builtin", "platform", "frontend", "inline_python"},
	},
}
