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
