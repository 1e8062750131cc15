package lint

import (
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/schema"
)

// maxListTokens is the context of the common models.
const maxListTokens = 200_000

func (p *pass) listSize() {
	if len(p.Tools) == 0 {
		return
	}
	tokens := ApproxTokens(p.Listing)
	p.report(&toolListSize, at("tools"), worded(check.Textf("about %d tokens", tokens)))
	if tokens > maxListTokens {
		const format = "about %d tokens, more than the %d that fit a common model"
		text := check.Textf(format, tokens, maxListTokens)
		p.report(&toolListTooLarge, at("tools"), worded(text))
	}
}

// JudgeEmptiness returns the finding about a server that declares lists, and has no entry
// in any. The listing must be whole.
func JudgeEmptiness(l mcp.Listing, capabilities jsondoc.Value) []check.Finding {
	var declared []string
	for _, list := range []string{"tools", "prompts", "resources"} {
		if capabilities.Get(list).Kind() == jsondoc.Object {
			declared = append(declared, list)
		}
	}
	if declared == nil || len(l.Tools)+len(l.Prompts)+len(l.Resources)+len(l.Templates) > 0 {
		return nil
	}
	const text = "the server declares %s and lists none, so a client will offer nothing"
	return []check.Finding{listsEmpty.At(check.Textf("lists"), text, strings.Join(declared, " and "))}
}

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
