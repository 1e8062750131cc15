package clients

// Config says how a client finds, merges and starts its MCP servers. Package config applies
// it, and the made-up homes of package doctor hold it to the real clients.
type Config struct {
	// Measured means that the real client was given those homes. Otherwise the facts were read.
	Measured bool
	// Places are the client's files. An entry in a later one wins over one in an earlier.
	Places []Place
	// Named are kinds of file that count as this client's wherever they lie, if a user names
	// one. Their Names are patterns for the end of a path.
	Named []Place
	Form  Form

	// Merges lists the scopes whose entries a later one adds to. The others are replaced.
	Merges []Scope
	// SkipsUnusable means that an entry which is malformed or not approved replaces none.
	SkipsUnusable bool

	Trust Trust
	// Approval says how a user approves each server of a project, if the client asks for that.
	Approval string
	// ProjectIsRepository means that a project's settings are kept under the path of its
	// repository's root, and not under that of the working folder.
	ProjectIsRepository bool

	Start Start
}

// Scope says whose a file is.
type Scope int

// Only the files of the Project scope come with a cloned repository.
const (
	User Scope = iota
	Project
	Managed
	Extension
)

// Folder holds the candidates for a folder. The first counts whose system is this one and
// whose variable is set. Each may start with "darwin:" or "windows:", and then with ~ or $NAME.
type Folder []string

// Reach says in which folders a client looks for a project's file.
type Reach int

// Each reach starts at the working folder.
const (
	Here Reach = iota
	// HereAndRoot adds the root of the repository, and Repository the folders between too.
	HereAndRoot
	Repository
	// RepositoryOrAll is Repository inside a repository, and AllParents outside one.
	RepositoryOrAll
	AllParents
)

// Syntax is a set of departures from plain JSON that a client takes.
type Syntax int

// The departures. JSONC is all of them but UTF16.
const (
	Comments Syntax = 1 << iota
	TrailingCommas
	ByteOrderMark
	EmptyFile
	UTF16
	JSONC = Comments | TrailingCommas | ByteOrderMark | EmptyFile
)

// Place is a kind of file that a client reads, or that people wrongly expect it to.
type Place struct {
	Scope Scope
	// In is the folder, unless the scope is Project, which has Reach instead.
	In    Folder
	Reach Reach
	// FarthestWins turns round the usual order, in which a nearer folder wins.
	FarthestWins bool
	// Names are paths from the folder, in which * stands for any name. Later ones win.
	Names []string
	// Usual is the one of them that advice names, if this is a usual place for a server.
	Usual string
	// Installed is a file in the folder that lists plugins. Names then start at each plugin.
	Installed string
	// PathVariable holds a path that replaces all that, and TextVariable the file's content.
	PathVariable, TextVariable string
	// OffVariable keeps the client from reading the file.
	OffVariable string

	// Lists are the paths of the members that hold servers, with "" for the top level and
	// * for a project's folder. Single means that the member is one server itself.
	Lists    []string
	Single   bool
	Switches []Switch

	Takes Syntax
	// Form replaces that of the client.
	Form *Form
	// Fatal means that the client loads no server at all if it refuses this file.
	Fatal bool
	// Guarded means that the client skips the file if others can write to it or to a folder above.
	Guarded bool
	// Hides is the name of a file that this one replaces, or * if it allows no other's servers.
	Hides string
	// Unread marks a place that the client never reads.
	Unread bool
	// Borrowed means that the file is no sign that the client is in use, since others read it too.
	Borrowed bool
}

// Switch is a setting that decides which servers load.
type Switch struct {
	Does Action
	// Path leads to the setting. A * in it stands for a project's folder.
	Path string
}

// Action is what a [Switch] does, and tells the form of its value.
type Action int

// The actions.
const (
	// Denies and Admits list names. A server must be on each list of Admits that is not empty.
	Denies Action = iota
	Admits
	// DeniesGlobs and AdmitsGlobs list patterns. The lists of all files count as one.
	DeniesGlobs
	AdmitsGlobs
	// DeniesMatches and AdmitsMatches list objects with a serverName, serverCommand or serverUrl.
	DeniesMatches
	AdmitsMatches
	// AdmitsIdentities maps each name that may load to its command or URL.
	AdmitsIdentities
	// Enables maps a name in lower case to an object with "enabled".
	Enables
	// Approves and Rejects list names of a project's servers, and ApprovesAll is a boolean.
	Approves
	Rejects
	ApprovesAll
	// ApprovesHashes maps a name to a status and the hash of the entry that has it.
	ApprovesHashes
	// HidesTools lists rules such as mcp__NAME__TOOL, or maps patterns such as NAME_* to false or "deny".
	HidesTools
	// EnablesPlugins maps a plugin to a boolean, and EnablesExtensions to rules by folder.
	EnablesPlugins
	EnablesExtensions
	// Trusts gives a folder's trust, or lists folders. AsksTrust turns that question on or off.
	Trusts
	AsksTrust
	// SetsVariables maps names to values, and GivesVariables does so for those that have none.
	SetsVariables
	GivesVariables
)

// Trust says what waits until a user trusts the working folder.
type Trust struct {
	Gates Gate
	// Inherited means that trust in a folder covers all those below it.
	Inherited bool
	// OptIn means that the client asks only where [AsksTrust] says so.
	OptIn bool
	// Variable gives trust if it is "true".
	Variable string
}

// Gate is what a client holds back in a folder that is not trusted.
type Gate int

// OwnApprovals are the approvals that a project's files give to its servers.
const (
	Nothing Gate = iota
	OwnApprovals
	ProjectFiles
	AllServers
)

// Form says how an entry is written.
type Form struct {
	// Fields names those that the client reads, with spaces between.
	Fields string
	// Local lists the types of an entry with a command, and Remote has the transport for each
	// type of one with a URL. In both, "" is no type, and * is any other or none.
	Local  []string
	Remote map[string]Transport
	// Others are types that the client takes, and that dryfit cannot check.
	Others []string
	// Nested is a field that may hold the others as an object.
	Nested string
	// CommandIsList means that "command" holds the arguments too.
	CommandIsList bool
	// AsArray means that the servers are the items of an array, not the members of an object.
	AsArray bool

	// Strict means that a value of another kind than its field's spoils the entry, null too.
	// StringsOnly names the fields in which a number does so for a client that is not strict.
	Strict      bool
	StringsOnly string
	// Exclusive means that a field of the other transport spoils the entry.
	Exclusive bool
	// Spoils means that one malformed entry makes the client refuse the file.
	Spoils bool
	// BareSwitch means that a malformed entry with "enabled" counts as that field alone.
	BareSwitch bool
	// Elsewhere names the fields of an entry that the client gets from an extension or a hub.
	Elsewhere string
	// KeyPunctuation, if set, is all that a key may hold beside ASCII letters and digits.
	KeyPunctuation string

	Variables Variables
	// Names holds the client's own variables. In a value, {workspace}, {name} (the workspace's),
	// {base} (the extension's folder), {home} and {/} are filled in.
	Names map[string]string
	// Tilde names the fields in which ~ is the home folder.
	Tilde string
}

// Transport is how a client speaks to a URL, under the name that a report gives it.
type Transport string

// Either means that the client falls back from one transport to the other.
const (
	Either     Transport = ""
	Streamable Transport = "streamable-http"
	SSE        Transport = "http+sse"
)

// Variables is a set of ways to write a variable, and of ways to fill one in.
type Variables int

// The ways.
const (
	Braced         Variables = 1 << iota // ${NAME}
	WithDefault                          // ${NAME:-default}
	Bare                                 // $NAME
	Prefixed                             // ${env:NAME} and ${input:id}
	Curly                                // {env:NAME} and {file:path}
	Template                             // ${{ secrets.NAME }}
	UserConfig                           // ${user_config.NAME}
	DefaultIfEmpty                       // an empty variable takes the default too
	BlankIfUnset                         // an unset one becomes empty in env and headers
	NotAtURLStart                        // the URL is checked first, so it must start with its scheme
)

// Start says how a client starts a stdio server.
type Start struct {
	// Passes, if set, lists the only variables that a server inherits, on any system. Withholds
	// lists words that keep a variable back, and Drops the names that an entry may not set.
	Passes, Withholds, Drops string
	// Dotenv lists the files of variables that the client looks for, from the working folder
	// upwards and then in the home folder. It reads the first, or with HomeDotenv the home's too.
	Dotenv     []string
	HomeDotenv bool
	// AppendsPath means that a PATH in the entry follows the inherited one.
	AppendsPath bool
	// CwdTwice means that a relative "cwd" is put before a relative command, and then entered too.
	CwdTwice bool
	// Desktop marks an application, which need not have the PATH of a terminal.
	Desktop bool
	// AtRoot means that there is no workspace, and servers start in the root folder.
	AtRoot bool
	// Shell means that a shell starts the command. NoShims means that nothing starts a .cmd file.
	Shell, NoShims bool
}

// sdkVariables is what the official TypeScript SDK passes on, on Unix and on Windows.
const sdkVariables = "HOME LOGNAME PATH SHELL TERM USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA " +
	"PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"

var (
	home        = Folder{"~"}
	mcpServers  = []string{"mcpServers"}
	anyType     = []string{"*"}
	anyRemote   = map[string]Transport{"*": Either}
	editorNames = map[string]string{
		"workspaceFolder": "{workspace}", "workspaceRoot": "{workspace}", "workspaceFolderBasename": "{name}",
		"userHome": "{home}", "pathSeparator": "{/}", "/": "{/}",
	}
	extensionNames = map[string]string{
		"extensionPath": "{base}", "workspacePath": "{workspace}", "pathSeparator": "{/}", "/": "{/}",
	}
)

// applicationData returns the folder in which a desktop application keeps a user's settings.
func applicationData(name string) Folder {
	return Folder{
		"darwin:~/Library/Application Support/" + name, "windows:$APPDATA/" + name,
		"$XDG_CONFIG_HOME/" + name, "~/.config/" + name,
	}
}

// with returns a form that has other variables.
func (f Form) with(variables Variables, names map[string]string) *Form {
	f.Variables, f.Names = variables, names
	return &f
}

// AnyClient reads a file whose name tells nothing, and takes what any client would.
var AnyClient = &Record{Title: "the client", Config: &Config{
	Named: []Place{{Takes: JSONC | UTF16, Lists: []string{
		"mcpServers", "servers", "mcp_servers", "mcp/servers", "mcp.servers", "settings/mcp/servers",
		"settings/mcp.servers", "projects/*/mcpServers",
	}, Switches: []Switch{
		{Denies, "disabledMcpServers"}, {Denies, "projects/*/disabledMcpServers"}, {Denies, "mcp/excluded"},
		{Denies, "excludeMCPServers"}, {Admits, "mcp/allowed"}, {Admits, "allowMCPServers"},
	}}},
	Form: Form{
		Fields: "command cmd args env environment envs cwd envFile url serverUrl httpUrl uri headers http_headers " +
			"disabled enabled includeTools excludeTools enabled_tools disabled_tools tools available_tools",
		Local: anyType, Remote: anyRemote, Others: []string{"ws", "wss", "websocket", "sdk"},
		Variables: Braced | WithDefault | DefaultIfEmpty | Prefixed, Tilde: "command args cwd envFile",
		Names: map[string]string{
			"workspaceFolder": "{workspace}", "workspaceRoot": "{workspace}", "workspaceFolderBasename": "{name}",
			"userHome": "{home}", "pathSeparator": "{/}", "/": "{/}", "CLAUDE_PLUGIN_ROOT": "{base}",
		},
	},
}}

// Registry reads the MCP registry's description of one server, which clients install from.
var Registry = &Record{Title: "a client of the registry", Config: &Config{
	Named: []Place{{Takes: JSONC | UTF16, Lists: []string{"remotes"}}},
	Form: Form{
		Fields: "url headers", AsArray: true,
		Remote: map[string]Transport{"streamable-http": Streamable, "sse": SSE},
	},
}}
