package rehearsal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// Offer is a tool as a client gives it to a model.
type Offer struct {
	// Name is without the client's prefix for the server.
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	// CallError says why a valid call failed, if one was tried.
	CallError string `json:"callError"`
}

// Harm is what happened to one tool.
type Harm struct {
	Tool string
	// How names at most a parameter, except for a call, where it is the client's own message.
	How string
}

// Outcome is what a client made of one server.
type Outcome struct {
	// ServerLost means that the server has tools, and none was offered.
	ServerLost bool
	// Lost names the tools that were not offered. One with no name is given by its place, as in a report.
	Lost             []string
	Failing, Changed []Harm
}

// Effect returns the worst that happened.
func (o Outcome) Effect() check.Effect {
	switch {
	case o.ServerLost:
		return check.ServerLost
	case len(o.Lost) > 0:
		return check.ToolLost
	case len(o.Failing) > 0:
		return check.CallFails
	case len(o.Changed) > 0:
		return check.Changed
	}
	return check.Works
}

// CompareOffers holds what a client offered against what the server listed.
func CompareOffers(tools []jsondoc.Value, offers []Offer) Outcome {
	outcome := Outcome{ServerLost: len(tools) > 0 && len(offers) == 0}
	for i, offer := range pair(tools, offers) {
		name := cmp.Or(tools[i].Get("name").Str(), fmt.Sprintf("tools[%d]", i))
		if offer == nil {
			outcome.Lost = append(outcome.Lost, name)
			continue
		}
		if offer.CallError != "" {
			outcome.Failing = append(outcome.Failing, Harm{name, offer.CallError})
		}
		if how := change(tools[i], *offer); how != "" {
			outcome.Changed = append(outcome.Changed, Harm{name, how})
		}
	}
	return outcome
}

// label is what a tool is recognized by.
type label struct{ name, letters, description string }

func labelOf(name, description string) label {
	return label{name, lettersOf(name), strings.TrimSpace(description)}
}

// pair returns the offer for each tool, or nil. It must not assume how a client
// rewrites names, since that is what it measures. So it pairs the surest first: the
// same text, then the same letters in the name, and last the most alike of the rest.
func pair(tools []jsondoc.Value, offers []Offer) []*Offer {
	listed := make([]label, len(tools))
	for i, tool := range tools {
		listed[i] = labelOf(tool.Get("name").Str(), tool.Get("description").Str())
	}
	paired := make([]*Offer, len(tools))
	waiting := make([]*Offer, len(offers))
	for i := range offers {
		waiting[i] = &offers[i]
	}
	for _, keyOf := range []func(label) label{
		func(l label) label { return l },
		func(l label) label { return label{letters: l.letters, description: l.description} },
	} {
		waiting = pairEqual(listed, paired, waiting, keyOf)
	}
	for _, offer := range waiting {
		offered := labelOf(offer.Name, offer.Description)
		best, bestScore := -1, 0
		for i := range listed {
			if paired[i] != nil {
				continue
			}
			if score := likeness(listed[i], offered); score > bestScore {
				best, bestScore = i, score
			}
		}
		if best >= 0 {
			paired[best] = offer
		}
	}
	return paired
}

// pairEqual gives each offer to the first free tool with its key, and returns the offers that are left.
func pairEqual(listed []label, paired, offers []*Offer, keyOf func(label) label) (left []*Offer) {
	free := map[label][]int{}
	for i, tool := range listed {
		if paired[i] == nil {
			free[keyOf(tool)] = append(free[keyOf(tool)], i)
		}
	}
	for _, offer := range offers {
		key := keyOf(labelOf(offer.Name, offer.Description))
		if len(free[key]) == 0 {
			left = append(left, offer)
			continue
		}
		paired[free[key][0]] = offer
		free[key] = free[key][1:]
	}
	return left
}

// likeness scores a tool whose name was cut or given a hash, or whose description was cut or added to.
func likeness(tool, offer label) int {
	const sameName, sameDescription, sameOpening = 1000, 2000, 500
	score := 1 + sharedStart(tool.letters, offer.letters) + sharedEnd(tool.letters, offer.letters)
	if tool.letters == offer.letters {
		score += sameName
	}
	opening := tool.description[:min(len(tool.description), 40)]
	switch {
	case tool.description == offer.description:
		score += sameDescription
	case opening != "" && strings.Contains(offer.description, opening):
		score += sameOpening
	}
	return score
}

// lettersOf keeps the ASCII letters and digits of a name, which no client rewrites.
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.In(r, unicode.Letter, unicode.Digit) {
			return -1
		}
		return r
	}, name)
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedEnd(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
