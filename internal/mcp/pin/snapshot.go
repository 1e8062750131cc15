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
	"github.com/dryfit/dryfit/internal/schema"
)

// Snapshot is one server's instructions, tools and prompts, in a form in which
// order does not matter. It shares no memory with the listing that it is of.
type Snapshot struct {
	instructions   string
	tools, prompts []entry
}

// entry is a tool or a prompt.
type entry struct {
	name string
	// fields holds the canonical JSON of each pinned field, or "" if it is absent.
	fields []string
}

// The pinned fields, in the order of the file. Icons and _meta are left out:
// they vary between deployments, and no model reads them.
var (
	toolFields   = []string{"title", "description", "annotations", "execution", "inputSchema", "outputSchema"}
	promptFields = []string{"title", "description", "arguments"}
)

// digestKey is the only key of an object that stands for a value over the limits.
const digestKey = "overLimitSHA256"

// Capture returns the snapshot of a listing. It leaves out entries with no name.
func Capture(l mcp.Listing) Snapshot {
	return Snapshot{strings.Clone(l.Instructions), captureAll(l.Tools, toolFields), captureAll(l.Prompts, promptFields)}
}

func captureAll(values []jsondoc.Value, fields []string) []entry {
	entries := make([]entry, 0, len(values))
	for _, value := range values {
		name := value.Get("name")
		if name.Kind() != jsondoc.String {
			continue
		}
		e := entry{strings.Clone(name.Str()), make([]string, len(fields))}
		for key, member := range value.Members() {
			if i := slices.Index(fields, key); i >= 0 {
				e.fields[i] = captureField(key, member)
			}
		}
		entries = append(entries, e)
	}
	sortEntries(entries)
	return entries
}

func sortEntries(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(a.name, b.name), slices.Compare(a.fields, b.fields))
	})
}

func captureField(key string, value jsondoc.Value) string {
	switch value.Kind() {
	case jsondoc.Null:
		return ""
	case jsondoc.String:
		return schema.Canonical(value.Str())
	}
	defer schema.Reserve(len(value.Raw()))()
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

// WithToolsOf returns s with the tools of other in place of its own. A saved tool
// list says nothing about prompts or instructions, so those stay as pinned.
func (s Snapshot) WithToolsOf(other Snapshot) Snapshot {
	s.tools = other.tools
	return s
}
