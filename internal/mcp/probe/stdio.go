package probe

import (
	"context"
	"slices"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

const (
	// leastDiscoverWait is what server/discover gets, unless the timeout is shorter.
	leastDiscoverWait = 5 * time.Second
	// commonStartLimit is when several clients give up. A shorter start depends much on how
	// busy the machine is, so its finding stays a note, whichever client it loses.
	commonStartLimit = 30 * time.Second
	// runningWait bounds an offer to a process that has answered before.
	runningWait = 2 * time.Second
)

// slowStart is the shortest limit that a client has.
var slowStart = 5 * time.Second

// Stdio starts a server and observes it. Its processes are gone when Stdio
// returns. The error is the context's, and comes with what was seen.
func Stdio(ctx context.Context, command Command, opts Options) (mcp.Observation, error) {
	return observe(ctx, opts, func(x *exchange) error {
		x.transport = mcp.TransportStdio
		local := &stdioExchange{exchange: x, command: command}
		defer local.finish(ctx)
		// A fault that reaches this far kept the server from starting.
		if err := x.modern.absorb(local.run(ctx)); err != nil {
			return err
		}
		return x.modern.absorb(local.handOverLast(ctx))
	})
}

// stdioExchange is an exchange with a command. One process runs at a time, since a
// server may hold a lock or a port. Starts are slow, so a process is used further
// where that succeeds; but only a new process can be blamed for a failure.
type stdioExchange struct {
	*exchange
	command Command

	server *server
	conn   *wire.StdioConn
	// user is the era whose findings the running process adds to.
	user *era

	slowest time.Duration
	// outlived means that a process went on running after its input was closed.
	outlived   bool
	lastStderr string
}

// start replaces the running process.
func (x *stdioExchange) start(ctx context.Context, user *era) error {
	x.stop(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	server, err := startServer(x.command)
	if err != nil {
		return err
	}
	server.count = x.opts.Count
	x.log("started the command")
	x.server, x.conn, x.user = server, wire.NewStdio(server, x.opts.Timeout, clientInfo()), user
	x.conn.Log = x.opts.Log
	user.conn = &x.conn.Conn
	return nil
}

func (x *stdioExchange) stop(ctx context.Context) {
	if x.server == nil {
		return
	}
	x.slowest = max(x.slowest, x.conn.Startup())
	x.server.awaitExit = x.user.support == mcp.Works && !x.user.lost && !x.outlived && ctx.Err() == nil
	x.user.hangUp(ctx)
	x.outlived = x.outlived || x.server.outlived
	if stderr := x.server.stderr.lastLines(); stderr != "" && stderr != x.lastStderr {
		x.lastStderr = stderr
		x.log("the last lines of its stderr:\n" + stderr)
	}
	x.server = nil
}

func (x *stdioExchange) log(text string) {
	if x.opts.Log != nil {
		x.opts.Log(text)
	}
}

// finish ends the last process, and reports on how the processes started and ended.
func (x *stdioExchange) finish(ctx context.Context) {
	x.stop(ctx)
	trait := "line." + wire.Slowness(x.slowest)
	note := ruleSlowStart.At(check.Text{}, "the server took %d s to start", int(x.slowest.Seconds()))
	switch {
	case x.slowest > commonStartLimit:
		x.modern.add(note)
		x.modern.note(wire.StepStart, trait)
	case trait != "line.":
		x.modern.record(wire.Oddity{Trait: trait, Step: wire.StepStart, Finding: note})
	case x.slowest > slowStart:
		x.modern.add(note)
	}
	if x.outlived {
		x.modern.add(ruleOutlivesInput.At(check.Text{}, "the server was still running %s after its input was closed", exitPatience))
	}
}

func (x *stdioExchange) run(ctx context.Context) error {
	if !x.triesModern() {
		return x.runHandshake(ctx, answer{})
	}
	// Part of the timeout is enough, since a slower server gets another chance.
	wait := min(x.opts.Timeout, max(leastDiscoverWait, x.opts.Timeout*7/10))
	if !x.triesHandshake() {
		wait = x.opts.Timeout
	}
	discovered, err := x.discover(ctx, wait)
	if err != nil {
		return err
	}
	if x.triesHandshake() && x.wasMute(discovered) {
		discovered, err = x.discoverAgain(ctx)
		if err != nil || x.handshake.support == mcp.Broken {
			return err
		}
	}

	x.settleModern(discovered)
	if x.modern.support == mcp.Works {
		if err := x.modern.survey(ctx); err != nil {
			return err
		}
	}
	if err := x.handOverIfPreferred(ctx); err != nil || !x.triesHandshake() {
		return err
	}
	return x.runHandshake(ctx, discovered)
}

func (x *stdioExchange) discover(ctx context.Context, wait time.Duration) (answer, error) {
	if err := x.start(ctx, &x.modern); err != nil {
		return answer{}, err
	}
	return answerOf(x.conn.DiscoverWithin(ctx, wait))
}

// wasMute reports whether the running process has answered nothing in its time.
func (x *stdioExchange) wasMute(got answer) bool {
	return got.fault != nil && got.fault.Breaks(wire.RuleSilent) && x.conn.Startup() == 0
}

// discoverAgain is for a server that gave no sign of life: it may have been still
// starting, or server/discover may have stopped it. A new process gets initialize,
// which shows how long a start takes, and the next one gets twice that time.
func (x *stdioExchange) discoverAgain(ctx context.Context) (answer, error) {
	x.modern.support = mcp.Absent
	if err := x.start(ctx, &x.handshake); err != nil {
		return answer{}, err
	}
	made, err := makeOffer(ctx, x.handshake.conn, wire.Offer{Revision: mcp.V20251125})
	if err != nil {
		return answer{}, err
	}
	if made.fault != nil && x.conn.Startup() == 0 {
		return answer{}, x.handshake.fail(made.fault)
	}
	again, err := x.discover(ctx, min(x.opts.Timeout, (2*x.conn.Startup()+runningWait).Round(time.Second)))
	if x.wasMute(again) {
		again.fault.Finding.Message = check.Textf("after this request the server answers nothing within the time limit, though it does start")
	}
	return again, err
}

func (x *stdioExchange) runHandshake(ctx context.Context, discovered answer) error {
	e := &x.handshake
	made, err := x.initializeRunning(ctx, discovered)
	if err == nil && !made.result.Exists() {
		made, err = x.initializeNew(ctx, discovered)
	}
	if err != nil {
		return err
	}
	x.settleHandshake(discovered, made)
	if e.support != mcp.Works {
		return nil
	}
	if discovered.fault != nil && discovered.fault.Lost() {
		unanswered := discovered.fault.Oddity
		unanswered.Finding = ruleDiscoverUnanswered.At(discoverSubject(), "%s", unanswered.Finding.Message)
		x.modern.record(unanswered)
	}
	if err := e.survey(ctx); err != nil || x.opts.Calling != nil {
		return err
	}
	return x.offerFurther(ctx, discovered)
}

// initializeRunning goes on with a process that has refused server/discover with
// an error, as clients do. It returns the zero offer if that does not work.
func (x *stdioExchange) initializeRunning(ctx context.Context, discovered answer) (offer, error) {
	if !discovered.hasError() || x.modern.support != mcp.Absent {
		return offer{}, nil
	}
	// A fault must show again on a new process to be blamed on the handshake era.
	oddities := x.conn.TakeOddities()
	x.modern.noteAll(oddities)
	if slices.ContainsFunc(oddities, func(o wire.Oddity) bool { return o.Finding.Rule != "" }) {
		return offer{}, nil
	}
	made, err := x.offerRunning(ctx, x.firstOffer(discovered))
	if made.result.Exists() {
		x.user, x.handshake.conn, x.modern.conn = &x.handshake, &x.conn.Conn, nil
	}
	return made, err
}

func (x *stdioExchange) initializeNew(ctx context.Context, discovered answer) (offer, error) {
	if err := x.start(ctx, &x.handshake); err != nil {
		return offer{}, err
	}
	return x.initialize(ctx, discovered)
}

// offerRunning makes an offer that the running process is free to refuse or ignore.
func (x *stdioExchange) offerRunning(ctx context.Context, wanted wire.Offer) (offer, error) {
	brief, cancel := context.WithTimeout(ctx, min(runningWait, x.opts.Timeout))
	defer cancel()
	made, _ := makeOffer(brief, &x.conn.Conn, wanted) // the error is that of a context
	return made, ctx.Err()
}

// offerFurther makes only the first further offer, since each can cost a start.
func (x *stdioExchange) offerFurther(ctx context.Context, discovered answer) error {
	offers := x.furtherOffers(discovered)
	if len(offers) == 0 {
		return nil
	}
	x.log("another offer follows, which a running server is free to refuse")
	x.handshake.record(x.conn.TakeOddities()...)
	made, err := x.offerRunning(ctx, offers[0])
	x.conn.TakeOddities() // a second handshake on one process shows no fault
	if err != nil || made.chosen() == made.Revision {
		return err
	}
	if err := x.start(ctx, &era{support: mcp.Absent}); err != nil {
		return err
	}
	made, err = makeOffer(ctx, &x.conn.Conn, offers[0])
	if err == nil {
		x.judgeFurtherOffer(discovered, made)
	}
	return err
}
