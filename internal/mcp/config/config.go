// Package config reads the files of an MCP client as that client does. It finds and merges
// them, and says for each server whether the client will load it, and how the client would
// reach or start it. What differs between clients is data in their records. The files hold
// secrets, so no error or finding quotes a value or an argument.
package config

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// Machine is where a client runs.
type Machine struct {
	// OS is a value of runtime.GOOS, and Dir the absolute path of the working folder.
	OS, Dir string
	// Environ is the client's environment as NAME=value pairs, which also names the home folder.
	Environ []string
	// Root stands for the top of the file system on a made-up machine, and is otherwise empty.
	Root string
}

// Setup is what one client makes of a machine.
type Setup struct {
	Files []*File
	// Entries has one for each file that defines a key, with the one in force first.
	Entries []*Entry
	// Tried names the usual files for servers, whether or not they exist.
	Tried []string
	// Inputs holds the path of each file that was read.
	Inputs []string
	// InUse says that the machine has a file or a folder that is this client's alone.
	InUse bool
}

// State says whether a client loads a server.
type State string

// Loads means that the client will try, and Asks that it will once the user agrees.
const (
	Loads     State = "loads"
	Asks      State = "asks"
	NotLoaded State = "not-loaded"
	Unknown   State = "unknown"
)

// Entry is one server in a configuration. Unless Skip is set, it has either a URL
// or a Command. Its strings are untrusted, and URL, Args and Env may hold secrets.
type Entry struct {
	// Key is the server's name in the file. Two projects can use the same.
	Key string
	// Project is the folder of the Claude Code project that the entry is under, if any.
	Project string
	// Elsewhere says that this is not the project in the working folder.
	Elsewhere bool
	File      *File
	// Line is where the entry starts, counted from 1.
	Line   int
	Client *clients.Record
	State  State

	URL string
	// Only is the transport that the client tries, if it does not fall back to the other.
	Only clients.Transport
	// HasHeaders says that the client would send headers or a credential from the file.
	HasHeaders bool

	Command string
	Args    []string
	// Env holds the NAME=value pairs that the server gets beside the inherited ones.
	Env []string
	// EnvFile is the file that some of them come from, if any.
	EnvFile string
	// Unset names the variables that the file takes from the server, and Withheld
	// those that the client does not pass on.
	Unset, Withheld []string
	// Dir is where to start Command. Empty means the current folder.
	Dir string

	// include, unless it is nil, and exclude choose among the server's tools. Both are sorted.
	include, exclude []string
	// Alternative says that the file's other entries are ways to reach the same server.
	Alternative bool
	// Unvetted says that a project's own file defines or changes the entry, and that the
	// user has neither trusted that folder nor approved the entry.
	Unvetted bool

	// Findings are the faults of the files that concern this entry.
	Findings []check.Finding
	// Skip says why dryfit cannot check the server, such as that it is disabled.
	Skip check.Text
	// Unresolved says that the URL or the program is unknown, as when it needs a variable.
	Unresolved bool
	// inputs holds the files that were read with a named one. Its first entry has them.
	inputs []string

	draft
}

// Survey reads every file that a client would on a machine. It writes and starts nothing.
// A file that cannot be read has a finding, and is no error.
func Survey(client *clients.Record, machine Machine) Setup {
	s := newSurvey(client, machine)
	s.seesMachine = true
	s.locateProject()
	s.findFiles()
	s.decide()
	s.excuseReplaced()
	// The texts of all clients' files would not fit in memory together.
	for _, file := range s.files {
		file.doc, file.options, file.extension = nil, jsondoc.Value{}, ""
	}
	for _, e := range s.entries {
		e.draft = draft{}
	}
	return Setup{Files: s.reportedFiles(), Entries: s.entries, Tried: s.tried, Inputs: s.inputs, InUse: s.inUse}
}

// Offers reports whether the entry's filters let a tool through.
func (e *Entry) Offers(tool string) bool {
	_, isIncluded := slices.BinarySearch(e.include, tool)
	_, isExcluded := slices.BinarySearch(e.exclude, tool)
	return (isIncluded || e.include == nil) && !isExcluded
}

// Files returns the paths that were read for the entry or that its command may name, so that
// no output replaces one.
func (e *Entry) Files() []string {
	if e.Command == "" {
		return e.inputs
	}
	named := sys.CommandFiles(e.Command, slices.Concat(e.Args, e.Env), e.Dir)
	return slices.Concat(e.inputs, named, []string{e.EnvFile})
}

// skip gives the entry its first cause for not being checked.
func (e *Entry) skip(cause check.Text) {
	if e.Skip.IsZero() {
		e.Skip = cause
	}
}

// add records a finding once.
func (e *Entry) add(finding check.Finding) {
	if e.hasRoomFor(finding.Level) && !slices.Contains(e.Findings, finding) {
		e.Findings = append(e.Findings, finding)
		e.File.findingCount++
	}
}

// hasRoomFor applies the cap on findings. Each level has its own, so that no note hides a review.
func (e *Entry) hasRoomFor(level check.Level) bool {
	const manyInAFile = 10_000
	room := 20
	if e.File.findingCount > manyInAFile {
		room = 1
	}
	for _, other := range e.Findings {
		if other.Level == level {
			room--
		}
	}
	return room > 0
}

// lose records why the client does not load the server.
func (e *Entry) lose(cause check.Finding) {
	e.State = NotLoaded
	e.add(cause)
}

// setAside is lose for a cause that the user meant, after which no fault of the entry matters.
func (e *Entry) setAside(cause check.Finding) {
	e.State, e.Findings, e.Skip = NotLoaded, []check.Finding{cause}, cause.Message
}
