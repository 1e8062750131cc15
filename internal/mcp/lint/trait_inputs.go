package lint

import (
	"slices"

	"github.com/dryfit/dryfit/internal/schema"
)

// This file has the tests of input schemas that the read clients are made of.

// inEachNode applies a test to every subschema of the input schema.
func inEachNode(test func(*search, *schema.Node)) func(*search, *tool) {
	return func(s *search, t *tool) {
		if t.input == nil {
			return
		}
		for _, n := range t.input.Nodes {
			test(s, n)
		}
	}
}

func isBelow(n *schema.Node, keywords []string) bool {
	for ; keywords != nil && n != nil; n = n.Parent {
		if slices.Contains(keywords, n.Keyword) {
			return true
		}
	}
	return false
}

func rootForbids(keywords ...string) func(*search, *tool) {
	return func(s *search, t *tool) {
		for _, keyword := range keywords {
			if t.input != nil && t.input.Root.Has(keyword) {
				s.found(inSchema(inputSchema, t.input.Root, keyword), says("is not allowed at the root"))
			}
		}
	}
}

func rootNeedsProperties(s *search, t *tool) {
	if t.input != nil && !t.input.Root.Has("properties") {
		s.found(at(inputSchema), says("has no properties"))
	}
}

// arraysNeedItems also takes a list of types for an array.
func arraysNeedItems(remark string) func(*search, *tool) {
	return inEachNode(func(s *search, n *schema.Node) {
		types, _ := n.Type.([]any)
		isArray := n.Type == "array" || slices.Contains(types, "array")
		if isArray && !n.Has("items") {
			s.found(inSchema(inputSchema, n, ""), says("an array without items"+remark))
		}
	})
}

// arraysNeedTruthyItems is VS Code's test: the type is exactly "array", and items is missing or false.
func arraysNeedTruthyItems(overlooks ...string) func(*search, *tool) {
	return inEachNode(func(s *search, n *schema.Node) {
		if n.Type != "array" {
			return
		}
		items, hasItems := n.Keywords["items"]
		switch {
		case hasItems && items != false, isBelow(n, overlooks):
		case hasItems:
			s.found(inSchema(inputSchema, n, ""), says("an array whose items is false"))
		default:
			s.found(inSchema(inputSchema, n, ""), says("an array without items"))
		}
	})
}

func noTypeList(s *search, n *schema.Node) {
	if _, isList := n.Type.([]any); isList {
		s.found(inSchema(inputSchema, n, "type"), says("is a list of types"+inGeminiParameters))
	}
}

// validIn finds what a dialect refuses and the schema's own does not.
func validIn(dialect schema.Dialect) func(*search, *tool) {
	return inEachNode(func(s *search, n *schema.Node) {
		for _, f := range n.FaultsOnlyIn(dialect) {
			s.found(inSchema(inputSchema, n, f.Keyword), invalidIn(dialect, f))
		}
	})
}
