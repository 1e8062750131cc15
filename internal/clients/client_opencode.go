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
