package doctor

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/result"
)

var ruleNotConnected = check.Rule{
	ID: "config.not-connected", Level: check.Note, Source: "dryfit: docs/doctor.md",
	Requirement: "A report with --connect says why it did not check a server that loads.",
	Fix:         "Check the server by itself, with `dryfit check mcp`.",
}

// Rules returns the rules that doctor adds to those of package config.
func Rules() []check.Rule { return []check.Rule{ruleNotConnected} }

// Connectable returns the servers that may be checked, and notes why the others that load
// may not. Unless runCommands is set, no cloned repository can choose one.
func (r *Report) Connectable(runCommands bool) (servers []*Server) {
	r.Connected = true
	for _, client := range r.Clients {
		for _, server := range client.Servers {
			switch entry := server.Entry; {
			case server.State != config.Loads:
			case entry.Unvetted && !runCommands:
				finding := ruleNotConnected.At(check.Text{}, "it was not checked, since a file of this project defines or changes it")
				finding.Fix = "If you trust the project, add --run-commands."
				server.Findings = append(server.Findings, finding)
			case !entry.Skip.IsZero():
				server.Findings = append(server.Findings, ruleNotConnected.At(check.Text{}, "it was not checked: %s", entry.Skip))
			default:
				servers = append(servers, server)
			}
		}
	}
	return servers
}

// Record adds the check of a server for its client. projection is its JSON.
func (r *Report) Record(server *Server, checked *result.Target, projection any) {
	server.Checked, server.Target = checked, projection
	r.Outcome = r.Outcome.Worse(checked.Outcome)
	client, hasTools := server.Entry.Client, checked.Server.ToolNames != nil
	gets := checked.Client(client.Name)
	switch {
	case gets.Effect == check.ServerLost, !hasTools && checked.Outcome == check.Incompatible:
		server.State = config.NotLoaded
		return
	case !hasTools, gets.Effect == check.Unknown && client.Evidence != "":
		server.State = config.Unknown
	}
	lost := map[check.Text]bool{}
	for _, name := range gets.ToolsWith(check.ToolLost) {
		lost[name] = true
	}
	for i, name := range checked.Server.ToolNames {
		if server.Entry.Offers(name.String()) && !lost[name] {
			server.Tools++
			server.Tokens += checked.Server.ToolFacts[i].Tokens
		}
	}
}
