package engine

import (
	"context"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// checkOne returns a target's result, errPutOff, or an error that stops the run.
func (r *run) checkOne(ctx context.Context, index int, client *safehttp.Client) (*result.Target, error) {
	target := r.targets[index]
	if !target.isChecked() {
		return skipped(target, target.skip, r.pin.skip(index, target)...), nil
	}

	target.share = &share{budget: r.observing.budget}
	defer target.share.release()
	start := time.Now()
	visited, err := r.visit(ctx, target, client)
	seen := visited.seen
	defer r.awaitRoom(ctx, index, seen)()
	var clients []result.Client
	if err == nil && seen.Listing.Revision != "" {
		clients = r.judge(ctx, target, &seen)
	}
	if ctx.Err() != nil {
		return skipped(target, check.Textf("the run was interrupted")), nil
	}
	if err != nil {
		return nil, err
	}

	checked := &result.Target{
		Name: target.shown, Key: target.name, Server: serverOf(seen), Findings: seen.Findings, Unchecked: visited.unchecked(),
		Steps: visited.login.Steps, Clients: clients,
	}
	checked.Findings = append(checked.Findings, r.demands.Judge(seen.Listing.Tools)...)
	if r.wantsToolFacts {
		checked.Server.ToolFacts = toolFactsOf(seen.Listing.Tools)
	}
	checked.ElapsedMs = check.RoundElapsed(time.Since(start))
	r.installed.ask(ctx, seen, checked)
	if ctx.Err() != nil {
		return skipped(target, check.Textf("the run was interrupted")), nil
	}
	secrets := target.Secrets()
	checked.Secrets, checked.Facts = secrets, factsOf(checked)
	return checked, r.pin.apply(index, target, seen, pin.Options{Secrets: secrets}, checked)
}

func skipped(target Target, cause check.Text, more ...check.Finding) *result.Target {
	findings := append([]check.Finding{probe.Skipped(cause)}, more...)
	return &result.Target{Name: target.shown, Key: target.name, Skipped: true, Findings: findings}
}

// uncheckedIn names what a pass would vouch for and the exchange did not show.
func uncheckedIn(seen mcp.Observation) check.Text {
	switch {
	case seen.Listing.Revision == "":
		return check.Textf("the handshake, and all that follows it,")
	case !seen.ToolsRead:
		return check.Textf("the tool list")
	case seen.Handshake == mcp.Broken, seen.Older != nil && !seen.OlderToolsRead:
		return check.Textf("the tool list of clients that start with initialize")
	case slices.ContainsFunc(seen.Findings, lint.LeavesUnjudged):
		return check.Textf("a part of the lists")
	}
	return check.Text{}
}
