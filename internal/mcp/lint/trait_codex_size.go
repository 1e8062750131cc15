package lint

import (
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/internal/schema"
)

// canShrink reports whether there is anything that compaction takes from a parameter.
func (l *lowering) canShrink() bool {
	return slices.ContainsFunc(l.kept[1:], func(n *schema.Node) bool {
		return n.Has("description") || isComposite(n)
	})
}

// size returns the length of the lowered schema as compact JSON. It is 0 for one that Codex cannot read.
func (l *lowering) size() (total int) {
	if len(l.faults) > 0 {
		return 0
	}
	type container struct {
		parent  *schema.Node
		keyword string
	}
	opened := map[container]bool{}
	for _, n := range l.kept {
		total += ownSize(n)
		if n.Parent == nil {
			continue
		}
		place := container{n.Parent, n.Keyword}
		if !opened[place] {
			total += len(`,"":`) + len(n.Keyword)
		}
		switch n.Keyword {
		case "items", "additionalProperties":
			opened[place] = true
			continue
		case "properties", "$defs", "definitions":
			total += stringSize(n.Key) + len(":")
		}
		if opened[place] {
			total += len(",")
		} else {
			total += len("{}")
		}
		opened[place] = true
	}
	return total
}

// ownSize is the size of a lowered subschema without the subschemas that it keeps.
func ownSize(n *schema.Node) int {
	if value, isBool := n.Value.(bool); isBool {
		if n.Keyword == "additionalProperties" {
			return len(strconv.FormatBool(value))
		}
		return len(`{"type":"string"}`)
	}
	kind := loweredType(n)
	if kind == "" && !isComposite(n) {
		return len("{}")
	}
	size := len("{}") - len(",") // each member is counted with a comma
	add := func(keyword string, value any) {
		if value != nil {
			size += len(`,"":`) + len(keyword) + valueSize(value)
		}
	}
	for _, keyword := range []string{"$ref", "description", "encrypted", "minItems", "required"} {
		add(keyword, n.Keywords[keyword])
	}
	if value, hasConst := n.Keywords["const"]; hasConst {
		add("enum", []any{value})
	} else {
		add("enum", n.Keywords["enum"])
	}
	types := n.Types()
	if len(types) > 1 {
		add("type", n.Type)
	} else if kind != "" {
		add("type", kind)
		types = []string{kind}
	}
	if slices.Contains(types, "object") && len(n.Under("properties")) == 0 {
		size += len(`,"properties":{}`)
	}
	if slices.Contains(types, "array") && !n.Has("items") {
		size += len(`,"items":{"type":"string"}`)
	}
	return size
}

func valueSize(value any) int {
	switch value := value.(type) {
	case string:
		return stringSize(value)
	case []any:
		size := len("[]") + max(0, len(value)-1)
		for _, item := range value {
			size += valueSize(item)
		}
		return size
	}
	return len(schema.Canonical(value))
}

// stringSize is the size of a string as serde_json writes it, which escapes no more than it must.
func stringSize(text string) int {
	size := len(`""`) + len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\', c == '\n', c == '\r', c == '\t', c == '\b', c == '\f':
			size++
		case c < ' ':
			size += len("u0000")
		}
	}
	return size
}
