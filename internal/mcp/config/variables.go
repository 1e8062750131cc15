package config

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
)

// forms is a set of ways to write a variable.
type forms int

const (
	braced      forms = 1 << iota // ${NAME}
	withDefault                   // ${NAME:-default}
	bare                          // $NAME
	editor                        // ${env:NAME}, ${input:id}, ${workspaceFolder} and the like
	pluginRoot                    // ${CLAUDE_PLUGIN_ROOT}
	curly                         // {env:NAME} and {file:path}
	template                      // ${{ secrets.NAME }}
)

// variablePattern matches every form, and nothing that only a shell expands, such as ${1%.c}.
var variablePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\{[^{}]*\}\}|\$\{(?:[A-Za-z_]\w*(?::[^{}]*)?|/)\}|\{(?:env|file):[^{}]+\}|\$[A-Za-z_]\w*`)
})

// variable is one reference in the file.
type variable struct {
	form forms
	// name is that of an environment variable, or is empty if the value comes from elsewhere.
	name string
	// fallback is the value without that variable. If required is set, there is none.
	fallback string
	required bool
}

func (e *entryReader) parseVariable(text string) variable {
	inner := strings.Trim(text, "${}")
	prefix, rest, hasColon := strings.Cut(inner, ":")
	form := editor
	switch {
	case strings.HasPrefix(text, "${{"):
		return variable{form: template, required: true}
	case text[0] == '{':
		form = curly
	case text[1] != '{':
		return variable{form: bare, name: inner, required: true}
	}
	switch {
	case prefix == "env" && hasColon:
		return variable{form: form, name: rest}
	case form == editor && strings.HasPrefix(rest, "-"):
		return variable{form: withDefault, name: prefix, fallback: rest[1:]}
	case inner == "workspaceFolder" || inner == "workspaceRoot":
		return variable{form: editor, fallback: e.workspace()}
	case inner == "workspaceFolderBasename":
		return variable{form: editor, fallback: filepath.Base(e.workspace())}
	case inner == "pathSeparator" || inner == "/":
		return variable{form: editor, fallback: string(filepath.Separator)}
	case inner == "userHome":
		return variable{form: editor, fallback: e.home(), required: e.home() == ""}
	case inner == "CLAUDE_PLUGIN_ROOT":
		return variable{form: pluginRoot, fallback: strings.TrimSuffix(filepath.Dir(e.path), string(filepath.Separator)+".claude-plugin")}
	case hasColon: // the client asks its user, its settings or a file
		return variable{form: form, required: true}
	}
	return variable{form: braced, name: inner, required: true}
}

// expand replaces the variables in a field of a command, as the client does. If
// one has no value, the entry is skipped.
func (e *entryReader) expand(text, field string) string {
	if !strings.ContainsAny(text, "${") {
		return text
	}
	return variablePattern().ReplaceAllStringFunc(text, func(written string) string {
		v := e.parseVariable(written)
		if e.client.variables == curly && strings.HasPrefix(written, "${env:") {
			e.add(ruleNoEffect.At(nowhere, "%s keeps the $ of %s in front of the value", e.client.name, shown(written)))
			return "$" + e.environ[canonical(v.name)]
		}
		value, isSet := e.environ[canonical(v.name)]
		switch {
		case v.form&e.client.variables == 0:
			if v.form != bare { // which is as likely to be a shell's, or a part of a password
				e.add(ruleNoEffect.At(nowhere, "%s does not expand %s, so the server gets it as written", e.client.name, shown(written)))
			}
			return written
		case v.name != "" && isSet:
			return cmp.Or(value, v.fallback)
		case !v.required:
			return v.fallback
		case v.form == bare && field == "args": // left for a shell
			return written
		case v.form == bare && field == "env":
			e.skip(check.Textf(`its "env" has a $NAME that has no value here`)) // it may be a part of a password
		default:
			e.skip(check.Textf("it needs %s, which has no value here", shown(written)))
		}
		return written
	})
}

// shown returns a variable without its default, which may be a secret.
func shown(written string) string {
	if name, _, hasDefault := strings.Cut(written, ":-"); hasDefault {
		return name + ":-…}"
	}
	return written
}

// expandPath is expand for a field in which some clients take ~ for the home folder.
func (e *entryReader) expandPath(text, field string) string {
	text = e.expand(text, field)
	if field == "command" {
		e.Unresolved = variablePattern().MatchString(filepath.Base(text))
	}
	rest, hasTilde := strings.CutPrefix(text, "~")
	switch {
	case !hasTilde || (rest != "" && rest[0] != '/' && rest[0] != '\\'):
	case !e.client.expandsHome:
		e.add(ruleNoEffect.At(nowhere, "%s does not expand ~ in %q", e.client.name, field))
	case e.home() != "":
		return e.home() + rest
	}
	return text
}

// expandURL puts in the defaults of variables. A URL that needs more is skipped.
func (e *entryReader) expandURL(address string) string {
	needed := ""
	address = variablePattern().ReplaceAllStringFunc(address, func(written string) string {
		switch v := e.parseVariable(written); {
		case v.form == bare && e.client.variables&bare == 0:
		case v.form&e.client.variables == 0:
			e.add(ruleNoEffect.At(nowhere, "%s does not expand %s in a URL", e.client.name, shown(written)))
			needed = cmp.Or(needed, written)
		case v.form == withDefault:
			return v.fallback
		default:
			needed = cmp.Or(needed, written)
		}
		return written
	})
	switch {
	case needed != "":
		e.skip(check.Textf("its URL needs %s, and dryfit puts no variable in a URL", shown(needed)))
		e.Unresolved = true
	case e.client == &registry && strings.Contains(address, "{"):
		e.skip(check.Textf("its URL is a template, which each user fills in"))
		e.Unresolved = true
	}
	return address
}
