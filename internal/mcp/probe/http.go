package probe

import (
	"context"
	"net/url"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	// listenWait is how much longer than its handshake a server may take for the head of a GET.
	listenWait = time.Second
	// handshakeIDs keeps the ids of the handshake era apart from those of the modern one.
	handshakeIDs = 20_000
)

// HTTP observes the server at a URL on the client's origin, over whichever HTTP
// transport it speaks. The error is the context's, and comes with what was seen.
func HTTP(ctx context.Context, client *safehttp.Client, address *url.URL, opts Options) (mcp.Observation, error) {
	return observe(ctx, opts, func(x *exchange) error {
		web := &httpExchange{exchange: x, client: client.Patient().Counting(opts.Count), address: address, workers: newCrew(opts.MaxRequests)}
		web.began = time.Now()
		if err := web.run(ctx); err != nil {
			return err
		}
		return x.handOverBest(ctx)
	})
}

// httpExchange is an exchange with the server at a URL.
type httpExchange struct {
	*exchange
	client  *safehttp.Client
	address *url.URL
	workers crew
	began   time.Time
}

func (x *httpExchange) dial() *wire.HTTPConn {
	conn := wire.NewHTTP(x.client, x.address, clientInfo())
	conn.Log = x.opts.Log
	return conn
}

// run sends server/discover alone, as a client does. Only a server that has shown
// that it is modern then gets both eras at once.
func (x *httpExchange) run(ctx context.Context) error {
	if x.opts.Transport == mcp.TransportSSE {
		return x.overSSE(ctx, nil)
	}
	if !x.triesModern() {
		return x.runHandshake(ctx, answer{})
	}
	conn := x.dial()
	x.modern.conn = &conn.Conn
	discovered, err := answerOf(conn.Discover(ctx))
	if err != nil {
		return err
	}
	if isUnreachable(discovered.fault) {
		discovered.fault.Finding.Subject = check.Text{} // no request was sent, and none would fare better
		return x.modern.absorb(discovered.fault)
	}
	x.noteWaking(conn, discovered)
	x.settleModern(discovered)

	var eras []func() error
	if x.modern.support == mcp.Works {
		x.transport = mcp.TransportHTTP
		eras = append(eras, func() error { return x.modern.runOn(conn, x.client, x.workers, x.modern.listSteps(ctx)) })
	}
	if x.triesHandshake() {
		eras = append(eras, func() error { return x.runHandshake(ctx, discovered) })
	}
	return x.workers.run(eras...)
}

// noteWaking takes a slow first reply for the server's start, which any first request would meet.
func (x *httpExchange) noteWaking(conn *wire.HTTPConn, discovered answer) {
	if discovered.fault == nil || !discovered.fault.Lost() {
		x.modern.note(wire.StepStart, wire.Slowness(conn.LastReply().Wait))
	}
}

func isUnreachable(fault *wire.Fault) bool {
	return fault != nil && fault.Status == 0 && fault.Breaks(safehttp.RuleDNS, safehttp.RuleRefused, safehttp.RuleTLS, safehttp.RuleProxy)
}

func (x *httpExchange) runHandshake(ctx context.Context, discovered answer) error {
	e, conn, start := &x.handshake, x.dial(), time.Now()
	e.conn = &conn.Conn
	if x.modern.support == mcp.Works {
		conn.NumberFrom(handshakeIDs)
	}
	made, err := x.initialize(ctx, discovered)
	if err != nil {
		return err
	}
	if x.mayBeOldTransport(discovered, made) {
		e.hangUp(ctx)
		return x.overSSE(ctx, made.fault)
	}
	x.settleHandshake(discovered, made)
	if e.support != mcp.Works {
		return nil
	}
	x.transport = mcp.TransportHTTP
	if discovered.fault != nil && discovered.fault.Lost() && time.Since(start) > listenWait {
		// The server was still starting, so its silence was not about server/discover.
		x.modern.oddities = nil
		e.note(wire.StepStart, wire.Slowness(time.Since(x.began)))
	}
	if x.opts.Calling != nil {
		return e.survey(ctx)
	}
	if err := x.surveyHandshake(ctx, conn, time.Since(start)); err != nil {
		return err
	}

	// Some servers hold one session at a time, so it ends before the next offer.
	workers := x.workers
	if conn.HasSession() {
		workers = nil
	}
	e.hangUp(ctx)
	return x.offerFurther(ctx, discovered, workers, func() (*wire.Conn, error) { return &x.dial().Conn, nil })
}

// runOn runs the first step on conn, and each other on a fork of it.
func (e *era) runOn(conn *wire.HTTPConn, client *safehttp.Client, workers crew, steps []step) error {
	return e.runSteps(workers, steps, func(i int) *wire.Conn {
		if i == 0 {
			return &conn.Conn
		}
		return &conn.Fork(i, client).Conn
	})
}
