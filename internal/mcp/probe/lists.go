package probe

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// listStore says where the entries of a list go.
type listStore struct {
	capability string
	list       wire.List
	entries    *[]jsondoc.Value
	read       *bool
}

// listSteps returns a step for each list that the server declares, and one for the tools.
func (e *era) listSteps(ctx context.Context) []step {
	var steps, last []step
	for _, l := range []listStore{
		{"tools", wire.Tools, &e.listing.Tools, &e.toolsRead},
		{"prompts", wire.Prompts, &e.listing.Prompts, &e.promptsRead},
		{"resources", wire.Resources, &e.listing.Resources, &e.resourcesRead},
		{"resources", wire.Templates, &e.listing.Templates, &e.templatesRead},
	} {
		if e.toolsOnly && l.list != wire.Tools {
			continue
		}
		declared := e.capabilities.Get(l.capability)
		*l.read = e.capabilities.Kind() == jsondoc.Object && !declared.Exists()
		switch {
		case declared.Kind() == jsondoc.Object:
			steps = append(steps, step{l.list.Method(), func(conn *wire.Conn) ([]wire.Oddity, error) {
				return e.readList(ctx, conn, l)
			}})
		case l.list == wire.Tools:
			last = []step{{do: func(conn *wire.Conn) ([]wire.Oddity, error) {
				return e.tryUndeclaredTools(ctx, conn, l), ctx.Err()
			}}}
		}
	}
	return append(steps, last...)
}

func (e *era) readList(ctx context.Context, conn *wire.Conn, l listStore) ([]wire.Oddity, error) {
	pages := pageJudge{revision: e.listing.Revision, list: l.list, keep: e.pages != nil}
	entries, err := conn.List(ctx, l.list, pages.inspect)
	e.keepPages(l.list, pages.kept)
	if l.list == wire.Tools {
		e.listing.ToolPages = pagesWithin(pages.sizes, len(entries))
		e.listing.ToolPageKinds = pages.kinds
	}
	if fault, ok := errors.AsType[*wire.Fault](err); ok && l.list == wire.Templates && fault.HasCode(wire.CodeMethodNotFound) {
		pages.add(fault.Trait, ruleNoTemplates.At(l.list.Method(), "JSON-RPC error -32601 (method not found), taken as no templates"))
		err = nil
	}
	*l.entries, *l.read = entries, err == nil
	return pages.oddities, err
}

// tryUndeclaredTools asks for tools that the server has not rightly declared, since some
// clients do. It may have none, so it may refuse or ignore the request.
func (e *era) tryUndeclaredTools(ctx context.Context, conn *wire.Conn, l listStore) []wire.Oddity {
	brief, cancel := context.WithTimeout(ctx, runningWait)
	defer cancel()
	isAbsent, first := e.toolsRead, wire.StepInitialize
	if e.isModern() {
		first = wire.StepDiscover
	}
	method := check.Name(wire.StepName(first))
	oddities, err := e.readList(brief, conn, l)
	hasTools := err == nil && len(e.listing.Tools) > 0
	if !hasTools {
		conn.TakeOddities()
		oddities, e.listing.Tools, e.toolsRead = nil, nil, isAbsent
	}
	undeclared := wire.Oddity{Step: first}
	switch {
	case isAbsent && hasTools:
		undeclared.Trait = "/capabilities/tools=missing"
		undeclared.Finding = ruleNoCapabilities.At(method, "the server has tools, and does not declare their capability")
	case isAbsent && !e.capabilities.HasMembers():
		undeclared.Finding = ruleNoCapabilities.At(method, "the server declares no capability, so clients will offer nothing of it")
	default:
		return oddities
	}
	undeclared.Finding.Pointer = check.Textf("/capabilities")
	undeclared.Finding.Entry, undeclared.Finding.Subject = method, check.Textf("%s: /capabilities", method)
	return append(oddities, undeclared)
}

func (e *era) keepPages(list wire.List, pages []json.RawMessage) {
	e.pagesMu.Lock()
	defer e.pagesMu.Unlock()
	if pages != nil {
		e.pages[list.Method().String()] = pages
	}
}
