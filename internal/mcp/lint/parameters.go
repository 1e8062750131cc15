package lint

import (
	"regexp"
	"slices"
	"strings"
)

// namesParameter finds the ways in which a description names a parameter of its own tool.
// A name in running text is no such sign, since it may be that of another tool's.
var namesParameter = regexp.MustCompile(strings.ReplaceAll(`(?im)`+
	// A heading and its first entry, as in "Args: query: the words".
	`(?:^|\. )[\s#*]*(?:args|arguments|parameters|params)[*:]+\s*(?:[-*] +)?[*']*(\w+)[*']*`+
	` *(?:[:(,]|[-–—] |(?:and|or) |\.?$)`+
	// A tag of JSDoc or Sphinx.
	`|[@:]param +(?:\{.*?\} *)?(\w+)`+
	// A sentence such as "Requires a 'query' parameter".
	`|(?:^|\. )(?:takes|requires|accepts) (?:an? |the )?(?:required |optional )?`+
	`['"](\w+)['"] (?:parameter|argument)`,
	"'", "'`"))

// notParameters are the words that follow such a heading when there is no parameter. A
// Python SDK fills in ctx itself.
var notParameters = []string{
	"none", "no", "nothing", "empty", "null", "void", "returns", "example", "examples", "raises",
	"note", "ctx", "context", "self",
}

// missingParameters notes an empty input schema whose description names a parameter.
func (p *pass) missingParameters(t *tool) {
	if t.input == nil || len(t.input.Nodes) > 2 || len(t.parameters()) > 0 {
		return
	}
	root := t.input.Root
	others, isLimited := root.Keywords["additionalProperties"]
	if isComposite(root) || root.Has("patternProperties") || (isLimited && others != false) {
		return
	}
	match := namesParameter.FindStringSubmatch(t.description.Str())
	if match != nil && !slices.Contains(notParameters, strings.ToLower(strings.Join(match[1:], ""))) {
		const problem = "has no parameters, though the description names some"
		p.report(&parametersMissing, at(inputSchema), says(problem))
	}
}
