package config

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// role is what a field is for. Clients have different names for the same.
type role int

const (
	roleOther role = iota
	roleCommand
	roleArgs
	roleEnv
	roleCwd
	roleEnvFile
	// roleForwarded lists inherited variables to pass on, and roleNeeded those to be fetched.
	roleForwarded
	roleNeeded
	roleURL
	roleHeaders
	// roleHeaderVariables and roleToken name the variables that hold headers' values.
	roleHeaderVariables
	roleToken
	roleSwitch
	roleInclude
	roleExclude
)

func (r role) isForCommand() bool { return roleCommand <= r && r <= roleNeeded }
func (r role) isForURL() bool     { return roleURL <= r && r <= roleToken }

// knownFields holds the fields that some client reads.
var knownFields = map[string]struct {
	role role
	kind jsondoc.Kind
}{
	"command": {roleCommand, jsondoc.String}, "cmd": {roleCommand, jsondoc.String},
	"args": {roleArgs, jsondoc.Array},
	"env":  {roleEnv, jsondoc.Object}, "environment": {roleEnv, jsondoc.Object}, "envs": {roleEnv, jsondoc.Object},
	"cwd": {roleCwd, jsondoc.String}, "envFile": {roleEnvFile, jsondoc.String},
	"env_vars": {roleForwarded, jsondoc.Array}, "env_keys": {roleNeeded, jsondoc.Array},

	"url": {roleURL, jsondoc.String}, "httpUrl": {roleURL, jsondoc.String},
	"serverUrl": {roleURL, jsondoc.String}, "uri": {roleURL, jsondoc.String},
	"headers": {roleHeaders, jsondoc.Object}, "http_headers": {roleHeaders, jsondoc.Object},
	"env_http_headers": {roleHeaderVariables, jsondoc.Object}, "bearer_token_env_var": {roleToken, jsondoc.String},

	"enabled": {roleSwitch, jsondoc.Bool}, "disabled": {roleSwitch, jsondoc.Bool},
	"includeTools": {roleInclude, jsondoc.Array}, "enabled_tools": {roleInclude, jsondoc.Array},
	"tools": {roleInclude, jsondoc.Array}, "available_tools": {roleInclude, jsondoc.Array},
	"excludeTools": {roleExclude, jsondoc.Array}, "disabled_tools": {roleExclude, jsondoc.Array},

	"required": {roleOther, jsondoc.Bool}, "timeout": {roleOther, jsondoc.Number},
	"startup_timeout_sec": {roleOther, jsondoc.Number}, "startup_timeout_ms": {roleOther, jsondoc.Number},
	"tool_timeout_sec": {roleOther, jsondoc.Number},
}

// fields holds an entry's members. As in the clients, the last of a name wins.
type fields map[string]jsondoc.Value

// has reports whether the entry has a value for a field. A null is none.
func (f fields) has(name string) bool {
	return f[name].Exists() && f[name].Kind() != jsondoc.Null
}

// layOver puts a stronger entry's members over these. Objects such as env are merged too.
func (f fields) layOver(stronger fields) {
	for name, value := range stronger {
		if weaker := f[name]; weaker.HasMembers() && value.HasMembers() {
			joined := strings.TrimSuffix(strings.TrimSpace(weaker.Raw()), "}") + "," + value.Raw()[1:]
			value, _ = jsondoc.Parse([]byte(joined)) // two objects always join into one
		}
		f[name] = value
	}
}

// lists reports whether a list with spaces between its words has one.
func lists(list, word string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// urlFields and addressFields hold every client's names for a URL, and for that or a command.
var (
	urlFields     = []string{"url", "httpUrl", "serverUrl", "uri"}
	addressFields = slices.Concat(urlFields, []string{"command", "cmd"})
)
