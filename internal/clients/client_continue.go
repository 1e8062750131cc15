package clients

var _ = add(Record{
	Name: "continue", Title: "Continue",
	Version: "1.5.47", Date: "2026-12-25",
	Package: Package{Registry: "npm", Name: "@continuedev/cli", Program: "cn"},

	Config: &continueConfig,
})

var continueFolder = Folder{"$CONTINUE_GLOBAL_DIR", "~/.continue"}

// From the source of Continue's cn 1.5.47.
var continueConfig = Config{
	Places: []Place{
		{In: continueFolder, Names: []string{"config.yaml", "mcpServers/*.y*ml"}, Usual: "config.yaml", Takes: JSONC, Lists: mcpServers},
		{Scope: Project, Reach: HereAndRoot, Names: []string{".continue/mcpServers/*.y*ml"}, Takes: JSONC, Lists: mcpServers},
	},
	Named: []Place{{Scope: Project, Names: []string{".continue/*.y*ml"}, Takes: JSONC, Lists: mcpServers}},
	Form: Form{
		Fields: "command args env cwd url", AsArray: true, Elsewhere: "uses", Variables: Template,
		Local: anyType, Remote: map[string]Transport{"*": Either, "sse": SSE, "streamable-http": Streamable},
	},
}
