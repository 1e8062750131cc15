package result

import "github.com/dryfit/dryfit/check"

// The cap on the findings of one rule. Those past it are counted in one more
// finding, so no rule is ever lost and a waiver of one rule cannot hide another.
const (
	// MaxPerEntry applies to each tool, prompt or other entry of a list.
	MaxPerEntry = 10
	// MaxOutsideEntries applies to the findings that belong to no entry.
	MaxOutsideEntries = 100
	// MaxPerRule applies to all of them together.
	MaxPerRule = 1000

	// maxBytesOutsideEntries keeps a report small when a server sends long names.
	maxBytesOutsideEntries = 16 << 10
)

// Collector gathers the findings of any checker, up to the cap. The zero
// Collector is empty, and in no entry.
type Collector struct {
	findings []check.Finding
	counts   map[string]*count
	// all holds the counts in order of first use, and inEntry those that the
	// current entry has used.
	all, inEntry []*count
	entry        *entry
}

// count is what a [Collector] knows of one rule.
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
	for _, n := range c.inEntry {
		if more := n.inEntry - MaxPerEntry; more > 0 {
			c.keep(n.rest(check.Textf("%d more like this, past the limit of %d for one entry", more, MaxPerEntry)))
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

// offer keeps the finding that word returns, if the cap of model's rule allows.
func (c *Collector) offer(model check.Finding, word func() check.Finding) {
	n := c.countOf(model)
	fullOutside := n.outside >= MaxOutsideEntries || n.outsideBytes >= maxBytesOutsideEntries
	if n.kept >= MaxPerRule || (c.entry == nil && fullOutside) {
		n.dropped++
		n.standFor(model)
		return
	}
	if c.entry != nil {
		n.inEntry++
		if n.inEntry == 1 {
			c.inEntry = append(c.inEntry, n)
		}
		if n.inEntry > MaxPerEntry {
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

func (c *Collector) countOf(model check.Finding) *count {
	n := c.counts[model.Rule]
	if n == nil {
		if c.counts == nil {
			c.counts = map[string]*count{}
		}
		n = &count{first: model}
		c.counts[model.Rule] = n
		c.all = append(c.all, n)
	}
	return n
}

// keep appends a finding, as one of the current entry if there is one.
func (c *Collector) keep(finding check.Finding) {
	if e := c.entry; e != nil {
		if e.describe != nil {
			e.label, e.name = e.describe()
			e.describe = nil
		}
		finding.Entry = e.name
		finding.Subject = check.Join([]check.Text{e.label, finding.Subject}, ": ")
	}
	c.findings = append(c.findings, finding)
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
	return check.Finding{Rule: first.Rule, Level: first.Level, Fix: first.Fix, Code: first.Code, Clients: first.Clients, Message: message}
}
