// Package doctor says which MCP servers each client on a machine will load, and why not. It
// only reads files. To check the servers too, a caller hands [Report.Connectable] to the engine.
package doctor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/result"
)

// Report is the JSON of `dryfit doctor`. It holds no argument and no value of a variable or a header.
type Report struct {
	ToolVersion string        `json:"toolVersion"`
	CheckedAt   time.Time     `json:"checkedAt"`
	Outcome     check.Outcome `json:"outcome"`
	Clients     []*Client     `json:"clients"`
	// Connected says that the servers were checked too.
	Connected bool `json:"-"`
	// Absent holds the clients of which the machine has no sign.
	Absent []*Client `json:"-"`
}

// Client is what one client makes of the machine.
type Client struct {
	Name     string    `json:"name"`
	Evidence string    `json:"evidence"`
	Files    []File    `json:"files"`
	Servers  []*Server `json:"servers"`
	// Title is the name in sentences, and Tried names the usual files for servers.
	Title string   `json:"-"`
	Tried []string `json:"-"`

	inputs []string
}

// File is one of a client's files.
type File struct {
	Path     check.Text       `json:"path"`
	State    config.FileState `json:"state"`
	Findings []check.Finding  `json:"findings,omitempty"`
}

// Server is one entry of a file.
type Server struct {
	Key      check.Text      `json:"key"`
	File     check.Text      `json:"file"`
	Line     int             `json:"line"`
	State    config.State    `json:"state"`
	Findings []check.Finding `json:"findings"`
	// Target is what the report of `check mcp` says of a server that was checked.
	Target any `json:"target,omitempty"`

	// Checked is the result behind Target. Tools and Tokens count what the client takes of it.
	Checked       *result.Target `json:"-"`
	Tools, Tokens int            `json:"-"`
	Entry         *config.Entry  `json:"-"`
}

// Clients returns the clients whose files doctor knows.
func Clients() []*clients.Record {
	return slices.DeleteFunc(clients.All(), func(r *clients.Record) bool { return r.Config == nil })
}

// Examine reads the files of the named clients, or of each client that the machine has a sign of.
func Examine(machine config.Machine, names []string) (*Report, error) {
	chosen, err := choose(names)
	if err != nil {
		return nil, err
	}
	report := &Report{ToolVersion: result.Version(), CheckedAt: check.RoundTime(time.Now()), Clients: []*Client{}}
	for _, record := range Clients() {
		if len(chosen) > 0 && !chosen[record] {
			continue
		}
		setup := config.Survey(record, machine)
		client := clientOf(record, setup)
		if chosen[record] || (setup.InUse && len(setup.Files) > 0) {
			report.Clients = append(report.Clients, client)
		} else {
			report.Absent = append(report.Absent, client)
		}
	}
	report.settle()
	return report, nil
}

func choose(names []string) (map[*clients.Record]bool, error) {
	chosen := map[*clients.Record]bool{}
	for _, name := range names {
		record := clients.Find(strings.ToLower(name))
		switch {
		case name == "all":
			for _, record := range Clients() {
				chosen[record] = true
			}
		case record == nil || record.Config == nil:
			choices := strings.Join(clients.Names(Clients()), ", ")
			return nil, fmt.Errorf("doctor knows no files of a client %q; choose from %s, or all", check.Name(name), choices)
		default:
			chosen[record] = true
		}
	}
	return chosen, nil
}

func clientOf(record *clients.Record, setup config.Setup) *Client {
	client := &Client{
		Name: record.Name, Title: record.Title, Evidence: clients.Read, Tried: setup.Tried, inputs: setup.Inputs,
		Files: []File{}, Servers: []*Server{},
	}
	if record.Config.Measured {
		client.Evidence = clients.Measured
	}
	paths := map[string]check.Text{}
	for _, file := range setup.Files {
		paths[file.Shown] = check.Line(file.Shown)
		client.Files = append(client.Files, File{paths[file.Shown], file.State, file.Findings})
	}
	for _, entry := range setup.Entries {
		client.Servers = append(client.Servers, &Server{
			Key: check.Name(entry.Key), File: paths[entry.File.Shown], Line: entry.Line, State: entry.State,
			Findings: append([]check.Finding{}, entry.Findings...), Entry: entry,
		})
	}
	return client
}

// settle gives the report the outcome of its worst finding.
func (r *Report) settle() {
	r.Outcome = check.Compatible
	for _, client := range r.Clients {
		for _, file := range client.Files {
			r.Outcome = r.Outcome.Worse(check.OutcomeOf(file.Findings))
		}
		for _, server := range client.Servers {
			r.Outcome = r.Outcome.Worse(server.Outcome())
		}
	}
}

// Outcome is that of the server's findings, and of its check if it had one.
func (s *Server) Outcome() check.Outcome {
	if s.Checked == nil {
		return check.OutcomeOf(s.Findings)
	}
	return check.OutcomeOf(s.Findings).Worse(s.Checked.Outcome)
}

// NothingFound returns an error with the places that were tried, if the report has neither a
// server nor a fault that could hide one.
func (r *Report) NothingFound() error {
	hasServers := func(client *Client) bool { return len(client.Servers) > 0 }
	if r.Outcome != check.Compatible || slices.ContainsFunc(r.Clients, hasServers) {
		return nil
	}
	var places strings.Builder
	for _, client := range slices.Concat(r.Clients, r.Absent) {
		fmt.Fprintf(&places, "\n  %-15s %s", client.Title, check.Line(strings.Join(client.Tried, ", ")))
	}
	return fmt.Errorf("no MCP server was found; run doctor in your project's folder. Among other places, it tried:%s", &places)
}

// Inputs returns the files that were read, and those that the servers' commands name.
func (r *Report) Inputs() (paths []string) {
	for _, client := range slices.Concat(r.Clients, r.Absent) {
		paths = append(paths, client.inputs...)
		for _, server := range client.Servers {
			paths = append(paths, server.Entry.Files()...)
		}
	}
	return paths
}
