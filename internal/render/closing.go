package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// clientTally sorts the clients that count by the worst that they meet on any of some targets.
type clientTally struct{ working, losing, unknown, toldLess []string }

func tallyClients(targets []*result.Target) clientTally {
	var names []string
	worst := map[string]check.Effect{}
	for _, target := range targets {
		for _, client := range target.Clients() {
			if !client.Counts {
				continue
			}
			if worst[client.Name] == "" {
				names = append(names, client.Name)
			}
			worst[client.Name] = worst[client.Name].Worse(client.Effect)
		}
	}
	var tally clientTally
	for _, name := range names {
		switch effect := worst[name]; {
		case effect.IsLoss():
			tally.losing = append(tally.losing, name)
		case effect == check.Unknown:
			tally.unknown = append(tally.unknown, name)
		case effect == check.Changed:
			tally.toldLess = append(tally.toldLess, name)
		default:
			tally.working = append(tally.working, name)
		}
	}
	return tally
}

// troubles words the clients that do not simply work.
func (t clientTally) troubles() []string {
	return slices.Concat(
		clause(t.losing, "loses something", "lose something"),
		clause(t.toldLess, "tells its model less", "tell their models less"),
		clause(t.unknown, "is unknown", "are unknown"),
	)
}

// clause says something of some clients, or returns nil for none. A lone client is named.
func clause(names []string, ofOne, ofSeveral string) []string {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{names[0] + " " + ofOne}
	}
	return []string{fmt.Sprintf("%d clients %s", len(names), ofSeveral)}
}

// withClients adds the troubles of a target's clients to a summary.
func withClients(summary string, target *result.Target) string {
	parts := append([]string{summary}, tallyClients([]*result.Target{target}).troubles()...)
	return joinFilled("; ", parts...)
}

// closingOf says in sentences what the clients get, and what the run left out. It may return "".
func closingOf(run *result.Run) string {
	tally := tallyClients(run.Targets)
	gain := gainOf(run.Targets)
	var sentences []string
	clauses := slices.Concat(clause(tally.working, "gets "+gain, "get "+gain), tally.troubles())
	if len(clauses) > 0 {
		sentences = append(sentences, strings.Join(clauses, "; ")+".")
	}
	for _, target := range run.Targets {
		if caveat := target.Caveat.String(); caveat != "" && !slices.Contains(sentences, caveat) {
			sentences = append(sentences, caveat)
		}
	}
	return strings.Join(sentences, " ")
}

// gainOf words what a client gets that works on all the targets.
func gainOf(targets []*result.Target) string {
	tools := 0
	for _, target := range targets {
		if slices.ContainsFunc(target.Steps, func(step result.Step) bool { return step.Call != nil }) {
			return "each result whole"
		}
		tools += len(target.Server.ToolNames)
	}
	switch tools {
	case 0:
		return "through all that was checked"
	case 1:
		return "the one tool"
	}
	return fmt.Sprintf("all %d tools", tools)
}
