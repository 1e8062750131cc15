package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "cursor", Title: "Cursor", Rank: 5,
	Date: "2026-12-25", Evidence: Read,

	List: []Reaction{
		{Trait: InvalidInput, Effect: check.ToolLost},
		{Trait: CursorNameLength, Limit: 59, Effect: check.ToolLost},
		{Trait: CursorToolCount, Limit: 80, Effect: check.Changed},
	},

	Config: &cursorConfig,
})

// From cursor.com/docs. Its source is closed, so whatever it is not known to refuse is taken.
var cursorConfig = Config{
	Places: []Place{
		{In: Folder{"~/.cursor"}, Names: []string{"mcp.json"}, Usual: "mcp.json", Takes: JSONC, Lists: mcpServers},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".cursor/mcp.json"}, Usual: ".cursor/mcp.json", Takes: JSONC, Lists: mcpServers},
		{Unread: true, In: Folder{"~/.cursor"}, Names: []string{".mcp.json", "mcp_config.json"}},
		{Unread: true, Scope: Project, Names: []string{".cursor/.mcp.json", ".cursor/rules/mcp.json"}},
	},
	Form: Form{
		Fields: "command args env cwd envFile url headers disabled", Local: anyType, Remote: anyRemote,
		Variables: Braced | WithDefault | Prefixed, Names: editorNames, Tilde: "command args cwd envFile",
	},
	Start: Start{Desktop: true, Shell: true},
}
