package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/result"
)

// judge returns the findings about what a server lists. If the whole tool list was read
// and judged, it enters what each client makes of it in the ledger.
func (r *run) judge(ctx context.Context, target Target, seen mcp.Observation, checked *result.Target) []check.Finding {
	ctx, cancel := context.WithTimeout(ctx, timeLimit(r.http.Timeout))
	defer cancel()
	verdict := lint.Judge(ctx, lint.Server{
		Name: cmp.Or(target.name.String(), seen.Listing.ServerName), HTTP: target.address != nil,
		Newest: seen.Listing, Older: seen.Older, NoHandshake: whyNoHandshake(seen), Exchange: seen.Findings,
		HandshakeUntried: seen.Modern == mcp.Works && seen.Handshake == mcp.Untried,
		NewCollector:     func() *result.Collector { return r.checked.Collector(checked) },
	})
	if seen.ToolsRead && !slices.ContainsFunc(verdict.Findings, lint.LeavesUnjudged) {
		enterForecasts(&checked.Ledger, verdict.Clients)
	}
	return verdict.Findings
}

// whyNoHandshake says why a client that starts with initialize gets no tools, if it does not.
func whyNoHandshake(seen mcp.Observation) check.Text {
	switch {
	case seen.Modern != mcp.Works || !seen.ToolsRead:
	case seen.Handshake == mcp.Absent:
		return check.Textf("the server speaks only 2026-07-28, and refuses initialize")
	case seen.Handshake == mcp.Broken, seen.Older != nil && !seen.OlderToolsRead:
		return check.Textf("the tool list can be read only under 2026-07-28")
	}
	return check.Text{}
}
