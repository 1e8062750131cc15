package clients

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

var (
	qwenFolder = Folder{"$QWEN_HOME", "~/.qwen"}
	qwenSystem = Folder{
		"darwin:/Library/Application Support/QwenCode", "windows:C:/ProgramData/qwen-code", "/etc/qwen-code",
	}
	qwenSwitches = []Switch{
		{DeniesGlobs, "mcp/excluded"}, {AdmitsGlobs, "mcp/allowed"},
		{AsksTrust, "security/folderTrust/enabled"}, {GivesVariables, "env"},
	}
	// In its settings, Qwen Code takes "url" for HTTP+SSE whatever the type.
	qwenForm = Form{
		Fields: geminiForm.Fields, Local: anyType, Remote: map[string]Transport{"*": SSE}, Variables: Braced | Bare,
	}
	qwenExtension = qwenForm.with(qwenForm.Variables, extensionNames)
)

var qwenCodeConfig = Config{
	Measured: true,
	Places: []Place{
		{Scope: Extension, In: qwenFolder, Names: []string{"extensions/*/qwen-extension.json"}, Lists: mcpServers, Form: qwenExtension},
		{
			Scope: Managed, In: qwenSystem, Names: []string{"system-defaults.json"}, PathVariable: "QWEN_CODE_SYSTEM_DEFAULTS_PATH",
			Takes: Comments | ByteOrderMark, Fatal: true, Lists: mcpServers, Switches: qwenSwitches,
		},
		{
			In: qwenFolder, Names: []string{"settings.json"}, Usual: "settings.json",
			Takes: Comments | ByteOrderMark, Fatal: true, Lists: mcpServers, Switches: qwenSwitches,
		},
		{
			Scope: Project, Names: []string{".mcp.json"}, Borrowed: true, Takes: Comments, Lists: mcpServers,
			Form: &Form{Fields: qwenForm.Fields, Local: anyType, Remote: map[string]Transport{"*": SSE, "http": Streamable}},
		},
		{
			Scope: Project, Names: []string{".qwen/settings.json"}, Usual: ".qwen/settings.json",
			Takes: Comments | ByteOrderMark, Lists: mcpServers, Switches: qwenSwitches,
		},
		{
			Scope: Managed, In: qwenSystem, Names: []string{"settings.json"}, PathVariable: "QWEN_CODE_SYSTEM_SETTINGS_PATH",
			Takes: Comments | ByteOrderMark, Fatal: true, Lists: mcpServers, Switches: qwenSwitches,
		},
		{
			In: qwenFolder, Names: []string{"trustedFolders.json"}, PathVariable: "QWEN_CODE_TRUSTED_FOLDERS_PATH",
			Takes: Comments, Switches: []Switch{{Trusts, "*"}},
		},
		{
			In: qwenFolder, Names: []string{"mcpApprovals.json"}, PathVariable: "QWEN_CODE_MCP_APPROVALS_PATH",
			Takes: Comments, Switches: []Switch{{ApprovesHashes, "*"}},
		},
		{In: qwenFolder, Names: []string{"extensions/extension-enablement.json"}, Switches: []Switch{{EnablesExtensions, ""}}},

		{Unread: true, In: qwenFolder, Names: []string{"mcp.json", ".mcp.json", "config.json", "setting.json"}},
		{Unread: true, Scope: Project, Names: []string{".qwen/mcp.json", ".qwen/settings.local.json"}},
	},
	Named:    []Place{{Scope: Extension, Names: []string{"qwen-extension.json"}, Lists: mcpServers, Form: qwenExtension}},
	Form:     qwenForm,
	Trust:    Trust{Gates: AllServers, Inherited: true, OptIn: true},
	Approval: "Start `qwen` in this folder, and approve the server when it asks.",
	Start:    Start{Dotenv: []string{".qwen/.env", ".env"}, HomeDotenv: true},
}
