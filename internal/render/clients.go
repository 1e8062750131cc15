package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// namedTools is how many tools a line about clients names.
const namedTools = 3

// losses are the effects other than [check.Works], worst first.
var losses = []check.Effect{check.ServerLost, check.ToolLost, check.CallFails, check.Changed}

var effectLooks = map[check.Effect]look{
	check.ServerLost: {"✗", red, "server lost"},
	check.ToolLost:   {"✗", red, "tool lost"},
	check.CallFails:  {"!", yellow, "call fails"},
	check.Changed:    {"~", yellow, "changed"},
	check.Works:      {"✓", green, "works"},
}

// lossGroup is the clients that lose the same, on the same kind of evidence.
type lossGroup struct {
	names  []string
	effect check.Effect
	loss   string
	isRead bool
}

// worstFirst returns a copy with the measured clients before the read ones, and each kind by its effect.
func worstFirst(clients []result.Client) []result.Client {
	effects := slices.Concat(losses, []check.Effect{check.Works})
	rank := func(client result.Client) int {
		if client.Evidence == result.Read {
			return len(effects) + slices.Index(effects, client.Effect)
		}
		return slices.Index(effects, client.Effect)
	}
	return slices.SortedStableFunc(slices.Values(clients), func(a, b result.Client) int { return rank(a) - rank(b) })
}

// groupClients returns the groups that lose something, worst first.
func groupClients(clients []result.Client) []lossGroup {
	var groups []lossGroup
	for _, client := range worstFirst(clients) {
		if client.Effect == check.Works {
			continue
		}
		loss, isRead := lossOf(client), client.Evidence == result.Read
		i := slices.IndexFunc(groups, func(g lossGroup) bool { return g.isRead == isRead && g.loss == loss })
		if i < 0 {
			i = len(groups)
			groups = append(groups, lossGroup{effect: client.Effect, loss: loss, isRead: isRead})
		}
		groups[i].names = append(groups[i].names, nameOf(client))
	}
	return groups
}

// nameOf adds the version of a client that was run, since that is the user's own.
func nameOf(client result.Client) string {
	if client.Evidence == result.Ran {
		return fmt.Sprintf("%s (ran %s)", client.Name, client.Version)
	}
	return client.Name
}

// lossOf words the worst that a client loses.
func lossOf(client result.Client) string {
	tools := client.ToolsWith(client.Effect)
	switch {
	case client.Effect == check.ServerLost && len(tools) > 0:
		return "the whole server is lost, because of " + someOf(tools)
	case client.Effect == check.ServerLost:
		return "the whole server is lost"
	case len(tools) == 0:
		return "not every tool is offered at once"
	case client.Effect == check.ToolLost:
		return someOf(tools) + " not offered"
	case client.Effect == check.CallFails:
		return "calls to " + someOf(tools) + " fail"
	}
	return "the model is told less about " + someOf(tools)
}

func someOf(tools []check.Text) string {
	text := check.Join(tools[:min(len(tools), namedTools)], ", ").String()
	if len(tools) > namedTools {
		text += fmt.Sprintf(" and %d more", len(tools)-namedTools)
	}
	return text
}

// isBacked reports whether a client that loses nothing to the tool list may be said to
// work. A failure or a gap in the check can stop a client in a way that no profile knows.
func isBacked(target *result.Target) bool {
	isFailure := func(finding check.Finding) bool { return finding.Level == check.Fail }
	failed := slices.ContainsFunc(target.Drift.Without(target.AllFindings()), isFailure) // drift stops no client
	return !failed && target.Unchecked.IsZero()
}

// hasClientNews is false for a server with no tools that every client can reach.
func hasClientNews(target *result.Target) bool {
	return len(target.Clients) > 0 && (len(target.Server.ToolNames) > 0 || len(groupClients(target.Clients)) > 0)
}

// clients writes a line for each group that loses something, and one for the rest.
func (c console) clients(target *result.Target, labelWidth int) {
	if !hasClientNews(target) {
		return
	}
	label := "clients"
	write := func(mark, text string) {
		c.hanging("  "+c.Dim(pad(label, labelWidth))+mark+" ", labelWidth+4, plain, text)
		label = ""
	}
	for _, g := range groupClients(target.Clients) {
		names := strings.Join(g.names, ", ")
		if g.isRead {
			write(c.Dim("?"), names+" (read, not measured): "+g.loss)
		} else {
			write(c.paint(effectLooks[g.effect].ink, effectLooks[g.effect].mark), names+": "+g.loss)
		}
	}
	switch text, isTicked := unharmed(target); {
	case isTicked:
		write(c.paint(green, "✓"), text)
	case text != "":
		write(c.Dim("-"), text)
	}
}

// unharmed words the clients that lose nothing, and says whether they have earned a tick.
func unharmed(target *result.Target) (text string, isTicked bool) {
	var parts, ran []string
	measured, working, read := 0, 0, 0
	for _, client := range target.Clients {
		if client.Evidence != result.Read {
			measured++
		}
		switch {
		case client.Effect != check.Works:
		case client.Evidence == result.Read:
			read++
		case client.Evidence == result.Ran:
			ran = append(ran, nameOf(client))
			working++
		default:
			working++
		}
	}
	isTicked = working > 0 && isBacked(target)
	switch {
	case isTicked:
		parts = append(parts, fmt.Sprintf("works in %d of %d measured clients", working, measured))
	case working > 0:
		parts = append(parts, fmt.Sprintf("the tool list suits %d of %d measured clients, but another fault may stop them", working, measured))
	}
	if len(ran) > 0 {
		parts[0] += ", among them " + strings.Join(ran, ", ")
	}
	if read > 0 {
		parts = append(parts, fmt.Sprintf("no known fault in %d read", read))
	}
	return strings.Join(parts, "; "), isTicked
}

// harmedBy words what a group of findings does to clients. It returns "" if the rule's id says that.
func harmedBy(g group) string {
	var all check.Harms
	for _, finding := range g {
		all = all.With(finding.Clients)
	}
	harms := all.List()
	if len(harms) == 1 && strings.HasPrefix(g[0].Rule, "client."+harms[0].Client+"-") {
		return ""
	}
	var parts []string
	for _, effect := range losses {
		var names []string
		for _, harm := range harms {
			if harm.Effect == effect {
				names = append(names, harm.Client)
			}
		}
		if len(names) > 0 {
			parts = append(parts, effectLooks[effect].word+" in "+strings.Join(names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

// tallyClients words how many clients lose something on any of the targets, or returns "".
func tallyClients(targets ...*result.Target) string {
	losers, read := map[string]bool{}, 0
	for _, target := range targets {
		for _, client := range target.Clients {
			if client.Effect == check.Works || losers[client.Name] {
				continue
			}
			losers[client.Name] = true
			if client.Evidence == result.Read {
				read++
			}
		}
	}
	text := fmt.Sprintf("%d clients lose something", len(losers))
	if len(losers) == 1 {
		text = "1 client loses something"
	}
	switch {
	case len(losers) == 0:
		return ""
	case read == 0:
		return text
	case read == len(losers):
		return text + " (read, not measured)"
	}
	return fmt.Sprintf("%s (%d measured, %d read)", text, len(losers)-read, read)
}

// withClients adds [tallyClients] to a summary.
func withClients(summary string, targets ...*result.Target) string {
	parts := []string{summary, tallyClients(targets...)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}
