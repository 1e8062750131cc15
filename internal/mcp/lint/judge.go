package lint

import (
	"context"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema/graph"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// maxSubschemas bounds the work on one listing, however many pages it had.
const maxSubschemas = 500_000

// judge is the state of one call of [Judge].
type judge struct {
	ctx        context.Context
	revision   string
	serverName string
	opts       Options
	findings   result.Collector
	// stopped says why entries are left unjudged, if they are.
	stopped check.Text
	// subschemas counts those of all tools so far.
	subschemas int

	// kind is the list being judged.
	kind *listKind
	// seen counts the values that identify the entries of that list.
	seen map[string]int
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

func (j *judge) list(kind *listKind, entries []jsondoc.Value, judgeEntry func(jsondoc.Value)) {
	j.kind, j.seen = kind, map[string]int{}
	defer j.findings.Leave()
	for i, entry := range entries {
		if j.interrupted() {
			return
		}
		j.findings.Enter(func() (label, name check.Text) { return kind.label(i, entry) })
		if entry.Kind() != jsondoc.Object {
			j.report(kind.shape, "", check.Textf("is %s, not an object", entry.Kind()))
			continue
		}
		j.object("", entry, kind.fields)
		judgeEntry(entry)
	}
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
	findings := j.findings.Findings()
	for i, finding := range findings {
		findings[i].Clients = harmsOf(finding)
	}
	return findings
}

// since reports whether the revision in use is this one or a later one.
func (j *judge) since(revision string) bool { return j.revision >= revision }

// report adds a finding at a JSON Pointer into the current entry.
func (j *judge) report(rule *check.Rule, pointer string, message check.Text) {
	j.findings.At(rule, func() string { return pointer }, message)
}

// reportNode adds a finding at a subschema of a field, or at one of its keywords.
func (j *judge) reportNode(rule *check.Rule, field string, n *graph.Node, keyword string, message check.Text) {
	j.findings.At(rule, place(field, n, keyword), message)
}

func place(field string, n *graph.Node, keyword string) func() string {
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
