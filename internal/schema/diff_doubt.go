package schema

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
)

// tangle is a group of keywords that only mean something together, and whose
// effect cannot be read from their values alone.
type tangle struct {
	kind     kinds
	keywords []string
}

var tangles = []tangle{
	{allKinds, []string{"not"}},
	{allKinds, []string{"if", "then", "else"}},
	{allKinds, []string{"oneOf"}},
	{kindString, []string{"pattern"}},
	{kindArray, []string{"contains", "minContains", "maxContains"}},
	{kindObject, []string{"dependentSchemas"}},
	{kindObject, []string{"dependencies"}},
}

// doubtsOf returns the keywords of a match that could refuse a value in a way
// that comparing them one by one would miss.
func (d *differ) doubtsOf(m *match) []string {
	if d.isOutput {
		return nil
	}
	var doubts []string
	for _, t := range tangles {
		if t.kind&m.kind != 0 && m.now.has(t.keywords[0]) && !d.keepsTangle(m, t) {
			doubts = append(doubts, t.keywords[0])
		}
	}
	// These depend on every other keyword of the object or the array.
	for _, t := range []tangle{
		{kindObject, []string{"patternProperties"}}, {kindObject, []string{"unevaluatedProperties"}}, {kindArray, []string{"unevaluatedItems"}},
	} {
		isUsed := t.kind == m.kind && (m.pinned.has(t.keywords[0]) || m.now.has(t.keywords[0]))
		if isUsed && !d.keepsMeaning(m) && !d.keepsPatterns(m, t.keywords[0]) {
			doubts = append(doubts, t.keywords[0])
		}
	}
	return doubts
}

// keepsTangle reports whether each such group in the present shape was in the pinned one.
func (d *differ) keepsTangle(m *match, t tangle) bool {
	pinned := map[uint64]bool{}
	for _, n := range m.pinned.nodes {
		if n.Has(t.keywords[0]) {
			pinned[d.meaningOfKeywords(n, t.keywords)] = true
		}
	}
	for _, n := range m.now.nodes {
		isHarmless := !n.Has(t.keywords[0]) || (t.keywords[0] == "oneOf" && !d.overlaps(n))
		if !isHarmless && !pinned[d.meaningOfKeywords(n, t.keywords)] {
			return false
		}
	}
	return !d.exhausted()
}

func (d *differ) keepsMeaning(m *match) bool {
	isSame := func(a, b *node) bool { return d.meaning(a) == d.meaning(b) }
	return slices.EqualFunc(m.pinned.nodes, m.now.nodes, isSame) && !d.exhausted()
}

// keepsPatterns reports whether two simple objects divide their members by the same patterns.
func (d *differ) keepsPatterns(m *match, keyword string) bool {
	if keyword != "patternProperties" || len(m.pinned.nodes) != 1 || len(m.now.nodes) != 1 {
		return false
	}
	return slices.EqualFunc(m.pinned.under(keyword), m.now.under(keyword), func(a, b *node) bool { return a.Key == b.Key })
}

func (d *differ) meaningOfKeywords(n *node, keywords []string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(d.seed)
	for _, keyword := range keywords {
		writeConstraint(&hash, n, keyword)
		for _, child := range n.Under(keyword) {
			fmt.Fprintf(&hash, "%s %q %d,", keyword, child.Key, d.meaning(child))
		}
	}
	return hash.Sum64()
}

// meaning returns a digest of the constraints of a node and of all that it leads
// to. Two nodes with the same digest accept the same values.
func (d *differ) meaning(root *node) uint64 {
	if digest, known := d.meanings[root]; known {
		return digest
	}
	var hash maphash.Hash
	hash.SetSeed(d.seed)
	queue, numbers := []*node{root}, map[*node]int{root: 0}
	link := func(label string, to *node) {
		if _, isNumbered := numbers[to]; !isNumbered {
			numbers[to] = len(queue)
			queue = append(queue, to)
		}
		fmt.Fprintf(&hash, "%q %d,", label, numbers[to])
	}
	for i := 0; i < len(queue) && d.spend(stepsPerPair+len(d.enumOf(queue[i]))); i++ {
		n := queue[i]
		fmt.Fprintf(&hash, ";%t", n.Value == false)
		for _, target := range n.Targets {
			link("$ref", target)
		}
		if isOnlyReference(n) {
			continue
		}
		for _, keyword := range constraintKeywords {
			writeConstraint(&hash, n, keyword)
		}
		if _, isList := n.Value.([]any); isList { // an entry of "dependencies"
			fmt.Fprint(&hash, Canonical(n.Value))
		}
		for _, child := range n.Children {
			if child.Keyword != "$defs" && child.Keyword != "definitions" {
				link(child.Keyword+"/"+child.Key, child)
			}
		}
	}
	d.meanings[root] = hash.Sum64()
	return hash.Sum64()
}

// writeConstraint writes a keyword whose value is no subschema.
func writeConstraint(hash *maphash.Hash, n *node, keyword string) {
	if n.Has(keyword) && !n.Holds(keyword) {
		fmt.Fprintf(hash, "%s %s,", keyword, Canonical(valueOf(n, keyword)))
	}
}

// overlaps reports whether one value might match two members of a node's oneOf.
// Members are known to be apart if they differ in type, in value or in a required tag.
func (d *differ) overlaps(n *node) bool {
	members := n.Under("oneOf")
	if len(members) < 2 {
		return false
	}
	overlaps, known := d.overlapping[n]
	if !known {
		d.overlapping[n] = true // for a member that leads back here
		overlaps = !d.areApart(members)
		d.overlapping[n] = overlaps
	}
	return overlaps
}

func (d *differ) areApart(members []*node) bool {
	var open, listed kinds
	var objects []*shape
	values := map[string]bool{}
	for _, member := range members {
		for _, s := range d.expand(member) {
			if !d.spend(1+len(s.values)) || !claim(values, s.values) {
				return false
			}
			for _, value := range s.values {
				listed |= kindOf(value)
			}
			if s.values != nil {
				continue
			}
			if open&s.kinds&^kindObject != 0 {
				return false
			}
			open |= s.kinds
			if s.kinds&kindObject != 0 {
				objects = append(objects, s)
			}
		}
	}
	return open&listed == 0 && (len(objects) < 2 || d.haveDistinctTags(objects))
}

// haveDistinctTags reports whether the objects all require one property, each with values of its own.
func (d *differ) haveDistinctTags(objects []*shape) bool {
	return slices.ContainsFunc(slices.Sorted(maps.Keys(d.tagsOf(objects[0]))), func(name string) bool {
		taken := map[string]bool{}
		return !slices.ContainsFunc(objects, func(s *shape) bool {
			values := d.tagsOf(s)[name]
			return !d.spend(1+len(values)) || values == nil || !d.requiredBy(s)[name] || !claim(taken, values)
		})
	})
}

// claim adds values to those that are taken, and reports whether all were free.
func claim(taken map[string]bool, values map[string]any) bool {
	for text := range values {
		if taken[text] {
			return false
		}
		taken[text] = true
	}
	return true
}
