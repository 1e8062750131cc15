package schema

import (
	"encoding/json"
	"math/big"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// side says which way a bound faces, as the sign of a move that tightens it.
type side int

const (
	lower side = 1
	upper side = -1
)

// bound is a limit on a number or a size. With no value there is none.
type bound struct {
	value     *big.Rat
	exclusive bool
}

// boundKeyword is a keyword that bounds a type, with its exclusive form if it has one.
type boundKeyword struct {
	kind      kinds
	keyword   string
	exclusive string
	side      side
}

var boundKeywords = []boundKeyword{
	{kindNumber, "minimum", "exclusiveMinimum", lower}, {kindNumber, "maximum", "exclusiveMaximum", upper},
	{kindString, "minLength", "", lower}, {kindString, "maxLength", "", upper},
	{kindArray, "minItems", "", lower}, {kindArray, "maxItems", "", upper},
	{kindObject, "minProperties", "", lower}, {kindObject, "maxProperties", "", upper},
}

// number returns the exact value of a JSON number, and nil for anything else.
func number(value any) *big.Rat {
	text, ok := value.(json.Number)
	if !ok {
		return nil
	}
	return Exact(text)
}

// tighter reports whether b excludes something that other allows.
func (b bound) tighter(other bound, facing side) bool {
	if b.value == nil || other.value == nil {
		return b.value != nil
	}
	move := b.value.Cmp(other.value)
	return move == int(facing) || (move == 0 && b.exclusive && !other.exclusive)
}

// whole returns the inclusive bound that allows the same integers.
func (b bound) whole(facing side) bound {
	if b.value == nil {
		return b
	}
	floor := new(big.Int).Div(b.value.Num(), b.value.Denom())
	isOutside := facing == lower
	if b.value.IsInt() {
		isOutside = b.exclusive
	}
	if isOutside {
		floor.Add(floor, big.NewInt(int64(facing)))
	}
	return bound{value: new(big.Rat).SetInt(floor)}
}

// boundOf returns the tightest bound that a node itself sets for a keyword.
func boundOf(n *node, k boundKeyword) bound {
	b := bound{value: number(valueOf(n, k.keyword))}
	if k.kind != kindNumber {
		return b
	}
	b.exclusive = n.Keywords[k.exclusive] == true // as in draft-04
	if exclusive := (bound{number(n.Keywords[k.exclusive]), true}); exclusive.tighter(b, k.side) {
		return exclusive
	}
	return b
}

func size(n int) bound { return bound{value: big.NewRat(int64(n), 1)} }

// limitsOf returns the tightest bounds of a shape, by their inclusive keyword.
func (d *differ) limitsOf(s *shape) map[string]bound {
	if s.limits != nil {
		return s.limits
	}
	s.limits = map[string]bound{}
	d.spend(len(s.nodes) * len(boundKeywords))
	for _, n := range s.nodes {
		for _, k := range boundKeywords {
			b := boundOf(n, k)
			isIdle := k.kind != kindNumber && k.side == lower && b.value != nil && b.value.Sign() <= 0
			if !isIdle && b.tighter(s.limits[k.keyword], k.side) {
				s.limits[k.keyword] = b
			}
		}
	}
	return s.limits
}

// reach returns a shape's bound for a keyword, tightened by what its other keywords imply.
func (d *differ) reach(s *shape, k boundKeyword) bound {
	reach := d.limitsOf(s)[k.keyword]
	for _, n := range s.nodes {
		if implied := d.impliedBy(n, s, k.keyword); implied.tighter(reach, k.side) {
			reach = implied
		}
	}
	return reach
}

// impliedBy returns the bound on a size that follows from the other keywords of a node.
func (d *differ) impliedBy(n *node, in *shape, keyword string) bound {
	source, hasPattern := n.Keywords["pattern"].(string)
	switch {
	case keyword == "minLength" && hasPattern:
		return size(d.pattern(source).shortest)
	case keyword == "maxLength" && hasPattern && d.pattern(source).longest != endless:
		return size(d.pattern(source).longest)
	case keyword == "minItems" && n.Holds("contains") && n.Has("contains"):
		least, _ := containsRange(n)
		return size(least)
	case keyword == "maxItems":
		tuple, rest := itemsOf(n)
		if slices.ContainsFunc(rest, rejectsAll) {
			return size(len(tuple))
		}
	case keyword == "minProperties":
		return size(len(d.requiredBy(in)))
	case keyword == "maxProperties":
		if slices.ContainsFunc(n.Under("additionalProperties"), rejectsAll) && !n.Has("patternProperties") {
			return size(len(n.Under("properties")))
		}
	}
	return bound{}
}

func (d *differ) compareBounds(m *match) {
	for _, k := range boundKeywords {
		after := d.limitsOf(m.now)[k.keyword]
		if k.kind&m.kind == 0 || after.value == nil {
			continue
		}
		before, keyword := d.reach(m.pinned, k), k.keyword
		if after.exclusive {
			keyword = k.exclusive
		}
		if m.kind == kindInteger {
			before, after = before.whole(k.side), after.whole(k.side)
		}
		switch {
		case !after.tighter(before, k.side):
		case d.limitsOf(m.pinned)[k.keyword].value == nil:
			m.narrow(check.Textf("is narrowed by a new %s", keyword))
		default:
			m.narrow(check.Textf("is narrowed by a tighter %s", keyword))
		}
	}
}

func (s *shape) divisors() []*big.Rat {
	var divisors []*big.Rat
	for _, n := range s.nodes {
		if divisor := number(n.Keywords["multipleOf"]); divisor != nil && divisor.Sign() > 0 {
			divisors = append(divisors, divisor)
		}
	}
	return divisors
}

func divides(divisor, value *big.Rat) bool { return new(big.Rat).Quo(value, divisor).IsInt() }

func (d *differ) compareDivisors(m *match) {
	pinned := m.pinned.divisors()
	if m.kind == kindInteger {
		pinned = append(pinned, big.NewRat(1, 1))
	}
	for _, divisor := range m.now.divisors() {
		if d.spend(len(pinned)) && !slices.ContainsFunc(pinned, func(old *big.Rat) bool { return divides(divisor, old) }) {
			m.narrow(check.Textf("is narrowed by multipleOf"))
			return
		}
	}
}
