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
func HTTP(ctx context.Context, client *safehttp.Client, address *url.URL) (Observation, error) {
	return observe(ctx, func(x *exchange) error { return x.overHTTP(ctx, client, address) })
}

func (x *exchange) overHTTP(ctx context.Context, client *safehttp.Client, address *url.URL) error {
	conn := wire.NewHTTP(client, address, clientInfo())
	x.conn = &conn.Conn

	discovered, err := answerOf(conn.Discover(ctx))
	if err != nil {
		return err
	}
	if f := discovered.fault; f != nil && f.Status == 0 && f.Breaks(safehttp.RuleDNS, safehttp.RuleRefused, safehttp.RuleTLS, safehttp.RuleProxy) {
		f.Finding.Subject = check.Text{} // no request was sent, and none would fare better
		return f
	}
	err = x.negotiate(ctx, discovered, func() error {
		conn.TakeFindings()
		return nil
	})
	if refusal, ok := errors.AsType[*wire.Fault](err); ok && mayBeOldTransport(refusal) {
		x.hangUp(ctx)
		return x.overSSE(ctx, client, address, refusal)
	}
	if err != nil {
		return err
	}

	x.Transport = TransportHTTP
	if err := x.survey(ctx); err != nil {
		return err
	}
	if !x.lost && slices.Contains(revision.Range(revision.V20250326, revision.V20251125), x.Listing.Revision) {
		conn.Listen(ctx)
	}
	if conn.Redirected() {
		x.add(ruleRedirect.At(check.Text{}, "requests are redirected to the same path with or without a trailing slash"))
	}
	return ctx.Err()
}

// hasNoPOST reports whether a refusal says that the URL takes no POST at all.
func hasNoPOST(refusal *wire.Fault) bool {
	return slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, refusal.Status)
}

func mayBeOldTransport(refusal *wire.Fault) bool {
	refusesTheRequest := refusal.Status/100 == 4 && refusal.Breaks(safehttp.RuleStatus, safehttp.RuleNotAcceptable, wire.RuleError)
	return refusal.OldTransport || hasNoPOST(refusal) || refusesTheRequest
}

func (x *exchange) overSSE(ctx context.Context, client *safehttp.Client, address *url.URL, postRefusal *wire.Fault) error {
	conn, err := wire.DialSSE(ctx, client, address, clientInfo())
	if err != nil {
		return likelierCause(postRefusal, err)
	}
	x.conn, x.Transport = conn, TransportSSE
	x.add(ruleOldTransport.At(check.Text{}, "the server uses the deprecated HTTP+SSE transport"))
	initialized, err := x.initialize(ctx, "")
	switch {
	case err != nil:
		return err
	case initialized.fault != nil:
		return initialized.fault
	}
	if err := x.acceptInitialize(initialized.result); err != nil {
		return err
	}
	return x.survey(ctx)
}

// likelierCause chooses which failure to report when neither transport works.
func likelierCause(post *wire.Fault, getErr error) error {
	get, isFault := errors.AsType[*wire.Fault](getErr)
	switch {
	case !isFault && !errors.Is(getErr, wire.ErrNoStream):
		return getErr
	case post.RPCError.Exists():
		return post
	case isFault && (get.OldTransport || hasNoPOST(post) && get.Breaks(safehttp.RuleWebPage, safehttp.RuleCredentials, safehttp.RuleBotWall)):
		return get
	case hasNoPOST(post):
		post.Finding.Fix = fixPath
	}
	return post
}
