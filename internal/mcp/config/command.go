package config

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// readCommand works out how the client would start a stdio server.
func (r *reader) readCommand() {
	e := r.e
	command := r.fields[cmp.Or(r.name(roleCommand), "command")]
	written := append(wordsOf(command), wordsOf(r.get(roleArgs))...)
	if len(written) == 0 || written[0] == "" {
		e.lose(withFix(ruleInvalid.At(nowhere, "its command is empty"), "Name the program that serves MCP."))
		return
	}
	if !r.seesMachine {
		e.skip(check.Textf("a command is started only with --run-commands"))
	}
	words := []filledText{r.fill(written[0], "command")}
	for _, word := range written[1:] {
		words = append(words, r.fill(word, "args"))
		e.Args = append(e.Args, words[len(words)-1].text)
	}
	e.Command = words[0].text
	e.Unresolved = words[0].gap != noGap && strings.ContainsAny(filepath.Base(e.Command), "${")

	e.Dir = r.startFolder()
	cwd := r.fill(r.get(roleCwd).Str(), "cwd")
	if cwd.text != "" {
		e.Dir = under(r.workspaceFolder(), cwd.text)
	}
	if envFile := r.fill(r.get(roleEnvFile).Str(), "envFile"); envFile.text != "" && envFile.gap != askedFor {
		e.EnvFile = under(r.workspaceFolder(), envFile.text)
	}
	path := r.readEnvironment()
	r.checkKey()
	if r.seesMachine && e.State != Unknown && !e.isOffFile {
		r.checkStart(launch{words: words, written: written[0], cwd: cwd, path: path})
	}
	if e.State == NotLoaded {
		return // the cause says it
	}
	for i, word := range words {
		// The command has been found, and a bare name among the arguments may be meant for a shell.
		if i > 0 && !strings.HasPrefix(word.variable, "a $") && strings.Contains(written[i], "{") {
			r.noteGap(word, "argument", strconv.Itoa(i))
		}
	}
}

// fill is expand for a part of a command, which cannot be checked without all its values.
func (r *reader) fill(text, field string) filledText {
	filled := r.expand(text, field)
	// Doctor starts a server as its client would. With a named file, the variable is likelier
	// to be missing here than on the machine that the file is for.
	if filled.gap == askedFor || (filled.isLeft && r.named != "") {
		r.e.skip(check.Textf("it needs %s, which has no value here", filled.variable))
	}
	return filled
}

// noteGap notes a value that will not arrive. Only the server knows whether it needs that.
func (r *reader) noteGap(filled filledText, part, name string) {
	isWorthANote := filled.gap == foreign || (filled.gap == unset && r.named == "")
	if isWorthANote && r.e.hasRoomFor(check.Note) {
		r.e.add(r.gapFinding(ruleNoEffect, filled, check.Textf("%s %s", part, name)))
	}
}

// wordsOf returns a string or the items of an array, with a number or a boolean as it is written.
func wordsOf(value jsondoc.Value) (words []string) {
	if value.Kind() == jsondoc.String {
		return []string{strings.Clone(value.Str())}
	}
	for _, item := range value.Items() {
		words = append(words, wordOf(item))
	}
	return words
}

func wordOf(value jsondoc.Value) string {
	if value.Kind() == jsondoc.String {
		return strings.Clone(value.Str())
	}
	return strings.Clone(value.Raw())
}

// workspaceFolder returns the project folder that the entry belongs to.
func (r *reader) workspaceFolder() string {
	switch file := r.source.File; {
	case r.e.Project != "" && r.named != "":
		return r.e.Project
	case r.config.Start.Desktop && file.place.Scope == clients.Project:
		return file.base
	}
	return r.workspace
}

// startFolder returns where a server starts if its entry does not say.
func (r *reader) startFolder() string {
	switch {
	case r.e.File.place.Single:
		return r.e.File.base
	case r.config.Start.AtRoot:
		return string(filepath.Separator)
	case r.client == clients.AnyClient:
		return r.e.Project
	}
	return r.workspaceFolder()
}
