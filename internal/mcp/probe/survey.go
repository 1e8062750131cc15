package probe

import (
	"context"
	"errors"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// survey is all that follows the first request of an era that works.
func (e *era) survey(ctx context.Context) error {
	if !e.isModern() {
		if err := e.absorb(e.conn.Initialized(ctx)); err != nil {
			return err
		}
	}
	for _, l := range []struct {
		capability string
		list       wire.List
		entries    *[]jsondoc.Value
		read       *bool
	}{
		{"tools", wire.Tools, &e.listing.Tools, &e.toolsRead},
		{"prompts", wire.Prompts, &e.listing.Prompts, &e.promptsRead},
		{"resources", wire.Resources, &e.listing.Resources, new(bool)},
		{"resources", wire.Templates, &e.listing.Templates, new(bool)},
	} {
		switch declared := e.capabilities.Get(l.capability); {
		case declared.Kind() != jsondoc.Object:
			*l.read = e.capabilities.Kind() == jsondoc.Object && !declared.Exists()
		case e.lost:
			e.add(ruleSkipped.At(l.list.Method(), "skipped, because the server had stopped answering"))
		default:
			entries, err := e.list(ctx, l.list)
			*l.entries, *l.read = entries, err == nil
			if err := e.absorb(err); err != nil {
				return err
			}
		}
	}
	if e.isModern() || e.lost {
		return nil
	}
	pong, err := e.conn.Ping(ctx)
	if err == nil {
		e.judge(lint.PlainResult, check.Textf("ping"), pong)
	}
	return e.absorb(err)
}

func (e *era) list(ctx context.Context, list wire.List) ([]jsondoc.Value, error) {
	firstScope := ""
	entries, err := e.conn.List(ctx, list, func(page jsondoc.Value) {
		e.judge(lint.PlainResult, list.Method(), page)
		e.add(NullCursor(list, page.Get("nextCursor"))...)
		if pages := e.pages; pages != nil {
			method := list.Method().String()
			pages[method] = append(pages[method], []byte(page.Raw()))
		}
		if list == wire.Tools {
			e.listing.ToolPages = append(e.listing.ToolPages, page.Get("tools").Len())
		}
		if !e.isModern() {
			return
		}
		scope := page.Get("cacheScope").Str()
		if firstScope == "" {
			firstScope = scope
		}
		if scope != "" && scope != firstScope {
			e.add(ruleCacheScope.At(list.Method(), "cacheScope differs from that of the first page"))
		}
	})
	if list == wire.Tools {
		e.listing.ToolPages = pagesWithin(e.listing.ToolPages, len(entries))
	}
	if fault, ok := errors.AsType[*wire.Fault](err); ok && list == wire.Templates && fault.HasCode(wire.CodeMethodNotFound) {
		e.add(ruleNoTemplates.At(list.Method(), "JSON-RPC error -32601 (method not found), taken as no templates"))
		return entries, nil
	}
	return entries, err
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
