package schema

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// report returns the changes under root. A definition that many places share is
// reported once, by the shortest way to it.
func (d *differ) report(root *pair) []Change {
	type visit struct {
		pair    *pair
		cleared bool
	}
	var changes []Change
	queue := []*place{{child: child{pair: root}}}
	seenPairs, seenMatches := map[visit]bool{{pair: root}: true}, map[*match]*place{}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if at.pair.suspect && !at.cleared && !isSimple(at.pair) {
			at.cleared = d.searchAt(at.pair, 0).clears()
		}
		here := findings{breaks: slices.Clone(at.pair.breaks)}
		for _, c := range at.pair.choices {
			m := d.best(c)
			if earlier := seenMatches[m]; earlier != nil && (at.cleared || !earlier.cleared) {
				here.isExplained = here.isExplained || len(m.breaks) > 0
				continue
			}
			seenMatches[m] = at
			d.gather(&here, c, m)
			for _, next := range m.children {
				key := visit{next.pair, at.cleared && next.pair.suspect}
				if !seenPairs[key] {
					seenPairs[key] = true
					queue = append(queue, &place{parent: at, child: next, cleared: key.cleared})
				}
			}
		}
		for _, ch := range d.conclude(at, here) {
			changes = append(changes, Change{Kind: ch.kind, Message: ch.message, at: at, step: ch.step, isOutput: d.isOutput})
		}
	}
	return d.withUnexplained(queue, changes)
}

// findings are what the keywords suggest at one place.
type findings struct {
	breaks, additions []change
	doubts            []string
	// isExplained means that a break of this place was reported by another way to it.
	isExplained bool
}

func (d *differ) gather(here *findings, c *choice, best *match) {
	for _, ch := range best.breaks {
		if ch.kind == Removed && !d.isOutput && d.hasMoved(c, *ch.step.name) {
			ch.kind, ch.message = Narrowed, check.Textf("is no longer accepted in every case")
		}
		here.breaks = append(here.breaks, ch)
	}
	here.additions = append(here.additions, best.additions...)
	here.doubts = append(here.doubts, best.doubts...)
}

// hasMoved reports whether a property now stands in a condition, or in another
// member of a union that asks no more of a caller.
func (d *differ) hasMoved(c *choice, name string) bool {
	declares := func(n *node) bool { return propertyOf(n, name) != nil }
	asksMore := func(ch change) bool { return ch.kind == Required }
	return slices.ContainsFunc(c.candidates, func(m *match) bool {
		return d.spend(len(m.now.nodes)+len(m.breaks)) && slices.ContainsFunc(spread(m.now.nodes, branchKeywords), declares) &&
			!slices.ContainsFunc(m.breaks, asksMore) && !d.forbids(m.now, name)
	})
}

// conclude weighs what the keywords suggest against what the search found.
func (d *differ) conclude(at *place, here findings) []change {
	suggested := len(here.breaks)
	breaks := slices.DeleteFunc(here.breaks, func(ch change) bool {
		if d.isOutput {
			return ch.kind == Narrowed
		}
		// A server ignores a parameter that it has removed, even where its schema lets it through.
		return at.cleared && ch.kind != Removed
	})
	isBroken := here.isExplained || len(breaks) > 0
	isInDoubt := !d.isOutput && (len(breaks) < suggested || len(here.doubts) > 0)
	at.doubts = here.doubts
	changes := slices.Concat(breaks, here.additions, keywordChanges(at.pair.changed, isBroken || isInDoubt))
	if isInDoubt {
		changes = append(changes, unprovedChange(at.pair.changed, here.doubts))
	}

	// The alternatives of a union can share a property, and its change.
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(changes, func(ch change) bool {
		key := [2]string{"", ch.message.String()}
		if ch.step.name != nil {
			key[0] = *ch.step.name
		}
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

func unprovedChange(changed, doubts []string) change {
	constraints := slices.DeleteFunc(slices.Clone(changed), func(keyword string) bool { return !slices.Contains(constraintKeywords, keyword) })
	if len(constraints)+len(doubts) == 0 {
		return change{kind: Unproved, message: check.Textf("changed, and no refused value was found")}
	}
	list := strings.Join(sortedSet(append(constraints, doubts...)), ", ")
	return change{kind: Unproved, message: check.Textf("%s changed, and no refused value was found", list)}
}

// withUnexplained adds a break for each place with a refused value that no break
// at or below it accounts for. places holds each place after its parent.
func (d *differ) withUnexplained(places []*place, changes []Change) []Change {
	explained := map[*pair]bool{}
	var explain func(p *pair)
	explain = func(p *pair) {
		if explained[p] {
			return
		}
		explained[p] = true
		for _, m := range p.parents {
			for _, c := range m.choices {
				explain(c.owner)
			}
		}
	}
	for _, change := range changes {
		if change.Kind.Breaks() {
			explain(change.at.pair)
		}
	}
	// In a recursive schema a value is refused at several places, and one with doubts is the cause.
	for _, needsDoubts := range []bool{true, false} {
		for _, at := range slices.Backward(places) {
			isRefused := !at.cleared && at.pair.search != nil && len(at.pair.search.witnesses) > 0
			if isRefused && !explained[at.pair] && (len(at.doubts) > 0 || !needsDoubts) {
				explain(at.pair)
				changes = append(changes, Change{Kind: Narrowed, Message: refusalOf(at.doubts), at: at})
			}
		}
	}
	// A doubt adds nothing to a break at or below its place.
	return slices.DeleteFunc(changes, func(change Change) bool {
		return change.Kind == Unproved && explained[change.at.pair] && !change.at.cleared
	})
}

func refusalOf(doubts []string) check.Text {
	if len(doubts) == 0 {
		return check.Textf("no longer accepts some values")
	}
	return check.Textf("is narrowed by a change to %s", strings.Join(sortedSet(doubts), ", "))
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// best returns the candidate that accepts all that the pinned alternative did,
// if there is one, and that is most like it.
func (d *differ) best(c *choice) *match {
	return slices.MinFunc(c.candidates, func(a, b *match) int { return slices.Compare(d.distance(a), d.distance(b)) })
}

// distance ranks a match by whether it is suspect, then by the number of its
// differences, then by whether its text differs at all.
func (d *differ) distance(m *match) []int {
	suspect, differences, rewritten := 0, len(m.breaks)+len(m.additions), 1
	if m.suspect {
		suspect = 1
	}
	for _, next := range m.children {
		if next.pair.suspect || len(next.pair.changed) > 0 {
			differences++
		}
	}
	if slices.EqualFunc(m.pinned.nodes, m.now.nodes, func(a, b *node) bool { return d.whole(a) == d.whole(b) }) {
		rewritten = 0
	}
	return []int{suspect, differences, rewritten}
}

// keywordChanges words the keywords that differ at one place. Where a break or a
// doubt is reported, that accounts for the constraints.
func keywordChanges(keywords []string, isBroken bool) []change {
	var changes []change
	var names []string
	for _, keyword := range keywords {
		constrains := keyword == falseKeyword || slices.Contains(constraintKeywords, keyword)
		switch {
		case keyword == "description":
			changes = append(changes, change{kind: DescriptionChanged, message: check.Textf("the description changed")})
		case keyword == "title":
			changes = append(changes, change{kind: TitleChanged, message: check.Textf("the title changed")})
		case keyword == "$schema":
			changes = append(changes, change{kind: DialectChanged, message: check.Textf("$schema changed")})
		case constrains && isBroken:
		case keyword == falseKeyword:
			names = append(names, "whether it is allowed")
		case constrains || slices.Contains(otherKeywords, keyword):
			names = append(names, keyword)
		default:
			names = append(names, "another keyword")
		}
	}
	if len(names) > 0 {
		changes = append(changes, change{kind: OtherChange, message: check.Textf("%s changed", strings.Join(sortedSet(names), ", "))})
	}
	return changes
}
