package clients

import (
	"context"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
)

// listing is the state of the judging of one listing.
type listing struct {
	mcp.Listing
	server   *Server
	searches []*search
	// page is the index of the current tool's page, and pageEnd that of the first tool after it.
	page, pageEnd int
	// findings are those about the list as a whole.
	findings []check.Finding
	// names maps each name so far to the first tool that has it.
	names map[string]int
	// toolNames holds the name of each tool so far.
	toolNames []string
	labels    []check.Text
	tool      tool
}

// judgeListing returns the findings of lint and of the traits, and fills the forecasts
// of the clients that get this listing. Both work on one parse of each schema.
func judgeListing(ctx context.Context, server *Server, listed *mcp.Listing, forecasts []*forecast) []check.Finding {
	l := &listing{Listing: *listed, server: server, page: -1, names: make(map[string]int, len(listed.Tools))}
	if sum(l.ToolPages) != len(l.Tools) {
		l.ToolPages = []int{len(l.Tools)} // the caller does not know the pages
	}
	for _, f := range forecasts {
		l.enrol(f)
	}
	for _, s := range l.searches {
		if s.inList != nil {
			s.inList(s)
		}
	}
	findings := lint.Judge(ctx, l.Listing, lint.Options{HTTP: server.HTTP, Inspect: l.inspect})
	return append(findings, l.findings...)
}

// enrol adds a client to the search for each of its traits.
func (l *listing) enrol(f *forecast) {
	otherEra := modernEra
	if f.isModernWith(l.server) && l.Revision.Has(mcp.Discover) {
		otherEra = handshakeEra
	}
	f.listing, f.pages = l, len(l.ToolPages)
	for _, w := range f.traits {
		if w.trait.only == otherEra {
			continue
		}
		if w.trait.pagesRead != nil {
			f.pages = min(f.pages, w.trait.pagesRead(l))
		}
		s := l.searchFor(w.trait)
		s.victims = append(s.victims, victim{f, w.effect})
	}
	f.reach = sum(l.ToolPages[:f.pages])
}

func (l *listing) searchFor(wanted *trait) *search {
	i := slices.IndexFunc(l.searches, func(s *search) bool { return s.trait == wanted })
	if i >= 0 {
		return l.searches[i]
	}
	s := &search{trait: wanted, listing: l, names: map[string]int{}, compiled: map[string]*digest{}}
	l.searches = append(l.searches, s)
	return s
}

func (l *listing) inspect(judged *lint.Tool) {
	if judged.Index >= l.pageEnd {
		l.turnPage(judged.Index)
	}
	l.tool = newTool(judged)
	l.toolNames = append(l.toolNames, l.tool.name.Str())
	l.tool.firstOfName = l.firstOfName(&l.tool)
	for _, s := range l.searches {
		if s.inTool != nil && len(s.victims) > 0 {
			s.found, s.added, s.known = 0, false, len(judged.Problems)
			s.inTool(s, &l.tool)
		}
	}
	l.tool = tool{}
}

func (l *listing) firstOfName(t *tool) int {
	if t.name.Kind() != jsondoc.String {
		return t.Index
	}
	if first, isKnown := l.names[t.name.Str()]; isKnown {
		return first
	}
	l.names[t.name.Str()] = t.Index
	return t.Index
}

// turnPage moves on to the page of a tool, and leaves behind the clients that never ask for it.
func (l *listing) turnPage(index int) {
	for index >= l.pageEnd {
		l.page++
		l.pageEnd += l.ToolPages[l.page]
	}
	for _, s := range l.searches {
		s.victims = slices.DeleteFunc(s.victims, func(v victim) bool { return index >= v.reach })
		s.harms = harmsTo(s.victims)
		s.losesAnSDK = losesAnSDK(s.victims)
		s.retried = false
	}
}

// add records a finding about the whole list, or its harms if another trait has made the same.
func (l *listing) add(finding check.Finding) {
	for i, known := range l.findings {
		if known.Rule != finding.Rule || known.Subject != finding.Subject {
			continue
		}
		l.findings[i].Clients = known.Clients.With(finding.Clients)
		if known.Level == check.Note {
			l.findings[i].Level = finding.Level
		}
		return
	}
	l.findings = append(l.findings, finding)
}

// label returns the name that a report shows for a tool.
func (l *listing) label(index int) check.Text {
	if l.labels == nil {
		l.labels = make([]check.Text, len(l.Tools))
	}
	if l.labels[index].IsZero() {
		l.labels[index] = lint.Label(index, l.Tools[index])
	}
	return l.labels[index]
}

func sum(sizes []int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}
