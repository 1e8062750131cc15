// Package clients predicts what real MCP clients make of a server's tools.
//
// A profile is data: it names the traits that a client cannot take, and the effect
// of each. A trait models one mechanism, such as a validator, a schema compiler or
// a rewriting of names, and clients that share the mechanism share the trait. The
// program in tools/measure holds the measured profiles to the real clients.
package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// profile describes one client.
type profile struct {
	name, version string
	// date is the day on which the client was last measured, or its sources read.
	date     string
	evidence string
	// library tells a library from an agent CLI.
	library bool
	// officialSDK makes the loss of a server a review.
	officialSDK bool
	// modern says where the client speaks 2026-07-28 if the server does.
	modern transports
	traits []weakness
}

type transports int

const (
	nowhere transports = iota
	onStdio
	everywhere
)

func (p *profile) isModernWith(server *Server) bool {
	return p.modern == everywhere || (p.modern == onStdio && !server.HTTP)
}

// weakness is what a trait does to one client.
type weakness struct {
	trait  *trait
	effect check.Effect
}

// trait is something in a tool list that some clients cannot take.
type trait struct {
	// rule is the rule of the trait's findings. Several traits can share one. With
	// none, the trait only says whom a finding of lint harms.
	rule *check.Rule
	// summary describes such a list, in the compatibility table.
	summary string
	// restates lists rules that may have reported the same place already. The harm
	// then goes on that finding, so one fault has one finding and needs one waiver.
	restates []string
	// only limits the trait to the listings of one era.
	only era

	// inTool looks for the trait in one tool, and inList in the list as a whole.
	inTool func(*search, *tool)
	inList func(*search)
	// pagesRead, if set, says how many of the pages the client asks for.
	pagesRead func(*listing) int
	// maxTools, if set, is the most tools that the client takes from all its servers.
	maxTools int
}

type era int

const (
	bothEras era = iota
	handshakeEra
	modernEra
)

// profiles holds every client, in the order of reports.
var profiles = slices.Concat(measuredProfiles, readProfiles)

// Names returns the names of all clients: the measured ones, and then those that were read.
func Names() []string {
	var names []string
	for _, p := range profiles {
		names = append(names, p.name)
	}
	return names
}

// Rules returns the rules about clients.
func Rules() []check.Rule {
	rules := []check.Rule{ruleHandshake}
	for _, p := range profiles {
		for _, w := range p.traits {
			rule := w.trait.rule
			if rule != nil && !slices.ContainsFunc(rules, func(known check.Rule) bool { return known.ID == rule.ID }) {
				rules = append(rules, *rule)
			}
		}
	}
	return rules
}

// Refusers returns the clients with read evidence that would refuse a tool or the
// whole list, going by the findings that are not waived.
func Refusers(findings []check.Finding) []string {
	refuses := map[string]bool{}
	for _, finding := range findings {
		for _, harm := range finding.Clients.List() {
			if !finding.Waived && harm.Effect != check.Changed {
				refuses[harm.Client] = true
			}
		}
	}
	var names []string
	for _, p := range profiles {
		if p.evidence == result.Read && refuses[p.name] {
			names = append(names, p.name)
		}
	}
	return names
}

// ToolLimit is the most tools that a client takes from all its servers together.
type ToolLimit struct {
	// Harm is what happens with more.
	check.Harm
	Max int
}

// ToolLimits returns the limit of each client that has one.
func ToolLimits() []ToolLimit {
	var limits []ToolLimit
	for _, p := range profiles {
		for _, w := range p.traits {
			if w.trait.maxTools > 0 {
				limits = append(limits, ToolLimit{check.Harm{Client: p.name, Effect: w.effect}, w.trait.maxTools})
			}
		}
	}
	return limits
}
