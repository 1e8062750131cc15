package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// searchDepth is how many levels of properties and items the samples vary.
	searchDepth = 2
	// maxSampleSize bounds the characters, items or members of a sample.
	maxSampleSize = 5000
	// mixes is how many random combinations of properties or items are tried.
	mixes = 150
	// maxBases is how many plain samples of one alternative are kept to build on.
	maxBases = 3
)

// newRandom always gives the same numbers, so that the same schemas get the same verdict.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) } //nolint:gosec // nothing here is secret

// site is a place to take samples for.
type site struct {
	// own are the schemas that a sample must satisfy.
	own []*node
	// hints are other schemas that may apply there. Samples test their edges too.
	hints []*node
}

type siteKey struct {
	nodes string
	depth int
}

type shapeAndKind struct {
	shape *shape
	kind  kinds
}

// samples are values that a site accepts, the plainest first.
type samples struct {
	values []any
	// byShape holds the first few values of each alternative.
	byShape map[shapeAndKind][]any
	// isPartial means that a value worth trying could not be built or judged.
	isPartial bool
}

// samplesAt returns samples whose parts vary to the depth. Below that, they hold
// little more than what is required.
func (d *differ) samplesAt(at site, depth int) *samples {
	key := siteKey{addressesOf(at.own) + "|" + addressesOf(at.hints), depth}
	if known := d.sampled[key]; known != nil {
		return known
	}
	// An object that requires one of its own kind finds none here, and tries another alternative.
	d.sampled[key] = &samples{isPartial: true}
	if d.sampling > maxNesting || !d.spend(stepsPerPair) {
		return d.sampled[key]
	}
	d.sampling++
	defer func() { d.sampling-- }()

	s := d.newSampler(at, depth)
	for _, alternative := range d.allOf(at.own) {
		s.sample(alternative, allKinds)
	}
	d.sampled[key] = &s.samples
	return &s.samples
}

func (d *differ) newSampler(at site, depth int) *sampler {
	s := &sampler{differ: d, site: at, depth: depth, seen: map[string]verdict{}}
	s.byShape = map[shapeAndKind][]any{}
	s.nearby = spread(slices.Concat(at.own, at.hints), inPlaceKeywords)
	d.spend(len(s.nearby))
	return s
}

func addressesOf(nodes []*node) string {
	var text strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&text, "%p", n)
	}
	return text.String()
}

// sampler is the state of one call of samplesAt.
type sampler struct {
	*differ
	samples
	site  site
	depth int
	// nearby holds every schema that applies to the value itself, on either side.
	nearby []*node
	// current is the alternative that is being sampled.
	current shapeAndKind
	seen    map[string]verdict
}

// offer keeps a value if the site accepts it, and reports whether it does.
func (s *sampler) offer(value any) bool {
	if s.exhausted() {
		return false
	}
	text := s.textOf(value)
	verdict, isSeen := s.seen[text]
	if !isSeen {
		verdict = s.validateAll(s.site.own, value)
		s.seen[text] = verdict
	}
	s.isPartial = s.isPartial || verdict == unknown
	if verdict != valid {
		return false
	}
	if !isSeen {
		s.values = append(s.values, value)
	}
	if len(s.byShape[s.current]) < maxBases && kindOf(value)&s.current.kind != 0 {
		s.byShape[s.current] = append(s.byShape[s.current], value)
	}
	return true
}

// sample offers values of one alternative, of the wanted types.
func (s *sampler) sample(alternative *shape, wanted kinds) {
	if alternative.values != nil {
		s.current = shapeAndKind{}
		s.offerAll(alternative.values)
		return
	}
	for _, k := range alternative.kinds.each() {
		if k.kind&wanted == 0 || !s.spend(len(s.nearby)) {
			continue
		}
		s.current = shapeAndKind{alternative, k.kind}
		switch k.kind {
		case kindNull:
			s.offer(nil)
			continue
		case kindBoolean:
			s.offer(false)
			s.offer(true)
			continue
		case kindString:
			s.sampleStrings()
		case kindArray:
			s.sampleArrays()
		case kindObject:
			s.sampleObjects()
		default:
			s.sampleNumbers()
			continue // the edges of numbers are all tried, so none found means that there is none
		}
		s.isPartial = s.isPartial || len(s.byShape[s.current]) == 0
	}
	for _, n := range s.nearby {
		s.offerAll(s.enumOf(n))
	}
}

func (s *sampler) offerAll(values map[string]any) {
	for _, text := range slices.Sorted(maps.Keys(values)) {
		s.offer(values[text])
	}
}

// sizes returns the sizes at and just past each bound nearby, as far as the
// alternative allows them. Those past a bound are the ones that it would refuse.
func (s *sampler) sizes() (all, past []int) {
	var reach [2]bound
	keywords := slices.DeleteFunc(slices.Clone(boundKeywords), func(k boundKeyword) bool { return k.kind != s.current.kind })
	for i, k := range keywords {
		reach[i] = s.reach(s.current.shape, k)
	}
	add := func(list []int, b bound) []int {
		switch {
		case b.value == nil, b.value.Sign() < 0, reach[0].tighter(b, lower), reach[1].tighter(b, upper):
			return list
		case size(maxSampleSize).tighter(b, upper):
			s.isPartial = true
			return list
		}
		return append(list, int(b.whole(upper).value.Num().Int64()))
	}
	for _, b := range []bound{reach[0], size(0), size(1), size(2), size(3)} {
		all = add(all, b)
	}
	for _, n := range s.nearby {
		for _, k := range keywords {
			if b := boundOf(n, k); b.value != nil {
				all = add(all, b)
				past = add(past, bound{value: new(big.Rat).Sub(b.value, size(int(k.side)).value)})
			}
		}
	}
	all = append(all, past...)
	slices.Sort(all)
	return slices.Compact(all), past
}

// noteMissed marks the samples as partial unless each of the sizes was reached.
func (s *sampler) noteMissed(sizes []int, reached map[int]bool) {
	s.isPartial = s.isPartial || slices.ContainsFunc(sizes, func(size int) bool { return !reached[size] })
}

func (s *sampler) sampleStrings() {
	lengths, past := s.sizes()
	reached := map[int]bool{}
	offer := func(text string) {
		if s.offer(text) {
			reached[utf8.RuneCountInString(text)] = true
		}
	}
	var patterns []string
	for _, n := range s.nearby {
		if source, hasPattern := n.Keywords["pattern"].(string); hasPattern {
			patterns = append(patterns, source)
			if longest := s.pattern(source).longest; longest < maxSampleSize {
				lengths = append(lengths, longest+1)
			}
		}
	}
	// Two letters, so that a list of values is unlikely to hold both.
	letters := []string{"a", "§"}
	if len(patterns) > 0 {
		letters = append(letters, "Z", "0", " ", "_", "\n")
		offer(strings.Repeat("a", 1001)) // longer than any count that a readable pattern can have
	}
	for _, length := range lengths {
		for _, letter := range letters {
			offer(strings.Repeat(letter, length))
		}
	}
	for _, source := range patterns {
		if !s.spend(stepsPerPair*len(source) + slices.Max(append(lengths, 0))*len(lengths)) {
			return
		}
		for _, example := range s.pattern(source).examples(lengths) {
			offer(example)
		}
	}
	s.noteMissed(past, reached)
}

// sampleNumbers tries the numbers on both sides of each edge, in each unit that matters.
func (s *sampler) sampleNumbers() {
	one := big.NewRat(1, 1)
	edges := []*big.Rat{new(big.Rat)}
	units := []*big.Rat{one, big.NewRat(1, 1<<20)}
	for _, n := range s.nearby {
		for _, keyword := range [...]string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "const"} {
			edges = append(edges, number(n.Keywords[keyword]))
		}
		units = append(units, (&shape{nodes: []*node{n}}).divisors()...)
	}
	divisors := s.current.shape.divisors()
	if s.current.kind == kindInteger {
		divisors = append(divisors, one)
	}
	for i := range units {
		for _, divisor := range divisors {
			units[i] = commonMultiple(units[i], divisor)
		}
	}
	if len(divisors) > 0 {
		units = append(units, slices.MinFunc(divisors, (*big.Rat).Cmp))
	}
	units = distinct(units)
	for _, edge := range distinct(edges) {
		for _, unit := range units {
			if s.exhausted() {
				return
			}
			steps := bound{value: new(big.Rat).Quo(edge, unit)}.whole(upper).value
			for _, offset := range [...]int{0, 1, -1, 2, -2} {
				near := new(big.Rat).Add(steps, size(offset).value)
				s.offerNumber(near.Mul(near, unit))
			}
		}
		s.offerNumber(edge)
	}
}

func (s *sampler) offerNumber(value *big.Rat) {
	if s.spend(2 * stepsPerNumber) {
		digits, _ := value.FloatPrec()
		s.offer(json.Number(value.FloatString(digits)))
	}
}

func distinct(numbers []*big.Rat) []*big.Rat {
	numbers = slices.DeleteFunc(slices.Clone(numbers), func(n *big.Rat) bool { return n == nil })
	slices.SortFunc(numbers, func(a, b *big.Rat) int { return b.Cmp(a) })
	return slices.CompactFunc(numbers, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
}

// commonMultiple returns the least number that two positive numbers both divide.
func commonMultiple(a, b *big.Rat) *big.Rat {
	ratio := new(big.Rat).Quo(a, b)
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}
