package probe

import (
	"context"
	"errors"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// discoverWait is short, since older servers may stay silent on server/discover.
const discoverWait = 5 * time.Second

// Stdio starts a server and observes it. Its processes are gone when Stdio
// returns. The error is the context's, and comes with what was seen.
func Stdio(ctx context.Context, command Command, timeout time.Duration) (Observation, error) {
	return observe(ctx, func(x *exchange) error { return x.overStdio(ctx, command, timeout) })
}

func (x *exchange) overStdio(ctx context.Context, command Command, timeout time.Duration) error {
	x.Transport = TransportStdio
	// Each era gets a new process: some servers refuse initialize after a discover.
	start := func() error {
		if x.conn != nil {
			x.conn.Close(ctx)
			x.conn = nil
		}
		server, err := startServer(command)
		if err == nil {
			x.conn = wire.NewStdio(server, timeout, clientInfo())
		}
		return err
	}
	if err := start(); err != nil {
		return err
	}

	brief, cancel := context.WithTimeout(ctx, discoverWait)
	discovered, err := answerOf(x.conn.Discover(brief))
	cancel()
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		discovered.fault, err = wire.SilentFault(discoverWait), nil
	}
	if err != nil {
		return err
	}
	if err := x.negotiate(ctx, discovered, start); err != nil {
		return err
	}
	if f := discovered.fault; f != nil && f.Lost() && !x.isModern() {
		x.add(ruleDiscoverUnanswered.At(check.Textf("server/discover"), "%s", f.Finding.Message))
	}
	return x.survey(ctx)
}
