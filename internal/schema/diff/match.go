package diff

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
)

// match compares two alternatives for the values of one type.
func (d *differ) match(key matchKey) *match {
	if m := d.matches[key]; m != nil {
		return m
	}
	m := &match{pinned: key.pinned, now: key.now, conditional: key.conditional}
	d.matches[key] = m
	d.spend(stepsPerPair + len(m.pinned.nodes) + len(m.now.nodes))
	d.compareBounds(m, key.kind)
	switch key.kind {
	case kindNumber, kindInteger:
		d.compareDivisors(m, key.kind)
	case kindString:
		m.narrowIfNew("pattern")
	case kindArray:
		d.compareItems(m)
	case kindObject:
		d.compareProperties(m)
		d.compareOtherProperties(m)
	}
	d.compareConditions(m)
	return m
}

func (m *match) narrow(message check.Text) {
	m.breaks = append(m.breaks, change{kind: Narrowed, message: message})
}

func (m *match) narrowIfNew(keyword string) {
	if m.now.has(keyword) && !m.pinned.has(keyword) {
		m.narrow(check.Textf("is narrowed by a new %s", keyword))
	}
}

func (d *differ) compareItems(m *match) {
	unique := func(n *node) bool { return n.Keywords["uniqueItems"] == true }
	if slices.ContainsFunc(m.now.nodes, unique) && !slices.ContainsFunc(m.pinned.nodes, unique) {
		m.narrow(check.Textf("is narrowed by uniqueItems"))
	}
	m.narrowIfNew("contains")
	if m.pinned.has("contains") {
		d.descend(m, step{keyword: "contains"}, m.pinned.under("contains"), m.now.under("contains"), true)
	}
	length := 0
	for _, n := range slices.Concat(m.pinned.nodes, m.now.nodes) {
		tuple, _ := itemsOf(n)
		length = max(length, len(tuple))
	}
	most := d.limitsOf(m.pinned)["maxItems"]
	for i := 0; i <= length && d.spend(len(m.pinned.nodes)+len(m.now.nodes)); i++ {
		if most.tighter(bound{value: big.NewRat(int64(i+1), 1)}, upper) {
			return // no caller could send this many
		}
		to := step{keyword: "items"}
		if i < length {
			to.name = new(strconv.Itoa(i))
		}
		d.descend(m, to, m.pinned.item(i), m.now.item(i), m.conditional)
	}
}

// itemsOf returns the schemas of an array's first items, and of the rest, in
// the forms of any draft.
func itemsOf(n *node) (tuple, rest []*node) {
	tuple, rest = n.Under("prefixItems"), n.Under("items")
	if _, isList := n.Keywords["items"].([]any); isList {
		tuple, rest = rest, n.Under("additionalItems")
	}
	if len(rest) == 0 {
		rest = n.Under("unevaluatedItems")
	}
	return tuple, rest
}

func (s *shape) item(index int) []*node {
	var nodes []*node
	for _, n := range s.nodes {
		if tuple, rest := itemsOf(n); index < len(tuple) {
			nodes = append(nodes, tuple[index])
		} else {
			nodes = append(nodes, rest...)
		}
	}
	return nodes
}

func (d *differ) compareProperties(m *match) {
	pinned, now := d.propertiesOf(m.pinned), d.propertiesOf(m.now)
	wasRequired, isRequired := d.requiredBy(m.pinned), d.requiredBy(m.now)
	for _, name := range UnionOfKeys(pinned, now) {
		to := step{"properties", &name}
		switch {
		case !d.spend(2):
			return
		case m.conditional, pinned[name] != nil && now[name] != nil:
			d.descend(m, to, pinned[name], now[name], m.conditional)
		case now[name] == nil:
			m.breaks = append(m.breaks, change{Removed, to, check.Textf("was removed")})
		case wasRequired[name] || !isRequired[name]:
			m.additions = append(m.additions, change{Added, to, check.Textf("was added")})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(isRequired)) {
		if !wasRequired[name] {
			m.breaks = append(m.breaks, change{Required, step{"properties", &name}, check.Textf("is newly required")})
		}
	}
	pinnedNeeds := d.dependentsOf(m.pinned)
	byNames := func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }
	for _, need := range slices.SortedFunc(maps.Keys(d.dependentsOf(m.now)), byNames) {
		if given, name := need[0], need[1]; !pinnedNeeds[need] && !wasRequired[name] && !isRequired[name] {
			m.breaks = append(m.breaks, change{Required, step{"properties", &name}, check.Textf("is newly required with %s", given)})
		}
	}
}

func (d *differ) requiredBy(s *shape) map[string]bool {
	required := map[string]bool{}
	for _, n := range s.nodes {
		names := graph.Strings(n.Keywords["required"])
		if !d.spend(2 * len(names)) {
			break
		}
		for _, name := range names {
			required[name] = true
		}
	}
	return required
}

// dependentsOf returns each property that requires another, with that other.
func (d *differ) dependentsOf(s *shape) map[[2]string]bool {
	needs := map[[2]string]bool{}
	for _, n := range s.nodes {
		for _, keyword := range [...]string{"dependentRequired", "dependencies"} {
			lists, _ := n.Keywords[keyword].(map[string]any)
			for given, list := range lists {
				names := graph.Strings(list)
				if !d.spend(1 + stepsPerPair*len(names)) {
					return nil
				}
				for _, name := range names {
					needs[[2]string{given, name}] = true
				}
			}
		}
	}
	return needs
}

// compareOtherProperties covers the members of an object that have no name.
func (d *differ) compareOtherProperties(m *match) {
	others := func(s *shape) []*node {
		return append(s.under("additionalProperties"), s.under("unevaluatedProperties")...)
	}
	d.descend(m, step{keyword: "additionalProperties"}, others(m.pinned), others(m.now), m.conditional)
	pinned, now := d.named(m.pinned, "patternProperties"), d.named(m.now, "patternProperties")
	for _, pattern := range slices.Sorted(maps.Keys(pinned)) {
		// A pattern that was replaced may match the same names as before.
		if now[pattern] != nil {
			d.descend(m, step{"patternProperties", new("*")}, pinned[pattern], now[pattern], m.conditional)
		} else if len(now) == 0 {
			d.descend(m, step{"patternProperties", new("*")}, pinned[pattern], others(m.now), m.conditional)
		}
	}
	if before, after := m.pinned.under("propertyNames"), m.now.under("propertyNames"); len(after) > 0 {
		// A name is a string, whether or not the schema says so.
		d.descend(m, step{keyword: "propertyNames"}, append(before, d.aString), append(after, d.aString), true)
	}
	for _, keyword := range [...]string{"dependentSchemas", "dependencies"} {
		before, after := d.named(m.pinned, keyword), d.named(m.now, keyword)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			d.descend(m, step{keyword, &name}, before[name], after[name], true)
		}
	}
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
				d.descend(m, step{keyword: keyword}, before.Parent.Under(keyword), now[i].Parent.Under(keyword), true)
			}
		}
	}
}
