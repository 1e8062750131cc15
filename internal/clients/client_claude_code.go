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
