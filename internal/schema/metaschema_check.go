package schema

import (
	"slices"
	"strings"
)

// Fault is a value that the metaschema of a dialect refuses.
type Fault struct {
	// Node has the fault in Keyword. With no Keyword, Node itself is no schema.
	Node    *Node
	Keyword string
	// Problem completes a sentence about the keyword or the node. It quotes
	// nothing from the schema.
	Problem string
}

// Faults returns what the metaschema of a dialect refuses in the node itself,
// whose subschemas are nodes of their own. Patterns and the targets of
// references are not its concern.
func (n *Node) Faults(d Dialect) []Fault {
	if n.Keywords == nil {
		if problem := n.misplacement(d); problem != "" {
			return []Fault{{Node: n, Problem: problem}}
		}
		return nil
	}
	var faults []Fault
	for keyword := range n.Keywords {
		if problem := n.problem(d, keyword); problem != "" {
			faults = append(faults, Fault{n, keyword, problem})
		}
	}
	slices.SortFunc(faults, func(a, b Fault) int { return strings.Compare(a.Keyword, b.Keyword) })
	return faults
}

// FaultsOnlyIn returns the faults that the node's keywords have in a dialect, and
// do not have in its own. In an unknown dialect, that is every fault of the node.
func (n *Node) FaultsOnlyIn(d Dialect) []Fault {
	switch {
	case n.Dialect == Unknown:
		return n.Faults(d)
	case n.Dialect == d, n.Keywords == nil:
		return nil
	}
	var faults []Fault
	for _, member := range n.Members {
		if isUndisputed(d, member.Keyword) {
			continue
		}
		problem := n.problem(d, member.Keyword)
		if problem != "" && n.problem(n.Dialect, member.Keyword) == "" {
			faults = append(faults, Fault{n, member.Keyword, problem})
		}
	}
	return faults
}

// isUndisputed recognises common keywords in which a dialect refuses only what all others do.
func isUndisputed(d Dialect, keyword string) bool {
	switch keyword {
	case "type", "description", "title", "default", "properties", "required", "anyOf", "pattern", "minimum", "maximum", "maxLength":
		return d >= Draft6
	}
	return false
}

// misplacement says why a node that is not an object may not stand where it does.
// A boolean can in most places, and a list of names in "dependencies".
func (n *Node) misplacement(d Dialect) string {
	if _, isList := n.Value.([]any); isList && n.Keyword == "dependencies" {
		return d.refuses("required", n.Value)
	}
	keyword := "not" // in every dialect it takes any schema, and nothing else
	if n.held == holdsOne {
		keyword = n.Keyword
	}
	if d.refuses(keyword, n.Value) == "" {
		return ""
	}
	return isNot(n.Value, "a schema")
}

// problem says what a dialect refuses in the value of a keyword, or is "".
func (n *Node) problem(d Dialect, keyword string) string {
	value := n.Keywords[keyword]
	if d == Unnamed {
		if earlier, hasEarlierForm := earlierForms[keyword]; hasEarlierForm && n.problem(earlier, keyword) == "" {
			return ""
		}
	}
	problem := d.refuses(keyword, value)
	switch {
	case problem == "":
		return n.missingBound(d, keyword)
	case n.Dialect.holds(keyword, value) == holdsOne, problem == holdsNoSchema && n.Holds(keyword):
		return "" // the subschema is a node, and has the fault itself
	case value == nil:
		return "is null"
	}
	return problem
}

// earlierForms names the draft whose form of a keyword [Unnamed] allows too.
var earlierForms = map[string]Dialect{"items": Draft7, "$id": Draft7, "exclusiveMinimum": Draft4, "exclusiveMaximum": Draft4}

// missingBound applies the one demand that a metaschema makes on two keywords together.
func (n *Node) missingBound(d Dialect, keyword string) string {
	if d != Draft4 {
		return ""
	}
	bound, isExclusive := exclusiveBounds[keyword]
	if isExclusive && !n.Has(bound) {
		return "needs the bound that it makes exclusive"
	}
	return ""
}

var exclusiveBounds = map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
