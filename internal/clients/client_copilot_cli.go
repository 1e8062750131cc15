package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "copilot-cli", Short: "copilot", Title: "Copilot CLI", Rank: 6,
	Version: "1.0.102", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@github/copilot", Program: "copilot"},
	Modern:  Everywhere,

	List: []Reaction{
		{Trait: TooDeep, Limit: 124, Effect: check.ServerLost, Fixture: "fields/json-125-deep"},
		{Trait: LoneSurrogate, Effect: check.ServerLost},
		{Trait: EntryNoObject, Effect: check.ToolLost},
		{Trait: HyphenatedNames, Effect: check.ToolLost},
		{Trait: EmptyName, Effect: check.CallFails},
		{Trait: RootChoice, Effect: check.Changed},
	},

	Result: slices.Concat(rustResults, []Reaction{
		{Trait: OwnFields, Effect: check.Changed, Fixture: "fields/own-and-no-blocks"},
		{Trait: UnreadableImage, Effect: check.Changed},
		{Trait: MislabelledImage, Effect: check.Changed},
		{Trait: Link, Effect: check.Changed},
		{Trait: ErrorData, Effect: check.Changed},
		{Trait: ManyBytes, Limit: 20_480, Effect: check.Changed, Fixture: "sizes/text-20500"},
		{Trait: LongError, Limit: 20_480, Effect: check.Changed, Fixture: "sizes/error-70000"},
		// These depend on what the model can see or hear.
		{Trait: Image, Effect: check.Unknown},
		{Trait: Audio, Effect: check.Unknown},
		{Trait: MediaBlob, Effect: check.Unknown},
		{Trait: PDFBlob, Effect: check.Unknown},
		{Trait: OtherBlob, Effect: check.Unknown},
	}),

	CLI: &CLI{
		Offline: Recipe{
			Env: map[string]string{
				"COPILOT_OFFLINE":           "true",
				"COPILOT_AUTO_UPDATE":       "false",
				"COPILOT_PROVIDER_TYPE":     "openai",
				"COPILOT_PROVIDER_BASE_URL": "{modelUrl}/v1",
				"COPILOT_PROVIDER_API_KEY":  MadeUpKey,
				"COPILOT_MODEL":             "gpt-4.1",
			},
			Files: map[string]string{".copilot/config.json": `{"trustedFolders": ["{root}"]}`},
		},
		Replay: Replay{
			Prefix: "{key}-",
			// It refuses to start when the tools would not fit the model that it assumes.
			Env:  map[string]string{"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "10000000"},
			File: ".copilot/mcp-config.json", List: "mcpServers",
			Entry: `{"type": "local", "command": {program}, "args": {args}, "tools": ["*"],
				"timeout": ` + patientMilliseconds + `}`,
		},
	},

	Adapter: &Adapter{
		OneShot: []string{"--prompt={prompt}"},
		Stdin:   []string{},
		Session: []string{"--interactive={prompt}"},
		Dialogs: []string{
			`^↑/↓ to navigate · enter to select`,
		},
	},

	Config: &copilotConfig,
})

var (
	copilotFolder = Folder{"$COPILOT_HOME", "~/.copilot"}
	copilotDenies = []Switch{{Denies, "disabledMcpServers"}}
)

var copilotConfig = Config{
	Measured: true,
	Places: []Place{
		{In: copilotFolder, Names: []string{"mcp-config.json"}, Usual: "mcp-config.json", Takes: JSONC, Lists: mcpServers},
		{Scope: Project, Reach: Repository, Names: []string{".github/mcp.json"}, Lists: []string{"mcpServers", ""}},
		{
			Scope: Project, Reach: Repository, Names: []string{".mcp.json"}, Usual: ".mcp.json", Borrowed: true,
			Lists: []string{"mcpServers", ""}, Hides: ".github/mcp.json",
		},
		{
			In: copilotFolder, Names: []string{"config.json"}, Takes: JSONC,
			Switches: []Switch{{Trusts, "trustedFolders"}, {Trusts, "trusted_folders"}},
		},
		{In: copilotFolder, Names: []string{"settings.json"}, Takes: JSONC, Switches: copilotDenies},
		{
			Scope: Project, Reach: HereAndRoot, Takes: JSONC, Switches: copilotDenies,
			Names: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"},
		},

		{Unread: true, In: copilotFolder, Names: []string{"mcp.json", "mcp_config.json", ".mcp.json"}},
		{Unread: true, In: Folder{"$XDG_CONFIG_HOME", "~/.config"}, Names: []string{".copilot/mcp-config.json", "copilot/mcp-config.json"}},
		{Unread: true, Scope: Project, Names: []string{".copilot/mcp-config.json", "mcp-config.json"}},
	},
	Named: []Place{{Names: []string{"mcp-config.json"}, Takes: JSONC, Lists: mcpServers}},
	Form: Form{
		Fields: "command args env cwd url headers disabled tools timeout", Strict: true,
		Local:     []string{"local", "stdio", ""},
		Remote:    map[string]Transport{"": Streamable, "http": Streamable, "streamable-http": Streamable, "sse": SSE},
		Variables: Braced | WithDefault | Bare | NotAtURLStart, Tilde: "cwd",
	},
	SkipsUnusable: true,
	Trust:         Trust{Gates: ProjectFiles, Inherited: true, Variable: "COPILOT_ALLOW_ALL"},
	Start:         Start{CwdTwice: true},
}
