package mcpcheck

import (
	"context"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/probe"
)

// judge returns the findings about what a server lists. A fault that both eras
// have is reported once.
func (r *run) judge(ctx context.Context, target Target, seen probe.Observation) []check.Finding {
	ctx, cancel := context.WithTimeout(ctx, timeLimit(r.http.Timeout))
	defer cancel()
	opts := lint.Options{HTTP: target.address != nil}
	findings := lint.Judge(ctx, seen.Listing, opts)
	if seen.Older == nil {
		return findings
	}

	type place struct {
		rule    string
		subject check.Text
	}
	known := map[place]bool{}
	for _, finding := range findings {
		known[place{finding.Rule, finding.Subject}] = true
	}
	for _, finding := range lint.Judge(ctx, *seen.Older, opts) {
		if !known[place{finding.Rule, finding.Subject}] {
			findings = append(findings, probe.OnlyUnder(seen.Older.Revision, finding))
		}
	}
	return findings
}
