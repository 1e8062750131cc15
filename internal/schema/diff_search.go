package schema

import (
	"maps"
	"slices"
	"strconv"
)

// maxWitnesses is how many refused values of one pair are tried in the pairs above it.
const maxWitnesses = 4

// search is the result of looking for values that a pair's pinned schema accepts
// and its present one refuses.
type search struct {
	witnesses []any
	// isPartial means that some value worth trying could not be built or judged.
	isPartial bool
}

// clears reports whether the search outweighs what the keywords suggest.
func (s *search) clears() bool { return len(s.witnesses) == 0 && !s.isPartial }

// isSimple reports whether a pair has only types and lengths, which need no search.
func isSimple(p *pair) bool {
	for _, n := range slices.Concat(p.pinned, p.now) {
		for keyword := range n.Keywords {
			if !slices.Contains([]string{"type", "minLength", "maxLength", "description", "title", "default"}, keyword) {
				return false
			}
		}
	}
	return true
}

// searchAt searches a suspect pair, once.
func (d *differ) searchAt(p *pair, nesting int) *search {
	if p.search != nil {
		return p.search
	}
	// A recursive schema meets this search again before it has ended.
	p.search = &search{isPartial: true}
	if d.isOutput || d.exhausted() || nesting > maxNesting {
		return p.search
	}
	s := searcher{differ: d, pair: p, nesting: nesting}
	for _, c := range p.choices {
		if c.intact == 0 && len(s.witnesses) == 0 {
			s.tryParts(d.best(c))
		}
	}
	if len(s.witnesses) == 0 {
		s.trySamples()
	}
	s.isPartial = s.isPartial || d.exhausted()
	p.search = &s.search
	return p.search
}

// searcher is the state of one call of searchAt.
type searcher struct {
	*differ
	search
	pair    *pair
	nesting int
}

func (s *searcher) site() site { return site{own: s.pair.pinned, hints: s.pair.now} }

// judge takes a value that the pinned schema accepts.
func (s *searcher) judge(value any) {
	if len(s.witnesses) == maxWitnesses {
		return
	}
	switch s.validateAll(s.pair.now, value) {
	case invalid:
		s.witnesses = append(s.witnesses, value)
	case unknown:
		s.isPartial = true
	}
}

// trySamples tries varied values of each pinned alternative that is suspect.
func (s *searcher) trySamples() {
	sampler := s.newSampler(s.site(), searchDepth)
	if len(s.pair.breaks) > 0 {
		for _, alternative := range s.allOf(s.pair.pinned) {
			sampler.sample(alternative, allKinds)
		}
	}
	for _, c := range s.pair.choices {
		if c.intact == 0 && len(s.pair.breaks) == 0 {
			sampler.sample(c.candidates[0].pinned, c.candidates[0].kind)
		}
	}
	s.isPartial = s.isPartial || sampler.isPartial
	for _, value := range sampler.values {
		s.judge(value)
	}
}

// tryParts puts the witnesses of a match's properties and items into whole values.
func (s *searcher) tryParts(m *match) {
	for _, part := range m.children {
		if !part.pair.suspect || len(s.witnesses) > 0 {
			continue
		}
		found := s.searchAt(part.pair, s.nesting+1)
		fits := false
		for _, value := range s.holders(m, part.step, found.witnesses) {
			if s.validateAll(s.pair.pinned, value) == valid {
				fits = true
				s.judge(value)
			}
		}
		// What a condition refuses may well have been ruled out by the rest of the schema.
		isCondition := part.pair.role == roleCondition && m.role != roleCondition
		mayBeRuledOut := isCondition && len(found.witnesses) > 0
		if !found.clears() && !fits && !mayBeRuledOut {
			s.isPartial = true
		}
	}
}

// holders returns values of a match's pinned shape that have one of the parts at the step.
func (s *searcher) holders(m *match, at step, parts []any) []any {
	if len(parts) == 0 {
		return nil
	}
	plain := s.newSampler(site{own: s.pair.pinned}, 0)
	plain.sample(m.pinned, m.kind)
	var holders []any
	for _, base := range plain.byShape[shapeAndKind{m.pinned, m.kind}] {
		for _, part := range parts {
			holders = append(holders, s.hold(m, base, at, part)...)
		}
	}
	return holders
}

func (s *searcher) hold(m *match, base any, at step, part any) []any {
	object, _ := base.(map[string]any)
	s.spend(len(object))
	var holders []any
	switch at.keyword {
	case "properties":
		holders = append(holders, with(object, *at.name, part))
	case "additionalProperties", "patternProperties":
		for _, name := range s.otherNames(m.pinned, spread(s.pair.now, inPlaceKeywords)) {
			holders = append(holders, with(object, name, part))
		}
	case "propertyNames":
		name, _ := part.(string)
		for _, value := range first(1, s.samplesAt(site{own: s.member(m.pinned, name)}, 0).values) {
			holders = append(holders, with(object, name, value))
		}
	case "items", "contains":
		index := max(m.pinned.tupleLength(), m.now.tupleLength())
		if at.name != nil {
			index, _ = strconv.Atoi(*at.name)
		}
		items, _ := base.([]any)
		items = slices.Clone(items)
		if len(items) <= index {
			items = s.arrayOf(m.pinned, index+1)
		}
		if len(items) > index {
			items[index] = part
			holders = append(holders, items)
		}
	default: // a branch, which applies to the value itself
		holders = append(holders, part)
		if members, isObject := part.(map[string]any); isObject && object != nil {
			merged := maps.Clone(object)
			maps.Copy(merged, members)
			holders = append(holders, merged)
		}
	}
	return holders
}

// with returns a copy of an object with one member set.
func with(object map[string]any, name string, value any) map[string]any {
	changed := make(map[string]any, len(object)+1)
	maps.Copy(changed, object)
	changed[name] = value
	return changed
}

func first[T any](n int, list []T) []T { return list[:min(n, len(list))] }
