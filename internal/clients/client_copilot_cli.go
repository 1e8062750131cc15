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
