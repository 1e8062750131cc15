package engine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/result"
)

// ReadConfig returns the servers in a client's configuration, which may be JSON,
// TOML or YAML. The file's name and folder tell which client it is for, and each
// server is started as that client would start it. Headers are never sent.
//
// A fault in one entry is no error: it becomes a finding of that target.
func ReadConfig(path string, trust Trust) ([]Target, error) {
	opts := config.Options{Start: trust.RunCommands}
	if trust.RunCommands {
		opts.Environ = os.Environ()
	}
	entries, err := config.Read(path, opts)
	if err != nil {
		return nil, err
	}
	targets := make([]Target, len(entries))
	for i, entry := range entries {
		targets[i] = configuredTarget(entry, trust)
		targets[i].source = result.Source{Path: path, Line: entry.Line}
	}
	return targets, nil
}

func configuredTarget(entry *config.Entry, trust Trust) Target {
	target := targetOfEntry(entry, trust)
	target.name, target.entry = check.Name(entry.Key), entry
	return target
}

func targetOfEntry(entry *config.Entry, trust Trust) Target {
	if entry.Command != "" {
		unset := slices.Concat(entry.Unset, entry.Withheld)
		target := commandTarget(probe.Command{Program: entry.Command, Args: entry.Args, Env: entry.Env, Unset: unset, Dir: entry.Dir})
		if !entry.Skip.IsZero() {
			return Target{shown: target.shown, skip: entry.Skip}
		}
		return target
	}
	cause := entry.Skip
	if cause.IsZero() {
		target, err := URL(entry.URL, trust)
		if err == nil {
			return target
		}
		if fix, isOption := errors.AsType[*result.OptionError](err); isOption {
			fix.Option = "--allow-http" // a report names flags
		}
		cause = check.Textf("dryfit does not use its URL: %s", err)
	}
	return Target{shown: check.Textf("config:%s", entry.Key), skip: cause}
}

// shownIfChecked returns what a report would call a skipped entry if it were
// checked, or the zero Text if its URL or its program is unknown.
func (t Target) shownIfChecked() check.Text {
	switch {
	case t.entry == nil || t.entry.Unresolved:
		return check.Text{}
	case t.entry.Command != "":
		return t.shown
	}
	target, _ := URL(t.entry.URL, Trust{AllowHTTP: true}) // an error leaves the zero Text
	return target.shown
}

// addFileFacts gives each result its place in a file, and what is wrong with that file.
func addFileFacts(targets []Target, results []*result.Target, run *result.Run) {
	for i, target := range targets {
		checked := results[i]
		checked.Source = target.source
		if target.saved != nil {
			checked.ToolLines = toolLines(target)
		}
		if target.entry == nil {
			continue
		}
		checked.Findings = slices.Concat(checked.Findings, target.entry.Findings, wrongTransport(target.entry, checked))
		checked.Reader, checked.File = target.entry.Client.Name, check.Line(target.entry.File.Shown)
		if target.entry.Project != "" {
			checked.Project = projectName(target.entry.Project)
		}
	}
	for _, group := range groupsOf(targets, results) {
		group.noteSharedNames(run)
		group.noteToolCount()
	}
}

// projectName leaves out the folders above a project, which often name a person.
func projectName(folder string) check.Text {
	return check.Name(filepath.Base(strings.ReplaceAll(folder, `\`, "/")))
}

// toolLines returns the line of the first saved tool of each name.
func toolLines(target Target) map[check.Text]int {
	lines := map[check.Text]int{}
	for i, line := range slices.Backward(target.saved.Lines) {
		lines[check.Name(target.saved.Tools[i].Get("name").Str())] = line
	}
	return lines
}
