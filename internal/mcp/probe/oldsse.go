package probe

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// hasNoPOST reports whether a refusal says that the URL takes no POST at all.
func hasNoPOST(refused *wire.Fault) bool {
	return slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, refused.Status)
}

func (x *httpExchange) mayBeOldTransport(discovered answer, made offer) bool {
	refused := made.fault
	knowsPOST := x.modern.support.Exists() || discovered.supported().Len() > 0 || made.supported().Len() > 0 || made.saysModern()
	if refused == nil || knowsPOST || x.opts.Transport != "" {
		return false
	}
	refusesTheRequest := refused.Status/100 == 4 && refused.Breaks(safehttp.RuleStatus, safehttp.RuleNotAcceptable, wire.RuleError)
	return refused.OldTransport || hasNoPOST(refused) || refusesTheRequest
}

// overSSE tries the old transport. postRefusal is nil if no other was tried.
func (x *httpExchange) overSSE(ctx context.Context, postRefusal *wire.Fault) error {
	e := &x.handshake
	dial := func() (*wire.Conn, error) { return wire.DialSSE(ctx, x.client, x.address, clientInfo(), x.opts.Log) }
	conn, err := dial()
	if err != nil {
		return e.fail(likelierCause(postRefusal, err))
	}
	e.conn, x.transport = conn, mcp.TransportSSE
	// A client that is set up for this transport never meets the refusals of the newer one.
	x.modern.hangUp(ctx)
	x.modern.oddities, e.oddities = nil, nil
	finding := ruleOldTransport.At(check.Text{}, "the server uses the deprecated HTTP+SSE transport")
	e.record(wire.Oddity{Trait: "old-transport", Step: wire.StepEndpoint, Finding: finding})
	made, err := x.initialize(ctx, answer{})
	if err != nil {
		return err
	}
	x.settleHandshake(answer{}, made)
	if e.support != mcp.Works {
		return nil
	}
	if err := e.survey(ctx); err != nil || x.opts.Calling != nil {
		return err
	}
	e.hangUp(ctx)
	return x.offerFurther(ctx, answer{}, nil, dial)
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
		return wire.NewFault("", wire.RuleSSEEndpoint.At(check.Textf("GET"), "the URL serves no event stream"))
	case post.RPCError.Exists():
		return post
	case isFault && get.OldTransport:
		return get
	case isFault && hasNoPOST(post) && get.Breaks(safehttp.RuleWebPage, safehttp.RuleCredentials, safehttp.RuleBotWall):
		return get
	case hasNoPOST(post):
		post.Finding.Fix = fixPath
	}
	return post
}
