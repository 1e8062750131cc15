package clients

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
