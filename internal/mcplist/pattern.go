package mcplist

import (
	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcplist/toolschema"
)

// maxPattern is the limit on one pattern, in bytes.
const maxPattern = 16 << 10

func (j *judge) patternsOf(field string, n *toolschema.Node) {
	if pattern, ok := n.Keywords["pattern"].(string); ok {
		j.pattern(field, n, "pattern", pattern)
	}
	if n.Keyword == "patternProperties" {
		j.pattern(field, n, "", n.Key)
	}
}

func (j *judge) pattern(field string, n *toolschema.Node, keyword, pattern string) {
	if len(pattern) > maxPattern {
		j.reportNode(&schemaLimit, field, n, keyword, check.Textf("the pattern is longer than the limit of %d KiB", maxPattern>>10))
		return
	}
	valid, known := j.patterns[pattern]
	if !known {
		valid = isPattern(pattern)
		if j.patterns == nil {
			j.patterns = map[string]bool{}
		}
		j.patterns[pattern] = valid
	}
	if !valid {
		j.reportNode(&schemaPattern, field, n, keyword, check.Textf("the pattern is not an ECMAScript regular expression"))
	}
}

// isPattern parses a pattern and never runs it. Validators differ on the
// Unicode flag, so either reading will do.
func isPattern(pattern string) bool {
	for _, options := range [...]syntax.RegexOptions{syntax.ECMAScript | syntax.Unicode, syntax.ECMAScript} {
		if _, err := syntax.Parse(pattern, syntax.ParseOptions{RegexOptions: options}); err == nil {
			return true
		}
	}
	return false
}
