// Package lint judges what an MCP server lists: its tools, prompts,
// resources and resource templates. It touches neither the network nor a file.
package lint

import (
	"context"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/schema"
)

// Options adjusts [Judge].
type Options struct {
	// HTTP says that the transport is HTTP, where a client must drop a tool
	// with a bad x-mcp-header.
	HTTP bool
	// Inspect, if set, sees each tool once it has been judged, and may add to its problems.
	Inspect func(*Tool)
}

// Judge returns every finding about a listing, in the order of its entries.
// Repeats of a rule beyond a limit are counted in one further finding. If ctx
// ends first, a failure says that the rest was not judged.
func Judge(ctx context.Context, l mcp.Listing, opts Options) []check.Finding {
	j := &judge{ctx: ctx, revision: l.Revision, opts: opts}
	j.hiddenText("instructions", l.Instructions)
	j.list(toolList, l.Tools, j.tool)
	j.list(promptList, l.Prompts, j.prompt)
	j.list(resourceList, l.Resources, j.resource)
	j.list(templateList, l.Templates, j.template)
	if len(l.Tools) > 0 {
		j.report(&toolListSize, "tools", check.Textf("about %d tokens", ApproxTokens(l)))
	}
	return j.finish()
}

// LeavesUnjudged reports whether a finding says that [Judge] stopped early.
func LeavesUnjudged(finding check.Finding) bool { return finding.Rule == listUnjudged.ID }

// ToolNames returns the names of the tools that have one, in order.
func ToolNames(l mcp.Listing) []check.Text {
	names := make([]check.Text, 0, len(l.Tools))
	for _, tool := range l.Tools {
		if name := tool.Get("name"); name.Kind() == jsondoc.String {
			names = append(names, check.Name(strings.Clone(name.Str())))
		}
	}
	return names
}

// ApproxTokens estimates what the tool list takes of a model's context: one
// token for four bytes of the names, descriptions and input schemas.
func ApproxTokens(l mcp.Listing) int {
	const bytesPerToken = 4
	total := 0
	for _, tool := range l.Tools {
		for key, value := range tool.Members() {
			if key == "name" || key == "description" || key == "inputSchema" {
				size, _ := schema.Measure(value)
				total += len(key) + size
			}
		}
	}
	return (total + bytesPerToken - 1) / bytesPerToken
}
