package targets

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
	"github.com/dryfit/dryfit/internal/sys/userfile"
)

// Server is one server in a client's configuration. Unless Skip is set, it has
// either a URL or a Command. Every field but Skip is untrusted, and URL, Args
// and Env may hold secrets.
type Server struct {
	// Name is the server's key. Two projects in one file can use the same.
	Name string
	// URL has not been validated.
	URL string
	// HasHeaders says that the file gives headers, which are never read.
	HasHeaders bool

	Command string
	Args    []string
	// Env holds KEY=value entries, to add to the inherited environment.
	Env []string
	// Dir is where to start Command. Empty means the current folder.
	Dir string

	// Skip says why the server cannot be checked, such as that it is disabled.
	Skip check.Text
}

// ReadConfig returns the servers in the configuration of Claude Desktop, Claude
// Code, Cursor or VS Code, in file order: at least one.
//
// lookupEnv, which may be nil, supplies ${VARIABLES} in the command, args, env
// and cwd of a stdio server. It is never used for a URL, since that would send a
// credential. A server with a variable that stays unknown is skipped.
func ReadConfig(path string, lookupEnv func(name string) (string, bool)) ([]Server, error) {
	document, err := userfile.ReadJSON(path, maxFile)
	if err != nil {
		return nil, err
	}
	servers, err := parseConfig(document, variables{workspace: workspaceOf(path), lookupEnv: lookupEnv})
	if err != nil {
		return nil, fmt.Errorf("cannot use the configuration %s: %w", path, err)
	}
	return servers, nil
}

// workspaceOf returns the project folder that a configuration belongs to.
func workspaceOf(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	folder := filepath.Dir(path)
	if name := filepath.Base(folder); name == ".vscode" || name == ".cursor" {
		return filepath.Dir(folder)
	}
	return folder
}

func parseConfig(document jsondoc.Value, vars variables) ([]Server, error) {
	var servers []Server
	if err := (scope{vars: vars}).read(document, &servers); err != nil {
		return nil, err
	}
	if len(servers) == 0 {
		return nil, errors.New(`it lists no server under "mcpServers", "servers" or "mcp.servers"`)
	}
	return servers, nil
}

// scope is an object that can list servers: the whole file, or a part of it.
type scope struct {
	vars variables
	// project is the folder of the Claude Code project being read, if any.
	project  string
	disabled map[string]bool
}

func (s scope) read(object jsondoc.Value, servers *[]Server) error {
	for key, value := range object.Members() {
		var err error
		switch {
		case key == "mcpServers" || key == "servers" || key == "mcp.servers":
			err = s.readServers(key, value, servers)
		case s.project != "":
		case key == "mcp" || key == "settings": // VS Code's settings, and its workspace files
			err = s.read(value, servers)
		case key == "projects":
			err = s.readProjects(value, servers)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s scope) readProjects(projects jsondoc.Value, servers *[]Server) error {
	for folder, project := range projects.Members() {
		s.project, s.vars.workspace, s.disabled = folder, folder, map[string]bool{}
		for _, name := range project.Get("disabledMcpServers").Items() {
			s.disabled[name.Str()] = true
		}
		if err := s.read(project, servers); err != nil {
			return err
		}
	}
	return nil
}

func (s scope) readServers(key string, list jsondoc.Value, servers *[]Server) error {
	if kind := list.Kind(); kind != jsondoc.Object && kind != jsondoc.Null {
		return fmt.Errorf("%q is %s, not an object with a member for each server", key, kind)
	}
	position := map[string]int{}
	for name, value := range list.Members() {
		server, err := s.server(name, value)
		if err != nil {
			return fmt.Errorf("server %s: %w", check.Name(name), err)
		}
		if i, repeated := position[name]; repeated {
			(*servers)[i] = server // as in the clients, the last one wins
			continue
		}
		if len(*servers) == maxTargets {
			return fmt.Errorf("it has more than the limit of %d servers", maxTargets)
		}
		position[name] = len(*servers)
		*servers = append(*servers, server)
	}
	return nil
}

func (s scope) server(name string, value jsondoc.Value) (Server, error) {
	server := Server{Name: strings.Clone(name)}
	if value.Kind() != jsondoc.Object {
		return server, fmt.Errorf("it is %s, not an object", value.Kind())
	}
	f := fields{object: value}
	transport := strings.ToLower(f.text("type"))
	server.URL = strings.TrimSpace(cmp.Or(f.text("url"), f.text("serverUrl"), f.text("httpUrl")))
	server.Command = f.text("command")
	if server.URL != "" && (server.Command == "" || transport != "stdio") {
		server.Command, server.HasHeaders = "", hasMembers(value.Get("headers"))
	} else {
		server.URL, server.Args, server.Env, server.Dir = "", f.args(), f.env(), f.text("cwd")
	}
	switch {
	case f.flag("disabled", true) || f.flag("enabled", false) || s.disabled[name]:
		server.Skip = check.Textf("it is disabled in the configuration")
	case slices.Contains([]string{"ws", "websocket", "sdk"}, transport):
		server.Skip = check.Textf("its type, %s, is not an MCP transport that dryfit speaks", transport)
	case f.err != nil:
		return server, f.err
	case server.URL == "" && server.Command == "":
		return server, errors.New(`it has neither a "url" nor a "command"`)
	default:
		s.vars.expandServer(&server)
		s.resolveDir(&server)
	}
	return server, nil
}

// resolveDir starts a project's server in that project, as its client does.
func (s scope) resolveDir(server *Server) {
	switch {
	case server.Command == "" || filepath.IsAbs(server.Dir):
	case server.Dir != "":
		server.Dir = filepath.Join(s.vars.workspace, server.Dir)
	default:
		server.Dir = s.project
	}
}

func hasMembers(object jsondoc.Value) bool {
	for range object.Members() {
		return true
	}
	return false
}

// fields reads the members of one server, and keeps the first error.
type fields struct {
	object jsondoc.Value
	err    error
}

// get returns a member if it is of the wanted kind. A null is absent.
func (f *fields) get(key string, want jsondoc.Kind) jsondoc.Value {
	value := f.object.Get(key)
	if kind := value.Kind(); kind == want {
		return value
	} else if kind != jsondoc.Missing && kind != jsondoc.Null {
		f.err = cmp.Or(f.err, fmt.Errorf("%q is %s, not %s", key, kind, want))
	}
	return jsondoc.Value{}
}

func (f *fields) text(key string) string { return strings.Clone(f.get(key, jsondoc.String).Str()) }

// flag reports whether a member is there and has this value.
func (f *fields) flag(key string, want bool) bool {
	value := f.get(key, jsondoc.Bool)
	return value.Exists() && value.IsTrue() == want
}

// word returns a string, or a number or boolean as it is written.
func (f *fields) word(key string, value jsondoc.Value) string {
	switch value.Kind() {
	case jsondoc.String:
		return value.Str()
	case jsondoc.Number, jsondoc.Bool:
		return value.Raw()
	}
	f.err = cmp.Or(f.err, fmt.Errorf("%q holds %s, not a string", key, value.Kind()))
	return ""
}

func (f *fields) args() (args []string) {
	for _, arg := range f.get("args", jsondoc.Array).Items() {
		args = append(args, strings.Clone(f.word("args", arg)))
	}
	return args
}

func (f *fields) env() (env []string) {
	for name, value := range f.get("env", jsondoc.Object).Members() {
		if value.Kind() != jsondoc.Null {
			env = append(env, name+"="+f.word("env", value))
		}
	}
	return env
}
