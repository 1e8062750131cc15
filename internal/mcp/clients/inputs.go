package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema"
)

// This file has the tests of input schemas that the read profiles are made of.

// inEachNode applies a test to every subschema of the input schema.
func inEachNode(test func(*search, *schema.Node)) func(*search, *tool) {
	return func(s *search, t *tool) {
		if t.Input == nil {
			return
		}
		for _, n := range t.Input.Nodes {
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
			if t.Input != nil && t.Input.Root.Has(keyword) {
				s.atNode(inputSchema, t.Input.Root, keyword, says("is not allowed at the root"))
			}
		}
	}
}

func rootNeedsProperties(s *search, t *tool) {
	if t.Input != nil && !t.Input.Root.Has("properties") {
		s.at(inputSchema, says("has no properties"))
	}
}

// arraysNeedItems also takes a list of types for an array.
func arraysNeedItems(message string) func(*search, *tool) {
	return inEachNode(func(s *search, n *schema.Node) {
		types, _ := n.Type.([]any)
		isArray := n.Type == "array" || slices.Contains(types, "array")
		if isArray && !n.Has("items") {
			s.atNode(inputSchema, n, "", says(message))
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
			s.atNode(inputSchema, n, "", says("an array whose items is false"))
		default:
			s.atNode(inputSchema, n, "", says("an array without items"))
		}
	})
}

func noTypeLists(message string) func(*search, *tool) {
	return inEachNode(func(s *search, n *schema.Node) {
		if _, isList := n.Type.([]any); isList {
			s.atNode(inputSchema, n, "type", says(message))
		}
	})
}

// validIn finds what a dialect refuses and the schema's own does not.
func validIn(dialect schema.Dialect, overlooks ...string) func(*search, *tool) {
	return inEachNode(func(s *search, n *schema.Node) {
		for _, f := range n.FaultsOnlyIn(dialect) {
			if !isBelow(n, overlooks) {
				s.atNode(inputSchema, n, f.Keyword, invalidIn(dialect, f))
			}
		}
	})
}

// fromReading makes a trait of a rule. The table shows its requirement in place of a summary.
func fromReading(rule *check.Rule, inTool func(*search, *tool)) *trait {
	return &trait{rule: rule, inTool: inTool}
}

// toolLimit is the trait of a client that counts the tools of all its servers together.
func toolLimit(rule *check.Rule, limit int) *trait {
	return &trait{rule: rule, maxTools: limit, inList: countTools(limit)}
}
