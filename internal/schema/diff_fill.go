package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/check"
)

// fill finds, for all that a pair's pinned schema accepts, the present
// alternatives that might accept it too.
func (d *differ) fill(p *pair) {
	p.changed = d.changedKeywords(p)
	pinned, now := d.allOf(p.pinned), d.allOf(p.now)
	if len(pinned) > 0 && len(now) == 0 {
		p.narrow(check.Textf("no longer accepts any value"))
		return
	}
	f := filling{differ: d, pair: p, byValue: map[string][]*shape{}, inUnion: len(pinned) > 1}
	for _, s := range now {
		f.index(s)
	}
	for _, s := range pinned {
		if !d.spend(1 + len(f.open)) {
			return
		}
		f.cover(s)
	}
	f.conclude()
}

func (p *pair) narrow(message check.Text) {
	p.breaks = append(p.breaks, change{kind: Narrowed, message: message})
}

// filling is the state of one call of fill.
type filling struct {
	*differ
	pair    *pair
	inUnion bool
	// open holds the present alternatives that list no values, and byValue the
	// others, under each of their values.
	open    []*shape
	byValue map[string][]*shape

	pinnedKinds, nowKinds        kinds
	lostValues, lostAlternatives int
	newlyListed                  bool
}

func (f *filling) index(s *shape) {
	if s.values == nil {
		f.open = append(f.open, s)
		f.nowKinds |= s.kinds
	}
	f.spend(len(s.values))
	for text, value := range s.values {
		f.byValue[text] = append(f.byValue[text], s)
		kind := kindOf(value)
		if kind&kindNumber != 0 {
			kind = kindNumber // a lost 0.5 is a lost value, not a lost type
		}
		f.nowKinds |= s.kinds & kind
	}
}

// cover looks for what one pinned alternative accepts among the present ones.
func (f *filling) cover(s *shape) {
	if s.values != nil {
		for _, text := range slices.Sorted(maps.Keys(s.values)) {
			f.coverValue(s, text, s.values[text])
		}
		return
	}
	for _, k := range s.kinds.each() {
		switch k.kind {
		case kindNull:
			f.coverValue(s, "null", nil)
		case kindBoolean:
			f.coverValue(s, "true", true)
			f.coverValue(s, "false", false)
		default:
			f.coverKind(s, k.kind)
		}
	}
}

func (f *filling) coverValue(s *shape, text string, value any) {
	if !f.mayAccept(s, value) {
		return
	}
	kind := kindOf(value)
	f.pinnedKinds |= kind
	accepts := func(other *shape) bool { return f.mayAccept(other, value) }
	if f.nowKinds&kind != 0 && !slices.ContainsFunc(f.byValue[text], accepts) && !slices.ContainsFunc(f.open, accepts) {
		f.lostValues++
	}
}

func (f *filling) coverKind(s *shape, kind kinds) {
	f.pinnedKinds |= kind
	if f.nowKinds&kind != kind {
		return
	}
	candidates := slices.DeleteFunc(slices.Clone(f.open), func(other *shape) bool { return other.kinds&kind != kind })
	if len(candidates) == 0 {
		isCovered := kind == kindInteger && f.coverRange(s)
		f.newlyListed = f.newlyListed || !isCovered
		return
	}
	if kind == kindObject && (f.inUnion || len(candidates) > 1) {
		candidates = slices.DeleteFunc(candidates, func(other *shape) bool { return f.tagsDiffer(s, other) })
	}
	if len(candidates) == 0 {
		f.lostAlternatives++
		return
	}
	c := &choice{owner: f.pair, intact: len(candidates)}
	for _, other := range candidates {
		if !f.spend(1) {
			return
		}
		m := f.match(matchKey{s, other, kind, f.pair.role})
		m.choices = append(m.choices, c)
		c.candidates = append(c.candidates, m)
	}
	f.pair.choices = append(f.pair.choices, c)
}

// coverRange covers a range of integers value by value, if it is short enough
// that an enum could list them all.
func (f *filling) coverRange(s *shape) bool {
	limits := f.limitsOf(s)
	low, high := limits["minimum"].whole(lower), limits["maximum"].whole(upper)
	isSmall := func(b bound) bool { return b.value != nil && b.value.Num().IsInt64() }
	if !isSmall(low) || !isSmall(high) {
		return false
	}
	first, last := low.value.Num().Int64(), high.value.Num().Int64()
	if float64(last)-float64(first) >= float64(len(f.byValue)) {
		return false
	}
	for i := int64(0); i <= last-first && f.spend(1); i++ {
		text := strconv.FormatInt(first+i, 10)
		f.coverValue(s, text, json.Number(text))
	}
	return true
}

func (f *filling) conclude() {
	switch {
	case f.pinnedKinds&^f.nowKinds == 0:
	case f.nowKinds == 0:
		f.pair.narrow(check.Textf("no longer accepts any value"))
	default:
		from, to := f.pinnedKinds, f.nowKinds
		if f.isOutput {
			from, to = to, from
		}
		f.pair.breaks = append(f.pair.breaks, change{kind: Retyped, message: check.Textf("was retyped from %s to %s", from, to)})
	}
	if f.newlyListed {
		f.pair.narrow(check.Textf("is now narrowed to the values of an enum or const"))
	} else if f.lostValues > 0 {
		f.pair.narrow(check.Textf("no longer accepts %d of the values in its enum or const", f.lostValues))
	}
	if f.lostAlternatives > 0 {
		f.pair.narrow(check.Textf("no longer accepts %d of its alternatives", f.lostAlternatives))
	}
}

// tagsDiffer reports whether two objects are different members of a tagged
// union: they list values for one property, and have none in common.
func (d *differ) tagsDiffer(a, b *shape) bool {
	if !d.spend(1) {
		return true
	}
	for name, values := range d.tagsOf(a) {
		others, shared := d.tagsOf(b)[name], false
		d.spend(len(values))
		for text := range values {
			_, shared = others[text]
			if shared {
				break
			}
		}
		if others != nil && !shared {
			return true
		}
	}
	return false
}

func (d *differ) tagsOf(s *shape) map[string]map[string]any {
	if s.tags == nil {
		s.tags = map[string]map[string]any{}
		for name, nodes := range d.propertiesOf(s) {
			if shapes := d.allOf(nodes); len(shapes) == 1 && len(shapes[0].values) > 0 {
				s.tags[name] = shapes[0].values
			}
		}
	}
	return s.tags
}
