package probe

import (
	"context"
	"errors"
	"net/url"
	"slices"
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
	x.settleModern(discovered)

	var eras []func() error
	if x.modern.support == mcp.Works {
		x.transport = mcp.TransportHTTP
		eras = append(eras, func() error { return x.runSteps(&x.modern, conn, x.workers, x.modern.listSteps(ctx)) })
	}
	if x.triesHandshake() {
		eras = append(eras, func() error { return x.runHandshake(ctx, discovered) })
	}
	return x.workers.run(eras...)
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

func (x *httpExchange) surveyHandshake(ctx context.Context, conn *wire.HTTPConn, handshakeTime time.Duration) error {
	e := &x.handshake
	if err := e.absorb(conn.Initialized(ctx)); err != nil {
		return err
	}
	ping, workers := e.pingStep(ctx), x.workers
	if conn.HasSession() && !e.lost {
		var travels bool
		ping, travels = x.pingOnNewConnection(ctx, conn)
		if !travels {
			workers = nil // only one connection may know the session
		}
	}
	lists, rest := e.listSteps(ctx), []step{ping}
	if e.listing.Revision.Has(mcp.StreamableHTTP) {
		listener := conn.Fork(0, x.client) // a GET has no id
		rest = append(rest, step{do: func(*wire.Conn) ([]check.Finding, error) {
			listener.Listen(ctx, listenWait+handshakeTime)
			return listener.TakeFindings(), ctx.Err()
		}})
	}
	if x.modern.support == mcp.Works {
		return x.runSteps(e, conn, workers, append(lists, rest...))
	}
	// An older server may serve one request at a time, so it gets no more at once
	// than its clients send: the lists.
	if err := x.runSteps(e, conn, workers, lists); err != nil {
		return err
	}
	return x.runSteps(e, conn, nil, rest)
}

// pingOnNewConnection shows whether a session outlasts the connection that opened
// it, as it must behind a load balancer. The step that it returns reports on that.
func (x *httpExchange) pingOnNewConnection(ctx context.Context, conn *wire.HTTPConn) (report step, travels bool) {
	fresh := x.client.Fresh()
	defer fresh.Close()
	const afterTheSteps = 7 // a fork's number, above those that runSteps gives
	ping, fork := x.handshake.pingStep(ctx), conn.Fork(afterTheSteps, fresh)
	findings, err := ping.do(&fork.Conn)
	findings = append(fork.TakeFindings(), findings...)

	fault, _ := errors.AsType[*wire.Fault](err)
	if !(answer{fault: fault}).isRefusal() && (fault == nil || !fault.Breaks(wire.RuleSessionLost)) {
		return step{do: func(*wire.Conn) ([]check.Finding, error) { return findings, err }}, err == nil
	}
	// Servers refuse an unknown session in many ways. The first connection tells
	// that from a server that refuses every ping.
	return step{do: func(first *wire.Conn) ([]check.Finding, error) {
		findings, err := ping.do(first)
		if err == nil {
			findings = append(findings, wire.RuleSessionLost.At(fault.Finding.Subject,
				"the session is known only on the connection that opened it: a new connection gets HTTP %d", max(fault.Status, 200)))
		}
		return findings, err
	}}, false
}

func (x *httpExchange) runSteps(e *era, conn *wire.HTTPConn, workers crew, steps []step) error {
	err := e.runSteps(workers, steps, func(i int) *wire.Conn {
		if i == 0 {
			return &conn.Conn
		}
		return &conn.Fork(i, x.client).Conn
	})
	if conn.Redirected() {
		e.add(ruleRedirect.At(check.Text{}, "requests are redirected to the same path with or without a trailing slash"))
	}
	return err
}

// offerFurther makes each further offer on a connection that dial opens.
func (x *httpExchange) offerFurther(ctx context.Context, discovered answer, workers crew, dial func() (*wire.Conn, error)) error {
	offerAlone := func(version string) (offer, error) {
		conn, err := dial()
		if err != nil {
			return offer{}, ctx.Err() // without a connection there is nothing to judge
		}
		defer conn.Close(ctx)
		return makeOffer(ctx, conn, version)
	}
	versions := x.furtherOffers(discovered)
	offers, tasks := make([]offer, len(versions)), make([]func() error, len(versions))
	for i, version := range versions {
		tasks[i] = func() (err error) {
			offers[i], err = offerAlone(version)
			return err
		}
	}
	if err := workers.run(tasks...); err != nil {
		return err
	}
	if slices.ContainsFunc(offers, offer.failed) {
		// A server that takes one handshake in its life refuses the agreed revision now, too.
		control, err := offerAlone(string(x.handshake.listing.Revision))
		if err != nil || !control.result.Exists() {
			return err
		}
	}
	for _, made := range offers {
		x.judgeFurtherOffer(discovered, made)
	}
	return nil
}
