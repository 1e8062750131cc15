package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/result"
)

// maxCLIsAtOnce bounds the starts of real CLIs, each of which takes hundreds of megabytes.
const maxCLIsAtOnce = 2

const sourceReal = "dryfit: docs/mcp-clients.md"

var (
	ruleRealDiffers = check.Rule{
		ID: "client.real-differs", Level: check.Note, Source: sourceReal,
		Requirement: "An installed CLI does what its profile says. If it does not, the verdict follows the CLI.",
		Fix:         "Nothing in the server needs to change for this. Your users may run either version.",
	}
	ruleRealLoss = check.Rule{
		ID: "client.real-loss", Level: check.Note, Source: sourceReal,
		Requirement: "An installed CLI gives its model every tool whole, also where its profile knows no reason not to.",
		Fix:         "Simplify the tool's name and schemas until the CLI offers it. The CLI's own MCP log may name the cause.",
	}
	ruleRealUnverified = check.Rule{
		ID: "client.real-unverified", Level: check.Review, Source: sourceReal,
		Requirement: "An installed CLI reaches the stand-in model with the tool of a plain server, or nothing can be learnt from it.",
		Fix:         "Install a version near the one that was measured, or leave out --real to rely on the profile.",
	}
)

func realRules() []check.Rule { return []check.Rule{ruleRealDiffers, ruleRealLoss, ruleRealUnverified} }

// RealClients returns those of [Clients] that [Options.Real] can run.
func RealClients() []string { return rehearsal.CLINames() }

// installed holds the CLIs that are asked in place of their profiles.
type installed struct {
	clis  []*rehearsal.CLI
	slots chan struct{}
}

// findInstalled starts no CLI until all the names are known to be right.
func findInstalled(ctx context.Context, opts Options) (installed, error) {
	found := installed{slots: make(chan struct{}, maxCLIsAtOnce)}
	if !opts.Real {
		return found, nil
	}
	choices := strings.Join(RealClients(), ", ")
	if len(opts.Clients) == 0 {
		return found, fmt.Errorf("a real run needs a client to be named; choose from %s", choices)
	}
	for _, name := range opts.Clients {
		if !slices.Contains(RealClients(), name) {
			return found, fmt.Errorf("the client %s is not a CLI, so there is no real one to run; choose from %s", name, choices)
		}
	}
	for _, name := range opts.Clients {
		cli, err := rehearsal.FindCLI(ctx, name)
		if err != nil {
			return found, err
		}
		found.clis = append(found.clis, cli)
	}
	return found, nil
}

// ask replays a target's lists to each CLI, and puts what was seen in place of what its
// profile says of them. listed holds the findings about the lists, and is returned amended.
// No other finding is in the ledger yet, so a loss in the exchange stands.
func (in installed) ask(ctx context.Context, seen mcp.Observation, checked *result.Target, listed []check.Finding) []check.Finding {
	for _, cli := range in.clis {
		if checked.Effect(cli.Client()) == check.Unknown {
			continue // the lists that it would read were not read
		}
		in.slots <- struct{}{}
		outcomes, err := cli.Replay(ctx, recordingOf(seen, checked.Key.String()))
		<-in.slots
		if err != nil {
			finding := ruleRealUnverified.At(check.Name(cli.Client()), "version %s could not be asked: %s", cli.Version, err.Error())
			listed = append(listed, finding)
			continue
		}
		listed = follow(checked, listed, entryOf(cli, outcomes[0]), outcomes[0])
	}
	return listed
}

// recordingOf returns the server as it was seen. key is its name in a configuration, or "".
func recordingOf(seen mcp.Observation, key string) rehearsal.Recording {
	recording := rehearsal.Recording{Name: cmp.Or(key, seen.Listing.ServerName)}
	recording.HTTP = seen.Transport == mcp.TransportHTTP || seen.Transport == mcp.TransportSSE
	if older, ok := seen.ForOlderClients(); ok {
		recording.Handshake, recording.Older = string(older.Revision), seen.HandshakePages
		if recording.Older == nil { // a saved list
			recording.Older = rehearsal.ListsOf(older.Tools, older.ToolPages)
		}
	}
	if !seen.Listing.Revision.Has(mcp.Discover) {
		return recording
	}
	recording.Modern = seen.ModernPages
	if recording.Modern == nil {
		recording.Modern = rehearsal.ListsOf(seen.Listing.Tools, seen.Listing.ToolPages).InModern()
	}
	// A server that was never offered initialize is not known to refuse it.
	if seen.Handshake == mcp.Untried {
		recording.Older = recording.Modern
	}
	return recording
}

func entryOf(cli *rehearsal.CLI, outcome rehearsal.Outcome) result.Client {
	entry := result.Client{Name: cli.Client(), Version: cli.Version, Evidence: result.Ran, Effect: outcome.Effect()}
	if outcome.ServerLost {
		return entry // which tool is to blame cannot be seen
	}
	for _, name := range outcome.Lost {
		entry.Tools = append(entry.Tools, result.ToolEffect{Tool: check.Name(name), Effect: check.ToolLost})
	}
	for _, changed := range outcome.Changed {
		entry.Tools = append(entry.Tools, result.ToolEffect{Tool: check.Name(changed.Tool), Effect: check.Changed})
	}
	return entry
}

// follow makes the ledger and the findings about the lists say what the installed CLI did.
func follow(checked *result.Target, listed []check.Finding, ran result.Client, outcome rehearsal.Outcome) []check.Finding {
	profile := checked.Client(ran.Name)
	checked.Ledger.Ran(ran.Name, ran.Version)
	if confirms(ran, profile) {
		return listed
	}
	checked.Ledger.Withdraw(ran.Name)
	enterForecasts(&checked.Ledger, []result.Client{ran})
	for i, finding := range listed {
		others := slices.DeleteFunc(finding.Clients.List(), func(harm check.Harm) bool { return harm.Client == ran.Name })
		listed[i].Clients = check.HarmsOf(others...)
	}
	differs := ruleRealDiffers.At(check.Name(ran.Name), "the installed %s gives %s, and the profile of %s says %s",
		ran.Version, describe(ran), profile.Version, describe(profile))
	return slices.Concat(listed, []check.Finding{differs}, lossesOf(ran, outcome))
}

// confirms reports whether a run shows what the profile says. No tool is called, so a
// call that is said to fail stands as long as every tool is offered.
func confirms(ran, profile result.Client) bool {
	if profile.Effect == check.CallFails {
		return ran.Effect == check.Works || ran.Effect == check.Changed
	}
	if ran.Effect != profile.Effect {
		return false
	}
	return ran.Effect == check.ServerLost || slices.Equal(sortedNames(ran), sortedNames(profile))
}

// sortedNames returns the tools that meet the client's worst effect.
func sortedNames(client result.Client) []check.Text {
	names := client.ToolsWith(client.Effect)
	slices.SortFunc(names, func(a, b check.Text) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(names)
}

func describe(client result.Client) check.Text {
	if client.Effect == check.Works || client.Effect == check.ServerLost {
		return check.Textf("%q", client.Effect)
	}
	return check.Textf("%q for %s", client.Effect, result.Count(len(client.ToolsWith(client.Effect)), "tool"))
}

// lossesOf returns a finding for each thing that the CLI lost, under the usual cap.
func lossesOf(ran result.Client, outcome rehearsal.Outcome) []check.Finding {
	var losses result.Collector
	add := func(tool string, effect check.Effect, what string) {
		finding := ruleRealLoss.At(check.Name(tool), "in %s %s, %s", ran.Name, ran.Version, what)
		finding.Entry, finding.Clients = finding.Subject, check.HarmsOf(check.Harm{Client: ran.Name, Effect: effect})
		losses.Add(finding)
	}
	if outcome.ServerLost {
		add("", check.ServerLost, "none of the server's tools is offered")
		return losses.Findings()
	}
	for _, name := range outcome.Lost {
		add(name, check.ToolLost, "the tool is not offered")
	}
	for _, changed := range outcome.Changed {
		add(changed.Tool, check.Changed, changed.How)
	}
	return losses.Findings()
}
