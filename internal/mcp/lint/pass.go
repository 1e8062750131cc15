package lint

import (
	"context"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
)

// maxSubschemas bounds the work on one listing, however many pages it had.
const maxSubschemas = 500_000

// pass is one walk through a listing. It parses each entry once, for the rules of the
// protocol and the traits of clients alike, and both speak through [pass.report].
type pass struct {
	ctx context.Context
	mcp.Listing
	server Server

	findings result.Collector
	waiting  waiting
	// stopped says why entries are left unjudged, if they are.
	stopped check.Text
	// subschemas counts those of all tools so far.
	subschemas int

	// kind is the list being judged, and seen counts the values that identify its entries.
	kind *listKind
	seen map[string]int

	// followers are those of the searches that have no rule of their own.
	searches, followers []*search
	// tool is the one being judged.
	tool tool
	// page is the index of that tool's page, and pageEnd that of the first tool after it.
	page, pageEnd int
	// toolNames holds the name of each tool so far, and firstNamed the first tool of each name.
	toolNames  []string
	firstNamed map[string]int
	labels     []check.Text
	// libraries holds those that the tools show signs of. It is nil until a fix needs it.
	libraries []string
}

// listKind describes one of the four lists.
type listKind struct {
	name string
	// shape is the rule that a wrong field breaks.
	shape  *check.Rule
	fields []field
	// named says that an entry's name may be shown, after prefix.
	named  bool
	prefix string
}

// run returns every finding about the listing, in the order of its entries. If ctx ends
// first, a failure says that the rest was not judged.
func (p *pass) run() []check.Finding {
	p.hiddenText("instructions", p.Instructions)
	p.list(toolList, p.Tools, p.judgeTool)
	p.list(promptList, p.Prompts, p.prompt)
	p.list(resourceList, p.Resources, p.resource)
	p.list(templateList, p.Templates, p.template)
	p.listSize()
	if !p.stopped.IsZero() {
		p.report(&listUnjudged, at(""), worded(p.stopped))
	}
	for _, s := range p.searches {
		if s.List != nil {
			s.affected = s.all
			s.List(s)
		}
	}
	return p.finish()
}

func (p *pass) finish() []check.Finding {
	p.flush()
	return p.findings.Findings()
}

// list judges each entry, and makes what is reported meanwhile belong to it.
func (p *pass) list(kind *listKind, entries []jsondoc.Value, judge func(int, jsondoc.Value)) {
	p.flush()
	p.kind, p.seen = kind, map[string]int{}
	defer p.findings.Leave()
	for i, entry := range entries {
		if p.interrupted() {
			return
		}
		p.findings.Enter(func() (label, name check.Text) { return kind.label(i, entry) })
		judge(i, entry)
		p.flush()
	}
}

// entry checks the fields of an entry of the current list, and reports whether it has any.
func (p *pass) entry(entry jsondoc.Value) bool {
	isObject := p.isObject(entry)
	if isObject {
		p.object("", entry, p.kind.fields)
	}
	return isObject
}

func (p *pass) isObject(entry jsondoc.Value) bool {
	if entry.Kind() != jsondoc.Object {
		p.report(p.kind.shape, at(""), worded(check.Textf("is %s, not an object", entry.Kind())))
	}
	return entry.Kind() == jsondoc.Object
}

// label names an entry by its name if it has one to show, or else by its index.
func (k *listKind) label(index int, entry jsondoc.Value) (label, name check.Text) {
	if k.named {
		// A clone, so that a finding does not keep the whole reply in memory.
		name = check.Name(strings.Clone(entry.Get("name").Str()))
	}
	if strings.TrimSpace(name.String()) == "" {
		return check.Textf("%s[%d]", k.name, index), name
	}
	return check.Textf("%s%s", k.prefix, name), name
}

// toolLabel returns the name that a report shows for a tool. All clients share one copy.
func (p *pass) toolLabel(index int) check.Text {
	if p.labels == nil {
		p.labels = make([]check.Text, len(p.Tools))
	}
	if p.labels[index].IsZero() {
		p.labels[index], _ = toolList.label(index, p.Tools[index])
	}
	return p.labels[index]
}

func (p *pass) interrupted() bool {
	switch {
	case p.subschemas > maxSubschemas:
		p.stopped = check.Textf(
			"the tools pass the limit of %d subschemas in all, so the rest were not judged", maxSubschemas)
	case p.ctx.Err() != nil:
		p.stopped = check.Textf(
			"the check was interrupted or reached its time limit before every entry was judged")
	}
	return !p.stopped.IsZero()
}

// isFirstRepeat counts a string that should identify an entry, and reports
// whether this is its second use.
func (p *pass) isFirstRepeat(id jsondoc.Value) bool {
	if id.Kind() != jsondoc.String {
		return false
	}
	p.seen[id.Str()]++
	return p.seen[id.Str()] == 2
}
