package result

import (
	"math"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// The cap on the findings of one rule. Those past it are counted in one more
// finding, so no rule is ever lost and a waiver of one rule cannot hide another.
// Each level has its own count, as have the waived findings, so the cap never drops a
// grave finding for a mild one, and never changes an outcome.
const (
	// MaxPerEntry applies to each tool, prompt or other entry of a list.
	MaxPerEntry = 10
	// MaxOutsideEntries applies to the findings that belong to no entry.
	MaxOutsideEntries = 100
	// MaxPerRule applies to all of them together.
	MaxPerRule = 1000

	// MaxPerRun bounds the memory of many targets' findings. Once a run has kept that
	// many, each further target keeps one finding of each kind, and counts the rest.
	MaxPerRun = 200_000

	// maxBytesOutsideEntries keeps a report small when a server sends long names.
	maxBytesOutsideEntries = 16 << 10

	// MaxRecorded takes the place of every cap while waivers are recorded, since only a
	// finding that is kept can get one. A policy file holds no more waivers than this.
	MaxRecorded = 20_000
)

// caps is the limits of one collector.
type caps struct{ perEntry, outside, outsideBytes, perRule int }

func (c *Collector) caps() caps {
	switch {
	case c.run == nil:
	case c.run.kept.Load() >= MaxPerRun:
		return caps{MaxPerEntry, 1, maxBytesOutsideEntries, 1}
	case c.run.Policy.Record:
		return caps{MaxRecorded, MaxRecorded, math.MaxInt, MaxRecorded}
	}
	return caps{MaxPerEntry, MaxOutsideEntries, maxBytesOutsideEntries, MaxPerRule}
}

// Collector gathers the findings of any checker, up to the cap. The zero
// Collector is empty, in no entry, and knows of no policy.
type Collector struct {
	// run and target are set by [Run.Collector].
	run    *Run
	target *Target
	// fates holds what the policy makes of each model of a finding.
	fates map[model]fate

	findings []check.Finding
	counts   map[class]*count
	// all holds the counts in order of first use, and inEntry those that the
	// current entry has used.
	all, inEntry []*count
	entry        *entry
}

// Collector returns an empty collector whose cap comes after the run's waivers. The
// target's name and key must be set, and its ledger open.
func (r *Run) Collector(target *Target) *Collector {
	return &Collector{run: r, target: target, fates: map[model]fate{}}
}

// model is what is known of a finding before it is worded.
type model struct {
	rule  string
	level check.Level
	harms check.Harms
}

// fate is the level that the policy gives a model, and whether a waiver could lift it.
type fate struct {
	level      check.Level
	isWaivable bool
}

// class is the findings that share a cap.
type class struct {
	rule   string
	level  check.Level
	waived bool
}

// count is what a [Collector] knows of one class.
type count struct {
	// first is the model for the findings that count the rest.
	first                 check.Finding
	kept, dropped         int
	inEntry               int
	outside, outsideBytes int
}

// entry is named only when it has a finding, since most entries have none.
type entry struct {
	describe    func() (label, name check.Text)
	label, name check.Text
}

// Enter makes later findings belong to an entry. If there is one, describe is
// called for the label that starts its subject and for the entry's name.
func (c *Collector) Enter(describe func() (label, name check.Text)) {
	c.Leave()
	c.entry = &entry{describe: describe}
}

// Leave ends the current entry.
func (c *Collector) Leave() {
	limit := c.caps().perEntry
	for _, n := range c.inEntry {
		if more := n.inEntry - limit; more > 0 {
			c.keep(n.rest(check.Textf("%d more like this, past the limit of %d for one entry", more, limit)))
		}
		n.inEntry = 0
	}
	c.inEntry, c.entry = c.inEntry[:0], nil
}

// Add records findings that are already worded.
func (c *Collector) Add(findings ...check.Finding) {
	for _, finding := range findings {
		c.offer(finding, func() check.Finding { return finding })
	}
}

// At records a finding at a JSON Pointer into the current entry. The pointer is
// worked out only if the finding is kept.
func (c *Collector) At(rule *check.Rule, pointer func() string, message check.Text) {
	c.AtLazily(rule, pointer, func() check.Text { return message })
}

// AtLazily is [Collector.At] for a fault that one entry can repeat without end.
// It words the message only if the finding is kept.
func (c *Collector) AtLazily(rule *check.Rule, pointer func() string, message func() check.Text) {
	c.Harming(rule, check.Harms{}, pointer, message)
}

// Harming is [Collector.AtLazily] for a finding that harms MCP clients.
func (c *Collector) Harming(rule *check.Rule, harms check.Harms, pointer func() string, message func() check.Text) {
	model := check.Finding{Rule: rule.ID, Level: rule.Level, Fix: rule.Fix, Clients: harms}
	c.offer(model, func() check.Finding {
		finding := model
		finding.Pointer = check.Line(pointer())
		finding.Subject, finding.Message = finding.Pointer, message()
		return finding
	})
}

// Findings ends the collection and returns what was kept.
func (c *Collector) Findings() []check.Finding {
	c.Leave()
	for _, n := range c.all {
		if n.dropped > 0 {
			c.keep(n.rest(check.Textf("%d more like this, past the limit for one rule", n.dropped)))
			n.dropped = 0
		}
	}
	return c.findings
}

// offer keeps the finding that word returns, if the cap of its class allows.
func (c *Collector) offer(model check.Finding, word func() check.Finding) {
	expected := c.fateOf(model)
	if expected.isWaivable { // a waiver may name a subject, which only the words give
		worded := word()
		word = func() check.Finding { return worded }
		model.Waived, _ = c.run.waiversOf(c.target, c.inCurrentEntry(worded))
	}
	n := c.countOf(class{model.Rule, expected.level, model.Waived}, model)
	limits := c.caps()
	fullOutside := n.outside >= limits.outside || n.outsideBytes >= limits.outsideBytes
	if n.kept >= limits.perRule || (c.entry == nil && fullOutside) {
		n.dropped++
		n.standFor(model)
		return
	}
	if c.entry != nil {
		n.inEntry++
		if n.inEntry == 1 {
			c.inEntry = append(c.inEntry, n)
		}
		if n.inEntry > limits.perEntry {
			n.standFor(model)
			return
		}
	}
	finding := word()
	n.kept++
	if c.entry == nil {
		n.outside++
		n.outsideBytes += len(finding.String())
	}
	c.keep(finding)
}

func (c *Collector) fateOf(finding check.Finding) fate {
	if c.run == nil {
		return fate{level: finding.Level}
	}
	key := model{finding.Rule, finding.Level, finding.Clients}
	known, isKnown := c.fates[key]
	if !isKnown {
		policy := &c.run.Policy
		isOfRule := func(waiver Waiver) bool { return waiver.Rule == finding.Rule }
		known = fate{policy.levelOf(c.target, finding), slices.ContainsFunc(policy.Waivers, isOfRule)}
		c.fates[key] = known
	}
	return known
}

func (c *Collector) countOf(key class, first check.Finding) *count {
	n := c.counts[key]
	if n == nil {
		if c.counts == nil {
			c.counts = map[class]*count{}
		}
		n = &count{first: first}
		c.counts[key] = n
		c.all = append(c.all, n)
	}
	return n
}

func (c *Collector) keep(finding check.Finding) {
	if c.run != nil {
		c.run.kept.Add(1)
	}
	c.findings = append(c.findings, c.inCurrentEntry(finding))
}

// inCurrentEntry makes a finding one of the current entry, if there is one.
func (c *Collector) inCurrentEntry(finding check.Finding) check.Finding {
	e := c.entry
	if e == nil {
		return finding
	}
	if e.describe != nil {
		e.label, e.name = e.describe()
		e.describe = nil
	}
	finding.Entry = e.name
	finding.Subject = check.Join([]check.Text{e.label, finding.Subject}, ": ")
	return finding
}

// standFor makes the finding that counts the rest as grave as one that was left out.
func (n *count) standFor(left check.Finding) {
	n.first.Clients = n.first.Clients.With(left.Clients)
	if n.first.Level == check.Note {
		n.first.Level = left.Level
	}
}

// rest returns the finding that stands for those past the cap.
func (n *count) rest(message check.Text) check.Finding {
	first := n.first
	rest := check.Finding{
		Rule: first.Rule, Level: first.Level, Message: message, Fix: first.Fix,
		Code: first.Code, Clients: first.Clients,
	}
	if first.Waived {
		rest.Level, rest.Waived = check.Note, true
	}
	return rest
}
