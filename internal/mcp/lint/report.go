package lint

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema"
)

// place is where a problem is. It is spelt out only for a finding that is kept.
type place struct {
	// pointer leads into the current entry. It goes on to node and its keyword, if set.
	pointer string
	node    *schema.Node
	keyword string
	// subject stands in for all of those in a problem of the whole list.
	subject check.Text
}

func at(pointer string) place { return place{pointer: pointer} }

// inSchema is a subschema of a field, or one of its keywords.
func inSchema(field string, n *schema.Node, keyword string) place {
	return place{pointer: field, node: n, keyword: keyword}
}

func (p place) String() string {
	switch {
	case p.node == nil:
		return p.pointer
	case p.keyword == "":
		return p.pointer + p.node.Pointer()
	}
	return p.pointer + p.node.Pointer() + "/" + p.keyword
}

// canonical makes the ways of naming one place equal.
func (p place) canonical() place {
	n := p.node
	if n != nil && n.Parent != nil && p.keyword == "" && n.Key == "" && n.Keyword != "$ref" {
		p.node, p.keyword = n.Parent, n.Keyword
	}
	if p.node != nil && p.node.Parent == nil {
		return at(p.String())
	}
	return p
}

// message words a problem. It is called only for a finding that is kept.
type message func() check.Text

// says returns a message that is one of this package's own phrases.
func says(phrase string) message { return func() check.Text { return check.Line(phrase) } }

func worded(text check.Text) message { return func() check.Text { return text } }

// problem is a finding that has not been worded yet.
type problem struct {
	rule    *check.Rule
	place   place
	message message
	harms   harms
}

// maxWaiting bounds the memory of one entry's problems. More are handed on early.
const maxWaiting = 10_000

// waiting holds the problems of the current entry, so that a trait can add its harms to
// one that is there already. One fault then has one finding, and needs one waiver.
type waiting struct {
	problems []problem
	// index finds the first indexed of them. Most entries never need it.
	index   map[problemKey]int
	indexed int
}

type problemKey struct {
	rule  string
	place place
}

// find returns the problem that one of the rules has at a place, or nil.
func (w *waiting) find(rules []string, where place) *problem {
	if w.index == nil {
		w.index = map[problemKey]int{}
	}
	for ; w.indexed < len(w.problems); w.indexed++ {
		known := &w.problems[w.indexed]
		w.index[problemKey{known.rule.ID, known.place.canonical()}] = w.indexed
	}
	where = where.canonical()
	for _, rule := range rules {
		if i, isKnown := w.index[problemKey{rule, where}]; isKnown {
			return &w.problems[i]
		}
	}
	return nil
}

// report is the outlet for all that a pass finds.
func (p *pass) report(rule *check.Rule, where place, text message) *problem {
	if len(p.waiting.problems) == maxWaiting {
		p.flush()
	}
	p.waiting.problems = append(p.waiting.problems, problem{rule: rule, place: where, message: text})
	reported := &p.waiting.problems[len(p.waiting.problems)-1]
	for _, s := range p.followers {
		if s.isIn(reported) {
			s.affect(p.tool.index)
			reported.harms.add(s.harms)
		}
	}
	return reported
}

// flush hands the waiting problems to the collector, which applies the cap.
func (p *pass) flush() {
	w := &p.waiting
	for i := range w.problems {
		found := &w.problems[i]
		rule := *found.rule
		rule.Fix = p.fixOf(found)
		// Such a loss matters whichever clients the user names, since most are built on an SDK.
		if found.harms.officialSDKLosesServer && rule.Level == check.Note {
			rule.Level = check.Review
		}
		if found.place.subject.IsZero() {
			p.findings.Harming(&rule, found.harms.Harms, found.place.String, found.message)
			continue
		}
		finding := rule.At(found.place.subject, "%s", found.message())
		finding.Clients = found.harms.Harms
		p.findings.Add(finding)
	}
	clear(w.index)
	w.problems, w.indexed = slices.Delete(w.problems, 0, len(w.problems)), 0
}
