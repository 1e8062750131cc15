package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// readCommand works out how the client would start a stdio server.
func (e *entryReader) readCommand() {
	words := e.commandLine()
	if len(words) == 0 || words[0] == "" {
		e.reject(ruleInvalid.At(nowhere, `its "command" is empty`))
		return
	}
	env, unset := e.readEnv()
	dir, envFile := e.applied("cwd"), e.applied("envFile")
	if !e.start {
		e.skip(check.Textf("a command is started only with --run-commands"))
	}

	e.Command = e.expandPath(words[0], "command")
	for _, word := range words[1:] {
		e.Args = append(e.Args, e.expandPath(word, "args"))
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		env[name] = e.expand(env[name], "env")
	}
	e.Dir, e.NoWorkspace = e.startFolder(), e.client.startsAtRoot && dir == ""
	if dir != "" {
		e.Dir = e.inWorkspace(e.expandPath(dir, "cwd"))
	}
	if envFile != "" {
		envFile = e.inWorkspace(e.expandPath(envFile, "envFile"))
	}
	if e.Skip.IsZero() {
		e.setEnvironment(e.readEnvFile(envFile), env, unset)
	}
}

// commandLine returns the program and its arguments, as they are written.
func (e *entryReader) commandLine() []string {
	field := e.firstOf("command", "cmd")
	command := e.fields[field]
	switch kind := command.Kind(); {
	case kind == jsondoc.Array && (e.client == &opencode || e.client == &anyClient):
		words := e.words(field)
		if !e.isIgnored("args") {
			words = append(words, e.words("args")...)
		}
		return words
	case kind == jsondoc.Object && e.client == &zed: // its older form
		e.fields[field], e.fields["args"], e.fields["env"] = command.Get("path"), command.Get("args"), command.Get("env")
	case kind == jsondoc.String && e.client == &opencode:
		e.add(ruleUnread.At(nowhere, `opencode needs "command" to be a list of the program and its arguments`))
	}
	return append([]string{e.text(field)}, e.words("args")...)
}

func (e *entryReader) words(field string) (words []string) {
	for _, item := range e.get(field, jsondoc.Array).Items() {
		words = append(words, e.word(field, item))
	}
	return words
}

// word returns a string, or a number or a boolean as it is written.
func (e *entryReader) word(field string, value jsondoc.Value) string {
	switch value.Kind() {
	case jsondoc.String:
		return strings.Clone(value.Str())
	case jsondoc.Number, jsondoc.Bool:
		e.needString(field, value)
		return strings.Clone(value.Raw())
	}
	e.reject(ruleInvalid.At(nowhere, "%q holds %s, not a string", field, value.Kind()))
	return ""
}

func (e *entryReader) needString(field string, value jsondoc.Value) {
	if e.client.stringsOnly {
		e.add(ruleUnread.At(nowhere, "%s refuses an entry whose %q holds %s; write a string in quotes", e.client.name, field, value.Kind()))
	}
}

// readEnv returns the variables that the entry sets, and those that it takes away with a null.
func (e *entryReader) readEnv() (env map[string]string, unset []string) {
	field := "env"
	switch e.client {
	case &opencode:
		field = "environment"
	case &goose:
		field = "envs"
	case &anyClient:
		field = e.firstOf("env", "environment", "envs")
	}
	if other := e.firstOf("env", "environment", "envs"); other != "" && e.firstOf(field) == "" {
		e.add(ruleNoEffect.At(nowhere, "%s reads variables under %q, not %q", e.client.name, field, other))
	}
	env = map[string]string{}
	for name, value := range e.get(field, jsondoc.Object).Members() {
		name = strings.Clone(canonical(name))
		if _, repeated := env[name]; repeated {
			e.add(ruleRepeatedKey.At(nowhere, "the variable %s is repeated, so its first value is lost", name))
		}
		if value.Kind() == jsondoc.Null {
			e.needString(field, value)
			unset = append(unset, name)
			delete(env, name)
			continue
		}
		env[name] = e.word(field, value)
	}
	for _, name := range stringsOf(e.fields["env_keys"]) { // Goose looks in its keyring next
		if _, given := env[name]; !given && e.start && e.environ[canonical(name)] == "" {
			e.skip(check.Textf("it needs %s, which has no value here", name))
		}
	}
	return env, unset
}

// applied returns a field's text, unless this client ignores the field.
func (e *entryReader) applied(field string) string {
	if e.isIgnored(field) {
		return ""
	}
	return e.text(field)
}

// isIgnored reports whether the entry has a field that this client ignores, and notes it if so.
func (e *entryReader) isIgnored(field string) bool {
	ignored := e.firstOf(field) != "" && slices.Contains(e.client.ignores, field)
	if ignored {
		e.add(ruleNoEffect.At(nowhere, "%s ignores %q", e.client.name, field))
	}
	return ignored
}

// setEnvironment lays env over the envFile, and both over what the client passes on.
func (e *entryReader) setEnvironment(given, env map[string]string, unset []string) {
	if path, isSet := env["PATH"]; isSet && e.client.appendsPath {
		env["PATH"] = cmp.Or(given["PATH"], e.environ["PATH"]) + string(filepath.ListSeparator) + path
	}
	for _, name := range unset {
		delete(given, name)
	}
	maps.Copy(given, env)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		e.Env = append(e.Env, name+"="+given[name])
	}
	forwarded := stringsOf(e.fields["env_vars"])
	for _, name := range slices.Sorted(maps.Keys(e.environ)) {
		_, isGiven := given[name]
		switch {
		case isGiven:
		case slices.Contains(unset, name):
			e.Unset = append(e.Unset, name)
		case e.client.passes != nil && !e.client.passes(name) && !slices.Contains(forwarded, name):
			e.Withheld = append(e.Withheld, name)
		}
	}
}
