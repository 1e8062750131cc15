package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/clients"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/result"
)

// judge adds the findings about what a server lists to those of the exchange. If the
// whole tool list was read and judged, it returns what each client makes of it.
func (r *run) judge(ctx context.Context, target Target, seen *mcp.Observation) []result.Client {
	ctx, cancel := context.WithTimeout(ctx, timeLimit(r.http.Timeout))
	defer cancel()
	verdict := clients.Judge(ctx, clients.Server{
		Name: cmp.Or(target.name.String(), seen.Listing.ServerName), HTTP: target.address != nil,
		Newest: seen.Listing, Older: seen.Older, NoHandshake: whyNoHandshake(*seen), Exchange: seen.Findings,
		HandshakeUntried: seen.Modern == mcp.Works && seen.Handshake == mcp.Untried,
	})
	findings := verdict.Findings
	if seen.Older != nil {
		findings = withOlder(findings, verdict.OlderFindings, seen.Older.Revision)
	}
	seen.Findings = append(seen.Findings, findings...)
	if !seen.ToolsRead || slices.ContainsFunc(findings, lint.LeavesUnjudged) {
		return nil
	}
	return verdict.Clients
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

// withOlder adds the findings of the older era. A fault that both eras have is
// reported once, with the harms of both.
func withOlder(findings, older []check.Finding, version mcp.Revision) []check.Finding {
	type place struct {
		rule    string
		subject check.Text
	}
	known := map[place]int{}
	for i, finding := range findings {
		known[place{finding.Rule, finding.Subject}] = i
	}
	for _, finding := range older {
		i, isKnown := known[place{finding.Rule, finding.Subject}]
		if !isKnown {
			findings = append(findings, probe.OnlyUnder(version, finding))
			continue
		}
		findings[i].Clients = findings[i].Clients.With(finding.Clients)
		if findings[i].Level == check.Note {
			findings[i].Level = finding.Level
		}
	}
	return findings
}
