package render

import (
	"bytes"
	"regexp"
	"sync"
)

// CI services obey commands that they find in a job's output, so a tool's name
// could fail a step or hide later errors. These are the two forms that they read.
var (
	// lineCommand is "::" at the start of a line, as in GitHub's ::error::.
	lineCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^([\s\p{Z}]*)::`) })
	// inlineCommand is ##[error], ##vso[task.complete] and the like, anywhere.
	inlineCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`##(\w*\[)`) })
)

// InertText puts a space into whatever a CI service would read as a command.
func InertText(text []byte) []byte {
	if bytes.Contains(text, []byte("::")) {
		text = lineCommand().ReplaceAll(text, []byte("${1}: :"))
	}
	return replaceInlineCommands(text, "## ")
}

// JSON and XML escape their line breaks, so only the inline form can occur there,
// and an escaped character keeps the value as it is.

func inertJSON(document []byte) []byte   { return replaceInlineCommands(document, `#\u0023`) }
func inertMarkup(document []byte) []byte { return replaceInlineCommands(document, "#&#35;") }

func replaceInlineCommands(text []byte, hashes string) []byte {
	if !bytes.Contains(text, []byte("##")) {
		return text
	}
	return inlineCommand().ReplaceAll(text, []byte(hashes+"${1}"))
}
