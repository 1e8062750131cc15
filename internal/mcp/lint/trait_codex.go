package lint

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// Codex lowers an input schema to a subset of JSON Schema, and reads that into a Rust
// struct. It drops the tool if a keyword of the subset has a value that the struct
// cannot hold, and never looks at any other keyword. opencode lowers schemas in the
// same way for OpenAI's models, and drops no tool.

func codexSubset(s *search, t *tool) { s.foundFaults(inputSchema, t.lowered().faults) }

func emptiedParameter(s *search, t *tool) { s.foundFaults(inputSchema, t.lowered().emptied) }

func codexCompaction(s *search, t *tool) {
	// Lowering can make a schema longer, but not five times as long.
	if 5*len(t.rawInput.Raw()) <= s.limit {
		return
	}
	lowered := t.lowered()
	if size := lowered.size(); size > s.limit && lowered.canShrink() {
		const format = "takes %d bytes, over the limit of %d, " +
			"so its parameters lose their descriptions or details"
		s.found(at(inputSchema), worded(check.Textf(format, size, s.limit)))
	}
}

// lowering is what is left of an input schema.
type lowering struct {
	// kept are the subschemas that are sent.
	kept []*schema.Node
	// faults lose the tool in Codex, and emptied are the places that lose their meaning.
	faults, emptied []fault
	// used holds the definitions at the root that a reference leads to.
	used map[*schema.Node]bool
}

func (t *tool) lowered() *lowering {
	if t.input != nil && t.lowering.kept == nil {
		t.lowering.kept = make([]*schema.Node, 0, len(t.input.Nodes))
		t.lowering.node(t.input.Root)
		if t.input.Root.Type == "null" {
			t.lowering.fail(t.input.Root, "type", "is null")
		}
	}
	return &t.lowering
}

func (l *lowering) fail(n *schema.Node, keyword, problem string) {
	l.faults = append(l.faults, fault{node: n, keyword: keyword, problem: problem})
}

func (l *lowering) node(n *schema.Node) {
	l.kept = append(l.kept, n)
	if n.Keywords == nil {
		isLeftOut := n.Value == nil && (n.Keyword == "items" || n.Keyword == "additionalProperties")
		if kind := schema.KindOf(n.Value); kind != jsondoc.Bool && !isLeftOut {
			l.fail(n, "", "is "+string(kind)+", not a schema")
		}
		return
	}
	if n.Parent != nil && loweredType(n) == "" && !isComposite(n) {
		if description, _ := n.Keywords["description"].(string); description != "" || n.Has("type") {
			l.emptied = append(l.emptied, fault{
				node:    n,
				problem: "has no known type, so it is sent as {}, without a description",
			})
		}
		return
	}
	for _, member := range n.Members {
		if problem := subsetProblem(n, member.Keyword, member.Value); problem != "" {
			l.fail(n, member.Keyword, problem)
		}
	}
	for _, child := range n.Children {
		if isLowered(child) {
			l.node(child)
		}
	}
	for _, target := range n.Targets {
		if target.Keyword == "$ref" && target.Keywords != nil {
			l.emptied = append(l.emptied, fault{
				node: n, keyword: "$ref",
				problem: "leads to a part of the schema that is not sent",
			})
		}
		l.useDefinitionAround(target)
	}
}

func subsetProblem(n *schema.Node, keyword string, value any) string {
	kind, owed := schema.KindOf(value), jsondoc.Missing
	switch keyword {
	case "$ref", "description":
		owed = jsondoc.String
	case "anyOf", "oneOf", "allOf", "enum", "required":
		owed = jsondoc.Array
	case "properties":
		owed = jsondoc.Object
	case "encrypted":
		owed = jsondoc.Bool
	case "minItems":
		owed = jsondoc.Number
	}
	switch {
	case kind == jsondoc.Null:
	case owed != jsondoc.Missing && kind != owed:
		return "is " + string(kind) + ", and Codex needs " + string(owed)
	case keyword == "encrypted" && value == true:
		return "is a marker that Codex keeps for its own tools"
	case keyword == "items" && kind == jsondoc.Array:
		return "is a list, and Codex takes only one schema for all items"
	case keyword == "required" && !isStringList(value):
		return "holds a value that is not a string"
	case keyword == "minItems" && !isCount(value.(json.Number)):
		return "is not written as a whole number from 0"
	case keyword == "type" && !namesOnlyTypes(value) && isComposite(n) && !slices.ContainsFunc(n.Types(), isType):
		return "names a type that does not exist"
	}
	return ""
}

func isCount(number json.Number) bool {
	_, err := strconv.ParseUint(string(number), 10, 64)
	return err == nil
}

func isComposite(n *schema.Node) bool { return hasAny(n, "$ref", "anyOf", "oneOf", "allOf") }

func hasAny(n *schema.Node, keywords ...string) bool { return slices.ContainsFunc(keywords, n.Has) }

// loweredType returns the first type that a subschema names, or the one that its keywords suggest.
func loweredType(n *schema.Node) string {
	if name, _ := n.Type.(string); isType(name) {
		return name
	}
	types := n.Types()
	if i := slices.IndexFunc(types, isType); i >= 0 {
		return types[i]
	}
	switch {
	case isComposite(n):
	case hasAny(n, "properties", "required", "additionalProperties"):
		return "object"
	case hasAny(n, "items", "prefixItems"):
		return "array"
	case hasAny(n, "enum", "const", "format"):
		return "string"
	case hasAny(n, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"):
		return "number"
	}
	return ""
}

// isLowered reports whether a subschema goes with its parent. A definition at the root goes only if it is used.
func isLowered(n *schema.Node) bool {
	switch n.Keyword {
	case "properties", "additionalProperties", "anyOf", "oneOf", "allOf":
		return true
	case "items":
		return n.Key == ""
	case "$defs", "definitions":
		return n.Parent.Parent != nil
	}
	return false
}

func (l *lowering) useDefinitionAround(target *schema.Node) {
	top := target
	for top.Parent != nil && top.Parent.Parent != nil && top.Keyword != "$ref" {
		top = top.Parent
	}
	isDefinition := top.Keyword == "$defs" || top.Keyword == "definitions"
	if !isDefinition || l.used[top] {
		return
	}
	if l.used == nil {
		l.used = map[*schema.Node]bool{}
	}
	l.used[top] = true
	l.node(top)
}
