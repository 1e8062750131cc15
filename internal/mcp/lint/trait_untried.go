package lint

import (
	"regexp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/dryfit/dryfit/internal/schema"
)

// This file finds the signs of a harm that depends on more than a list shows. The clients
// that have these traits become unknown.

// Claude Code puts all text of a tool into Unicode's form NFKC. That does no harm to
// prose, but the server must get a name or a value back as it wrote it.
func normalizedText(s *search, t *tool) {
	const problem = "has a character that Claude Code rewrites, as it does ² to 2, " +
		"so a call may not match"
	isRewritten := func(value any) bool {
		text, _ := value.(string)
		return !norm.NFKC.IsNormalString(text)
	}
	if isRewritten(t.name.Str()) {
		s.found(at("/name"), says(problem))
	}
	inEachNode(func(s *search, n *schema.Node) {
		values, _ := n.Keywords["enum"].([]any)
		isName := n.Keyword == "properties" && !norm.NFKC.IsNormalString(n.Key)
		if isName || isRewritten(n.Keywords["const"]) || slices.ContainsFunc(values, isRewritten) {
			s.found(inSchema(inputSchema, n, ""), says(problem))
		}
	})(s, t)
}

// looseLookBehind finds a look-behind that holds more than single characters.
var looseLookBehind = regexp.MustCompile(`\(\?<[=!](\\.|\[(\\.|[^]\\])*\]|[^()[\\])*[*+?{|(]`)

func lookBehindInPython(s *search, t *tool) {
	for _, n := range t.outputNodes() {
		if pattern, _ := n.Keywords["pattern"].(string); looseLookBehind.MatchString(pattern) {
			const problem = "has a look-behind whose width may vary, which Python refuses"
			s.found(inSchema(outputSchema, n, "pattern"), says(problem))
		}
	}
}

// Ajv looks the $id of an output schema up before it compiles that. If it was inside an
// earlier one, Ajv finds a part of whichever schema it compiled last, or throws.
func borrowedID(s *search, t *tool) {
	for _, n := range t.outputNodes() {
		id := addressIn(n, "$id")
		switch {
		case id == "":
		case n.Parent != nil:
			s.innerIDs[id] = true
		case s.innerIDs[id]:
			const problem = "is also inside an earlier tool's output schema, " +
				"so the client may confuse the two"
			s.found(inSchema(outputSchema, n, "$id"), says(problem))
		}
	}
}
