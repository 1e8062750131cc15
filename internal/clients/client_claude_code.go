package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "claude-code", Short: "claude", Title: "Claude Code", Rank: 1,
	Version: "2.1.358", Date: "2026-12-25", Evidence: Measured,
	Package: Package{
		Registry: "npm", Name: "@anthropic-ai/claude-code", Program: "claude",
		Binary: "@anthropic-ai/claude-code-{system}/claude",
	},
	Modern: Everywhere,

	List: []Reaction{
		{Trait: ClaudeFields, Only: HandshakeEra, Effect: check.ToolLost},
		{Trait: ClaudeModernFields, Only: ModernEra, Effect: check.ToolLost},
		{Trait: PageMeta, Effect: check.ServerLost},
		{
			Trait: TooManyPages, Limit: 64, Only: ModernEra, Effect: check.ServerLost,
			Fixture: "eras/modern-65-pages",
		},
		{
			Trait: PagesUnread, Limit: 20, Only: HandshakeEra, Effect: check.ToolLost,
			Fixture: "pages/21",
		},
		{Trait: EmptyCursor, Only: HandshakeEra, Effect: check.ToolLost},
		{Trait: UnderscoredNames, Effect: check.ToolLost},
		{Trait: LongPrefixedName, Limit: 128, Effect: check.ToolLost, Fixture: "names/prefixed-129"},
		{Trait: ClaudeParameterNames, Effect: check.ToolLost},
		{Trait: ClaudeMetaschema, Effect: check.ToolLost},
		{Trait: NotForTheModel, Effect: check.ToolLost},
		{Trait: BadHeader, Only: ModernEra, Over: OverHTTP, Effect: check.ToolLost},
		{Trait: RootChoice, Effect: check.Changed},
		{
			Trait: LongDescription, Limit: 4096, Effect: check.Changed,
			Fixture: "fields/description-4097",
		},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: FlattenedParameterNames, Effect: check.Changed},
		{Trait: NormalizedText, Effect: check.Unknown},
		{Trait: InheritedInOutput, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, []Reaction{
		{Trait: ResultNoContent, Only: ModernEra, Effect: check.CallFails},
		{Trait: ResultOtherType, Only: ModernEra, Effect: check.CallFails},
		{Trait: StructureMissing, Only: ModernEra, Effect: check.CallFails},
		{Trait: StructureInAjv, Only: ModernEra, Effect: check.CallFails},
		{Trait: TextBesideStructure, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed},
		{Trait: UnreadableImage, Effect: check.Changed},
		{Trait: Audio, Effect: check.Changed},
		{Trait: MediaBlob, Effect: check.Changed},
		{Trait: PDFBlob, Effect: check.Changed},
		{Trait: OtherBlob, Effect: check.Changed},
		{Trait: ErrorStructure, Effect: check.Changed},
		{Trait: ErrorResource, Effect: check.Changed},
		{Trait: ErrorData, Effect: check.Changed},
		{Trait: LongTextNoImage, Limit: 50_000, Effect: check.Changed},
		{Trait: LongTextNoImage, Limit: 100_000, Effect: check.CallFails, Fixture: "sizes/text-101000"},
		{Trait: LongText, Limit: 100_000, Effect: check.Changed, Fixture: "sizes/image-and-101000"},
		{Trait: LongError, Limit: 10_000, Effect: check.Changed},
	}),

	CLI: &CLI{
		Offline: Recipe{
			Env: map[string]string{
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
				"DISABLE_AUTOUPDATER":                      "1",
				// Otherwise a request leaves out the tools of MCP servers.
				"ENABLE_TOOL_SEARCH": "false",
			},
			Files: map[string]string{".claude.json": `{
  "hasCompletedOnboarding": true,
  "customApiKeyResponses": {"approved": ["` + MadeUpKey + `"], "rejected": []},
  "projects": {"{root}": {"hasTrustDialogAccepted": true}}
}`},
		},
		Replay: Replay{
			Args: []string{"-p"}, Prefix: "mcp__{key}__",
			Env: map[string]string{
				"MCP_TIMEOUT": patientMilliseconds, "MCP_CONNECTION_NONBLOCKING": "false",
			},
			File: ".claude.json", List: "mcpServers",
			Entry: `{"type": "stdio", "command": {program}, "args": {args}}`,
		},
	},

	Adapter: &Adapter{
		OneShot: []string{"-p", "--", "{prompt}"},
		Stdin:   []string{"-p"},
		// Even after "--", a prompt such as "mcp" would run that subcommand.
		Session: []string{},
		Dialogs: []string{
			`(?i)^(?:enter to confirm|tab to amend) · esc to \w+`,
			`^Paste code here if prompted`,
		},
	},

	Config: &claudeCodeConfig,
})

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
