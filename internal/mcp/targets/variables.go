package targets

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/check"
)

// variables expands the ${...} forms of Claude Code, Cursor and VS Code.
type variables struct {
	workspace string
	lookupEnv func(string) (string, bool)
}

// expandServer expands a server in place, or sets why it must be skipped.
func (v variables) expandServer(server *Server) {
	if server.URL != "" {
		v.lookupEnv = nil
	}
	expand := func(text *string) {
		expanded, unknown := v.expand(*text)
		*text = expanded
		switch {
		case unknown == "" || !server.Skip.IsZero():
		case server.URL != "":
			server.Skip = check.Textf("its URL needs ${%s}, and dryfit puts no variable in a URL", unknown)
		default:
			server.Skip = check.Textf("it needs ${%s}, which has no value here", unknown)
		}
	}
	expand(&server.URL)
	expand(&server.Command)
	expand(&server.Dir)
	for _, list := range [][]string{server.Args, server.Env} {
		for i := range list {
			expand(&list[i])
		}
	}
}

// expand replaces the variables in text, and names the first that it cannot.
func (v variables) expand(text string) (expanded, unknown string) {
	var out strings.Builder
	for {
		before, after, opened := strings.Cut(text, "${")
		name, rest, closed := strings.Cut(after, "}")
		if !opened || !closed {
			return out.String() + text, unknown
		}
		value, known := v.value(name)
		if !known {
			value, unknown = "${"+name+"}", cmp.Or(unknown, name)
		}
		out.WriteString(before + value)
		text = rest
	}
}

func (v variables) value(form string) (value string, known bool) {
	name, fallback, hasFallback := strings.Cut(form, ":-")
	name, isEnv := strings.CutPrefix(name, "env:")
	switch {
	case form == "workspaceFolder" || form == "workspaceRoot":
		return v.workspace, true
	case form == "workspaceFolderBasename":
		return filepath.Base(v.workspace), true
	case form == "pathSeparator" || form == "/":
		return string(filepath.Separator), true
	case form == "userHome" && runtime.GOOS == "windows":
		return v.env("USERPROFILE")
	case form == "userHome":
		return v.env("HOME")
	case strings.HasPrefix(name, "input:") || strings.HasPrefix(name, "config:") || strings.HasPrefix(name, "command:"):
		return "", false
	case !isVariableName(name):
		return "${" + form + "}", true // no client's form: perhaps a shell's
	}
	value, known = v.env(name)
	if hasFallback && value == "" {
		return fallback, true
	}
	// VS Code and Cursor expand an unset ${env:NAME} to nothing.
	return value, known || (isEnv && v.lookupEnv != nil)
}

func (v variables) env(name string) (string, bool) {
	if v.lookupEnv == nil {
		return "", false
	}
	return v.lookupEnv(name)
}

func isVariableName(name string) bool {
	return name != "" && !unicode.IsDigit(rune(name[0])) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
