package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "opencode", Title: "opencode", Rank: 5,
	Version: "1.19.5", Date: "2026-12-25", Evidence: Measured,
	Package: Package{
		Registry: "npm", Name: "opencode-ai", Program: "opencode",
		Binary: "opencode-{system}/bin/opencode",
	},

	List: []Reaction{
		{Trait: OpencodeFields, Effect: check.ServerLost},
		{Trait: OutputInDraft7WithRetry, Effect: check.ServerLost},
		{Trait: UnderscoredNamesLastWins, Effect: check.ToolLost},
		{Trait: EmptiedParameter, Effect: check.Changed},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: InheritedInOutput, Effect: check.Unknown},
		{Trait: BorrowedID, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, typeScript1Checks, []Reaction{
		{Trait: StructureBesideBlocks, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed},
		{Trait: UnreadableImage, Effect: check.Changed},
		{Trait: Audio, Effect: check.Changed},
		{Trait: Link, Effect: check.Changed},
		{Trait: MediaBlob, Effect: check.Changed},
		{Trait: OtherBlob, Effect: check.Changed},
		{Trait: ErrorStructure, Effect: check.Changed},
		{Trait: ErrorResource, Effect: check.Changed},
		{Trait: ErrorImage, Effect: check.Changed},
		{Trait: ErrorData, Effect: check.Changed},
		{Trait: ManyBytes, Limit: 51_200, Effect: check.Changed, Fixture: "sizes/text-51300"},
		{Trait: ManyLines, Limit: 2_000, Effect: check.Changed},
		{Trait: LongError, Limit: 70_000, Effect: check.Unknown, Fixture: "sizes/error-101000"},
	}),

	CLI: &CLI{
		Offline: Recipe{
			Env: map[string]string{
				"OPENCODE_DISABLE_AUTOUPDATE":   "1",
				"OPENCODE_DISABLE_MODELS_FETCH": "1",
				"OPENCODE_PURE":                 "1",
			},
			Files: map[string]string{".config/opencode/opencode.json": `{
  "model": "openai/gpt-4.1",
  "provider": {"openai": {"options": {"baseURL": "{modelUrl}/v1"}}}
}`},
		},
		Replay: Replay{
			Args: []string{"run"}, Prefix: "{key}_",
			File: ".config/opencode/opencode.json", List: "mcp",
			Entry: `{"type": "local", "command": {command}, "timeout": ` + patientMilliseconds + `}`,
		},
	},

	Adapter: &Adapter{
		// Given "run -- PROMPT", it adds quotes around a prompt with a space.
		Stdin:   []string{"run"},
		Session: []string{"--prompt={prompt}"},
		Dialogs: []string{
			`Allow once +Allow always +Reject`,
			`\b(?:Connect a provider|Select auth method|API key) {10,}esc\b`,
		},
	},

	Config: &opencodeConfig,
})

var (
	opencodeFolder  = Folder{"$XDG_CONFIG_HOME/opencode", "~/.config/opencode"}
	opencodeSystem  = Folder{"darwin:/Library/Application Support/opencode", "windows:$ProgramData/opencode", "/etc/opencode"}
	opencodeNames   = []string{"opencode.json", "opencode.jsonc"}
	opencodeDotted  = []string{".opencode/opencode.json", ".opencode/opencode.jsonc"}
	opencodeFilters = []Switch{{HidesTools, "tools"}, {HidesTools, "permission"}}
	opencodeLists   = []string{"mcp", "mcp/servers"}
)

var opencodeConfig = Config{
	Measured: true,
	Places: []Place{
		{
			In: opencodeFolder, Names: []string{"config.json", "opencode.json", "opencode.jsonc"}, Usual: "opencode.json",
			Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters,
		},
		{PathVariable: "OPENCODE_CONFIG", Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters},
		{
			Scope: Project, Reach: RepositoryOrAll, Names: opencodeNames, Usual: "opencode.json", OffVariable: "OPENCODE_DISABLE_PROJECT_CONFIG",
			Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters,
		},
		{
			Scope: Project, Reach: RepositoryOrAll, Names: opencodeDotted, OffVariable: "OPENCODE_DISABLE_PROJECT_CONFIG",
			FarthestWins: true, Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters,
		},
		{In: home, Names: opencodeDotted, Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters},
		{In: Folder{"$OPENCODE_CONFIG_DIR"}, Names: opencodeNames, Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters},
		{TextVariable: "OPENCODE_CONFIG_CONTENT", Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters},
		{Scope: Managed, In: opencodeSystem, Names: opencodeNames, Takes: JSONC, Fatal: true, Lists: opencodeLists, Switches: opencodeFilters},

		{Unread: true, In: opencodeFolder, Names: []string{"mcp.json", ".opencode.json", "settings.json"}},
		{Unread: true, In: home, Names: []string{".opencode.json", "opencode.json", ".opencode/config.json", ".config/opencode.json"}},
		{Unread: true, Scope: Project, Names: []string{".opencode.json", ".opencode/config.json", ".opencode/mcp.json"}},
	},
	Form: Form{
		Fields: "command environment cwd url headers enabled disabled", CommandIsList: true,
		Local: []string{"local"}, Remote: map[string]Transport{"remote": Either},
		Strict: true, Spoils: true, BareSwitch: true, Variables: Curly,
	},
	Merges: []Scope{User, Project, Managed},
}
