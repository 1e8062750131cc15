package engine

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
)

// Caller is what package call brings to a check. This package cannot make a call itself.
type Caller struct {
	Rules []check.Rule
	// Count is the number of calls, each of which may take a whole timeout.
	Count int
	// Shows means that the user asked to see arguments and results, so the log may hold them.
	Shows bool
	// Make gets an open connection once at most, after the tool list. Its error ends the run.
	Make func(context.Context, *wire.Conn, mcp.Listing) error
	// Enter adds what came of the calls to the target, before the policy is applied.
	Enter func(*result.Target, mcp.Observation)
}

// Call is [Check] for one target, of which it reads only the tools, and on which caller makes calls.
func Call(ctx context.Context, checked *result.Run, target Target, opts Options, caller *Caller) error {
	return checkWith(ctx, checked, []Target{target}, opts, caller)
}

// timeLimit is how much longer the calls make an exchange. A resumed stream has a second timeout.
func (c *Caller) timeLimit(timeout time.Duration) time.Duration {
	if c == nil {
		return 0
	}
	return 2 * time.Duration(c.Count) * timeout
}

// adjust fits the options of an exchange to the calls, if there are any.
func (c *Caller) adjust(opts *probe.Options, overHTTP bool) {
	if c == nil {
		return
	}
	lead := 0 // among the clients whose results were measured, of those that speak 2026-07-28
	for _, record := range clients.Judged() {
		switch {
		case record.Result == nil:
		case record.SpeaksModern(overHTTP):
			lead++
		default:
			lead--
		}
	}
	var hasBegun atomic.Bool
	use := func(ctx context.Context, conn *wire.Conn, listing mcp.Listing) error {
		hasBegun.Store(true)
		return c.Make(ctx, conn, listing)
	}
	opts.Calling = &probe.Calling{PrefersModern: lead > 0, Use: use}
	if log := opts.Log; log != nil && !c.Shows {
		opts.Log = func(entry string) {
			// The first line of an entry is dryfit's own, and the others quote the server.
			if own, quoted, _ := strings.Cut(entry, "\n"); quoted != "" && hasBegun.Load() {
				entry = own + " left out, since they may hold an argument or a result; add --show"
			}
			log(entry)
		}
	}
	// A check that passes its share of memory starts afresh, and calls must not.
	opts.Count = nil
}
