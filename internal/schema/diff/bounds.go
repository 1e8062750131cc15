package diff

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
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

// boundKeywords are the keywords that bound each type.
var boundKeywords = []struct {
	kind      kinds
	keyword   string
	exclusive string
	side      side
}{
	{kindNumber, "minimum", "exclusiveMinimum", lower}, {kindNumber, "maximum", "exclusiveMaximum", upper},
	{kindString, "minLength", "", lower}, {kindString, "maxLength", "", upper},
	{kindArray, "minItems", "", lower}, {kindArray, "maxItems", "", upper},
	{kindArray, "minContains", "", lower}, {kindArray, "maxContains", "", upper},
	{kindObject, "minProperties", "", lower}, {kindObject, "maxProperties", "", upper},
}

// number returns the exact value of a JSON number, and nil for anything else.
func number(value any) *big.Rat {
	text, ok := value.(json.Number)
	if !ok {
		return nil
	}
	return graph.Exact(text)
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
	if (b.value.IsInt() && b.exclusive) || (!b.value.IsInt() && facing == lower) {
		floor.Add(floor, big.NewInt(int64(facing)))
	}
	return bound{value: new(big.Rat).SetInt(floor)}
}

// limitsOf returns the tightest bounds of a shape, by their inclusive keyword.
func (d *differ) limitsOf(s *shape) map[string]bound {
	if s.limits != nil {
		return s.limits
	}
	s.limits = map[string]bound{}
	d.spend(len(s.nodes) * len(boundKeywords))
	for _, n := range s.nodes {
		for _, k := range boundKeywords {
			bounds := []bound{{value: number(n.Keywords[k.keyword])}}
			if k.kind == kindNumber {
				bounds[0].exclusive = n.Keywords[k.exclusive] == true // as in draft-04
				bounds = append(bounds, bound{number(n.Keywords[k.exclusive]), true})
			}
			for _, b := range bounds {
				idle := k.kind != kindNumber && k.side == lower && b.value != nil && b.value.Sign() <= 0
				if !idle && b.tighter(s.limits[k.keyword], k.side) {
					s.limits[k.keyword] = b
				}
			}
		}
	}
	return s.limits
}

func (d *differ) compareBounds(m *match, kind kinds) {
	pinned, now := d.limitsOf(m.pinned), d.limitsOf(m.now)
	for _, k := range boundKeywords {
		before, after, keyword := pinned[k.keyword], now[k.keyword], k.keyword
		if after.exclusive {
			keyword = k.exclusive
		}
		if kind == kindInteger {
			before, after = before.whole(k.side), after.whole(k.side)
		}
		switch {
		case k.kind&kind == 0 || !after.tighter(before, k.side):
		case before.value == nil:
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

func (d *differ) compareDivisors(m *match, kind kinds) {
	pinned := m.pinned.divisors()
	if kind == kindInteger {
		pinned = append(pinned, big.NewRat(1, 1))
	}
	for _, divisor := range m.now.divisors() {
		if d.spend(len(pinned)) && !slices.ContainsFunc(pinned, func(old *big.Rat) bool { return divides(divisor, old) }) {
			m.narrow(check.Textf("is narrowed by multipleOf"))
			return
		}
	}
}

// accepts judges a value by a shape's type, bounds and pattern. It does not look
// at the shape's own list of values, or inside an array or an object.
func (d *differ) accepts(s *shape, value any) bool {
	kind := kindOf(value)
	if !d.spend(1+len(s.nodes)) || s.kinds&kind == 0 {
		return false
	}
	size := new(big.Rat)
	switch value := value.(type) {
	case json.Number:
		size = number(value)
		if slices.ContainsFunc(s.divisors(), func(divisor *big.Rat) bool { return !divides(divisor, size) }) {
			return false
		}
	case string:
		size.SetInt64(int64(utf8.RuneCountInString(value)))
		if d.spend(len(value)/bytesPerStep) && slices.ContainsFunc(s.nodes, func(n *node) bool { return d.patternRefuses(n, value) }) {
			return false
		}
	default:
		return true
	}
	for _, k := range boundKeywords {
		if k.kind&kind != 0 && d.limitsOf(s)[k.keyword].tighter(bound{value: size}, k.side) {
			return false
		}
	}
	return true
}

// patternRefuses uses Go's engine, whose time is linear. A pattern that it
// cannot read, or that is too long to be cheap, refuses nothing.
func (d *differ) patternRefuses(n *node, value string) bool {
	const longest = 256
	pattern, ok := n.Keywords["pattern"].(string)
	if !ok || len(pattern) > longest || len(value) > longest {
		return false
	}
	compiled, known := d.patterns[pattern]
	if !known && d.spend(stepsPerPair*len(pattern)) {
		compiled, _ = regexp.Compile(pattern)
		d.patterns[pattern] = compiled
	}
	return compiled != nil && d.spend(len(value)) && !compiled.MatchString(value)
}
