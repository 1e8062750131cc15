package probe

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/revision"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// HTTP observes the server at a URL on the client's origin, over whichever HTTP
// transport it speaks. The error is the context's, and comes with what was seen.
func HTTP(ctx context.Context, client *safehttp.Client, address *url.URL, opts Options) (Observation, error) {
	return observe(ctx, opts, func(x *exchange) error {
		web := &httpExchange{exchange: x, client: client, address: address}
		return web.run(ctx)
	})
}

// httpExchange is an exchange with the server at a URL.
type httpExchange struct {
	*exchange
	client  *safehttp.Client
	address *url.URL
}

func (x *httpExchange) dial(e *era) *wire.HTTPConn {
	conn := wire.NewHTTP(x.client, x.address, clientInfo())
	e.conn = &conn.Conn
	return conn
}

func (x *httpExchange) run(ctx context.Context) error {
	if x.opts.Transport == TransportSSE {
		return x.overSSE(ctx, nil)
	}
	var discovered answer
	if x.triesModern() {
		conn := x.dial(&x.modern)
		var err error
		discovered, err = answerOf(conn.Discover(ctx))
		if err != nil {
			return err
		}
		if isUnreachable(discovered.fault) {
			discovered.fault.Finding.Subject = check.Text{} // no request was sent, and none would fare better
			return x.modern.absorb(discovered.fault)
		}
		x.settleModern(discovered)
		if x.modern.support == Works {
			x.transport = TransportHTTP
			if err := x.surveyHTTP(ctx, &x.modern, conn); err != nil {
				return err
			}
		}
	}
	if !x.triesHandshake() {
		return nil
	}
	return x.runHandshake(ctx, discovered)
}

func isUnreachable(fault *wire.Fault) bool {
	return fault != nil && fault.Status == 0 && fault.Breaks(safehttp.RuleDNS, safehttp.RuleRefused, safehttp.RuleTLS, safehttp.RuleProxy)
}

func (x *httpExchange) runHandshake(ctx context.Context, discovered answer) error {
	conn := x.dial(&x.handshake)
	made, err := x.initialize(ctx, discovered)
	if err != nil {
		return err
	}
	if x.mayBeOldTransport(discovered, made) {
		x.handshake.hangUp(ctx)
		return x.overSSE(ctx, made.fault)
	}
	x.settleHandshake(discovered, made)
	if x.handshake.support != Works {
		return nil
	}
	x.transport = TransportHTTP
	return x.surveyHTTP(ctx, &x.handshake, conn)
}

func (x *httpExchange) surveyHTTP(ctx context.Context, e *era, conn *wire.HTTPConn) error {
	if err := e.survey(ctx); err != nil {
		return err
	}
	if !e.lost && slices.Contains(revision.Range(revision.V20250326, revision.V20251125), e.listing.Revision) {
		conn.Listen(ctx)
	}
	if conn.Redirected() {
		e.add(ruleRedirect.At(check.Text{}, "requests are redirected to the same path with or without a trailing slash"))
	}
	return ctx.Err()
}

// hasNoPOST reports whether a refusal says that the URL takes no POST at all.
func hasNoPOST(refusal *wire.Fault) bool {
	return slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, refusal.Status)
}

func (x *httpExchange) mayBeOldTransport(discovered answer, made offer) bool {
	refusal := made.fault
	knowsPOST := x.modern.support > Absent || discovered.supported().Len() > 0 || made.supported().Len() > 0 || made.saysModern()
	if refusal == nil || knowsPOST || x.opts.Transport != "" {
		return false
	}
	refusesTheRequest := refusal.Status/100 == 4 && refusal.Breaks(safehttp.RuleStatus, safehttp.RuleNotAcceptable, wire.RuleError)
	return refusal.OldTransport || hasNoPOST(refusal) || refusesTheRequest
}

// overSSE tries the old transport. postRefusal is nil if no other was tried.
func (x *httpExchange) overSSE(ctx context.Context, postRefusal *wire.Fault) error {
	e := &x.handshake
	conn, err := wire.DialSSE(ctx, x.client, x.address, clientInfo())
	if err != nil {
		return e.fail(likelierCause(postRefusal, err))
	}
	e.conn, x.transport = conn, TransportSSE
	e.add(ruleOldTransport.At(check.Text{}, "the server uses the deprecated HTTP+SSE transport"))
	made, err := x.initialize(ctx, answer{})
	if err != nil {
		return err
	}
	x.settleHandshake(answer{}, made)
	if e.support != Works {
		return nil
	}
	return e.survey(ctx)
}

// likelierCause chooses which failure to report when neither transport works.
func likelierCause(post *wire.Fault, getErr error) error {
	get, isFault := errors.AsType[*wire.Fault](getErr)
	switch {
	case !isFault && !errors.Is(getErr, wire.ErrNoStream):
		return getErr
	case post == nil && isFault:
		return get
	case post == nil:
		return &wire.Fault{Finding: wire.RuleSSEEndpoint.At(check.Textf("GET"), "the URL serves no event stream")}
	case post.RPCError.Exists():
		return post
	case isFault && (get.OldTransport || hasNoPOST(post) && get.Breaks(safehttp.RuleWebPage, safehttp.RuleCredentials, safehttp.RuleBotWall)):
		return get
	case hasNoPOST(post):
		post.Finding.Fix = fixPath
	}
	return post
}
