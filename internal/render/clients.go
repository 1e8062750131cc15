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
var losses = []check.Effect{check.ServerLost, check.ToolLost, check.CallFails, check.Unknown, check.Changed}

var effectsWorstFirst = append(slices.Clone(losses), check.Works)

var effectLooks = map[check.Effect]look{
	check.ServerLost: {"✗", red, "server lost"},
	check.ToolLost:   {"✗", red, "tool lost"},
	check.CallFails:  {"!", yellow, "call fails"},
	check.Unknown:    {"?", yellow, "unknown"},
	check.Changed:    {"~", yellow, "changed"},
	check.Works:      {"✓", green, "works"},
}

// lossGroup is the clients that get the same, on the same kind of evidence.
type lossGroup struct {
	names  []string
	effect check.Effect
	loss   string
	// counts means that the clients' losses decide the outcome.
	counts, isRead bool
}

// worstFirst returns a copy with the clients that count before the other measured ones,
// and those before the read ones. Each kind is in order of its effect.
func worstFirst(clients []result.Client) []result.Client {
	effects := effectsWorstFirst
	rank := func(client result.Client) int {
		byEffect := slices.Index(effects, client.Effect)
		switch {
		case client.Counts:
			return byEffect
		case client.Evidence != result.Read:
			return len(effects) + byEffect
		}
		return 2*len(effects) + byEffect
	}
	return slices.SortedStableFunc(slices.Values(clients), func(a, b result.Client) int { return rank(a) - rank(b) })
}

// groupClients returns the groups that the text has a line for, worst first. A client that
// does not count is in one only if it loses something.
func groupClients(clients []result.Client) []lossGroup {
	var groups []lossGroup
	for _, client := range worstFirst(clients) {
		if !client.Counts && (client.Effect == check.Works || client.Effect == check.Unknown) {
			continue
		}
		own := lossGroup{effect: client.Effect, loss: lossOf(client), counts: client.Counts, isRead: client.Evidence == result.Read}
		i := slices.IndexFunc(groups, func(g lossGroup) bool {
			return g.loss == own.loss && g.counts == own.counts && g.isRead == own.isRead
		})
		if i < 0 {
			i = len(groups)
			groups = append(groups, own)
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
	case client.Effect == check.Works:
		return "works"
	case client.Effect == check.Unknown:
		return "unknown, since " + client.Why.String()
	case client.Effect == check.ServerLost && len(tools) > 0:
		return "the whole server is lost, because of " + someOf(tools)
	case client.Effect == check.ServerLost:
		return "the whole server is lost"
	case len(tools) == 0:
		return map[check.Effect]string{
			check.ToolLost: "not every tool is offered", check.CallFails: "calls fail", check.Changed: "the model is told less",
		}[client.Effect]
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

// hasClientNews is false for a server with no tools that every client can reach.
func hasClientNews(target *result.Target) bool {
	isAffected := func(client result.Client) bool { return client.Effect != check.Works }
	clients := target.Clients()
	return len(clients) > 0 && (len(target.Server.ToolNames) > 0 || slices.ContainsFunc(clients, isAffected))
}

// clients writes a line for each group of clients.
func (c console) clients(target *result.Target, labelWidth int) {
	if !hasClientNews(target) {
		return
	}
	label, groups := "clients", groupClients(target.Clients())
	for _, g := range groups {
		look, who := effectLooks[g.effect], strings.Join(g.names, ", ")
		if g.counts && !target.HasNamedClients() {
			who = g.shortNames(groups)
		}
		switch {
		case g.isRead:
			look, who = look.withoutProof(), who+" (untested, from public sources)"
		case !g.counts:
			look.ink, who = dim, who+" (not named)"
		}
		text := who + ": " + g.loss
		if g.effect == check.Works {
			text = look.word + " in " + who
		}
		c.hanging("  "+c.Dim(pad(label, labelWidth))+c.paint(look.ink, look.mark)+" ", labelWidth+4, plain, text)
		label = ""
	}
}

// shortNames counts the clients of a group that counts, where their names would tell nothing.
func (g lossGroup) shortNames(groups []lossGroup) string {
	isAlone := !slices.ContainsFunc(groups, func(other lossGroup) bool { return other.counts && other.loss != g.loss })
	switch {
	case len(g.names) <= namedTools:
	case isAlone:
		return fmt.Sprintf("all %d tested clients", len(g.names))
	case g.effect == check.Works:
		return fmt.Sprintf("the other %d", len(g.names))
	}
	return strings.Join(g.names, ", ")
}

// withoutProof is the look of an effect on a client that was only read, which gets no tick and no cross.
func (l look) withoutProof() look {
	if l == effectLooks[check.Works] {
		return look{"-", dim, "no known fault"}
	}
	return look{"?", dim, l.word}
}

// harmedBy words what a group of findings does to clients, the tested ones first.
func harmedBy(target *result.Target, g group) string {
	var all check.Harms
	for _, finding := range g {
		all = all.With(finding.Clients)
	}
	harms := all.List()
	var tested, untested []string
	for _, effect := range losses {
		var run, read []string
		for _, harm := range harms {
			switch {
			case harm.Effect != effect:
			case target.Client(harm.Client).Evidence == result.Read:
				read = append(read, harm.Client)
			default:
				run = append(run, harm.Client)
			}
		}
		start := effectLooks[effect].word + " in "
		if run != nil {
			tested = append(tested, start+strings.Join(run, ", "))
		}
		if read != nil {
			untested = append(untested, start+strings.Join(read, ", ")+" (untested)")
		}
	}
	return strings.Join(append(tested, untested...), "; ")
}
