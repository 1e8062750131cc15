// Package config reads an MCP client's configuration file as that client does. It
// says what is wrong with each entry, and how the client would reach or start its
// server. Such files hold secrets, so no error or finding quotes a value.
package config

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// Transport is one of the two ways to speak MCP over HTTP.
type Transport string

// The transports, under the names that a report gives them.
const (
	Streamable Transport = "streamable-http"
	SSE        Transport = "http+sse"
)

// Entry is one server in a configuration. Unless Skip is set, it has either a URL
// or a Command. Its strings are untrusted, and URL, Args and Env may hold secrets.
type Entry struct {
	// Key is the server's name in the file. Two projects can use the same.
	Key string
	// Project is the folder of the Claude Code project that the entry is under, if any.
	Project string
	// Line is where the entry starts, counted from 1.
	Line int
	// Client names the program that reads the file, for use in a sentence.
	Client string

	URL string
	// Only is the transport that the client tries, if it does not fall back to the other.
	Only Transport
	// HasHeaders says that the client would send headers from the file.
	HasHeaders bool

	Command string
	Args    []string
	// Env holds the NAME=value pairs that the server gets beside the inherited ones.
	Env []string
	// Unset names the variables that the file takes from the server, and Withheld
	// those that the client does not pass on.
	Unset, Withheld []string
	// Dir is where to start Command. Empty means the current folder.
	Dir string
	// NoWorkspace says that Dir is the client's choice, and has no tie to the file.
	NoWorkspace bool

	// Include, unless it is empty, and Exclude choose among the server's tools.
	Include, Exclude []string
	// Alternative says that the file's other entries are ways to reach the same server.
	Alternative bool

	// Findings are the faults of the file that concern this entry.
	Findings []check.Finding
	// Skip says why the server cannot be checked, such as that it is disabled.
	Skip check.Text
	// Unresolved says that the URL or the program is unknown, as when it needs a variable.
	Unresolved bool
}

// Options say what reading a file may draw on.
type Options struct {
	// Start prepares the stdio servers to be started, which reads Environ and each
	// envFile. Without it they are skipped.
	Start bool
	// Environ is the environment that the client is taken to have, as NAME=value
	// pairs. It is never used for a URL, since that could send a credential.
	Environ []string
}

// Read returns the entries of a configuration in file order: at least one. A
// fault in one entry is a finding of that entry, and no error.
func Read(path string, opts Options) ([]Entry, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	entries, err := readEntries(doc, absolute, opts)
	if err != nil {
		return nil, fmt.Errorf("cannot use the configuration %s: %w", path, err)
	}
	return entries, nil
}

// skip gives the entry its first cause for not being checked.
func (e *Entry) skip(cause check.Text) {
	if e.Skip.IsZero() {
		e.Skip = cause
	}
}

// add records a finding once, however many fields repeat it.
func (e *Entry) add(finding check.Finding) {
	const maxFindings = 20
	if len(e.Findings) < maxFindings && !slices.Contains(e.Findings, finding) {
		e.Findings = append(e.Findings, finding)
	}
}

// reject records a fault that leaves nothing to check.
func (e *Entry) reject(finding check.Finding) {
	if e.Skip.IsZero() {
		e.Findings = append(e.Findings, finding)
		e.Skip = check.Textf("its entry cannot be used")
	}
}
