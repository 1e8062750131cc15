package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// memberOf returns the schemas that a node has for one member of an object. It is
// unsure if a pattern that cannot be read might match the name.
func (d *differ) memberOf(n *node, name string) (nodes []*node, isSure bool) {
	isSure = true
	if declared := propertyOf(n, name); declared != nil {
		nodes = append(nodes, declared)
	}
	for _, patterned := range n.Under("patternProperties") {
		switch d.matchesPattern(patterned.Key, name) {
		case valid:
			nodes = append(nodes, patterned)
		case unknown:
			isSure = false
		}
	}
	if len(nodes) == 0 && isSure {
		return n.Under("additionalProperties"), true
	}
	return nodes, isSure
}

// propertyOf finds a name among a node's children, which are sorted.
func propertyOf(n *node, name string) *node {
	i, found := slices.BinarySearchFunc(n.Children, name, func(child *node, name string) int {
		if child.Keyword != "properties" {
			return strings.Compare(child.Keyword, "properties")
		}
		return strings.Compare(child.Key, name)
	})
	if !found {
		return nil
	}
	return n.Children[i]
}

// member returns the schemas that apply to one member of an object.
func (d *differ) member(s *shape, name string) []*node {
	var nodes []*node
	d.spend(len(s.nodes))
	for _, n := range s.nodes {
		own, _ := d.memberOf(n, name)
		nodes = append(nodes, own...)
	}
	if len(nodes) == 0 {
		return s.under("unevaluatedProperties")
	}
	return nodes
}

// others returns the schemas of the members that neither a name nor a pattern covers.
func (s *shape) others() []*node {
	if nodes := s.under("additionalProperties"); len(nodes) > 0 {
		return nodes
	}
	return s.under("unevaluatedProperties")
}

// forbids reports whether an object can never have the member.
func (d *differ) forbids(s *shape, name string) bool {
	refusesName := func(names *node) bool { return d.validate(names, name) == invalid }
	return slices.ContainsFunc(d.member(s, name), rejectsAll) || slices.ContainsFunc(s.under("propertyNames"), refusesName)
}

// isSilentOn reports whether an object says nothing of a key, or of other keys.
// No caller has a reason to send that key, so a new parameter may take it.
func (d *differ) isSilentOn(s *shape, name string) bool {
	return len(d.member(s, name)) == 0 && !d.requiredBy(s)[name]
}

func (d *differ) compareProperties(m *match) {
	pinned, now := d.propertiesOf(m.pinned), d.propertiesOf(m.now)
	for _, name := range UnionOfKeys(pinned, now) {
		if !d.spend(2) {
			return
		}
		to := step{"properties", &name}
		switch {
		case m.role == roleCondition, pinned[name] != nil && now[name] != nil:
			d.compareMember(m, to)
		case d.isOutput && now[name] == nil: // the sides are swapped
			m.additions = append(m.additions, change{Added, to, check.Textf("was added")})
		case d.isOutput:
			m.breaks = append(m.breaks, change{Removed, to, check.Textf("was removed")})
		case now[name] == nil:
			d.compareLostProperty(m, to)
		default:
			d.compareNewProperty(m, to)
		}
	}
}

func (d *differ) compareMember(m *match, to step) {
	d.descend(m, to, d.member(m.pinned, *to.name), d.member(m.now, *to.name), m.role.below())
}

// compareLostProperty tells a parameter that is removed from one that a wider schema has taken in.
func (d *differ) compareLostProperty(m *match, to step) {
	successors := d.member(m.now, *to.name)
	isRefused := slices.ContainsFunc(successors, rejectsAll)
	isFreeForm := m.role != roleRoot && !m.now.has("properties")
	isInMap := slices.ContainsFunc(successors, func(n *node) bool { return !isAnything(n.Value) })
	switch {
	case d.forbids(m.pinned, *to.name):
	case isRefused || (!isFreeForm && !isInMap):
		m.breaks = append(m.breaks, change{Removed, to, check.Textf("was removed")})
	default:
		d.compareMember(m, to)
	}
}

func (d *differ) compareNewProperty(m *match, to step) {
	name := *to.name
	if d.requiredBy(m.pinned)[name] || !d.requiredBy(m.now)[name] {
		m.additions = append(m.additions, change{Added, to, check.Textf("was added")})
	}
	if !d.isSilentOn(m.pinned, name) && !d.forbids(m.pinned, name) {
		d.compareMember(m, to)
	}
}

func (d *differ) compareRequired(m *match) {
	for _, name := range slices.Sorted(maps.Keys(d.requiredBy(m.now))) {
		to := step{"properties", &name}
		isRemovedOutput := d.isOutput && d.propertiesOf(m.now)[name] != nil && d.propertiesOf(m.pinned)[name] == nil
		switch {
		case !d.spend(1), d.requiredBy(m.pinned)[name], isRemovedOutput:
		case d.isOutput:
			m.breaks = append(m.breaks, change{Required, to, check.Textf("is no longer required")})
		default:
			m.breaks = append(m.breaks, change{Required, to, check.Textf("is newly required")})
		}
	}
}

// requiredBy returns the names that an object must have, also by way of others that it must have.
func (d *differ) requiredBy(s *shape) map[string]bool {
	if s.required != nil {
		return s.required
	}
	s.required = map[string]bool{}
	var queue []string
	for _, n := range s.nodes {
		queue = append(queue, Strings(n.Keywords["required"])...)
	}
	for ; len(queue) > 0 && d.spend(1+len(s.nodes)); queue = queue[1:] {
		if name := queue[0]; !s.required[name] {
			s.required[name] = true
			queue = append(queue, s.dependentsOf(name)...)
		}
	}
	return s.required
}

// dependentKeywords can list the properties that another requires.
var dependentKeywords = [...]string{"dependentRequired", "dependencies"}

// dependentsOf returns the names that a node requires of an object which has the given one.
func dependentsOf(n *node, given string) []string {
	var names []string
	for _, keyword := range dependentKeywords {
		lists, _ := valueOf(n, keyword).(map[string]any)
		names = append(names, Strings(lists[given])...)
	}
	return names
}

func (s *shape) dependentsOf(given string) []string {
	var names []string
	for _, n := range s.nodes {
		names = append(names, dependentsOf(n, given)...)
	}
	return names
}

// triggersOf returns the names on whose presence a node makes further demands.
func triggersOf(n *node) []string {
	var names []string
	for _, keyword := range [...]string{"dependentRequired", "dependencies", "dependentSchemas"} {
		demands, _ := n.Keywords[keyword].(map[string]any)
		names = append(names, slices.Sorted(maps.Keys(demands))...)
	}
	return names
}

// couldSend reports whether a caller of the pinned schema could have a reason to send the key.
func (d *differ) couldSend(m *match, name string) bool {
	isNewParameter := d.propertiesOf(m.now)[name] != nil && d.isSilentOn(m.pinned, name)
	return !isNewParameter && !d.forbids(m.pinned, name)
}

func (d *differ) compareDependents(m *match) {
	for _, n := range m.now.nodes {
		for _, given := range triggersOf(n) {
			if d.isOutput || !d.couldSend(m, given) {
				continue
			}
			before := m.pinned.dependentsOf(given)
			for _, name := range dependentsOf(n, given) {
				isKnown := name == given || d.requiredBy(m.pinned)[name] || d.requiredBy(m.now)[name]
				if d.spend(1+len(before)) && !isKnown && !slices.Contains(before, name) {
					m.breaks = append(m.breaks, change{Required, step{"properties", &name}, check.Textf("is newly required with %s", given)})
				}
			}
		}
	}
}

// compareOtherProperties covers the members of an object that have no name of their own.
func (d *differ) compareOtherProperties(m *match) {
	d.descend(m, step{keyword: "additionalProperties"}, m.pinned.others(), m.now.others(), m.role.below())
	pinned, now := d.named(m.pinned, "patternProperties"), d.named(m.now, "patternProperties")
	for _, pattern := range slices.Sorted(maps.Keys(pinned)) {
		// A pattern that was replaced may match the same names as before, so that is left to the search.
		to := step{"patternProperties", &pattern}
		if now[pattern] != nil {
			d.descend(m, to, pinned[pattern], now[pattern], m.role.below())
		} else if len(now) == 0 {
			d.descend(m, to, pinned[pattern], m.now.others(), m.role.below())
		}
	}
}

func (d *differ) compareNames(m *match) {
	before, after := m.pinned.under("propertyNames"), m.now.under("propertyNames")
	if len(after) == 0 {
		return
	}
	if !slices.ContainsFunc(m.pinned.others(), rejectsAll) || m.pinned.has("patternProperties") {
		// A name is a string, whether or not the schema says so.
		d.descend(m, step{keyword: "propertyNames"}, append(before, d.aString), append(after, d.aString), roleCondition)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(d.propertiesOf(m.pinned))) {
		if d.forbids(m.now, name) && !d.forbids(m.pinned, name) {
			m.breaks = append(m.breaks, change{Narrowed, step{"properties", &name}, check.Textf("is refused by propertyNames")})
		}
	}
}

func (d *differ) compareDependentSchemas(m *match) {
	for _, keyword := range [...]string{"dependentSchemas", "dependencies"} {
		before, after := d.named(m.pinned, keyword), d.named(m.now, keyword)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			d.descend(m, step{keyword, &name}, before[name], after[name], roleCondition)
		}
	}
}
