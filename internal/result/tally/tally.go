// Package tally collects findings about the entries of lists, and bounds their
// number. The bounds apply to each rule separately, so no rule and no level is
// ever lost, and a waiver of one rule cannot hide another.
package tally

import "github.com/dryfit/dryfit/check"

// The limits on the findings of one rule. The rest are counted in one more.
const (
	MaxPerEntry = 10
	MaxInAll    = 1000
)

// Tally is a bounded list of findings. The zero Tally is empty, and in no entry.
type Tally struct {
	findings []check.Finding
	counts   map[*check.Rule]*count
	// order holds the counts in order of first use, and inEntry those that the
	// current entry has used.
	order, inEntry []*count

	describe    func() (label, name check.Text)
	label, name check.Text
}

type count struct {
	rule *check.Rule
	// kept and dropped are totals. seen is for the current entry.
	kept, dropped, seen int
}

// Enter makes later findings belong to an entry. If there is one, describe is
// called for the label that starts its subject and for the entry's name.
func (t *Tally) Enter(describe func() (label, name check.Text)) {
	t.Leave()
	t.describe = describe
}

// Leave ends the current entry.
func (t *Tally) Leave() {
	for _, c := range t.inEntry {
		if more := c.seen - MaxPerEntry; more > 0 {
			t.keep(c.rule, t.label, check.Textf("%d more like this, past the limit of %d for one entry", more, MaxPerEntry))
		}
		c.seen = 0
	}
	t.inEntry, t.describe, t.label, t.name = t.inEntry[:0], nil, check.Text{}, check.Text{}
}

// Add records a finding. If it is kept, place is called for the rest of its
// subject, which may be empty.
func (t *Tally) Add(rule *check.Rule, place func() string, message check.Text) {
	t.AddLazily(rule, place, func() check.Text { return message })
}

// AddLazily is [Tally.Add] for a fault that one entry can repeat without end. It
// words the message only if the finding is kept.
func (t *Tally) AddLazily(rule *check.Rule, place func() string, message func() check.Text) {
	c := t.countOf(rule)
	if c.kept >= MaxInAll {
		c.dropped++
		return
	}
	if c.seen++; c.seen == 1 {
		t.inEntry = append(t.inEntry, c)
	}
	if c.seen > MaxPerEntry {
		return
	}
	if t.describe != nil {
		t.label, t.name = t.describe()
		t.describe = nil
	}
	c.kept++
	t.keep(rule, check.Join([]check.Text{t.label, check.Line(place())}, ": "), message())
}

// All ends the tally and returns its findings.
func (t *Tally) All() []check.Finding {
	t.Leave()
	for _, c := range t.order {
		if c.dropped > 0 {
			t.keep(c.rule, check.Text{}, check.Textf("%d more like this, past the limit of %d for one rule", c.dropped, MaxInAll))
		}
	}
	return t.findings
}

func (t *Tally) countOf(rule *check.Rule) *count {
	if t.counts[rule] == nil {
		if t.counts == nil {
			t.counts = map[*check.Rule]*count{}
		}
		t.counts[rule] = &count{rule: rule}
		t.order = append(t.order, t.counts[rule])
	}
	return t.counts[rule]
}

func (t *Tally) keep(rule *check.Rule, subject, message check.Text) {
	t.findings = append(t.findings, check.Finding{
		Rule: rule.ID, Level: rule.Level, Subject: subject, Message: message, Fix: rule.Fix, Entry: t.name,
	})
}
