package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "vscode", Title: "VS Code", Rank: 8,
	Version: "1.139.1", Date: "2026-12-30", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "code-server"},

	List: []Reaction{
		{Trait: VSCodeFields, Effect: check.ServerLost},
		// It asks for the next page without end.
		{Trait: CursorNoText, Effect: check.ServerLost},
		// With these two, its chat fails every request.
		{Trait: VSCodeArrayItems, Effect: check.ServerLost},
		{Trait: DescriptionNoText, Effect: check.ServerLost},
		{Trait: VSCodeNames, Effect: check.ToolLost},
		{Trait: VSCodeSchemaDraft, Effect: check.ToolLost},
		{Trait: ListedForOthers, Effect: check.ToolLost},
		{Trait: StrippedRoot, Effect: check.Changed},
		{Trait: ProtoParameter, Effect: check.Changed},
		// This one was read: without GitHub's service, VS Code cannot group tools.
		{Trait: VSCodeToolCount, Limit: 128, Effect: check.Changed},
	},

	Config: &vsCodeConfig,
})

var vsCodeSettings = []string{"mcp/servers", "mcp.servers"}

// From github.com/microsoft/vscode: extHostMcpNode.ts and mcpConfiguration.ts.
var vsCodeConfig = Config{
	Places: []Place{
		{In: applicationData("Code/User"), Names: []string{"settings.json"}, Takes: JSONC, Lists: vsCodeSettings},
		{In: applicationData("Code/User"), Names: []string{"mcp.json"}, Usual: "mcp.json", Takes: JSONC, Lists: []string{"servers"}},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".vscode/settings.json"}, Takes: JSONC, Lists: vsCodeSettings},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".vscode/mcp.json"}, Usual: ".vscode/mcp.json", Takes: JSONC, Lists: []string{"servers"}},
		{Unread: true, Scope: Project, Names: []string{".vscode/.mcp.json"}},
	},
	Named: []Place{
		{Names: []string{"Code*/User/mcp.json"}, Takes: JSONC, Lists: []string{"servers"}},
		{Names: []string{"Code*/User/settings.json"}, Takes: JSONC, Lists: vsCodeSettings},
		{Scope: Project, Names: []string{".vscode/*.json"}, Takes: JSONC, Lists: []string{"servers", "mcp/servers", "mcp.servers"}},
		{
			Scope: Project, Names: []string{"*.code-workspace"}, Takes: JSONC,
			Lists: []string{"settings/mcp/servers", "settings/mcp.servers", "mcp/servers"},
		},
	},
	Form: Form{
		Fields: "command args env cwd envFile url headers", Local: anyType, Remote: anyRemote,
		Variables: Prefixed, Names: editorNames, Tilde: "command args cwd envFile",
	},
	Start: Start{Desktop: true, AppendsPath: true},
}
