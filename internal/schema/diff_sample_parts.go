package schema

import (
	"maps"
	"slices"
	"strconv"
)

// partSamples returns samples for one property or item of the current alternative.
// Values on which all the hints agree are alike to the whole, so one stands for them.
func (s *sampler) partSamples(own, hints []*node) []any {
	var values []any
	seen := map[string]bool{}
	for _, value := range s.samplesAt(site{own, hints}, max(s.depth-1, 0)).values {
		verdicts := make([]byte, len(hints))
		for i, hint := range hints {
			verdicts[i] = byte(s.validate(hint, value))
		}
		if !seen[string(verdicts)] {
			seen[string(verdicts)] = true
			values = append(values, value)
		}
	}
	return values
}

// arrayOf returns an array of plain items that differ as far as they can. It is
// shorter than length if an item cannot be built.
func (d *differ) arrayOf(s *shape, length int) []any {
	items := make([]any, 0, length)
	for i := 0; i < length && d.spend(1); i++ {
		values := d.samplesAt(site{own: s.item(i)}, 0).values
		if len(values) == 0 {
			break
		}
		items = append(items, values[i%len(values)])
	}
	return items
}

func (s *sampler) sampleArrays() {
	lengths, past := s.sizes()
	if s.depth == 0 {
		s.samplePlainArrays(first(1, lengths))
		return
	}
	tupleLength := 0
	for _, n := range s.nearby {
		tuple, _ := itemsOf(n)
		tupleLength = max(tupleLength, len(tuple))
		if n.Has("contains") {
			least, most := containsRange(n)
			lengths = append(lengths, min(least, maxSampleSize), min(most, least+maxBases)+1)
		}
	}
	lengths = append(lengths, tupleLength, tupleLength+1)
	reached := s.samplePlainArrays(lengths)

	// The last choices are for every item past the tuple.
	choices := make([][]any, tupleLength+1)
	for i := range choices {
		choices[i] = s.itemSamples(i)
	}
	for _, length := range lengths {
		plain := s.arrayOf(s.current.shape, min(length, maxSampleSize))
		for i := range min(len(plain), len(choices)) {
			for _, item := range choices[i] {
				if !s.spend(2 * len(plain)) {
					return
				}
				once := slices.Clone(plain)
				once[i] = item
				throughout := slices.Concat(plain[:i], slices.Repeat([]any{item}, len(plain)-i))
				isOnceValid, isThroughoutValid := s.offer(once), s.offer(throughout)
				reached[len(plain)] = reached[len(plain)] || isOnceValid || isThroughoutValid
			}
		}
	}
	s.mixItems(lengths, choices)
	s.noteMissed(past, reached)
}

func (s *sampler) samplePlainArrays(lengths []int) (reached map[int]bool) {
	reached = map[int]bool{}
	for _, length := range lengths {
		items := s.arrayOf(s.current.shape, min(length, maxSampleSize))
		reached[len(items)] = s.offer(items)
		for _, contains := range s.current.shape.under("contains") {
			for _, item := range first(1, s.samplesAt(site{own: append(s.current.shape.item(length), contains)}, 0).values) {
				s.offer(append(slices.Clone(items), item))
			}
		}
	}
	return reached
}

func (s *sampler) itemSamples(index int) []any {
	var hints []*node
	for _, n := range s.nearby {
		hints = slices.Concat(hints, itemOf(n, index), n.Under("contains"), n.Under("unevaluatedItems"))
	}
	own := s.current.shape.item(index)
	if slices.Equal(own, s.current.shape.under("unevaluatedItems")) {
		own = nil // whether they apply depends on the rest of the value
	}
	return s.partSamples(own, hints)
}

func (s *sampler) mixItems(lengths []int, choices [][]any) {
	random := newRandom()
	for range s.mixCount() {
		var items []any
		for i := range min(lengths[random.IntN(len(lengths))], len(choices)+maxBases) {
			if values := choices[min(i, len(choices)-1)]; len(values) > 0 {
				items = append(items, values[random.IntN(len(values))])
			}
		}
		s.offer(append([]any{}, items...))
	}
}

// mixCount is 0 where no keyword ties one part of a value to another.
func (s *sampler) mixCount() int {
	isTied := func(n *node) bool {
		return n.Has("contains") || n.Has("dependentRequired") || n.Has("minProperties") || slices.ContainsFunc(inPlaceKeywords, n.Has)
	}
	if !slices.ContainsFunc(s.nearby, isTied) {
		return 0
	}
	return mixes
}

// otherNames returns names for members that no schema declares.
func (d *differ) otherNames(own *shape, nearby []*node) []string {
	const perSource = 3
	names := []string{"§", "other"}
	for _, n := range slices.Concat(own.nodes, nearby) {
		for _, patterned := range n.Under("patternProperties") {
			d.spend(stepsPerPair * len(patterned.Key))
			examples := d.pattern(patterned.Key).examples(nil)
			names = slices.Concat(names, first(perSource, examples), examples[max(0, len(examples)-perSource):])
		}
		for _, rule := range n.Under("propertyNames") {
			allowed := append(own.under("propertyNames"), d.aString)
			for _, name := range first(4*perSource, d.samplesAt(site{allowed, []*node{rule}}, 0).values) {
				names = append(names, name.(string))
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.ContainsFunc(nearby, func(n *node) bool { return propertyOf(n, name) != nil })
	})
}

// namesIn returns the names that the schemas mention, sorted.
func namesIn(nodes []*node) []string {
	var names []string
	for _, n := range nodes {
		for _, property := range n.Under("properties") {
			names = append(names, property.Key)
		}
		names = append(names, Strings(n.Keywords["required"])...)
		for _, given := range triggersOf(n) {
			names = append(append(names, given), dependentsOf(n, given)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sendableNames returns the names worth trying. It leaves out new parameters on
// which the alternative is silent, since no caller had a reason to send those.
func (s *sampler) sendableNames() []string {
	own := s.current.shape
	isMentioned, isDeclared := map[string]bool{}, map[string]bool{}
	for _, name := range namesIn(spread(s.site.own, inPlaceKeywords)) {
		isMentioned[name] = true
	}
	for _, n := range spread(s.site.hints, unionKeywords) {
		for _, property := range n.Under("properties") {
			isDeclared[property.Key] = true
		}
	}
	names := slices.DeleteFunc(namesIn(s.nearby), func(name string) bool {
		return isDeclared[name] && !isMentioned[name] && s.isSilentOn(own, name)
	})
	return append(names, s.otherNames(own, s.nearby)...)
}

func (s *sampler) memberSamples(name string) []any {
	var hints []*node
	s.spend(len(s.nearby))
	for _, n := range s.nearby {
		nodes, _ := s.memberOf(n, name)
		hints = slices.Concat(hints, nodes, n.Under("unevaluatedProperties"))
	}
	own := s.member(s.current.shape, name)
	if slices.Equal(own, s.current.shape.under("unevaluatedProperties")) {
		own = nil // whether they apply depends on the rest of the value
	}
	return s.partSamples(own, hints)
}

// fill adds plain members for the names, and for those that they require in turn.
func (s *sampler) fill(object map[string]any, names ...string) map[string]any {
	s.spend(len(object))
	filled := maps.Clone(object)
	for queue := slices.Clone(names); len(queue) > 0 && s.spend(1); queue = queue[1:] {
		name := queue[0]
		if _, isPresent := filled[name]; isPresent {
			continue
		}
		for _, value := range first(1, s.samplesAt(site{own: s.member(s.current.shape, name)}, 0).values) {
			filled[name] = value
			queue = append(queue, s.current.shape.dependentsOf(name)...)
		}
	}
	return filled
}

func (s *sampler) sampleObjects() {
	least := s.fill(map[string]any{}, slices.Sorted(maps.Keys(s.requiredBy(s.current.shape)))...)
	if s.offer(least) && s.depth == 0 {
		return
	}
	names := s.sendableNames()
	s.sampleObjectSizes(least, names)
	choices := map[string][]any{}
	for _, name := range names {
		if s.exhausted() {
			return
		}
		choices[name] = s.memberSamples(name)
	}
	s.mixMembers(least, names, choices)
	if s.depth == 0 {
		return
	}
	for _, value := range slices.Clone(first(2, s.byShape[s.current])) {
		base := value.(map[string]any)
		for _, name := range names {
			s.vary(base, name, choices[name])
		}
	}
}

// vary offers an object without one member, and with each of its values.
func (s *sampler) vary(base map[string]any, name string, values []any) {
	if !s.spend(len(base)) {
		return
	}
	without := maps.Clone(base)
	delete(without, name)
	s.offer(without)
	holder := s.fill(base, name)
	for _, value := range values {
		if s.spend(len(holder)) {
			s.offer(with(holder, name, value))
		}
	}
}

// sampleObjectSizes adds one member after another, and offers the sizes that matter.
func (s *sampler) sampleObjectSizes(object map[string]any, names []string) {
	sizes, past := s.sizes()
	reached := map[int]bool{len(object): s.offer(object)}
	largest := slices.Max(append(sizes, 0))
	for i := 0; i < len(names)+largest && len(object) < largest && !s.exhausted(); i++ {
		name := "other" + strconv.Itoa(i)
		if i < len(names) {
			name = names[i]
		}
		if !s.forbids(s.current.shape, name) {
			object = s.fill(object, name)
			reached[len(object)] = slices.Contains(sizes, len(object)) && s.offer(object)
		}
	}
	s.noteMissed(past, reached)
}

// mixMembers offers objects in which several members vary at once. It prefers those
// that a condition or a union speaks of.
func (s *sampler) mixMembers(least map[string]any, names []string, choices map[string][]any) {
	const fewNames = 8
	if len(names) > fewNames {
		isPlain := func(n *node) bool { return !slices.Contains(inPlaceKeywords, n.Keyword) && len(triggersOf(n)) == 0 }
		if tied := namesIn(slices.DeleteFunc(slices.Clone(s.nearby), isPlain)); len(tied) > 0 {
			names = tied
		}
	}
	random := newRandom()
	for range s.mixCount() {
		if !s.spend(len(least) + len(names)) {
			return
		}
		object := maps.Clone(least)
		share := random.Float64()
		for _, name := range names {
			if values := choices[name]; len(values) > 0 && random.Float64() < share {
				object[name] = values[random.IntN(len(values))]
			}
		}
		s.offer(object)
	}
}
