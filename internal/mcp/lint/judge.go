package lint

import (
	"context"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema"
)

// maxSubschemas bounds the work on one listing, however many pages it had.
const maxSubschemas = 500_000

// judge is the state of one call of [Judge].
type judge struct {
	ctx      context.Context
	revision mcp.Revision
	opts     Options
	findings result.Collector
	// stopped says why entries are left unjudged, if they are.
	stopped check.Text
	// subschemas counts those of all tools so far.
	subschemas int

	// kind is the list being judged.
	kind *listKind
	// seen counts the values that identify the entries of that list.
	seen map[string]int
	// current is the tool being judged, if any.
	current *Tool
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

func (j *judge) list(kind *listKind, entries []jsondoc.Value, judgeEntry func(index int, entry jsondoc.Value)) {
	j.kind, j.seen = kind, map[string]int{}
	defer j.findings.Leave()
	for i, entry := range entries {
		if j.interrupted() {
			return
		}
		j.findings.Enter(func() (label, name check.Text) { return kind.label(i, entry) })
		judgeEntry(i, entry)
	}
}

// entry checks the fields of an entry of the current list.
func (j *judge) entry(entry jsondoc.Value) (isObject bool) {
	if entry.Kind() != jsondoc.Object {
		j.report(j.kind.shape, "", check.Textf("is %s, not an object", entry.Kind()))
		return false
	}
	j.object("", entry, j.kind.fields)
	return true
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

func (j *judge) interrupted() bool {
	switch {
	case j.subschemas > maxSubschemas:
		j.stopped = check.Textf("the tools pass the limit of %d subschemas in all, so the rest were not judged", maxSubschemas)
	case j.ctx.Err() != nil:
		j.stopped = check.Textf("the check was interrupted or reached its time limit before every entry was judged")
	}
	return !j.stopped.IsZero()
}

func (j *judge) finish() []check.Finding {
	if !j.stopped.IsZero() {
		j.report(&listUnjudged, "", j.stopped)
	}
	return j.findings.Findings()
}

// report adds a finding at a JSON Pointer into the current entry.
func (j *judge) report(rule *check.Rule, pointer string, message check.Text) {
	j.reportLazily(rule, func() string { return pointer }, func() check.Text { return message })
}

// reportNode adds a finding at a subschema of a field, or at one of its keywords.
func (j *judge) reportNode(rule *check.Rule, field string, n *schema.Node, keyword string, message check.Text) {
	j.reportLazily(rule, Place(field, n, keyword), func() check.Text { return message })
}

// reportLazily adds a finding that is worded only if it is kept.
func (j *judge) reportLazily(rule *check.Rule, pointer func() string, message func() check.Text) {
	if j.current != nil {
		j.current.Add(Problem{Rule: rule, Pointer: pointer, Message: message})
		return
	}
	j.findings.AtLazily(rule, pointer, message)
}

// Place returns the pointer to a subschema of a field, or to one of its keywords.
func Place(field string, n *schema.Node, keyword string) func() string {
	return func() string {
		if keyword == "" {
			return field + n.Pointer()
		}
		return field + n.Pointer() + "/" + keyword
	}
}

// isFirstRepeat counts a string that should identify an entry, and reports
// whether this is its second use.
func (j *judge) isFirstRepeat(id jsondoc.Value) bool {
	if id.Kind() != jsondoc.String {
		return false
	}
	j.seen[id.Str()]++
	return j.seen[id.Str()] == 2
}
