package probe

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// pageJudge judges the pages of one list, but not their entries.
type pageJudge struct {
	revision mcp.Revision
	list     wire.List
	// keep asks for each page in kept.
	keep bool
	kept []json.RawMessage

	firstScope string
	// sizes holds the number of entries on each page of tools.
	sizes    []int
	kinds    []map[string]jsondoc.Kind
	oddities []wire.Oddity
	pages    int
}

// add records findings, but none twice: each page of a list repeats its faults.
func (p *pageJudge) add(trait string, findings ...check.Finding) {
	step := p.list.Step()
	if p.list == wire.Tools {
		step = "" // package lint knows how each client reads a page of tools
	}
	for _, finding := range findings {
		if oddity := (wire.Oddity{Trait: trait, Step: step, Finding: finding}); !slices.Contains(p.oddities, oddity) {
			p.oddities = append(p.oddities, oddity)
		}
	}
}

func (p *pageJudge) inspect(page jsondoc.Value) {
	p.pages++
	p.add("", lint.JudgeResult(p.revision, lint.PageResult, p.list.Method(), page)...)
	p.add(wire.MalformedList, NullCursor(p.list, page.Get("nextCursor"))...)
	// The one client that checks these entries reads only the first page of prompts.
	isChecked := p.list != wire.Tools && (p.list != wire.Prompts || p.pages == 1)
	if isChecked && lint.HasMistypedEntry(page) {
		p.add(wire.MalformedList, check.Finding{})
	}
	if p.keep {
		p.kept = append(p.kept, []byte(page.Raw()))
	}
	if p.list == wire.Tools {
		p.sizes = append(p.sizes, page.Get("tools").Len())
		p.kinds = append(p.kinds, mcp.PageKinds(page))
	}
	if !p.revision.Has(mcp.CacheHints) {
		return
	}
	scope := strings.Clone(page.Get("cacheScope").Str())
	p.firstScope = cmp.Or(p.firstScope, scope)
	if scope != "" && scope != p.firstScope {
		p.add("", ruleCacheScope.At(p.list.Method(), "cacheScope differs from that of the first page"))
	}
}

// pagesWithin cuts the sizes of pages to the entries that were kept of them.
func pagesWithin(sizes []int, kept int) []int {
	for i := range sizes {
		sizes[i] = min(sizes[i], kept)
		kept -= sizes[i]
	}
	return sizes
}

// NullCursor returns the finding about a nextCursor that is null, or none.
func NullCursor(list wire.List, nextCursor jsondoc.Value) []check.Finding {
	if nextCursor.Kind() != jsondoc.Null {
		return nil
	}
	return []check.Finding{wire.RulePagination.At(list.Method(), "nextCursor is null, and must be a string or be left out")}
}
