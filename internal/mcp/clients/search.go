package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema"
)

// search looks for one trait in one listing, for all the clients that have it.
type search struct {
	*trait
	listing *listing
	// victims are the clients that read the current page. The next two fields sum them up.
	victims    []victim
	harms      check.Harms
	losesAnSDK bool

	// Of the current tool: how many problems it had before this search, how often
	// the trait has been found in it, and whether that has added a problem.
	known, found int
	added        bool

	// names is like that of the listing, for the names that the client has rewritten or given to a later tool.
	names map[string]int
	// compiled holds the output schemas that the client has compiled, by their $id.
	compiled map[string]*digest
	// retried means that the client has asked for the current page again, less strictly.
	retried bool
}

// victim is a client, and what a trait does to it.
type victim struct {
	*forecast
	effect check.Effect
}

func harmsTo(victims []victim) check.Harms {
	var harms []check.Harm
	for _, v := range victims {
		if v.effect != check.Works {
			harms = append(harms, check.Harm{Client: v.name, Effect: v.effect})
		}
	}
	return check.HarmsOf(harms...)
}

func losesAnSDK(victims []victim) bool {
	return slices.ContainsFunc(victims, func(v victim) bool { return v.officialSDK && v.effect == check.ServerLost })
}

// strike records the trait's effect on a tool.
func (s *search) strike(index int) {
	for _, v := range s.victims {
		if v.effect != check.Works {
			v.strike(index, v.effect)
		}
	}
}

// at reports the trait at a pointer into the current tool.
func (s *search) at(pointer string, message func() check.Text) {
	s.strike(s.listing.tool.Index)
	s.tell(func() string { return pointer }, message)
}

// atNode reports the trait at a subschema of a field, or at one of its keywords.
func (s *search) atNode(field string, n *schema.Node, keyword string, message func() check.Text) {
	s.strike(s.listing.tool.Index)
	s.tell(lint.Place(field, n, keyword), message)
}

// says returns a message that is one of this package's constant phrases.
func says(phrase string) func() check.Text { return func() check.Text { return check.Line(phrase) } }

// tell makes a finding of the trait, or adds its harms to one that says the same.
func (s *search) tell(pointer func() string, message func() check.Text) {
	t := s.listing.tool.Tool
	s.found++
	if s.found <= result.MaxPerEntry {
		if same := s.sameProblem(t.Problems[:s.known], pointer); same != nil {
			s.blame(same)
			return
		}
	} else if !s.added {
		return // like the first ones, it is most likely counted under another rule
	}
	s.added = true
	t.Add(lint.Problem{Rule: weighed(s.rule, s.losesAnSDK), Pointer: pointer, Message: message, Harms: s.harms})
}

func (s *search) sameProblem(problems []lint.Problem, pointer func() string) *lint.Problem {
	for i, problem := range problems {
		isAlike := problem.Rule.ID == s.rule.ID || slices.Contains(s.restates, problem.Rule.ID)
		if isAlike && problem.Pointer() == pointer() {
			return &problems[i]
		}
	}
	return nil
}

func (s *search) blame(problem *lint.Problem) {
	problem.Rule = weighed(problem.Rule, s.losesAnSDK)
	problem.Harms = problem.Harms.With(s.harms)
}

// weighed returns the rule, raised to a review if an official SDK loses the server.
func weighed(rule *check.Rule, losesAnSDK bool) *check.Rule {
	if !losesAnSDK || rule.Level != check.Note {
		return rule
	}
	raised := *rule
	raised.Level = check.Review
	return &raised
}

// inWholeList reports a trait that belongs to no tool, for some of the victims.
func (s *search) inWholeList(victims []victim, subject, message check.Text) {
	if len(victims) == 0 {
		return
	}
	for _, v := range victims {
		v.forecast.effect = v.forecast.effect.Worse(v.effect)
	}
	harms := harmsTo(victims)
	exchange := s.listing.server.Exchange
	for i, known := range exchange {
		if known.Subject == subject && slices.Contains(s.restates, known.Rule) {
			exchange[i].Clients = known.Clients.With(harms)
			return
		}
	}
	finding := weighed(s.rule, losesAnSDK(victims)).At(subject, "%s", message)
	finding.Clients = harms
	s.listing.add(finding)
}
