package pin

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dryfit/dryfit/internal/mcp"
)

// era is named after the request that starts it.
type era string

const (
	discover   era = "discover"
	initialize era = "initialize"
	// anyEra is that of a saved list, and of a pin that names none. It has no templates.
	anyEra era = ""
)

// eras are newest first.
var eras = []era{discover, initialize}

// NamesEras reports whether the snapshot knows its eras, and so its templates.
func (s Snapshot) NamesEras() bool { return s[anyEra] == nil }

// in returns the offer of an era or, if there is none, the only offer.
func (s Snapshot) in(wanted era) *offer {
	return cmp.Or(s[wanted], s[discover], s[initialize], s[anyEra], new(offer))
}

// Next returns what the pin is to hold after an exchange. It keeps an era that was not tried.
// A partial list would look like removed entries, so isWhole is false if a list that the pin
// holds was not read. The tools and prompts of the newest era must have been.
func (s Snapshot) Next(seen mcp.Observation) (next Snapshot, isWhole bool) {
	next, isWhole = Snapshot{}, seen.ToolsRead && seen.PromptsRead
	add := func(listing mcp.Listing, areRead ...bool) {
		era := initialize
		if listing.Revision.Has(mcp.Discover) {
			era = discover
		}
		next[era] = capture(listing)
		for l, isRead := range areRead {
			if !isRead {
				next[era].entries[l] = nil
				isWhole = isWhole && (s[era] == nil || len(s[era].entries[l]) == 0)
			}
		}
	}
	add(seen.Listing, true, true, seen.TemplatesRead)
	if seen.OlderToolsRead {
		add(*seen.Older, true, seen.OlderPromptsRead, seen.OlderTemplatesRead)
	}
	for era, support := range map[era]mcp.Support{discover: seen.Modern, initialize: seen.Handshake} {
		switch {
		case s[era] == nil || next[era] != nil:
		case support == mcp.Untried:
			next[era] = s[era]
		case era == initialize && support.Exists(): // other clients fall back to this one
			isWhole = false
		}
	}
	return next, isWhole
}

// WithTools returns the snapshot with a saved list of tools. Such a list says nothing about
// the rest, which stays as pinned. Where the eras differ, it is that of the older.
func (s Snapshot) WithTools(saved mcp.Listing) Snapshot {
	next, listed := maps.Clone(s), capture(saved).entries[tools]
	if len(s) == 0 {
		next = Snapshot{anyEra: new(offer)}
	}
	for era, offered := range next {
		if areSame(offered.entries[tools], s.in(initialize).entries[tools]) {
			changed := *offered
			changed.entries[tools] = listed
			next[era] = &changed
		}
	}
	return next
}

// IsSameServer reports whether other has at least half of the snapshot's tools. For a
// server without tools, its prompts or else its templates decide.
func (s Snapshot) IsSameServer(other Snapshot) bool {
	for l := range lists {
		names := func(of Snapshot) map[string][]entry {
			return byName(slices.Concat(of.in(discover).entries[l], of.in(initialize).entries[l]))
		}
		pinned, others, shared := names(s), names(other), 0
		for name := range pinned {
			if others[name] != nil {
				shared++
			}
		}
		if len(pinned) > 0 {
			return 2*shared >= len(pinned)
		}
	}
	return true
}
