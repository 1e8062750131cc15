package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/sys"
)

// maxFilledIn bounds what variables add to the entries of one client.
const maxFilledIn = 16 << 20

// maxOptions bounds the "user_config" in which a default is looked up.
const maxOptions = 16 << 10

// variablePattern matches every form, and nothing that only a shell expands, such as ${1%.c}.
var variablePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\{[^{}]*\}\}|\$\{(?:[A-Za-z_][\w.]*(?::[^{}]*)?|/)\}|\{(?:env|file):[^{}"]+\}|\$[A-Za-z_]\w*`)
})

// gap is why a variable gets no value.
type gap int

const (
	noGap gap = iota
	unset
	// foreign is a form that this client does not expand.
	foreign
	// askedFor is a value that the client gets from its user or its settings.
	askedFor
)

// filledText is a text with its variables filled in.
type filledText struct {
	text string
	// gap is the first that the text has, and variable what a message calls that variable.
	gap      gap
	variable string
	// isPrivate means that a part of the text came from the environment or from a file.
	isPrivate bool
	// isLeft means that an unset variable stayed as it was written.
	isLeft bool
}

// reference is one variable in a text.
type reference struct {
	form clients.Variables
	// source is "env", "file" or another prefix, and name what follows it.
	source, name string
	fallback     string
}

func parseReference(written string) reference {
	inner := strings.Trim(written, "${}")
	prefix, rest, hasColon := strings.Cut(inner, ":")
	switch {
	case strings.HasPrefix(written, "${{"):
		return reference{form: clients.Template, source: "secrets"}
	case written[0] == '{':
		return reference{form: clients.Curly, source: prefix, name: rest}
	case written[1] != '{':
		return reference{form: clients.Bare, source: "env", name: inner}
	case strings.HasPrefix(inner, "user_config."):
		return reference{form: clients.UserConfig, source: "user_config", name: inner[len("user_config."):]}
	case strings.HasPrefix(rest, "-"):
		return reference{form: clients.WithDefault, source: "env", name: prefix, fallback: rest[1:]}
	case hasColon:
		return reference{form: clients.Prefixed, source: prefix, name: rest}
	}
	return reference{form: clients.Braced, source: "env", name: inner}
}

func (s *survey) variable(name string) string { return s.environ[s.canonical(name)] }

// expand fills in the variables of a field, as the client does.
func (r *reader) expand(text, field string) (filled filledText) {
	filled.text = text
	if strings.ContainsAny(text, "${") {
		filled.text = variablePattern().ReplaceAllStringFunc(text, func(written string) string {
			value := r.valueOf(written, field, &filled)
			if r.filledIn += len(value); r.filledIn > maxFilledIn {
				r.e.State = Unknown
				r.e.add(ruleUnreadable.At(nowhere, "the variables fill in more than the limit of %s", sys.FormatSize(maxFilledIn)))
				r.e.skip(check.Textf("its entry cannot be used"))
				filled.gap = askedFor
				return ""
			}
			return value
		})
	}
	if rest, ok := cutTilde(filled.text); ok && lists(r.e.form.Tilde, field) && r.home != "" {
		filled.text = r.home + rest
	}
	return filled
}

func cutTilde(text string) (rest string, found bool) {
	rest, found = strings.CutPrefix(text, "~")
	return rest, found && (rest == "" || rest[0] == '/' || rest[0] == '\\')
}

// valueOf returns what the client puts in place of one variable, and records any gap in filled.
func (r *reader) valueOf(written, field string, filled *filledText) string {
	ref, known := parseReference(written), r.source.form.Variables
	value, isSet := r.environ[r.canonical(ref.name)]
	record := func(cause gap, value string) string {
		if filled.gap == noGap {
			filled.gap, filled.variable = cause, shown(written, ref, isSet)
		}
		return value
	}
	if own, isOwn := r.source.form.Names[ref.name]; isOwn && (ref.form == clients.Braced || ref.form == clients.WithDefault) {
		return r.fillPlaces(own)
	}
	switch {
	case known&clients.Curly != 0 && strings.HasPrefix(written, "${env:"):
		return record(foreign, "$"+value)
	case ref.form == clients.Bare && known&clients.Bare == 0 && !isSet && ref.name != strings.ToUpper(ref.name):
		return written // as likely to be a part of a password
	case known&ref.form == 0:
		return record(foreign, written)
	case ref.source == "file" && r.seesMachine && r.filledIn <= maxFilledIn && !r.isOnNetwork(ref.name):
		text, _ := readRegular(r.referredFile(r.source.File, ref.name), maxEnvFile) // the file has the finding
		filled.isPrivate, filled.variable = true, cmp.Or(filled.variable, "a file")
		return strings.TrimSpace(string(text))
	case ref.source == "user_config" && r.optionDefault(ref.name) != "":
		return r.optionDefault(ref.name)
	case ref.source != "env":
		return record(askedFor, written)
	case isSet && (value != "" || ref.form != clients.WithDefault || known&clients.DefaultIfEmpty == 0):
		filled.isPrivate, filled.variable = true, cmp.Or(filled.variable, shown(written, ref, true))
		if value == "" && field == "headers" {
			return record(unset, "")
		}
		return value
	case ref.form == clients.WithDefault:
		return ref.fallback
	case ref.form == clients.Prefixed || ref.form == clients.Curly:
		return record(unset, "")
	}
	// A bare name among the arguments may be meant for a shell.
	filled.isLeft = filled.isLeft || ref.form != clients.Bare || field != "args"
	if known&clients.BlankIfUnset != 0 && (field == "env" || field == "headers") {
		return record(unset, "")
	}
	return record(unset, written)
}

// shown returns a variable without what may be a secret: a default, a path, or a bare name
// that is no variable here, and so may be a part of a password.
func shown(written string, ref reference, isSet bool) string {
	prefix, _, _ := strings.Cut(written, ":")
	name, _, hasDefault := strings.Cut(ref.name, ":")
	switch {
	case ref.form == clients.WithDefault:
		return "${" + ref.name + "}"
	case ref.source == "file":
		return "{file:…}"
	case ref.form == clients.Prefixed && !lists("env input config command", ref.source):
		return prefix + "…}"
	case hasDefault:
		return prefix + ":" + name + "…}"
	case ref.form == clients.Bare && !isSet:
		return "a $NAME"
	}
	return written
}

func (r *reader) fillPlaces(template string) string {
	return strings.NewReplacer("{workspace}", r.workspaceFolder(), "{name}", filepath.Base(r.workspaceFolder()),
		"{base}", r.source.File.base, "{home}", r.home, "{/}", string(filepath.Separator)).Replace(template)
}

// optionDefault returns the default of an option that a bundle or a plugin asks its user for.
func (r *reader) optionDefault(name string) string {
	options := r.source.File.options
	if len(options.Raw()) > maxOptions {
		return ""
	}
	value := options.Get(name, "default")
	if value.Len() > 0 {
		return ""
	}
	text := cmp.Or(value.Str(), strings.Trim(value.Raw(), `"`))
	for own, template := range r.source.form.Names {
		text = strings.ReplaceAll(text, "${"+own+"}", r.fillPlaces(template))
	}
	return text
}

// gapFinding says that a part of an entry lacks a variable's value, and what to do about it.
func (r *reader) gapFinding(rule check.Rule, filled filledText, part check.Text) check.Finding {
	title, known := r.client.Title, r.source.form.Variables
	if filled.gap == unset && !strings.Contains(filled.variable, ".") {
		finding := rule.At(nowhere, "%s needs %s, which has no value here", part, filled.variable)
		if filled.variable == unnamed {
			return withFix(finding, "Write only a variable's name there, with no $ and no value, and set that variable.")
		}
		return withFix(finding, "Set the variable before you start "+title+".")
	}
	fix := "Write the value in full."
	switch {
	case strings.Contains(filled.variable, "${workspace"):
		fix = "Write the path in full, or from the folder in which " + title + " starts."
	case known&clients.Braced != 0:
		fix = "Write a variable as ${NAME}."
	case known&clients.Prefixed != 0:
		fix = "Write a variable as ${env:NAME}."
	case known&clients.Curly != 0:
		fix = "Write a variable as {env:NAME}."
	case r.ownName(roleForwarded) != "" && r.isRemote():
		fix = fmt.Sprintf("Name the variable in %q or %q.", r.ownName(roleToken), r.ownName(roleHeaderVariables))
	case r.ownName(roleForwarded) != "":
		fix = fmt.Sprintf("Write the value in full, or list the variable in %q to pass it on.", r.ownName(roleForwarded))
	}
	return withFix(rule.At(nowhere, "%s does not expand %s in %s", title, filled.variable, part), fix)
}

func (s *survey) referredFile(file *File, path string) string {
	if rest, ok := cutTilde(path); ok {
		return filepath.Join(s.home, rest)
	}
	return under(filepath.Dir(file.Path), path)
}

// checkReferences refuses a file in which any {file:path} leads nowhere, as its client does.
func (s *survey) checkReferences(file *File) {
	text := file.doc.root.Raw()
	if s.config.Form.Variables&clients.Curly == 0 || !s.seesMachine || !file.counts() {
		return
	}
	for _, rest, found := strings.Cut(text, "{file:"); found; _, rest, found = strings.Cut(rest, "{file:") {
		path, _, isClosed := strings.Cut(rest[:min(len(rest), 1<<12)], "}")
		if !isClosed || strings.Contains(path, "{") || s.isOnNetwork(path) || len(s.inputs) > maxEntries {
			continue
		}
		s.inputs = append(s.inputs, s.referredFile(file, path))
		if !exists(s.referredFile(file, path)) {
			line := file.doc.lineOf(file.doc.root) + strings.Count(text[:len(text)-len(rest)], "\n")
			finding := ruleRefused.At(nowhere, "the {file:…} at line %d names a file that does not exist", line)
			file.State, file.cause = Refused, new(withFix(finding, "Create that file, or correct its path."))
			return
		}
	}
}
