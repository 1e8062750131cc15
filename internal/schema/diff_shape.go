package schema

import (
	"encoding/binary"
	"slices"
)

// shape is one alternative that a schema allows, once its references and unions
// are spelt out: a list of subschemas whose own keywords all apply.
type shape struct {
	nodes []*node
	kinds kinds
	// values holds, by canonical JSON, the only values that enum and const
	// allow. It is nil if there are neither.
	values map[string]any

	// The rest are worked out when first needed.
	limits     map[string]bound
	properties map[string][]*node
	required   map[string]bool
	tags       map[string]map[string]any
}

// shapeKey identifies a list of nodes of one document.
type shapeKey struct {
	first *node
	rest  string
}

func keyOf(nodes []*node) shapeKey {
	if len(nodes) == 0 {
		return shapeKey{}
	}
	var rest []byte
	for _, n := range nodes[1:] {
		rest = binary.AppendUvarint(rest, uint64(n.Index))
	}
	return shapeKey{nodes[0], string(rest)}
}

func (d *differ) shapeOf(nodes []*node) *shape {
	d.spend(1 + len(nodes))
	key := keyOf(nodes)
	if s := d.shapes[key]; s != nil {
		return s
	}
	d.spend(stepsPerPair)
	s := &shape{nodes: nodes, kinds: allKinds}
	d.shapes[key] = s
	for _, n := range nodes {
		if n.Has("type") {
			s.kinds &= kindsOf(n)
		}
		if values := d.enumOf(n); values != nil {
			d.restrict(s, values)
		}
	}
	return s
}

// enumOf returns, by canonical JSON, the values that a node's enum and const
// allow. It returns nil if the node has neither.
func (d *differ) enumOf(n *node) map[string]any {
	list, isListed := n.Keywords["enum"].([]any)
	if !isListed && !n.Has("const") {
		return nil
	}
	if values := d.enums[n]; values != nil {
		return values
	}
	values := make(map[string]any, len(list))
	for _, value := range list {
		text := Canonical(value)
		d.spend(1 + len(text)/bytesPerStep)
		values[text] = value
	}
	if constant, isConstant := n.Keywords["const"]; isConstant {
		text := Canonical(constant)
		_, isInList := values[text]
		clear(values)
		if isInList || !isListed {
			values[text] = constant
		}
	}
	d.enums[n] = values
	return values
}

// restrict leaves a shape only those of its values that are allowed.
func (d *differ) restrict(s *shape, allowed map[string]any) {
	if s.values == nil {
		s.values = allowed
		return
	}
	d.spend(len(s.values))
	common := map[string]any{}
	for text, value := range s.values {
		if _, isAllowed := allowed[text]; isAllowed {
			common[text] = value
		}
	}
	s.values = common
}

// allOf returns the alternatives of schemas that all apply.
func (d *differ) allOf(nodes []*node) []*shape {
	shapes := []*shape{d.shapeOf(nil)}
	for _, n := range nodes {
		shapes = d.product(shapes, d.expand(n))
	}
	return shapes
}

// expand returns the alternatives of one schema. oneOf counts as anyOf here. If its
// members can overlap, its node stays in each alternative, so that it is not forgotten.
func (d *differ) expand(n *node) []*shape {
	if shapes, known := d.alternatives[n]; known || d.exhausted() {
		return shapes
	}
	if rejectsAll(n) {
		return nil
	}
	shapes := []*shape{d.shapeOf(nil)}
	d.alternatives[n] = shapes // a loop of references demands nothing more
	if isOnlyReference(n) {
		d.alternatives[n] = d.allOf(n.Targets)
		return d.alternatives[n]
	}
	if slices.ContainsFunc(constraintKeywords, n.Has) || d.overlaps(n) {
		shapes = []*shape{d.shapeOf([]*node{n})}
	}
	shapes = d.product(d.product(shapes, d.allOf(n.Targets)), d.allOf(n.Under("allOf")))
	for _, keyword := range [...]string{"anyOf", "oneOf"} {
		var union []*shape
		for _, member := range n.Under(keyword) {
			if alternatives := d.expand(member); d.spend(len(alternatives)) {
				union = append(union, alternatives...)
			}
		}
		if n.Holds(keyword) {
			shapes = d.product(shapes, union)
		}
	}
	d.alternatives[n] = shapes
	return shapes
}

// rejectsAll recognises false and {"not": {}}, which zod writes for undefined.
func rejectsAll(n *node) bool {
	not := n.Under("not")
	isNotAnything := len(not) == 1 && isAnything(not[0].Value) && !isOnlyReference(n)
	return n.Value == false || isNotAnything
}

// isAnything recognises the schemas true and {}.
func isAnything(schema any) bool {
	keywords, isObject := schema.(map[string]any)
	return schema == true || (isObject && len(keywords) == 0)
}

// product returns every way to satisfy one of left and one of right.
func (d *differ) product(left, right []*shape) []*shape {
	var shapes []*shape
	seen := map[*shape]bool{}
	for _, a := range left {
		for _, b := range right {
			if !d.spend(1) {
				return nil
			}
			s := d.both(a, b)
			if s.kinds != 0 && !seen[s] {
				seen[s] = true
				shapes = append(shapes, s)
			}
		}
	}
	return shapes
}

func (d *differ) both(a, b *shape) *shape {
	switch {
	case len(a.nodes) == 0:
		return b
	case len(b.nodes) == 0:
		return a
	}
	nodes := slices.Concat(a.nodes, b.nodes)
	slices.SortFunc(nodes, func(x, y *node) int { return x.Index - y.Index })
	return d.shapeOf(slices.Compact(nodes))
}

// under returns the subschemas that a keyword holds in any of the shape's nodes.
func (s *shape) under(keyword string) []*node {
	var nodes []*node
	for _, n := range s.nodes {
		nodes = append(nodes, n.Under(keyword)...)
	}
	return nodes
}

// named is under for a keyword that holds a map.
func (d *differ) named(s *shape, keyword string) map[string][]*node {
	members := map[string][]*node{}
	for _, n := range s.under(keyword) {
		members[n.Key] = append(members[n.Key], n)
	}
	d.spend(len(s.nodes) + len(members))
	return members
}

func (d *differ) propertiesOf(s *shape) map[string][]*node {
	if s.properties == nil {
		s.properties = d.named(s, "properties")
	}
	return s.properties
}

func (s *shape) has(keyword string) bool {
	return slices.ContainsFunc(s.nodes, func(n *node) bool { return n.Has(keyword) })
}
