package clients

var (
	claudeState   = Folder{"$CLAUDE_CONFIG_DIR", "~"}
	claudeFolder  = Folder{"$CLAUDE_CONFIG_DIR", "~/.claude"}
	claudeManaged = Folder{
		"darwin:/Library/Application Support/ClaudeCode", "windows:C:/Program Files/ClaudeCode", "/etc/claude-code",
	}
	claudeSettings = []Switch{
		{Approves, "enabledMcpjsonServers"}, {Rejects, "disabledMcpjsonServers"},
		{ApprovesAll, "enableAllProjectMcpServers"}, {DeniesMatches, "deniedMcpServers"},
		{AdmitsMatches, "allowedMcpServers"}, {EnablesPlugins, "enabledPlugins"}, {SetsVariables, "env"},
		{HidesTools, "permissions/deny"},
	}
	claudeProjects = []Switch{
		{Trusts, "projects/*/hasTrustDialogAccepted"}, {Denies, "projects/*/disabledMcpServers"},
		{Approves, "projects/*/enabledMcpjsonServers"}, {Rejects, "projects/*/disabledMcpjsonServers"},
		{ApprovesAll, "projects/*/enableAllProjectMcpServers"},
	}
	claudeForm = Form{
		Fields: "command args env url headers timeout", Strict: true,
		Local: []string{"stdio", ""}, Others: []string{"ws", "sdk"},
		Remote:    map[string]Transport{"http": Either, "streamable-http": Either, "sse": SSE},
		Variables: Braced | WithDefault,
	}
	claudePluginForm = claudeForm.with(Braced|WithDefault|UserConfig, map[string]string{
		"CLAUDE_PLUGIN_ROOT": "{base}", "CLAUDE_PROJECT_DIR": "{workspace}",
	})
)

// The paths on macOS and Windows, and the need for "cmd /c" there, are from code.claude.com/docs.
var claudeCodeConfig = Config{
	Measured: true,
	Places: []Place{
		{
			Scope: Extension, In: claudeFolder, Installed: "plugins/installed_plugins.json", Takes: ByteOrderMark,
			Names: []string{".mcp.json"}, Lists: []string{"mcpServers", ""}, Form: claudePluginForm,
		},
		{
			Scope: Extension, In: claudeFolder, Installed: "plugins/installed_plugins.json", Takes: ByteOrderMark,
			Names: []string{".claude-plugin/plugin.json"}, Lists: mcpServers, Form: claudePluginForm,
		},
		{
			In: claudeState, Names: []string{".claude.json"}, Usual: ".claude.json", Takes: ByteOrderMark | EmptyFile, Fatal: true,
			Lists: mcpServers, Switches: claudeProjects,
		},
		{
			In: claudeFolder, Names: []string{".config.json"}, Takes: ByteOrderMark | EmptyFile, Fatal: true, Hides: ".claude.json",
			Lists: mcpServers, Switches: claudeProjects,
		},
		{In: claudeFolder, Names: []string{"settings.json"}, Takes: ByteOrderMark, Switches: claudeSettings},
		{Scope: Project, Names: []string{".claude/settings.json"}, Takes: ByteOrderMark, Switches: claudeSettings},
		{
			Scope: Project, Reach: HereAndRoot, Names: []string{".claude/settings.local.json"},
			Takes: ByteOrderMark, Switches: claudeSettings,
		},
		{Scope: Project, Reach: AllParents, Names: []string{".mcp.json"}, Usual: ".mcp.json", Takes: ByteOrderMark, Lists: mcpServers},
		// The local scope lies in the user's file, and wins over the project's.
		{In: claudeState, Names: []string{".claude.json"}, Takes: ByteOrderMark, Lists: []string{"projects/*/mcpServers"}},
		{In: claudeFolder, Names: []string{".config.json"}, Takes: ByteOrderMark, Lists: []string{"projects/*/mcpServers"}},
		{
			Scope: Managed, In: claudeManaged, Names: []string{"managed-settings.json", "managed-settings.d/*.json"},
			Takes: ByteOrderMark, Switches: claudeSettings,
		},
		{Scope: Managed, In: claudeManaged, Names: []string{"managed-mcp.json"}, Takes: ByteOrderMark, Lists: mcpServers, Hides: "*"},

		{Unread: true, In: claudeFolder, Names: []string{
			"mcp.json", ".mcp.json", "claude.json", ".claude.json", "config.json", "mcp_servers.json", "settings.local.json",
		}},
		{Unread: true, Borrowed: true, In: home, Names: []string{".mcp.json", "claude.json", ".config/claude-code/mcp.json"}},
		{Unread: true, Scope: Project, Names: []string{".claude/mcp.json", ".claude/.mcp.json", ".claude.json"}},
		{Unread: true, Borrowed: true, Scope: Project, Names: []string{"mcp.json", ".mcp.jsonc", ".mcp.local.json"}},
	},
	Form:                claudeForm,
	SkipsUnusable:       true,
	Trust:               Trust{Gates: OwnApprovals},
	Approval:            "Start `claude` in this folder, and approve the server when it asks.",
	ProjectIsRepository: true,
	Start:               Start{NoShims: true},
}

// From modelcontextprotocol.io/docs, the MANIFEST.md of github.com/modelcontextprotocol/mcpb,
// github.com/sooperset/mcp-atlassian/issues/503 and github.com/modelcontextprotocol/servers/issues/1971.
var claudeDesktopConfig = Config{
	Places: []Place{
		{In: applicationData("Claude"), Names: []string{"claude_desktop_config.json"}, Usual: "claude_desktop_config.json", Lists: mcpServers},
		{Unread: true, In: applicationData("Claude"), Names: []string{"config.json", "mcp.json"}},
	},
	Named: []Place{
		{Names: []string{"claude_desktop_config.json"}, Lists: mcpServers},
		{
			Scope: Extension, Names: []string{"manifest.json"}, Lists: []string{"server/mcp_config"}, Single: true,
			Takes: ByteOrderMark,
			Form: &Form{Fields: "command args env", Local: anyType, Variables: UserConfig, Names: map[string]string{
				"__dirname": "{base}", "HOME": "{home}", "DESKTOP": "{home}{/}Desktop", "DOCUMENTS": "{home}{/}Documents",
				"DOWNLOADS": "{home}{/}Downloads", "pathSeparator": "{/}", "/": "{/}",
			}},
		},
	},
	Form:  Form{Fields: "command args env cwd", Local: anyType},
	Start: Start{Passes: sdkVariables, Desktop: true, AtRoot: true},
}
