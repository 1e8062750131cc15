package mcpcheck

import (
	"context"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/mcp/targets"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// timeLimit bounds the exchange with one server, and then its judging. Without
// it, a thousand slow pages could each take a whole timeout.
var timeLimit = func(timeout time.Duration) time.Duration { return time.Minute + 10*timeout }

func (r *run) checkOne(ctx context.Context, index int, client *safehttp.Client) (Result, error) {
	target := r.targets[index]
	result := Result{Target: target.shown, Name: target.name}
	skipped := func(cause check.Text) Result {
		result.Outcome, result.Findings = check.Skipped, []check.Finding{probe.Skipped(cause)}
		return result
	}
	if !target.isChecked() {
		return skipped(target.skip), nil
	}

	start := time.Now()
	seen, err := r.observe(ctx, target, client)
	if err == nil && seen.Listing.Revision != "" {
		judging, cancel := context.WithTimeout(ctx, timeLimit(r.http.Timeout))
		defer cancel()
		options := lint.Options{Clients: r.clients, HTTP: target.address != nil}
		seen.Findings = append(seen.Findings, lint.Judge(judging, seen.Listing, options)...)
	}
	if ctx.Err() != nil {
		return skipped(check.Textf("the run was interrupted")), nil
	}
	if err != nil {
		return result, err
	}

	result.Findings = slices.Concat(seen.Findings, r.pin.apply(index, target, seen))
	if result.Findings == nil {
		result.Findings = []check.Finding{}
	}
	r.waivers.apply(result.Findings)
	result.Outcome = check.OutcomeOf(result.Findings)
	if seen.Listing.Revision == "" && result.Outcome != check.Incompatible {
		result.Outcome = check.Skipped // the failure is waived, yet nothing is known of the server
	}
	result.Transport, result.ProtocolVersion, result.ServerName = seen.Transport, seen.Listing.Revision, check.Name(seen.Listing.ServerName)
	if seen.ToolsRead || len(seen.Listing.Tools) > 0 {
		result.ToolNames = append([]check.Text{}, lint.ToolNames(seen.Listing)...)
		result.RefusedBy = lint.Refusers(result.Findings)
	}
	result.ElapsedMs = check.RoundElapsed(time.Since(start))
	return result, nil
}

func (r *run) observe(parent context.Context, target Target, client *safehttp.Client) (seen probe.Observation, err error) {
	if err := parent.Err(); err != nil {
		return seen, err
	}
	limit := timeLimit(r.http.Timeout)
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	switch {
	case target.address != nil:
		seen, err = probe.HTTP(ctx, client, target.address)
	case target.command != nil:
		seen, err = probe.Stdio(ctx, *target.command, r.http.Timeout)
	default:
		seen = observeSaved(*target.saved)
	}
	if err != nil && ctx.Err() != nil && parent.Err() == nil {
		seen.Findings = append(seen.Findings, ruleTimeLimit.At(check.Text{}, "the exchange went on past the limit of %s", limit))
		return seen, nil
	}
	return seen, err
}

// observeSaved gives a saved list the findings that the same reply would get.
func observeSaved(saved targets.SavedList) probe.Observation {
	seen := probe.Observation{
		Transport: "file", ToolsRead: saved.NotArray == "" && !saved.OverLimit,
		Listing:  lint.Listing{Revision: wire.Revision20251125, Tools: saved.Tools},
		Findings: probe.NullCursor(wire.Tools, saved.NextCursor),
	}
	if saved.NotArray != "" {
		seen.Findings = append(seen.Findings, wire.Tools.NotArray(saved.NotArray).Finding)
	}
	if saved.OverLimit {
		seen.Findings = append(seen.Findings, wire.Tools.TooLong().Finding)
	}
	return seen
}
