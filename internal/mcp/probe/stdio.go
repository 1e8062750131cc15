package probe

import (
	"context"
	"errors"
	"time"

	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// discoverWait is short, since older servers may stay silent on server/discover.
const discoverWait = 5 * time.Second

// Stdio starts a server and observes it. Its processes are gone when Stdio
// returns. The error is the context's, and comes with what was seen.
func Stdio(ctx context.Context, command Command, opts Options) (Observation, error) {
	return observe(ctx, opts, func(x *exchange) error {
		x.transport = TransportStdio
		local := &stdioExchange{exchange: x, command: command}
		return local.run(ctx)
	})
}

// stdioExchange is an exchange with a command. Each era gets a new process, since
// some servers keep to the era of their first request. Only one runs at a time.
type stdioExchange struct {
	*exchange
	command Command
}

func (x *stdioExchange) start(e *era) error {
	server, err := startServer(x.command)
	if err != nil {
		return err
	}
	e.conn = wire.NewStdio(server, x.opts.Timeout, clientInfo())
	return nil
}

func (x *stdioExchange) run(ctx context.Context) error {
	var discovered answer
	if x.triesModern() {
		if err := x.start(&x.modern); err != nil {
			return x.modern.absorb(err)
		}
		brief, cancel := context.WithTimeout(ctx, discoverWait)
		var err error
		discovered, err = answerOf(x.modern.conn.Discover(brief))
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			discovered.fault, err = wire.SilentFault(discoverWait), nil
		}
		if err != nil {
			return err
		}
		x.settleModern(discovered)
		if x.modern.support == Works {
			if err := x.modern.survey(ctx); err != nil {
				return err
			}
		}
		x.modern.hangUp(ctx)
	}
	if !x.triesHandshake() {
		return nil
	}
	if err := x.start(&x.handshake); err != nil {
		return x.handshake.absorb(err)
	}
	made, err := x.initialize(ctx, discovered)
	if err != nil {
		return err
	}
	x.settleHandshake(discovered, made)
	if x.handshake.support != Works {
		return nil
	}
	if f := discovered.fault; f != nil && f.Lost() {
		x.modern.add(ruleDiscoverUnanswered.At(discoverSubject(), "%s", f.Finding.Message))
	}
	return x.handshake.survey(ctx)
}
