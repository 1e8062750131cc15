package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "cline", Title: "Cline", Rank: 7,
	Version: "3.0.76", Date: "2026-12-30", Evidence: Measured,
	Package: Package{
		Registry: "npm", Name: "cline", Program: "cline",
		Binary: "@cline/cli-{system}/bin/cline",
	},

	// It has a lenient client of its own for stdio, and the TypeScript SDK 1 for HTTP.
	OwnStdio: true,

	List: []Reaction{
		{Trait: SDK1Fields, Over: OverHTTP, Effect: check.ServerLost},
		{Trait: OutputInDraft7, Over: OverHTTP, Effect: check.ServerLost},
		{Trait: DescriptionNoText, Effect: check.ServerLost},
		{Trait: UntypedRootUnion, Effect: check.ServerLost},
		{Trait: NoNameOrInput, Over: OverStdio, Effect: check.ToolLost},
		{Trait: PagesUnread, Limit: 1, Effect: check.ToolLost, Fixture: "pages/two"},
		{Trait: RepeatedNames, Effect: check.ToolLost},
		{Trait: ListedForOthers, Effect: check.ToolLost},
		{Trait: TaskRequired, Over: OverHTTP, Effect: check.CallFails},
		{Trait: InheritedInOutput, Over: OverHTTP, Effect: check.Unknown},
		{Trait: BorrowedID, Over: OverHTTP, Effect: check.Unknown},
		{Trait: ProtoParameter, Over: OverHTTP, Effect: check.Changed},
	},

	CLI: &CLI{
		Offline: Recipe{
			Env: map[string]string{
				"CLINE_NO_AUTO_UPDATE": "1", "CLINE_TELEMETRY_DISABLED": "1",
				"CLINE_SESSION_BACKEND_MODE": "local", // or else it leaves a daemon running
			},
			Files: map[string]string{".cline/data/settings/providers.json": `{
  "version": 1,
  "lastUsedProvider": "openai-compatible",
  "providers": {"openai-compatible": {
    "updatedAt": "2026-01-01T00:00:00Z",
    "settings": {
      "provider": "openai-compatible", "model": "stand-in",
      "baseUrl": "{modelUrl}/v1", "apiKey": "` + MadeUpKey + `"
    }
  }}
}`},
		},
		Replay: Replay{
			Args: []string{"--auto-approve", "false"}, Prefix: "{key}__",
			File: ".cline/data/settings/cline_mcp_settings.json", List: "mcpServers",
			Entry:  `{"command": {program}, "args": {args}, "timeout": ` + patientSeconds + `}`,
			Remote: `{"type": "streamableHttp", "url": {url}, "timeout": ` + patientSeconds + `}`,
		},
	},

	Config: &clineConfig,
})

// From the source of Cline 3.0.76, whose CLI and extension each have a file.
var clineConfig = Config{
	Places: []Place{
		{
			In:    applicationData("Code/User/globalStorage/saoudrizwan.claude-dev/settings"),
			Names: []string{"cline_mcp_settings.json"}, Lists: mcpServers,
		},
		{
			In:    Folder{"$CLINE_DATA_DIR/settings", "$CLINE_DIR/data/settings", "~/.cline/data/settings"},
			Names: []string{"cline_mcp_settings.json"}, PathVariable: "CLINE_MCP_SETTINGS_PATH", Usual: "cline_mcp_settings.json", Lists: mcpServers,
		},
		{Unread: true, In: Folder{"$CLINE_DIR", "~/.cline"}, Names: []string{"mcp.json", "cline_mcp_settings.json"}},
	},
	Named: []Place{{Names: []string{"cline_mcp_settings.json"}, Lists: mcpServers}},
	Form: Form{
		Fields: "command args env cwd url headers disabled", Nested: "transport", Strict: true, Spoils: true,
		Local: []string{"stdio", ""}, Remote: map[string]Transport{"": SSE, "sse": SSE, "streamableHttp": Streamable},
		Variables: Prefixed,
	},
}
