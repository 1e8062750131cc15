package engine

import (
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
)

// toolFactsOf returns the size and hints of each tool that [lint.ToolNames] names.
func toolFactsOf(tools []jsondoc.Value) []result.ToolFacts {
	var all []result.ToolFacts
	for i, tool := range tools {
		if tool.Get("name").Kind() != jsondoc.String {
			continue
		}
		facts := result.ToolFacts{Tokens: lint.ApproxTokens(mcp.Listing{Tools: tools[i : i+1]}), Hints: map[string]bool{}}
		annotations := tool.Get("annotations")
		for _, name := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
			if hint := annotations.Get(name); hint.Kind() == jsondoc.Bool {
				facts.Hints[name] = hint.IsTrue()
			}
		}
		all = append(all, facts)
	}
	return all
}
