package schema

import (
	"hash/maphash"
	"math"

	"github.com/dryfit/dryfit/check"
)

// The limits on a comparison, in steps of about one map operation each.
const (
	baseSteps       = 20_000
	baseSearchSteps = 500_000
	stepsPerByte    = 20
	// maxSteps holds however large two schemas are, and maxStepsInAll however many there are.
	maxSteps      = 8_000_000
	maxStepsInAll = 20_000_000
	// stepsPerPair stands for the memory that a pair or a match takes.
	stepsPerPair = 20
	// bytesPerStep is how much text counts as one step.
	bytesPerStep = 32
)

type node = Node

type differ struct {
	// isOutput means that the schemas are of a tool's result, and have changed sides.
	isOutput bool
	// explains is set by [Schema.Validate], which asks for a [Breach] under a reading.
	explains bool
	reading  Reading
	// steps is the work that is still allowed.
	steps   int
	seed    maphash.Seed
	pairs   map[pairKey]*pair
	matches map[matchKey]*match
	// allPairs and allMatches are in the order of their making, which no run varies.
	allPairs   []*pair
	allMatches []*match
	// aString is {"type": "string"}, and belongs to neither document. It sorts
	// last, because a shapeKey tells the documents apart by its first node.
	aString *node

	// sampling counts the calls of samplesAt that are under way.
	sampling int

	// The rest are caches.
	alternatives map[*node][]*shape
	shapes       map[shapeKey]*shape
	digests      map[*node]map[string]uint64
	wholes       map[*node]uint64
	meanings     map[*node]uint64
	overlapping  map[*node]bool
	enums        map[*node]map[string]any
	patterns     map[string]*pattern
	sampled      map[siteKey]*samples
}

// pair is the pinned and the present schema of one place. Each side is a list
// of schemas that all apply.
type pair struct {
	pinned, now []*node
	role        role

	// changed lists the keywords that differ at this place, harmlessly or not.
	changed []string
	breaks  []change
	choices []*choice
	parents []*match
	// suspect means that the present schema may refuse what the pinned one accepts.
	suspect bool
	search  *search
}

// role says what the schemas of a pair describe.
type role int

const (
	// roleValue is a parameter, or a part of one.
	roleValue role = iota
	// roleRoot is all the parameters.
	roleRoot
	// roleCondition adds to other schemas, as "then" does. A property that it
	// stops naming is therefore not a parameter removed.
	roleCondition
)

// below returns the role of a property or an item.
func (r role) below() role {
	if r == roleRoot {
		return roleValue
	}
	return r
}

type pairKey struct {
	pinned, now shapeKey
	role        role
}

// choice holds the candidates for accepting what one pinned alternative did.
type choice struct {
	owner      *pair
	candidates []*match
	// intact counts the candidates that are not suspect.
	intact int
}

// match compares one pinned alternative with a present one, for one type.
type match struct {
	matchKey

	breaks, additions []change
	// doubts lists the keywords that changed in a way that only a search can judge.
	doubts   []string
	children []child
	suspect  bool
	choices  []*choice
}

type matchKey struct {
	pinned, now *shape
	kind        kinds
	role        role
}

type child struct {
	step step
	pair *pair
}

type change struct {
	kind    ChangeKind
	step    step
	message check.Text
}

// stepsFor returns the limit for two schemas of this size in all.
func stepsFor(size int) int { return min(baseSteps+stepsPerByte*size, maxSteps) }

func newDiffer(isOutput bool) *differ {
	return &differ{
		isOutput: isOutput, reading: Reading{Nullable: true}, seed: maphash.MakeSeed(),
		aString: &node{Index: math.MaxInt32, Dialect: Unnamed, Keywords: map[string]any{"type": "string"}},
		pairs:   map[pairKey]*pair{}, matches: map[matchKey]*match{},
		alternatives: map[*node][]*shape{}, shapes: map[shapeKey]*shape{},
		digests: map[*node]map[string]uint64{}, wholes: map[*node]uint64{}, meanings: map[*node]uint64{},
		overlapping: map[*node]bool{}, enums: map[*node]map[string]any{},
		patterns: map[string]*pattern{}, sampled: map[siteKey]*samples{},
	}
}

// within does work under a limit, and returns the steps that it took.
func (d *differ) within(limit int, work func()) int {
	d.steps = limit
	work()
	return limit - max(d.steps, 0)
}

// spend counts work, and reports whether the limit allows more.
func (d *differ) spend(steps int) bool {
	d.steps -= steps
	return !d.exhausted()
}

func (d *differ) exhausted() bool { return d.steps < 0 }

// pairAll builds the graph of pairs. It is incomplete if the differ is exhausted afterwards.
func (d *differ) pairAll(pinned, now *node) *pair {
	root := d.pair([]*node{pinned}, []*node{now}, roleRoot)
	for i := 0; i < len(d.allPairs) && !d.exhausted(); i++ {
		d.fill(d.allPairs[i])
	}
	return root
}

func (d *differ) pair(pinned, now []*node, role role) *pair {
	d.spend(1 + len(pinned) + len(now))
	key := pairKey{keyOf(pinned), keyOf(now), role}
	p := d.pairs[key]
	if p == nil {
		d.spend(stepsPerPair)
		p = &pair{pinned: pinned, now: now, role: role}
		d.pairs[key] = p
		d.allPairs = append(d.allPairs, p)
	}
	return p
}

// descend makes a part of a match's two schemas a pair of its own.
func (d *differ) descend(m *match, to step, pinned, now []*node, role role) {
	if len(pinned)+len(now) > 0 {
		p := d.pair(pinned, now, role)
		p.parents = append(p.parents, m)
		m.children = append(m.children, child{to, p})
	}
}

// markSuspects marks whatever has a break or a doubt, and all that depends on it.
func (d *differ) markSuspects() {
	for _, p := range d.allPairs {
		if len(p.breaks) > 0 {
			p.markSuspect()
		}
	}
	for _, m := range d.allMatches {
		m.doubts = d.doubtsOf(m)
		if len(m.breaks)+len(m.doubts) > 0 {
			m.markSuspect()
		}
	}
}

func (p *pair) markSuspect() {
	if p.suspect {
		return
	}
	p.suspect = true
	for _, m := range p.parents {
		m.markSuspect()
	}
}

func (m *match) markSuspect() {
	if m.suspect {
		return
	}
	m.suspect = true
	for _, c := range m.choices {
		c.intact--
		if c.intact == 0 {
			c.owner.markSuspect()
		}
	}
}
