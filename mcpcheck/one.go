package mcpcheck

import (
	"context"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/mcp/revision"
	"github.com/dryfit/dryfit/internal/mcp/targets"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// timeLimit bounds the exchange with one server, and then its judging. Without
// it, a thousand slow pages could each take a whole timeout.
var timeLimit = func(timeout time.Duration) time.Duration { return time.Minute + 10*timeout }

func (r *run) checkOne(ctx context.Context, index int, client *safehttp.Client) (*result.Target, error) {
	target := r.targets[index]
	if !target.isChecked() {
		return skipped(target, target.skip, r.pin.skip(index, target)...), nil
	}

	start := time.Now()
	seen, err := r.observe(ctx, target, client)
	if err == nil && seen.Listing.Revision != "" {
		judging, cancel := context.WithTimeout(ctx, timeLimit(r.http.Timeout))
		defer cancel()
		seen.Findings = append(seen.Findings, lint.Judge(judging, seen.Listing, lint.Options{HTTP: target.address != nil})...)
	}
	if ctx.Err() != nil {
		return skipped(target, check.Textf("the run was interrupted")), nil
	}
	if err != nil {
		return nil, err
	}

	checked := &result.Target{
		Name: target.shown, Key: target.name, Server: serverOf(seen), Findings: seen.Findings, Unchecked: uncheckedIn(seen),
	}
	checked.Findings = append(checked.Findings, r.demands.Judge(seen.Listing.Tools)...)
	secrets := target.secrets()
	r.pin.apply(index, target, seen, secrets, checked)
	hideSecrets(checked, secrets)
	checked.ElapsedMs = check.RoundElapsed(time.Since(start))
	checked.Facts = factsOf(checked)
	return checked, nil
}

func skipped(target Target, cause check.Text, more ...check.Finding) *result.Target {
	findings := append([]check.Finding{probe.Skipped(cause)}, more...)
	return &result.Target{Name: target.shown, Key: target.name, Skipped: true, Findings: findings}
}

// uncheckedIn names what a pass would vouch for and the exchange did not show.
func uncheckedIn(seen probe.Observation) check.Text {
	switch {
	case seen.Listing.Revision == "":
		return check.Textf("the handshake, and all that follows it,")
	case !seen.ToolsRead:
		return check.Textf("the tool list")
	case slices.ContainsFunc(seen.Findings, lint.LeavesUnjudged):
		return check.Textf("a part of the lists")
	}
	return check.Text{}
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
		Listing:  lint.Listing{Revision: revision.V20251125, Tools: saved.Tools},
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
