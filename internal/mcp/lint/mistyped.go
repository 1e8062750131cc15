package lint

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// HasMistypedEntry reports whether a page of prompts, resources or templates has an entry
// that the TypeScript SDK's schema refuses. That schema is the same under every revision.
func HasMistypedEntry(page jsondoc.Value) bool {
	for _, kind := range []*listKind{promptList, resourceList, templateList} {
		p := &pass{Listing: mcp.Listing{Revision: mcp.V20251125}, kind: kind}
		p.findings.Enter(func() (label, name check.Text) { return label, name })
		for _, entry := range page.Get(kind.name).Items() {
			p.entry(entry)
		}
		isMistyped := func(f check.Finding) bool { return f.Rule == kind.shape.ID || f.Rule == lastModified.ID }
		if slices.ContainsFunc(p.finish(), isMistyped) {
			return true
		}
	}
	return false
}
