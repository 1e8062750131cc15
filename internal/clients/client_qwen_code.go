package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "qwen-code", Short: "qwen", Title: "Qwen Code", Rank: 4,
	Version: "0.24.4", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@qwen-code/qwen-code", Program: "qwen"},

	List: []Reaction{
		{Trait: QwenFields, Effect: check.ServerLost},
		{Trait: RepeatedNames, Effect: check.ServerLost},
		{Trait: InheritedName, Effect: check.ServerLost},
		{
			Trait: PagesAfterTools, Limit: 100, Effect: check.ToolLost,
			Fixture: "pages/100-tools-on-the-first",
		},
		{Trait: EmptyCursor, Only: HandshakeEra, Effect: check.ToolLost},
		{Trait: EmptyName, Effect: check.ToolLost},
		{Trait: NotForTheModel, Effect: check.ToolLost},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: InheritedInInput, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, []Reaction{
		{Trait: OwnFields, Effect: check.Changed},
		{Trait: OtherBlob, Effect: check.Changed},
		{Trait: ErrorAsJSON, Effect: check.Works},
		{Trait: ErrorData, Effect: check.Changed},
		{Trait: LongText, Limit: 28_000, Effect: check.Changed},
		{Trait: ErrorTwice, Effect: check.Works},
		{Trait: LongError, Limit: 27_600, Effect: check.Changed},
		// These depend on what the model can see or hear.
		{Trait: Image, Effect: check.Unknown},
		{Trait: ErrorImage, Effect: check.Unknown},
		{Trait: Audio, Effect: check.Unknown},
		{Trait: MediaBlob, Effect: check.Unknown},
		{Trait: PDFBlob, Effect: check.Unknown},
	}),

	CLI: &CLI{
		Offline: Recipe{
			Env: map[string]string{"OPENAI_MODEL": "stand-in"},
			Files: map[string]string{".qwen/settings.json": `{
  "security": {"auth": {"selectedType": "openai"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}`},
		},
		Replay: Replay{
			Prefix: "mcp__{key}__",
			File:   ".qwen/settings.json", List: "mcpServers",
			Entry: `{"command": {program}, "args": {args}, "alwaysLoadTools": true,
				"discoveryTimeoutMs": ` + patientMilliseconds + `}`,
		},
	},

	Adapter: &Adapter{
		OneShot: []string{"--prompt={prompt}"},
		Stdin:   []string{},
		Session: []string{"--prompt-interactive={prompt}"},
		Dialogs: []string{
			`^Enter to submit, Esc to go back`,
			`^Terms of Services and Privacy Notice`,
			`Waiting for user confirmation\.\.\.$`,
		},
	},

	Config: &qwenCodeConfig,
})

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
