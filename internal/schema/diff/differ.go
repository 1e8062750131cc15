package diff

import (
	"hash/maphash"
	"math"
	"regexp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
)

// Two input schemas are compared in three passes. The first builds a graph of
// pairs of subschemas, each pair once, so that recursive and shared definitions
// cost no more than others. The second spreads breaks towards the root. The
// third walks from the root, picks the best counterpart for each alternative of
// a union, and reports what it meets.

// The limit on one comparison, in steps of about one map operation each.
const (
	baseSteps    = 20_000
	stepsPerByte = 20
	// MaxSteps holds however large the schemas are.
	MaxSteps = 5_000_000
	// stepsPerPair stands for the memory that a pair or a match takes.
	stepsPerPair = 20
)

type node = graph.Node

type differ struct {
	steps   int
	seed    maphash.Seed
	pairs   map[pairKey]*pair
	matches map[matchKey]*match
	// pending holds the pairs that are yet to be filled.
	pending []*pair
	// aString is {"type": "string"}, and belongs to neither document. It sorts
	// last, because a shapeKey tells the documents apart by its first node.
	aString *node

	alternatives map[*node][]*shape
	shapes       map[shapeKey]*shape
	digests      map[*node]map[string]uint64
	wholes       map[*node]uint64
	patterns     map[string]*regexp.Regexp
}

// pair is the pinned and the present schema of one place. Each side is a list
// of schemas that all apply.
type pair struct {
	pinned, now []*node
	// conditional means that the schemas add to others, as under "then", so a
	// property that they stop naming is not a parameter removed.
	conditional bool

	// changed lists the keywords that differ at this place, harmlessly or not.
	changed []string
	breaks  []change
	choices []*choice
	broken  bool
	parents []*match
}

type pairKey struct {
	pinned, now shapeKey
	conditional bool
}

// choice holds the candidates for accepting what one pinned alternative did.
type choice struct {
	owner      *pair
	candidates []*match
	intact     int
}

// match compares one pinned alternative with a present one, for one type.
type match struct {
	pinned, now *shape
	conditional bool

	breaks, additions []change
	children          []child
	broken            bool
	choices           []*choice
}

type matchKey struct {
	pinned, now *shape
	kind        kinds
	conditional bool
}

type child struct {
	step step
	pair *pair
}

type change struct {
	kind    Kind
	step    step
	message check.Text
}

// step leads from a schema to a part of it. The zero step stays in place.
type step struct {
	keyword string
	name    *string
}

func (s step) String() string {
	switch {
	case s.keyword == "":
		return ""
	case s.name == nil:
		return "/" + s.keyword
	}
	return "/" + s.keyword + "/" + graph.Token(*s.name)
}

// stepsFor returns the limit for two schemas of this size in all.
func stepsFor(size int) int { return min(baseSteps+stepsPerByte*size, MaxSteps) }

func newDiffer(steps int) *differ {
	return &differ{
		steps: steps, seed: maphash.MakeSeed(),
		aString: &node{Index: math.MaxInt32, Keywords: map[string]any{"type": "string"}},
		pairs:   map[pairKey]*pair{}, matches: map[matchKey]*match{},
		alternatives: map[*node][]*shape{}, shapes: map[shapeKey]*shape{},
		digests: map[*node]map[string]uint64{}, wholes: map[*node]uint64{}, patterns: map[string]*regexp.Regexp{},
	}
}

// spend counts work, and reports whether the limit allows more.
func (d *differ) spend(steps int) bool {
	d.steps -= steps
	return !d.exhausted()
}

func (d *differ) exhausted() bool { return d.steps < 0 }

// run builds the graph and marks what is broken. It is incomplete if the differ
// is exhausted afterwards.
func (d *differ) run(pinned, now *node) *pair {
	root := d.pair([]*node{pinned}, []*node{now}, false)
	for i := 0; i < len(d.pending) && !d.exhausted(); i++ {
		d.fill(d.pending[i])
	}
	for _, p := range d.pairs {
		if len(p.breaks) > 0 {
			p.markBroken()
		}
	}
	for _, m := range d.matches {
		if len(m.breaks) > 0 {
			m.markBroken()
		}
	}
	return root
}

func (d *differ) pair(pinned, now []*node, conditional bool) *pair {
	d.spend(1 + len(pinned) + len(now))
	key := pairKey{keyOf(pinned), keyOf(now), conditional}
	if d.pairs[key] == nil {
		d.spend(stepsPerPair)
		d.pairs[key] = &pair{pinned: pinned, now: now, conditional: conditional}
		d.pending = append(d.pending, d.pairs[key])
	}
	return d.pairs[key]
}

// descend makes a part of a match's two schemas a pair of its own.
func (d *differ) descend(m *match, to step, pinned, now []*node, conditional bool) {
	if len(pinned)+len(now) > 0 {
		p := d.pair(pinned, now, conditional)
		p.parents = append(p.parents, m)
		m.children = append(m.children, child{to, p})
	}
}

func (p *pair) markBroken() {
	if !p.broken {
		p.broken = true
		for _, m := range p.parents {
			m.markBroken()
		}
	}
}

func (m *match) markBroken() {
	if !m.broken {
		m.broken = true
		for _, c := range m.choices {
			c.intact--
			if c.intact == 0 {
				c.owner.markBroken()
			}
		}
	}
}
