package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/config"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys"
)

// timeLimit bounds the exchange with one server, and then its judging. Without
// it, a thousand slow pages could each take a whole timeout.
var timeLimit = func(timeout time.Duration) time.Duration { return time.Minute + 10*timeout }

// Revisions returns the protocol revisions that can be checked, oldest first.
func Revisions() []string { return mcp.Revisions() }

// observing holds the checked options that shape each exchange.
type observing struct {
	revision string
	verbose  *verbose
	saver    *toolSaver
	// sharers counts the targets on each origin.
	sharers map[safehttp.Origin]int
	budget  *budget
}

func newObserving(all []Target, opts Options) (o observing, err error) {
	if opts.Revision != "" && !slices.Contains(Revisions(), opts.Revision) {
		return o, fmt.Errorf("there is no revision %q; choose from %s", check.Name(opts.Revision), strings.Join(Revisions(), ", "))
	}
	o = observing{revision: opts.Revision, verbose: newVerbose(opts.Verbose, len(all)), sharers: map[safehttp.Origin]int{}}
	o.budget = newBudget()
	for _, target := range all {
		o.sharers[target.origin]++
	}
	o.saver, err = newToolSaver(opts.SaveTools, len(all))
	return o, err
}

func (r *run) observe(parent context.Context, target Target, client *safehttp.Client) (seen mcp.Observation, err error) {
	if err := parent.Err(); err != nil {
		return seen, err
	}
	limit := timeLimit(r.http.Timeout) + r.caller.timeLimit(r.http.Timeout)
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	var refusal atomic.Value

	opts := probe.Options{Revision: r.observing.revision, Timeout: r.http.Timeout, KeepPages: len(r.installed.clis) > 0}
	opts.Count = func(bytes int) error {
		err := target.share.take(bytes)
		if err != nil {
			refusal.Store(err)
			cancel()
		}
		return err
	}
	// The targets of an origin divide its requests, so that none waits for another.
	opts.MaxRequests = max(1, jobsPerOrigin/min(r.jobs, r.observing.sharers[target.origin]))
	if r.observing.verbose != nil {
		log := r.observing.verbose.open(target)
		defer log.close()
		opts.Log = log.add
	}
	r.caller.adjust(&opts, target.address != nil)
	switch {
	case target.address != nil:
		seen, err = target.observeURL(ctx, client, opts)
	case target.command != nil:
		seen, err = target.observeCommand(ctx, opts)
	default:
		seen = observeSaved(*target.saved, opts.Revision)
	}
	switch refusal.Load() {
	case errTooMuch:
		const sent = "the server sent more than the limit of %s in all"
		finding := ruleSizeLimit.At(check.Text{}, sent, sys.FormatSize(int64(mostBytes)))
		return mcp.Observation{Findings: []check.Finding{finding}}, nil
	case errPutOff:
		if opts.Log != nil {
			opts.Log(errPutOff.Error())
		}
		return mcp.Observation{}, errPutOff
	}
	r.observing.saver.keep(target, seen)
	if err != nil && ctx.Err() != nil && parent.Err() == nil {
		seen.Findings = append(seen.Findings, ruleTimeLimit.At(check.Text{}, "the exchange went on past the limit of %s", limit))
		return seen, nil
	}
	return seen, err
}

// observeSaved gives a saved list the findings that the same reply would get.
func observeSaved(saved config.SavedList, version string) mcp.Observation {
	seen := mcp.Observation{
		Transport: "file",
		ToolsRead: saved.NotArray == "" && !saved.OverLimit,
		Listing:   mcp.Listing{Revision: mcp.Revision(cmp.Or(version, mcp.V20251125)), Tools: saved.Tools, ToolPages: saved.Pages},
		Findings:  probe.NullCursor(wire.Tools, saved.NextCursor),
	}
	if saved.NextCursor.Kind() == jsondoc.Null && seen.Listing.Revision.Has(mcp.Handshake) {
		seen.Listing.ToolPageKinds = []map[string]jsondoc.Kind{{"nextCursor": saved.NextCursor.Kind()}}
	}
	seen.Findings = append(seen.Findings, lint.JudgeApps(seen.Listing, false)...)
	if saved.NotArray != "" {
		seen.Findings = append(seen.Findings, wire.Tools.NotArray(saved.NotArray).Finding)
	}
	if saved.OverLimit {
		seen.Findings = append(seen.Findings, wire.Tools.TooLong().Finding)
	}
	return seen
}
