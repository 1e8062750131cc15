package diff

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
)

// place is the way from the root to a pair, through references and unions.
type place struct {
	parent *place
	child
}

func (p *place) pointer() string {
	return graph.Path(p, func(p *place) (string, *place) { return p.step.String(), p.parent })
}

// report emits the changes under root. A definition that many places share is
// reported once, by the shortest way to it.
func (d *differ) report(root *pair, emit func(*place, change)) {
	queue := []*place{{child: child{pair: root}}}
	seenPairs, seenMatches := map[*pair]bool{root: true}, map[*match]bool{}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		changes := slices.Clone(at.pair.breaks)
		brokenHere := len(changes) > 0
		for _, c := range at.pair.choices {
			m := d.best(c)
			brokenHere = brokenHere || len(m.breaks) > 0
			if seenMatches[m] {
				continue
			}
			seenMatches[m] = true
			changes = append(append(changes, m.breaks...), m.additions...)
			for _, next := range m.children {
				if !seenPairs[next.pair] {
					seenPairs[next.pair] = true
					queue = append(queue, &place{at, next})
				}
			}
		}
		// The alternatives of a union can share a property, and its change.
		emitted := map[[2]string]bool{}
		for _, ch := range append(changes, keywordChanges(at.pair.changed, brokenHere)...) {
			key := [2]string{"", ch.message.String()}
			if ch.step.name != nil {
				key[0] = *ch.step.name
			}
			if !emitted[key] {
				emitted[key] = true
				emit(at, ch)
			}
		}
	}
}

// best returns the candidate that accepts all that the pinned alternative did,
// if there is one, and that is most like it.
func (d *differ) best(c *choice) *match {
	return slices.MinFunc(c.candidates, func(a, b *match) int { return slices.Compare(d.distance(a), d.distance(b)) })
}

func (d *differ) distance(m *match) []int {
	distance := []int{0, len(m.breaks) + len(m.additions), 1}
	if m.broken {
		distance[0] = 1
	}
	for _, next := range m.children {
		if next.pair.broken || len(next.pair.changed) > 0 {
			distance[1]++
		}
	}
	if slices.EqualFunc(m.pinned.nodes, m.now.nodes, func(a, b *node) bool { return d.whole(a) == d.whole(b) }) {
		distance[2] = 0
	}
	return distance
}

// keywordChanges words the keywords that differ at one place. Where a break is
// reported, that accounts for the constraints.
func keywordChanges(keywords []string, broken bool) []change {
	var changes []change
	var names []string
	for _, keyword := range keywords {
		constrains := keyword == "" || slices.Contains(constraintKeywords, keyword)
		switch {
		case keyword == "description":
			changes = append(changes, change{kind: DescriptionChanged, message: check.Textf("the description changed")})
		case keyword == "title":
			changes = append(changes, change{kind: TitleChanged, message: check.Textf("the title changed")})
		case constrains && broken:
		case keyword == "":
			names = append(names, "whether it is allowed")
		case constrains || slices.Contains(otherKeywords, keyword):
			names = append(names, keyword)
		case !slices.Contains(names, "another keyword"):
			names = append(names, "another keyword")
		}
	}
	if len(names) > 0 {
		changes = append(changes, change{kind: OtherChange, message: check.Textf("%s changed", strings.Join(names, ", "))})
	}
	return changes
}

// otherKeywords may be named in a finding. Any other is the server's own text.
var otherKeywords = []string{
	"default", "examples", "format", "deprecated", "readOnly", "writeOnly", "$schema", "$id", "$anchor", "$comment", "$ref",
	"contentEncoding", "contentMediaType", "contentSchema", "x-mcp-header",
}

// changedKeywords returns the keywords whose values differ between the two
// sides of a pair, wherever in their references and unions they stand.
func (d *differ) changedKeywords(p *pair) []string {
	pinned, now := d.keywordsAt(p.pinned), d.keywordsAt(p.now)
	return slices.DeleteFunc(UnionOfKeys(pinned, now), func(keyword string) bool { return maps.Equal(pinned[keyword], now[keyword]) })
}

// keywordsAt returns the digests of each keyword's values at one place.
func (d *differ) keywordsAt(nodes []*node) map[string]map[uint64]bool {
	keywords, seen := map[string]map[uint64]bool{}, map[*node]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0 && d.spend(1); queue = queue[1:] {
		n := queue[0]
		if seen[n] || n == d.aString {
			continue
		}
		seen[n] = true
		d.spend(len(n.Keywords))
		for keyword, digest := range d.digestsOf(n) {
			if keywords[keyword] == nil {
				keywords[keyword] = map[uint64]bool{}
			}
			keywords[keyword][digest] = true
		}
		queue = append(queue, slices.Concat(n.Targets, n.Under("allOf"), n.Under("anyOf"), n.Under("oneOf"))...)
	}
	return keywords
}

// digestsOf returns a digest of each keyword of a node, leaving out the
// subschemas that are compared as pairs. The schema false has the keyword "".
func (d *differ) digestsOf(n *node) map[string]uint64 {
	if digests := d.digests[n]; digests != nil {
		return digests
	}
	digests := map[string]uint64{}
	d.digests[n] = digests
	if n.Value == false {
		digests[""] = 0
	}
	for keyword, value := range n.Keywords {
		switch {
		case keyword == "$ref" && len(n.Targets) > 0:
		case !n.Holds(keyword), keyword == "not", keyword == "if", keyword == "contentSchema":
			digests[keyword] = maphash.String(d.seed, graph.Canonical(value))
		case slices.Contains([]string{"patternProperties", "dependentSchemas", "dependencies", "then", "else"}, keyword):
			for _, member := range n.Under(keyword) {
				digests[keyword] += maphash.String(d.seed, member.Key)
			}
		}
	}
	return digests
}

// whole returns a digest of all of a node's text.
func (d *differ) whole(n *node) uint64 {
	digest, known := d.wholes[n]
	if !known {
		digest = maphash.String(d.seed, graph.Canonical(n.Value))
		d.wholes[n] = digest
	}
	return digest
}
