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
func (r *run) checkOne(ctx context.Context, index int, client *safehttp.Client) (entry *result.Target, err error) {
	target := r.targets[index]
	if !target.isChecked() {
		return skipped(target, target.skip, r.pin.skip(index, target)...), nil
	}

	defer r.takeTurn(ctx, target)()
	target.share = &share{budget: r.observing.budget}
	defer target.share.release()
	start := time.Now()
	visited, err := r.visit(ctx, target, client)
	seen := visited.seen
	defer func() {
		if r.caller != nil && entry != nil { // an interrupted run, too, says which calls were made
			entry.Secrets = target.Secrets()
			r.caller.Enter(entry, seen)
		}
	}()
	defer r.awaitRoom(ctx, index, seen)()
	checked := &result.Target{Name: target.shown, Key: target.name, Steps: visited.login.Steps}
	var listed []check.Finding
	openLedger(checked, visited)
	if err == nil && seen.Listing.Revision != "" {
		listed = r.judge(ctx, target, seen, checked)
	}
	if ctx.Err() != nil {
		return skipped(target, check.Textf("the run was interrupted")), nil
	}
	if err != nil {
		return nil, err
	}

	checked.Server, checked.Caveat = serverOf(seen), caveatOf(target, visited)
	checked.Unchecked = visited.unchecked()
	if checked.Unchecked.IsZero() && slices.ContainsFunc(listed, lint.LeavesUnjudged) {
		checked.Unchecked = check.Textf("a part of the lists")
		checked.Ledger.Open(roster(), check.Textf("a part of the lists went unchecked"))
	}
	if r.checked.WantsToolFacts {
		checked.Server.ToolFacts = toolFactsOf(seen.Listing.Tools)
	}
	checked.ElapsedMs = check.RoundElapsed(time.Since(start))
	listed = r.installed.ask(ctx, seen, checked, listed)
	if ctx.Err() != nil {
		return skipped(target, check.Textf("the run was interrupted")), nil
	}
	checked.Findings = slices.Concat(seen.Findings, listed)
	suspectFaults(checked)
	checked.Findings = append(checked.Findings, r.demands.Judge(seen.Listing.Tools, r.checked.Collector(checked))...)
	secrets := target.Secrets()
	checked.Secrets, checked.Facts = secrets, factsOf(checked)
	comparing := pin.Options{Secrets: secrets, Collector: r.checked.Collector(checked)}
	return checked, r.pin.apply(index, target, seen, comparing, checked)
}

func skipped(target Target, cause check.Text, more ...check.Finding) *result.Target {
	findings := append([]check.Finding{probe.Skipped(cause)}, more...)
	checked := &result.Target{Name: target.shown, Key: target.name, Skipped: true, Findings: findings}
	checked.Ledger.Open(roster(), check.Textf("the server was skipped"))
	return checked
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
	}
	return check.Text{}
}
