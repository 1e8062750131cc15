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
