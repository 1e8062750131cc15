package probe

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// surveyHandshake is all that follows initialize over Streamable HTTP.
func (x *httpExchange) surveyHandshake(ctx context.Context, conn *wire.HTTPConn, handshakeTime time.Duration) error {
	e := &x.handshake
	if err := e.absorb(conn.Initialized(ctx)); err != nil {
		return err
	}
	if e.lost {
		return e.runOn(conn, x.client, nil, e.listSteps(ctx)) // which names them as skipped
	}
	fresh := x.client.Fresh()
	defer fresh.Close()
	ping, workers, travels := e.pingStep(ctx), x.workers, false
	if conn.HasSession() {
		if ping, travels = x.pingOnNewConnection(ctx, conn, fresh); !travels {
			workers = nil // only one connection may know the session
		}
	}
	lists := func() error {
		if x.modern.support == mcp.Works {
			return e.runOn(conn, x.client, workers, append(e.listSteps(ctx), ping))
		}
		// An older server may serve one request at a time, so it gets no more at once
		// than its clients send: the lists.
		if err := e.runOn(conn, x.client, workers, e.listSteps(ctx)); err != nil {
			return err
		}
		return e.runOn(conn, x.client, nil, []step{ping})
	}

	var err error
	wait := listenWait + handshakeTime
	if travels {
		// The server may ask something on that stream before it sends a list.
		err = e.whileListening(ctx, conn.Fork(0, fresh), wait, lists)
	} else if err = lists(); err == nil && !e.lost {
		err = e.whileListening(ctx, conn.Fork(0, x.client), wait, ctx.Err)
	}
	if err == nil && !e.lost {
		conn.TryReissuedSession(ctx)
	}
	return err
}

// whileListening opens the stream for the server's own messages, and holds it during work.
func (e *era) whileListening(ctx context.Context, listener *wire.HTTPConn, wait time.Duration, work func() error) error {
	listening, hangUp := context.WithCancel(ctx)
	defer hangUp()
	opened := make(chan struct{})
	err := newCrew(2).run(func() error {
		listener.Listen(listening, wait, sync.OnceFunc(func() { close(opened) }))
		return nil
	}, func() error {
		defer hangUp()
		<-opened
		return work()
	})
	e.record(listener.TakeOddities()...)
	return err
}

// pingOnNewConnection shows whether a session outlasts the connection that opened
// it, as it must behind a load balancer. The step that it returns reports on that.
func (x *httpExchange) pingOnNewConnection(ctx context.Context, conn *wire.HTTPConn, fresh *safehttp.Client) (report step, travels bool) {
	const afterTheSteps = 7 // a fork's number, above those that runOn gives
	ping, fork := x.handshake.pingStep(ctx), conn.Fork(afterTheSteps, fresh)
	oddities, err := ping.do(&fork.Conn)
	oddities = append(fork.TakeOddities(), oddities...)

	fault, _ := errors.AsType[*wire.Fault](err)
	if !(answer{fault: fault}).isRefusal() && (fault == nil || !fault.Breaks(wire.RuleSessionLost)) {
		return step{do: func(*wire.Conn) ([]wire.Oddity, error) { return oddities, err }}, err == nil
	}
	// Servers refuse an unknown session in many ways. The first connection tells
	// that from a server that refuses every ping.
	return step{do: func(first *wire.Conn) ([]wire.Oddity, error) {
		oddities, err := ping.do(first)
		if err == nil {
			oddities = append(oddities, wire.Oddity{Finding: wire.RuleSessionLost.At(fault.Finding.Subject,
				"the session is known only on the connection that opened it: a new connection gets HTTP %d", max(fault.Status, 200))})
		}
		return oddities, err
	}}, false
}
