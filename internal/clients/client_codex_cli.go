package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "codex-cli", Short: "codex", Title: "Codex", Rank: 2,
	Version: "0.177.3", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@openai/codex", Program: "codex"},
	Modern:  OnStdio,

	List: []Reaction{
		{Trait: CodexFields, Effect: check.ServerLost},
		{Trait: TooManyPages, Limit: 100, Effect: check.ServerLost, Fixture: "pages/101"},
		{Trait: TooManyTools, Limit: 2048, Effect: check.ServerLost, Fixture: "many/2049-tools"},
		{Trait: LoneSurrogate, Effect: check.ServerLost},
		{Trait: TooDeep, Limit: 124, Effect: check.ServerLost, Fixture: "fields/json-125-deep"},
		{Trait: RepeatedNames, Effect: check.ToolLost},
		{Trait: CodexSubset, Effect: check.ToolLost},
		{Trait: ListedForOthers, Effect: check.ToolLost},
		{Trait: EmptiedParameter, Effect: check.Changed},
		{
			Trait: CodexCompaction, Limit: 5000, Effect: check.Changed,
			Fixture: "input/lowered-to-5001",
		},
		{Trait: LongCursor, Effect: check.ServerLost},
	},

	Result: slices.Concat(rustResults, []Reaction{
		{Trait: BlocksBesideStructure, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed, Fixture: "fields/own-and-no-blocks"},
		{Trait: UnreadableImage, Effect: check.Changed},
		{Trait: LooseImage, Effect: check.Changed},
		{Trait: BlobAsText, Effect: check.Works},
		// What it hears, and where it cuts, depends on the model. Its own get 48,000 bytes.
		{Trait: Audio, Effect: check.Unknown},
		{Trait: ManyBytes, Limit: 11_900, Effect: check.Unknown, Fixture: "sizes/text-12500"},
		{Trait: ManyBytes, Limit: 48_000, Effect: check.Changed, Fixture: "sizes/text-50100"},
		{Trait: LongError, Limit: 11_900, Effect: check.Unknown},
		{Trait: LongError, Limit: 48_000, Effect: check.Changed, Fixture: "sizes/error-70000"},
	}),

	CLI: &CLI{
		// Codex gives its own models their tools as code, so it must not know the model's name.
		Offline: Recipe{Files: map[string]string{".codex/config.toml": `model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.stand-in]
name = "stand-in"
base_url = "{modelUrl}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"

[projects."{root}"]
trust_level = "trusted"
`}},
		Replay: Replay{
			Args: []string{"exec", "-"}, Prefix: "mcp__{key}__",
			File:     ".codex/config.toml",
			Preamble: "mcp_optional_startup_grace_ms = " + patientMilliseconds,
			Entry: `[mcp_servers.{key}]
command = {program}
args = {args}
startup_timeout_sec = ` + patientSeconds,
		},
	},

	Adapter: &Adapter{
		OneShot: []string{"exec", "-C", "{root}", "--", "{prompt}"},
		Stdin:   []string{"exec", "-C", "{root}", "-"},
		Session: []string{"-C", "{root}", "--", "{prompt}"},
		Dialogs: []string{
			`^enter continue · esc \w+`,
			`^Paste or type your API key`,
		},
	},

	Config: &codexConfig,
})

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
