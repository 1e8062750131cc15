package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "gemini-cli", Title: "Gemini CLI", Rank: 3,
	Version: "0.72.0", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@google/gemini-cli", Program: "gemini"},

	List: []Reaction{
		{Trait: SDK1Fields, Effect: check.ServerLost},
		{Trait: PagesUnread, Limit: 1, Effect: check.ToolLost, Fixture: "pages/two"},
		{Trait: GeminiNames, Effect: check.ToolLost},
		{Trait: EmptyName, Effect: check.ToolLost},
		{Trait: WithheldName, Effect: check.Works},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: ConstructorProperty, Effect: check.ServerLost},
		{Trait: InheritedInInput, Effect: check.Unknown},
		{Trait: InheritedInOutput, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, typeScript1Checks, []Reaction{
		{Trait: StructureFromText, Effect: check.CallFails},
		{Trait: Structure, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed},
		{Trait: Audio, Effect: check.Changed},
		{Trait: MediaBlob, Effect: check.Changed},
		{Trait: ErrorAsJSON, Effect: check.Works},
		{Trait: ErrorData, Effect: check.Changed},
		{Trait: LongSingleText, Limit: 39_959, Effect: check.Changed},
		{Trait: ManyBytes, Limit: 65_400, Effect: check.Changed},
		{Trait: LongError, Limit: 70_000, Effect: check.Unknown, Fixture: "sizes/error-101000"},
	}),

	CLI: &CLI{
		Offline: Recipe{
			Env: map[string]string{
				"GEMINI_CLI_TRUST_WORKSPACE": "true",
				// With no model named, it first asks a model which one to use.
				"GEMINI_MODEL": "gemini-2.5-flash",
			},
			Files: map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`},
		},
		Replay: Replay{
			Prefix: "mcp_{key}_",
			Withheld: []string{
				"activate_skill", "ask_user", "exit_plan_mode", "replace", "run_shell_command",
				"web_fetch", "write_file", "write_todos",
			},
			File: ".gemini/settings.json", List: "mcpServers",
			// With nobody to ask, it leaves out the tools of a server that it does not trust.
			Entry: `{"command": {program}, "args": {args}, "trust": true,
				"timeout": ` + patientMilliseconds + `}`,
		},
	},

	Adapter: &Adapter{
		OneShot: []string{"--prompt={prompt}"},
		Stdin:   []string{},
		Session: []string{"--prompt-interactive={prompt}"},
		Dialogs: []string{
			`^Enter Gemini API Key$`,
			`^\(Use Enter to select`,
		},
		Restarts: true,
	},

	Config: &geminiCLIConfig,
})

var (
	geminiFolder = Folder{"$GEMINI_CLI_HOME/.gemini", "~/.gemini"}
	geminiSystem = Folder{
		"darwin:/Library/Application Support/GeminiCli", "windows:C:/ProgramData/gemini-cli", "/etc/gemini-cli",
	}
	geminiSwitches = []Switch{
		{Denies, "mcp/excluded"}, {Admits, "mcp/allowed"}, {AsksTrust, "security/folderTrust/enabled"},
	}
	geminiForm = Form{
		Fields: "command args env cwd httpUrl url headers includeTools excludeTools", StringsOnly: "env headers",
		Local: anyType, Remote: map[string]Transport{"*": Either, "http": Streamable, "sse": SSE},
		Variables: Braced | WithDefault | Bare | DefaultIfEmpty | BlankIfUnset,
	}
	geminiExtension = geminiForm.with(geminiForm.Variables, extensionNames)
)

var geminiCLIConfig = Config{
	Measured: true,
	Places: []Place{
		{
			Scope: Extension, In: geminiFolder, Names: []string{"extensions/*/gemini-extension.json"},
			Lists: mcpServers, Form: geminiExtension,
		},
		{
			Scope: Managed, In: geminiSystem, Names: []string{"system-defaults.json"}, Guarded: true,
			PathVariable: "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
			Takes:        Comments, Fatal: true, Lists: mcpServers, Switches: geminiSwitches,
		},
		{In: geminiFolder, Names: []string{"settings.json"}, Usual: "settings.json", Takes: Comments, Fatal: true, Lists: mcpServers, Switches: geminiSwitches},
		{
			Scope: Project, Names: []string{".gemini/settings.json"}, Usual: ".gemini/settings.json",
			Takes: Comments, Fatal: true, Lists: mcpServers, Switches: geminiSwitches,
		},
		{
			Scope: Managed, In: geminiSystem, Names: []string{"settings.json"}, Guarded: true,
			PathVariable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
			Takes:        Comments, Fatal: true, Lists: mcpServers, Switches: geminiSwitches,
		},
		{
			In: geminiFolder, Names: []string{"trustedFolders.json"}, PathVariable: "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
			Takes: Comments, Fatal: true, Switches: []Switch{{Trusts, "*"}},
		},
		{In: geminiFolder, Names: []string{"mcp-server-enablement.json"}, Fatal: true, Switches: []Switch{{Enables, ""}}},
		{In: geminiFolder, Names: []string{"extensions/extension-enablement.json"}, Switches: []Switch{{EnablesExtensions, ""}}},

		{Unread: true, In: geminiFolder, Names: []string{"mcp.json", "config.json", "setting.json"}},
		{Unread: true, In: Folder{"$XDG_CONFIG_HOME", "~/.config"}, Names: []string{"gemini/settings.json", "gemini-cli/settings.json"}},
		{Unread: true, Scope: Project, Names: []string{".gemini/mcp.json", ".gemini/settings.local.json"}},
	},
	Named:  []Place{{Scope: Extension, Names: []string{"gemini-extension.json"}, Lists: mcpServers, Form: geminiExtension}},
	Form:   geminiForm,
	Merges: []Scope{Extension},
	Trust:  Trust{Gates: AllServers, Inherited: true, Variable: "GEMINI_CLI_TRUST_WORKSPACE"},
	Start: Start{
		Withholds: "TOKEN SECRET PASSWORD PASSWD KEY AUTH CREDENTIAL CREDS PRIVATE CERT",
		Drops: "NODE_OPTIONS NODE_PATH ELECTRON_RUN_AS_NODE PYTHONPATH PYTHONSTARTUP RUBYOPT RUBYLIB PERL5OPT PERL5LIB " +
			"LD_PRELOAD LD_LIBRARY_PATH DYLD_LIBRARY_PATH BASH_ENV ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH",
		Dotenv: []string{".gemini/.env", ".env"},
	},
}
