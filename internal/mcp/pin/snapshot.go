// Package pin records what MCP servers offer in a file meant for Git, and
// tells the changes that break a caller from those that need only a look.
package pin

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
	"github.com/dryfit/dryfit/internal/schema"
)

// Snapshot is what one server offers in each era, in a form in which order does not matter.
// It shares no memory with the listings that it is of, and no method changes it.
type Snapshot map[era]*offer

// offer is a server's instructions, tools, prompts and resource templates in one era.
type offer struct {
	// revision is known only for what was just listed.
	revision     mcp.Revision
	instructions string
	// entries holds each of [lists], sorted.
	entries [3][]entry
}

// The indexes of [lists].
const tools, prompts, templates = 0, 1, 2

// entry is a tool, a prompt or a resource template.
type entry struct {
	name string
	// fields holds the canonical JSON of each pinned field, or "" if it is absent.
	fields []string
}

func (e entry) compare(other entry) int {
	return cmp.Or(strings.Compare(e.name, other.name), slices.Compare(e.fields, other.fields))
}

func areSame(a, b []entry) bool { return slices.CompareFunc(a, b, entry.compare) == 0 }

// digestKey is the only key of an object that stands for a value over the limits.
const digestKey = "overLimitSHA256"

// capture leaves out entries with no name.
func capture(listing mcp.Listing) *offer {
	offered := &offer{revision: listing.Revision, instructions: strings.Clone(listing.Instructions)}
	for l, values := range [][]jsondoc.Value{listing.Tools, listing.Prompts, listing.Templates} {
		for _, value := range values {
			if value.Get("name").Kind() == jsondoc.String {
				offered.entries[l] = append(offered.entries[l], lists[l].capture(value))
			}
		}
		slices.SortFunc(offered.entries[l], entry.compare)
	}
	return offered
}

func (l *listKind) capture(value jsondoc.Value) entry {
	e := entry{fields: make([]string, len(l.fields))}
	for key, member := range value.Members() {
		if i := slices.Index(l.fields, key); i >= 0 {
			e.fields[i] = captureField(key, member)
		} else if key == "name" {
			e.name = strings.Clone(member.Str())
		}
	}
	return e
}

// Hide returns the snapshot without the secrets. Applied to both sides of a
// comparison, it lets a pin that still holds a secret match.
func (s Snapshot) Hide(secrets secret.Set) Snapshot {
	if secrets.IsEmpty() {
		return s
	}
	hidden := Snapshot{}
	for era, offered := range s {
		hidden[era] = &offer{revision: offered.revision, instructions: secrets.Hide(offered.instructions)}
		for l, entries := range offered.entries {
			hidden[era].entries[l] = lists[l].hide(entries, secrets)
		}
	}
	return hidden
}

func (l *listKind) hide(entries []entry, secrets secret.Set) []entry {
	hidden := make([]entry, len(entries))
	for i, e := range entries {
		hidden[i] = entry{secrets.Hide(e.name), slices.Clone(e.fields)}
		for f, canonical := range e.fields {
			if text := secrets.HideJSON(canonical); text != canonical {
				// The order within the field may have changed.
				hidden[i].fields[f] = captureField(l.fields[f], parseField(text))
			}
		}
	}
	slices.SortFunc(hidden, entry.compare)
	return hidden
}

func captureField(key string, value jsondoc.Value) string {
	switch value.Kind() {
	case jsondoc.Null:
		return ""
	case jsondoc.String:
		return schema.Canonical(value.Str())
	}
	tree, err := orderless(key, value)
	if err != nil {
		tree = map[string]any{digestKey: fmt.Sprintf("%x", sha256.Sum256([]byte(value.Raw())))}
	}
	// SDKs differ on whether they send these when they are empty.
	if text := schema.Canonical(tree); strings.HasSuffix(key, "Schema") || (text != "{}" && text != "[]") {
		return text
	}
	return ""
}

// orderless decodes a field, and sorts the lists whose order means nothing.
func orderless(key string, value jsondoc.Value) (any, error) {
	if strings.HasSuffix(key, "Schema") {
		parsed, err := schema.Parse(value, schema.Unnamed)
		if err != nil {
			return nil, err
		}
		sortSchema(parsed)
		return parsed.Root.Value, nil
	}
	tree, err := schema.Decode(value)
	if arguments, ok := tree.([]any); ok && key == "arguments" {
		sortBy(arguments, func(argument any) string {
			fields, _ := argument.(map[string]any)
			return schema.Canonical([]any{fields["name"], argument})
		})
	}
	return tree, err
}

// sortSchema sorts in place, so the schema's nodes are out of date afterwards.
func sortSchema(parsed *schema.Schema) {
	// A reference such as #/anyOf/0 fixes the order of that list.
	pointedInto := map[string]bool{}
	for _, ref := range parsed.Refs {
		for token := range strings.SplitSeq(ref.From.Keywords[ref.Keyword].(string), "/") {
			if token == "anyOf" || token == "oneOf" || token == "allOf" {
				pointedInto[token] = true
			}
		}
	}
	for _, n := range parsed.Nodes {
		for _, keyword := range [...]string{"required", "enum", "type"} {
			sortSet(n.Keywords[keyword])
		}
		for _, keyword := range [...]string{"dependentRequired", "dependencies"} {
			lists, _ := n.Keywords[keyword].(map[string]any)
			for _, list := range lists {
				sortSet(list)
			}
		}
	}
	for _, n := range slices.Backward(parsed.Nodes) { // children before their parents
		for _, keyword := range [...]string{"anyOf", "oneOf", "allOf"} {
			if !pointedInto[keyword] {
				sortSet(n.Keywords[keyword])
			}
		}
	}
}

func sortSet(value any) {
	if list, ok := value.([]any); ok && len(list) > 1 {
		sortBy(list, schema.Canonical)
	}
}

func sortBy(list []any, keyOf func(any) string) {
	type keyed struct {
		key  string
		item any
	}
	sorted := make([]keyed, len(list))
	for i, item := range list {
		sorted[i] = keyed{keyOf(item), item}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i := range sorted {
		list[i] = sorted[i].item
	}
}
