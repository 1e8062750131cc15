package lint

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
)

// search runs one analyzer in a pass, for all the clients that have its trait and one limit.
type search struct {
	*analyzer
	*pass
	limit int
	// alike lists the rules whose problem the trait joins, if it is at the same place.
	alike []string
	// all are the clients, and affected those that read the current page. harms sums them up.
	all, affected []affected
	harms         harms

	// renamed is like firstNamed, for a name that the client has rewritten or given to a later tool.
	renamed map[string]int
	// compiled holds the output schemas that the client has compiled, by their $id.
	compiled map[string]*digest
	// innerIDs holds each $id below the root of an output schema.
	innerIDs map[string]bool
	// retried means that the client has asked for the current page again, less strictly.
	retried bool
}

// affected is a client, and what a trait does to it.
type affected struct {
	client *reader
	effect check.Effect
}

// harms is what a problem does to clients.
type harms struct {
	check.Harms
	officialSDKLosesServer bool
}

func harmsTo(clients []affected) (h harms) {
	var list []check.Harm
	for _, a := range clients {
		if a.effect != check.Works {
			list = append(list, check.Harm{Client: a.client.Name, Effect: a.effect})
		}
		if a.client.OfficialSDK && a.effect == check.ServerLost {
			h.officialSDKLosesServer = true
		}
	}
	h.Harms = check.HarmsOf(list...)
	return h
}

func (h *harms) add(more harms) {
	h.Harms = h.With(more.Harms)
	h.officialSDKLosesServer = h.officialSDKLosesServer || more.officialSDKLosesServer
}

// enrol adds a client to the search for each of its traits.
func (p *pass) enrol(client *reader) {
	otherEra := clients.ModernEra
	if client.SpeaksModern(p.server.HTTP) && p.Revision.Has(mcp.Discover) {
		otherEra = clients.HandshakeEra
	}
	otherTransport := clients.OverHTTP
	if p.server.HTTP {
		otherTransport = clients.OverStdio
	}
	client.pass, client.pages = p, len(p.ToolPages)
	for _, reaction := range client.List {
		if reaction.Only == otherEra || reaction.Over == otherTransport {
			continue
		}
		s := p.searchFor(reaction)
		s.all = append(s.all, affected{client, reaction.Effect})
		if s.PagesRead != nil {
			client.pages = min(client.pages, s.PagesRead(s))
		}
	}
}

func (p *pass) searchFor(reaction clients.Reaction) *search {
	for _, s := range p.searches {
		if s.Trait.ID == reaction.Trait.ID && s.limit == reaction.Limit {
			return s
		}
	}
	s := &search{analyzer: analyzerOf(reaction.Trait), pass: p, limit: reaction.Limit}
	s.renamed, s.compiled, s.innerIDs = map[string]int{}, map[string]*digest{}, map[string]bool{}
	s.alike = s.Restates
	if s.Rule != nil {
		s.alike = slices.Concat(s.Restates, []string{s.Rule.ID})
	} else {
		p.followers = append(p.followers, s)
	}
	p.searches = append(p.searches, s)
	return s
}

// turnPage moves on to the page of a tool, and leaves behind the clients that never ask for it.
func (p *pass) turnPage(index int) {
	for index >= p.pageEnd {
		p.page++
		p.pageEnd += p.ToolPages[p.page]
	}
	for _, s := range p.searches {
		s.affected = readersOf(p.page, s.all)
		s.harms, s.retried = harmsTo(s.affected), false
	}
}

// readersOf returns those of the clients that ask for a page.
func readersOf(page int, clients []affected) []affected {
	return slices.DeleteFunc(slices.Clone(clients), func(a affected) bool {
		return page >= a.client.pages
	})
}

// affect books the trait's effect on a tool. No cap on findings applies to that.
func (s *search) affect(index int) {
	for _, a := range s.affected {
		if a.effect != check.Works {
			a.client.book(index, a.effect)
		}
	}
}

// found reports the trait in the current tool.
func (s *search) found(where place, text message) {
	s.affect(s.tool.index)
	s.state(where, text, s.harms)
}

// foundInList reports a trait that belongs to no tool, for some of the clients.
func (s *search) foundInList(clients []affected, subject, text check.Text) {
	if len(clients) == 0 {
		return
	}
	for _, a := range clients {
		a.client.effect = a.client.effect.Worse(a.effect)
	}
	for i, known := range s.server.Exchange {
		if known.Subject == subject && slices.Contains(s.Restates, known.Rule) {
			s.server.Exchange[i].Clients = known.Clients.With(harmsTo(clients).Harms)
			return
		}
	}
	s.state(place{subject: subject}, worded(text), harmsTo(clients))
}

// state puts the trait's harms on the problem at a place, which it reports if there is none.
func (s *search) state(where place, text message, h harms) {
	known := s.waiting.find(s.alike, where)
	if known == nil {
		known = s.report(s.Rule, where, text)
	}
	known.harms.add(h)
}

// isIn reports whether a problem is the trait of a follower.
func (s *search) isIn(found *problem) bool {
	return slices.Contains(s.Restates, found.rule.ID) &&
		strings.HasPrefix(found.place.pointer, inputSchema)
}
