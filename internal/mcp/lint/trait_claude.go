package lint

import (
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// Claude Code drops a tool that Anthropic's API would refuse. Before it decides, it
// removes nulls from the root of the input schema, and flattens a union there.

var compositions = []string{"anyOf", "oneOf", "allOf"}

func claudeParameterNames(s *search, t *tool) {
	// Flattening leaves out such a parameter, and keeps the tool.
	if t.input != nil && !isFlattened(t.input.Root) {
		parameterNames(s, t)
	}
}

func namesLostInFlattening(s *search, t *tool) {
	if t.input == nil || !isFlattened(t.input.Root) {
		return
	}
	for _, property := range flattenedProperties(t.input.Root) {
		if problem := parameterProblem(property.Key); problem != nil {
			s.found(inSchema(inputSchema, property, ""), problem)
		}
	}
}

func rootChoice(s *search, t *tool) {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if t.input != nil && len(t.input.Root.Under(keyword)) > 1 {
			const problem = "is flattened into one list of parameters, and the choice is left to prose"
			s.found(inSchema(inputSchema, t.input.Root, keyword), says(problem))
		}
	}
}

func isFlattened(root *schema.Node) bool {
	return slices.ContainsFunc(compositions, func(keyword string) bool {
		return root.Keywords[keyword] != nil
	})
}

func checkInClaude(s *search, t *tool) {
	if t.input == nil {
		return
	}
	root := t.input.Root
	faults := t.inputFaults
	if root.Dialect != schema.Draft2020 {
		faults = slices.Clone(faults)
		for _, n := range t.input.Nodes {
			faults = append(faults, n.FaultsOnlyIn(schema.Draft2020)...)
		}
	}
	if len(faults) == 0 {
		return
	}
	declared, _ := root.Keywords["$schema"].(string)
	is2020 := strings.TrimSuffix(declared, "#") == "https://json-schema.org/draft/2020-12/schema"
	isValidated := is2020 || root.Keywords["$schema"] == nil
	sent := sentByClaude(root)
	for _, f := range faults {
		isRootUnion := f.Node == root && slices.Contains(compositions, f.Keyword)
		isBrokenUnion := isRootUnion && schema.KindOf(root.Keywords[f.Keyword]) != jsondoc.Array
		switch {
		case isNullAtRoot(root, f):
		case isBrokenUnion, isValidated && sent(f):
			s.found(inSchema(inputSchema, f.Node, f.Keyword), invalidIn(schema.Draft2020, f))
		}
	}
}

func isNullAtRoot(root *schema.Node, f schema.Fault) bool {
	if f.Node == root {
		return root.Keywords[f.Keyword] == nil
	}
	return f.Node.Parent == root && root.Keywords[f.Node.Keyword] == nil
}

func invalidIn(dialect schema.Dialect, f schema.Fault) message {
	return func() check.Text { return check.Textf("invalid in %s: it %s", dialect, check.Line(f.Problem)) }
}

// keptWhenFlattened are the keywords that a flattened root keeps, beside its parameters.
var keptWhenFlattened = []string{"$defs", "definitions", "additionalProperties", "title", "description"}

// sentByClaude returns a test of whether a fault is still in the schema that would be sent.
func sentByClaude(root *schema.Node) func(schema.Fault) bool {
	flattened := isFlattened(root)
	parameters := mergedParameters(root)
	return func(f schema.Fault) bool {
		step := f.Keyword
		for n := f.Node; n != root; n = n.Parent {
			if n.Keyword == "$ref" || n.Keyword == "additionalItems" {
				return false // the metaschema does not lead there
			}
			if n.Keyword == "properties" && parameters[n.Key] == n {
				return true
			}
			step = n.Keyword
		}
		return !flattened || slices.Contains(keptWhenFlattened, step)
	}
}

// flattenedProperties returns those of the root, and then those of its branches.
func flattenedProperties(root *schema.Node) []*schema.Node {
	properties := slices.Clone(root.Under("properties"))
	for _, keyword := range compositions {
		for _, branch := range root.Under(keyword) {
			properties = append(properties, branch.Under("properties")...)
		}
	}
	return properties
}

// mergedParameters returns the first usable schema for each name.
func mergedParameters(root *schema.Node) map[string]*schema.Node {
	parameters := map[string]*schema.Node{}
	for _, property := range flattenedProperties(root) {
		isUsable := property.Keywords != nil && parameterProblem(property.Key) == nil
		if isUsable && parameters[property.Key] == nil {
			parameters[property.Key] = property
		}
	}
	return parameters
}
