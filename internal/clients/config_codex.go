package clients

var (
	codexFolder = Folder{"$CODEX_HOME", "~/.codex"}
	codexSystem = Folder{"windows:$ProgramData/OpenAI/Codex", "/etc/codex"}
	codexLists  = []string{"mcp_servers"}
	codexTrust  = []Switch{{Trusts, "projects/*/trust_level"}}
)

// The paths on Windows and the variables that are passed on are from github.com/openai/codex.
var codexConfig = Config{
	Measured: true,
	Places: []Place{
		{Scope: Managed, In: codexSystem, Names: []string{"config.toml"}, Takes: JSONC, Fatal: true, Lists: codexLists, Switches: codexTrust},
		{In: codexFolder, Names: []string{"config.toml"}, Usual: "config.toml", Takes: JSONC, Fatal: true, Lists: codexLists, Switches: codexTrust},
		{Scope: Project, Reach: Repository, Names: []string{".codex/config.toml"}, Usual: ".codex/config.toml", Takes: JSONC, Fatal: true, Lists: codexLists},
		{Scope: Managed, In: codexSystem, Names: []string{"managed_config.toml"}, Takes: JSONC, Fatal: true, Lists: codexLists},
		{
			Scope: Managed, In: codexSystem, Names: []string{"requirements.toml"}, Takes: JSONC, Fatal: true,
			Switches: []Switch{{AdmitsIdentities, "mcp_servers"}},
		},

		{Unread: true, In: codexFolder, Names: []string{"mcp.json", "config.json", "config.yaml", "mcp.toml"}},
		{Unread: true, In: Folder{"$XDG_CONFIG_HOME", "~/.config"}, Names: []string{"codex/config.toml"}},
		{Unread: true, Scope: Project, Names: []string{".codex/mcp.json", ".codex/config.json", "codex.toml", ".codex.toml"}},
	},
	Named: []Place{{Names: []string{"*.toml"}, Takes: JSONC, Fatal: true, Lists: codexLists}},
	Form: Form{
		Fields: "command args env env_vars cwd url http_headers env_http_headers bearer_token_env_var bearer_token " +
			"enabled required enabled_tools disabled_tools startup_timeout_sec startup_timeout_ms tool_timeout_sec",
		Local: anyType, Remote: map[string]Transport{"*": Streamable},
		Strict: true, Exclusive: true, Spoils: true, KeyPunctuation: "_-.:/@",
	},
	Merges: []Scope{User, Project, Managed},
	Trust:  Trust{Gates: ProjectFiles},
	Start:  Start{Passes: sdkVariables + " __CF_USER_TEXT_ENCODING LANG LC_ALL TMPDIR TZ PATHEXT TMP USERDOMAIN"},
}
