package lint

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/schema"
)

const headerKeyword = "x-mcp-header"

func (p *pass) headers(parsed *schema.Schema) {
	// chained says, by index, that only "properties" leads to a node.
	chained := make([]bool, len(parsed.Nodes))
	taken := map[string]bool{}
	for _, n := range parsed.Nodes {
		chained[n.Index] = n.Parent == nil || (n.Keyword == "properties" && chained[n.Parent.Index])
		if !n.Has(headerKeyword) {
			continue
		}
		name, isString := n.Keywords[headerKeyword].(string)
		switch {
		case !isString:
			p.badHeader(n, "is not a string")
		case name == "":
			p.badHeader(n, "is empty")
		case !madeOf(name, "!#$%&'*+-.^_`|~"):
			p.badHeader(n, "has a character that an HTTP field name cannot have")
		case taken[strings.ToLower(name)]:
			p.badHeader(n, "repeats another header of this tool, letter case aside")
		}
		taken[strings.ToLower(name)] = true
		_, hasOneType := n.Keywords["type"].(string)
		switch {
		case n.Parent == nil || !chained[n.Index]:
			p.badHeader(n, "is not on a property that only properties keys lead to")
		case !isPrimitive(n, 0):
			p.badHeader(n, "is on a parameter whose type is not string, integer or boolean")
		case !hasOneType:
			const problem = "is on a parameter that does not name one type itself"
			p.report(&headerType, inSchema(inputSchema, n, headerKeyword), says(problem))
		}
	}
}

func (p *pass) badHeader(n *schema.Node, problem string) {
	if p.server.HTTP {
		problem += ", so clients drop the tool"
	}
	p.report(&headerInvalid, inSchema(inputSchema, n, headerKeyword), says(problem))
}

// isPrimitive reports whether a parameter is a string, an integer or a boolean.
// It may be nullable, since the protocol says what a null does, and its type may
// stand one union and one reference away, where generators put it.
func isPrimitive(n *schema.Node, steps int) bool {
	const maxSteps, maxAlternatives = 2, 8
	if types := n.Types(); len(types) > 0 {
		other := func(name string) bool {
			return !slices.Contains([]string{"string", "integer", "boolean", "null"}, name)
		}
		return !slices.ContainsFunc(types, other) && (steps > 0 || !slices.Equal(types, []string{"null"}))
	}
	if steps == maxSteps || len(n.Children) > maxAlternatives {
		return false
	}
	alternatives := slices.Concat(n.Targets, n.Under("anyOf"), n.Under("oneOf"))
	return len(alternatives) > 0 &&
		!slices.ContainsFunc(alternatives, func(other *schema.Node) bool {
			return !isPrimitive(other, steps+1)
		})
}
