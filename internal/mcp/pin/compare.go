package pin

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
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
	// Collector, if set, caps the changes.
	Collector *result.Collector
}

// Compare returns each way in which now differs from pinned, by entry and riskiest
// first. Apart from their words, the changes name entries and parameters, and quote
// nothing else. A change that the eras do not share names its revision.
func Compare(pinned, now Snapshot, opts Options) []result.Change {
	if !pinned.NamesEras() {
		// Such a pin holds the newest era alone, and may have hidden the words of a query.
		newest, secrets := *now.in(discover), opts.Secrets.WithSelectors()
		newest.entries[templates] = nil
		pinned, now = pinned.Hide(secrets), Snapshot{anyEra: &newest}.Hide(secrets)
	}
	var changed []changedEntry
	newerWas, newer, olderWas, older := pinned.in(discover), now.in(discover), pinned.in(initialize), now.in(initialize)
	switch {
	case pinned[initialize] != nil && now[initialize] == nil:
		gone := eraGone.at("", check.Textf("is no longer served, so clients that start with it get nothing"))
		changed = append(compareOffers(newerWas, newer), changedEntry{name: "initialize", changes: []change{gone}})
	case newerWas.equal(olderWas) && newer.equal(older):
		changed = compareOffers(newerWas, newer)
	default:
		changed = join(compareOffers(newerWas, newer), compareOffers(olderWas, older), older.revision)
	}
	slices.SortStableFunc(changed, func(a, b changedEntry) int { return cmp.Compare(b.risk(), a.risk()) })
	return collect(changed, opts)
}

func (o *offer) equal(other *offer) bool {
	return o.instructions == other.instructions && slices.EqualFunc(o.entries[:], other.entries[:], areSame)
}

// join returns the changes of both eras: once if an entry changed alike in both.
func join(newer, older []changedEntry, olderRevision mcp.Revision) []changedEntry {
	indexes := map[check.Text]int{}
	for i, e := range newer {
		indexes[e.label()], newer[i].under = i, mcp.V20260728
	}
	for _, e := range older {
		if i, found := indexes[e.label()]; found && areSame(newer[i].sides, e.sides) {
			newer[i].under = ""
		} else {
			e.under = cmp.Or(olderRevision, "initialize")
			newer = append(newer, e)
		}
	}
	return newer
}

func compareOffers(pinned, now *offer) []changedEntry {
	var c comparison
	if before, after := pinned.instructions, now.instructions; before != after {
		edit := instructionsEdited.at("", check.Textf("the server's instructions %s", pluralVerb(before, after)))
		edit.brief = check.Line(pluralVerb(before, after))
		edit.texts = func() (string, string) { return before, after }
		c.add(nil, "instructions", []entry{{name: before}, {name: after}}, []change{edit})
	}
	for l, list := range lists {
		c.list(list, pinned.entries[l], now.entries[l])
	}
	return c.entries
}

type comparison struct {
	schemas schema.Comparer
	entries []changedEntry
}

// listKind is what differs between the lists that are pinned.
type listKind struct {
	// key is the list's name in the file, and prefix starts the label of an entry.
	key, prefix string
	// fields are those that are pinned, in the order of the file. Icons and _meta are left
	// out: they vary between deployments, and no model reads them.
	fields []string
	// parameters is the field that says what a caller sends.
	parameters string
	removed    *kind
	added      func(get fieldReader) change
}

// fieldReader returns a field of one entry.
type fieldReader func(field string) jsondoc.Value

var (
	toolList = listKind{
		key: "tools", parameters: "inputSchema", removed: &toolGone, added: newTool,
		fields: []string{"title", "description", "annotations", "execution", "inputSchema", "outputSchema"},
	}
	promptList = listKind{
		key: "prompts", prefix: "prompt ", parameters: "arguments", removed: &promptGone, added: promptNew.added,
		fields: []string{"title", "description", "arguments"},
	}
	templateList = listKind{
		key: "resourceTemplates", prefix: "template ", parameters: "uriTemplate",
		removed: &templateGone, added: templateNew.added,
		fields: []string{"title", "description", "uriTemplate", "mimeType"},
	}
	lists = [...]*listKind{tools: &toolList, prompts: &promptList, templates: &templateList}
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

func (c *comparison) add(list *listKind, name string, sides []entry, changes []change) {
	if len(changes) > 0 {
		slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.kind.risk, a.kind.risk) })
		c.entries = append(c.entries, changedEntry{list: list, name: name, sides: sides, changes: changes})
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
		if isNewName[name] {
			continue
		}
		var changes []change
		was, is := before[name], after[name]
		if newName, isRenamed := newNames[name]; isRenamed {
			is = after[newName]
			changes = append(changes, list.removed.at("", check.Textf("was renamed to %s", newName)))
		}
		sides := slices.Concat(was, []entry{{}}, is)
		c.add(list, name, sides, append(changes, c.namesakes(list, was, is)...))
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
	case len(pinned) > len(now) && list == &templateList: // their names need not differ
		changes = append(changes, list.removed.at("", check.Textf("one of this name was removed")))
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
