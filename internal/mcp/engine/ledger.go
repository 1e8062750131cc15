package engine

import (
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/result"
)

// roster returns the clients that each target's ledger speaks of.
var roster = sync.OnceValue(func() []result.Client {
	var all []result.Client
	for _, record := range clients.Judged() {
		client := result.Client{Name: record.Name, Version: record.Version, Evidence: record.Evidence}
		if record.Evidence == clients.Read {
			client.Version = record.Date
		}
		all = append(all, client)
	}
	return all
})

// askedFor holds the rules whose losses stay notes. A server asks for two: a tool for apps only,
// or for tasks only. The protocol lets an older stdio server end on server/discover, and a start
// of under 30 s may be the doing of a busy machine.
var askedFor = []string{"client.tool-hidden", "client.task-required", "mcp.discover-unanswered", "mcp.slow-start"}

// openLedger makes every client unknown, for want of what the visit did not show.
func openLedger(checked *result.Target, visited visit) {
	why := check.Textf("the server was not offered initialize, with which this client starts")
	if unchecked := visited.unchecked(); !unchecked.IsZero() {
		why = check.Textf("%s went unchecked", unchecked)
	}
	checked.Ledger.Open(roster(), why)
	if !visited.isLoginOnly || !visited.login.Complete {
		return
	}
	for _, client := range roster() {
		checked.Ledger.Vouch(client.Name)
	}
}

// enterForecasts enters what each client makes of the lists that it would read.
func enterForecasts(ledger *result.Ledger, forecasts []result.Client) {
	for _, client := range forecasts {
		ledger.Vouch(client.Name)
		ledger.Enter(result.Loss{Client: client.Name, Effect: client.Effect})
		for _, tool := range client.Tools {
			ledger.Enter(result.Loss{Client: client.Name, Tool: tool.Tool, Effect: tool.Effect})
		}
	}
}

// suspectFaults withholds the tick of each client on which some fault was not measured.
func suspectFaults(checked *result.Target) {
	for _, finding := range checked.AllFindings() {
		if finding.Level != check.Note && !isAccountedFor(finding) {
			checked.Ledger.Suspect(finding)
		}
	}
}

// accountedFor holds the starts of the rules that need no suspicion. Either the profiles
// model all that such a rule finds in a list, or no client can meet what it finds.
var accountedFor = []string{
	"client.", "config.", "mcp.tool-", "mcp.schema-", "mcp.x-mcp-header", "mcp.meta-key",
	"mcp.hidden-unicode", "mcp.app-", "mcp.prompt-", "mcp.resource-", "mcp.template-",
	"mcp.uri-", "mcp.last-modified-format",
}

func isAccountedFor(finding check.Finding) bool {
	switch finding.Rule {
	case "mcp.schema-limit": // the schema was not read to its end
		return false
	case "mcp.tool-list-too-large": // no client was measured with a model that it overflows
		return false
	case "rpc.pagination": // the profiles model a null cursor, and then name the clients
		return finding.Clients != check.Harms{}
	case "mcp.result-field": // the same goes for the other members of a page of tools
		return finding.Entry.String() == "tools/list" && finding.Clients != check.Harms{}
	}
	return slices.ContainsFunc(accountedFor, func(start string) bool { return strings.HasPrefix(finding.Rule, start) })
}

// caveatOf says what a check of this kind leaves out.
func caveatOf(target Target, visited visit) check.Text {
	switch {
	case visited.isLoginOnly:
		return check.Textf("Only the login was checked, and not the tools.")
	case !visited.seen.ToolsRead:
		return check.Text{}
	case target.saved != nil:
		return check.Textf("Only the tool list was judged: no server was asked, and no tool was called.")
	}
	return check.Textf("No tool was called: see `dryfit call`.")
}
