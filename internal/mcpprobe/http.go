package mcpprobe

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcpwire"
	"github.com/dryfit/dryfit/internal/readonly"
)

// HTTP observes the server at a URL on the client's origin, over whichever HTTP
// transport it speaks. The error is the context's, and comes with what was seen.
func HTTP(ctx context.Context, client *readonly.Client, address *url.URL) (Observation, error) {
	x := new(exchange)
	err := func() error {
		defer x.hangUp(ctx)
		return x.absorb(x.overHTTP(ctx, client, address))
	}()
	return x.Observation, err
}

func (x *exchange) overHTTP(ctx context.Context, client *readonly.Client, address *url.URL) error {
	conn := mcpwire.NewHTTP(client, address, clientInfo())
	x.conn = &conn.Conn

	discovered, err := answerOf(conn.Discover(ctx))
	if err != nil {
		return err
	}
	if f := discovered.fault; f != nil && f.Status == 0 && f.Breaks(readonly.RuleDNS, readonly.RuleRefused, readonly.RuleTLS, readonly.RuleProxy) {
		f.Finding.Subject = check.Text{} // no request was sent, and none would fare better
		return f
	}
	err = x.negotiate(ctx, discovered, func() error {
		conn.TakeFindings()
		return nil
	})
	if refusal, ok := errors.AsType[*mcpwire.Fault](err); ok && mayBeOldTransport(refusal) {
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
	if !x.lost && slices.Contains(mcpwire.Revisions(mcpwire.Revision20250326, mcpwire.Revision20251125), x.Listing.Revision) {
		conn.Listen(ctx)
	}
	if conn.Redirected() {
		x.add(ruleRedirect.At(check.Text{}, "requests are redirected to the same path with or without a trailing slash"))
	}
	return ctx.Err()
}

// hasNoPOST reports whether a refusal says that the URL takes no POST at all.
func hasNoPOST(refusal *mcpwire.Fault) bool {
	return slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, refusal.Status)
}

func mayBeOldTransport(refusal *mcpwire.Fault) bool {
	return refusal.OldTransport || hasNoPOST(refusal) ||
		refusal.Status/100 == 4 && refusal.Breaks(readonly.RuleStatus, readonly.RuleNotAcceptable, mcpwire.RuleError)
}

func (x *exchange) overSSE(ctx context.Context, client *readonly.Client, address *url.URL, postRefusal *mcpwire.Fault) error {
	conn, err := mcpwire.DialSSE(ctx, client, address, clientInfo())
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
func likelierCause(post *mcpwire.Fault, getErr error) error {
	get, isFault := errors.AsType[*mcpwire.Fault](getErr)
	switch {
	case !isFault && !errors.Is(getErr, mcpwire.ErrNoStream):
		return getErr
	case post.RPCError.Exists():
		return post
	case isFault && (get.OldTransport || hasNoPOST(post) && get.Breaks(readonly.RuleWebPage, readonly.RuleCredentials, readonly.RuleBotWall)):
		return get
	case hasNoPOST(post):
		post.Finding.Fix = fixPath
	}
	return post
}
