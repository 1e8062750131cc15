package clients

var (
	copilotFolder = Folder{"$COPILOT_HOME", "~/.copilot"}
	copilotDenies = []Switch{{Denies, "disabledMcpServers"}}
)

var copilotConfig = Config{
	Measured: true,
	Places: []Place{
		{In: copilotFolder, Names: []string{"mcp-config.json"}, Usual: "mcp-config.json", Takes: JSONC, Lists: mcpServers},
		{Scope: Project, Reach: Repository, Names: []string{".github/mcp.json"}, Lists: []string{"mcpServers", ""}},
		{
			Scope: Project, Reach: Repository, Names: []string{".mcp.json"}, Usual: ".mcp.json", Borrowed: true,
			Lists: []string{"mcpServers", ""}, Hides: ".github/mcp.json",
		},
		{
			In: copilotFolder, Names: []string{"config.json"}, Takes: JSONC,
			Switches: []Switch{{Trusts, "trustedFolders"}, {Trusts, "trusted_folders"}},
		},
		{In: copilotFolder, Names: []string{"settings.json"}, Takes: JSONC, Switches: copilotDenies},
		{
			Scope: Project, Reach: HereAndRoot, Takes: JSONC, Switches: copilotDenies,
			Names: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"},
		},

		{Unread: true, In: copilotFolder, Names: []string{"mcp.json", "mcp_config.json", ".mcp.json"}},
		{Unread: true, In: Folder{"$XDG_CONFIG_HOME", "~/.config"}, Names: []string{".copilot/mcp-config.json", "copilot/mcp-config.json"}},
		{Unread: true, Scope: Project, Names: []string{".copilot/mcp-config.json", "mcp-config.json"}},
	},
	Named: []Place{{Names: []string{"mcp-config.json"}, Takes: JSONC, Lists: mcpServers}},
	Form: Form{
		Fields: "command args env cwd url headers disabled tools timeout", Strict: true,
		Local:     []string{"local", "stdio", ""},
		Remote:    map[string]Transport{"": Streamable, "http": Streamable, "streamable-http": Streamable, "sse": SSE},
		Variables: Braced | WithDefault | Bare | NotAtURLStart, Tilde: "cwd",
	},
	SkipsUnusable: true,
	Trust:         Trust{Gates: ProjectFiles, Inherited: true, Variable: "COPILOT_ALLOW_ALL"},
	Start:         Start{CwdTwice: true},
}
