package schema

import (
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/check"
)

// checks holds, for each type, the checks of the keywords that apply to it.
func checks(kind kinds) []func(*differ, *match) {
	switch kind {
	case kindString:
		return []func(*differ, *match){(*differ).comparePattern}
	case kindArray:
		return []func(*differ, *match){(*differ).compareUniqueness, (*differ).compareContains, (*differ).compareItems}
	case kindObject:
		return []func(*differ, *match){
			(*differ).compareProperties, (*differ).compareRequired, (*differ).compareDependents,
			(*differ).compareOtherProperties, (*differ).compareNames, (*differ).compareDependentSchemas,
		}
	}
	return []func(*differ, *match){(*differ).compareDivisors}
}

// match compares two alternatives for the values of one type.
func (d *differ) match(key matchKey) *match {
	if m := d.matches[key]; m != nil {
		return m
	}
	m := &match{matchKey: key}
	d.matches[key] = m
	d.allMatches = append(d.allMatches, m)
	d.spend(stepsPerPair + len(m.pinned.nodes) + len(m.now.nodes))
	d.compareBounds(m)
	for _, compare := range checks(key.kind) {
		compare(d, m)
	}
	m.narrowIfNew("not")
	d.compareConditions(m)
	return m
}

func (m *match) narrow(message check.Text) {
	m.breaks = append(m.breaks, change{kind: Narrowed, message: message})
}

func (m *match) isNew(keyword string) bool { return m.now.has(keyword) && !m.pinned.has(keyword) }

func (m *match) narrowIfNew(keyword string) {
	if m.isNew(keyword) {
		m.narrow(check.Textf("is narrowed by a new %q", keyword))
	}
}

func (d *differ) comparePattern(m *match) {
	if m.isNew("pattern") {
		m.narrow(check.Textf("is narrowed by a new pattern"))
	}
}

// mayHold reports whether a pinned array can have this many items.
func (d *differ) mayHold(s *shape, count int) bool {
	most := d.reach(s, boundKeyword{kind: kindArray, keyword: "maxItems", side: upper})
	return !most.tighter(size(count), upper)
}

func isUnique(n *node) bool { return n.Keywords["uniqueItems"] == true }

func (d *differ) compareUniqueness(m *match) {
	isNew := slices.ContainsFunc(m.now.nodes, isUnique) && !slices.ContainsFunc(m.pinned.nodes, isUnique)
	if isNew && d.mayHold(m.pinned, 2) {
		m.narrow(check.Textf("is narrowed by uniqueItems"))
	}
}

// containsRange returns how many items must and may match a node's "contains".
func containsRange(n *node) (least, most int) {
	count := func(keyword string, otherwise int) int {
		value := number(valueOf(n, keyword))
		if value == nil {
			return otherwise
		}
		approximate, _ := value.Float64()
		return int(max(0, min(approximate, endless)))
	}
	return count("minContains", 1), count("maxContains", endless)
}

func (d *differ) compareContains(m *match) {
	pinned, now := m.pinned.under("contains"), m.now.under("contains")
	wasLeast, wasMost := 0, endless
	for _, n := range pinned {
		least, most := containsRange(n.Parent)
		wasLeast, wasMost = max(wasLeast, least), min(wasMost, most)
	}
	for _, n := range now {
		least, most := containsRange(n.Parent)
		if least > wasLeast || (most < wasMost && d.mayHold(m.pinned, most+1)) {
			m.narrow(check.Textf("is narrowed by contains, minContains or maxContains"))
		}
	}
	if len(pinned) > 0 {
		d.descend(m, step{keyword: "contains"}, pinned, now, roleCondition)
	}
}

func (d *differ) compareItems(m *match) {
	length := max(m.pinned.tupleLength(), m.now.tupleLength())
	for i := 0; i <= length && d.mayHold(m.pinned, i+1); i++ {
		if !d.spend(len(m.pinned.nodes) + len(m.now.nodes)) {
			return
		}
		to := step{keyword: "items"}
		if i < length {
			to.name = new(strconv.Itoa(i))
		}
		d.descend(m, to, m.pinned.item(i), m.now.item(i), m.role.below())
	}
}

// itemsOf returns the schemas of an array's first items, and of the rest, in
// the forms of any draft.
func itemsOf(n *node) (tuple, rest []*node) {
	if _, isList := n.Keywords["items"].([]any); isList {
		return n.Under("items"), n.Under("additionalItems")
	}
	return n.Under("prefixItems"), n.Under("items")
}

// itemOf returns the schema that a node has for one item, if it has one.
func itemOf(n *node, index int) []*node {
	tuple, rest := itemsOf(n)
	if index < len(tuple) {
		return tuple[index : index+1]
	}
	return rest
}

func (s *shape) tupleLength() int {
	length := 0
	for _, n := range s.nodes {
		tuple, _ := itemsOf(n)
		length = max(length, len(tuple))
	}
	return length
}

// item returns the schemas that apply to one item.
func (s *shape) item(index int) []*node {
	var nodes []*node
	for _, n := range s.nodes {
		nodes = append(nodes, itemOf(n, index)...)
	}
	if len(nodes) == 0 {
		return s.under("unevaluatedItems")
	}
	return nodes
}

// compareConditions compares the branches of an "if" that has not changed.
func (d *differ) compareConditions(m *match) {
	pinned, now := m.pinned.under("if"), m.now.under("if")
	for _, before := range pinned {
		same := func(after *node) bool { return d.spend(1) && d.whole(before) == d.whole(after) }
		sameBranches := func(after *node) bool { return same(after) && d.whole(before.Parent) == d.whole(after.Parent) }
		i := slices.IndexFunc(now, sameBranches)
		if i < 0 {
			i = slices.IndexFunc(now, same)
		}
		for _, keyword := range [...]string{"then", "else"} {
			if i >= 0 && before.Parent.Has(keyword) {
				d.descend(m, step{keyword: keyword}, before.Parent.Under(keyword), now[i].Parent.Under(keyword), roleCondition)
			}
		}
	}
}
