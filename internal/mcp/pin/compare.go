package pin

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
	"github.com/dryfit/dryfit/internal/schema"
)

// Options adjust a comparison.
type Options struct {
	// ShowWords adds the differences between descriptions to the changes.
	ShowWords bool
	// Secrets are hidden in those words.
	Secrets secret.Set
}

// Compare returns each way in which now differs from pinned, by entry and riskiest
// first. Apart from their words, the changes name tools, prompts and parameters,
// and quote nothing else.
func Compare(pinned, now Snapshot, opts Options) []result.Change {
	var c comparison
	if pinned.instructions != now.instructions {
		edit := instructionsEdited.at("", check.Textf("the server's instructions %s", pluralVerb(pinned.instructions, now.instructions)))
		edit.brief = check.Line(pluralVerb(pinned.instructions, now.instructions))
		edit.texts = func() (string, string) { return pinned.instructions, now.instructions }
		c.add(nil, "instructions", []change{edit})
	}
	c.list(&toolList, pinned.tools, now.tools)
	c.list(&promptList, pinned.prompts, now.prompts)

	slices.SortStableFunc(c.entries, func(a, b changedEntry) int { return cmp.Compare(b.risk(), a.risk()) })
	return collect(c.entries, opts)
}

type comparison struct {
	schemas schema.Comparer
	entries []changedEntry
}

// listKind is what differs between the list of tools and that of prompts.
type listKind struct {
	prefix string
	fields []string
	// parameters is the field that says what a caller sends.
	parameters string
	removed    *kind
	added      func(get fieldReader) change
}

// fieldReader returns a field of one entry.
type fieldReader func(field string) jsondoc.Value

var (
	toolList   = listKind{"", toolFields, "inputSchema", &toolGone, newTool}
	promptList = listKind{"prompt ", promptFields, "arguments", &promptGone, newPrompt}
)

func (l *listKind) reader(e entry) fieldReader {
	return func(field string) jsondoc.Value { return parseField(l.text(e, field)) }
}

// text returns the canonical JSON of a field.
func (l *listKind) text(e entry, field string) string { return e.fields[slices.Index(l.fields, field)] }

// parseField reads back canonical JSON. An absent field gives a missing value.
func parseField(canonical string) jsondoc.Value {
	value, _ := jsondoc.Parse([]byte(canonical))
	return value
}

func (c *comparison) add(list *listKind, name string, changes []change) {
	if len(changes) > 0 {
		slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.kind.risk, a.kind.risk) })
		c.entries = append(c.entries, changedEntry{list, name, changes})
	}
}

func (c *comparison) list(list *listKind, pinned, now []entry) {
	before, after := byName(pinned), byName(now)
	newNames := findRenames(list, before, after)
	isNewName := map[string]bool{}
	for _, name := range newNames {
		isNewName[name] = true
	}
	for _, name := range schema.UnionOfKeys(before, after) {
		newName, isRenamed := newNames[name]
		switch {
		case isNewName[name]:
		case isRenamed:
			renamed := list.removed.at("", check.Textf("was renamed to %s", newName))
			c.add(list, name, append([]change{renamed}, c.namesakes(list, before[name], after[newName])...))
		default:
			c.add(list, name, c.namesakes(list, before[name], after[name]))
		}
	}
}

func byName(entries []entry) map[string][]entry {
	named := make(map[string][]entry, len(entries))
	for _, e := range entries {
		named[e.name] = append(named[e.name], e)
	}
	return named
}

// namesakes compares the entries of one name: almost always one on each side.
func (c *comparison) namesakes(list *listKind, pinned, now []entry) []change {
	gone, fresh := without(pinned, now), without(now, pinned)
	var changes []change
	switch {
	case len(now) == 0:
		changes = append(changes, list.removed.at("", check.Textf("was removed")))
	case len(pinned) == 0:
		changes = append(changes, riskiestAddition(list, now))
	case len(pinned) > len(now):
		changes = append(changes, otherChange.at("", check.Textf("is listed fewer times than it was")))
	case len(pinned) < len(now):
		again := riskiestAddition(list, now)
		again.message = check.Textf("was added again under the same name")
		changes = append(changes, again)
	}
	for i := range min(len(gone), len(fresh)) {
		for f, field := range list.fields {
			if before, after := gone[i].fields[f], fresh[i].fields[f]; before != after {
				changes = append(changes, c.field(field, before, after)...)
			}
		}
	}
	return changes
}

func riskiestAddition(list *listKind, entries []entry) change {
	var additions []change
	for _, e := range entries {
		addition := list.added(list.reader(e))
		addition.texts = func() (string, string) { return "", list.reader(e)("description").Str() }
		additions = append(additions, addition)
	}
	return slices.MaxFunc(additions, func(a, b change) int { return cmp.Compare(a.kind.risk, b.kind.risk) })
}

// without returns the sorted entries less those that others has too.
func without(entries, others []entry) (rest []entry) {
	for _, e := range entries {
		i, found := slices.BinarySearchFunc(others, e, func(a, b entry) int { return slices.Compare(a.fields, b.fields) })
		if found {
			others = others[i+1:]
		} else {
			rest = append(rest, e)
		}
	}
	return rest
}
