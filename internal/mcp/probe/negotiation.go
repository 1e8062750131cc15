package probe

import (
	"context"
	"net/http"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// furtherOffers returns the offers to make after the handshake era has been read, newest
// first. They show what the clients of those revisions get.
func (x *exchange) furtherOffers(discovered answer) []wire.Offer {
	e := &x.handshake
	if x.opts.Revision != "" || e.support != mcp.Works || e.lost || x.renegotiated {
		return nil
	}
	var offers []wire.Offer
	agreed := e.listing.Revision
	for _, version := range slices.Backward(handshakeRevisions) {
		isCodexs := version == mcp.V20250618 && agreed == mcp.V20251125
		if isCodexs || (mcp.Revision(version) < agreed && discovered.names(version)) {
			offers = append(offers, wire.Offer{Revision: version})
		}
	}
	if x.transport != mcp.TransportHTTP {
		return offers
	}
	// One request has all the ways in which real clients differ from dryfit's first. The
	// header is news only to a server that lacks its revision.
	if agreed != mcp.V20251125 {
		offers = slices.Insert(offers, 0, wire.Offer{Revision: mcp.V20251125, VersionHeader: true})
	}
	offers[0].StreamFirst, offers[0].IDZero = true, true
	return offers
}

// offerFurther makes each further offer on a connection that dial opens.
func (x *httpExchange) offerFurther(ctx context.Context, discovered answer, workers crew, dial func() (*wire.Conn, error)) error {
	offerAlone := func(wanted wire.Offer) offer {
		conn, err := dial()
		if err != nil {
			return offer{Offer: wanted} // without a connection there is nothing to judge
		}
		defer conn.Close(ctx)
		made, _ := makeOffer(ctx, conn, wanted) // the error is that of the context
		return made
	}
	wanted := x.furtherOffers(discovered)
	offers, tasks := make([]offer, len(wanted)), make([]func() error, len(wanted))
	for i := range wanted {
		tasks[i] = func() error {
			offers[i] = offerAlone(wanted[i])
			return ctx.Err()
		}
	}
	if err := workers.run(tasks...); err != nil {
		return err
	}
	// A server that takes one handshake in its life refuses the first offer now, too.
	first := x.firstOffer(discovered)
	if slices.ContainsFunc(offers, offer.isTurnedDown) && !offerAlone(first).result.Exists() {
		return ctx.Err()
	}
	for _, made := range offers {
		if made.isTurnedDown() && made.Offer != (wire.Offer{Revision: made.Revision}) {
			made = x.takeApart(made, first.Revision, offerAlone)
		}
		x.judgeFurtherOffer(discovered, made)
	}
	return ctx.Err()
}

// takeApart finds which options of a failed offer the server refuses, by trying each alone
// with a revision that works. It returns what comes of the offer without any.
func (x *httpExchange) takeApart(failed offer, working string, offerAlone func(wire.Offer) offer) offer {
	plain := offerAlone(wire.Offer{Revision: failed.Revision})
	try := func(applies bool, single wire.Offer, step, trait string) {
		if applies && offerAlone(single).isTurnedDown() {
			x.handshake.note(step, trait)
		}
	}
	try(failed.StreamFirst, wire.Offer{Revision: working, StreamFirst: true}, everyStep, "refuses.stream-first")
	try(failed.IDZero, wire.Offer{Revision: working, IDZero: true}, everyStep, "refuses.id-zero")
	withHeader := wire.Offer{Revision: failed.Revision, VersionHeader: true}
	try(failed.VersionHeader && !plain.isTurnedDown(), withHeader, wire.StepInitialize, "refuses.early-version-header")
	return plain
}

// failed reports whether an offer failed in a way that its revision could explain.
func (o offer) failed() bool {
	if o.fault == nil {
		return false
	}
	return o.mayRefuseRevision() || o.fault.Status == http.StatusInternalServerError || o.fault.Breaks(wire.RuleExited)
}

// isTurnedDown reports whether an offer failed for a reason other than the server's load.
func (o offer) isTurnedDown() bool {
	return o.fault != nil && !o.fault.Breaks(safehttp.RuleRateLimit, safehttp.RuleUnavailable, safehttp.RuleRefused)
}

// judgeFurtherOffer reports what came of the revision of one of [exchange.furtherOffers].
func (x *exchange) judgeFurtherOffer(discovered answer, made offer) {
	e := &x.handshake
	isChanged := made.result.Exists() && made.chosen() != made.Revision
	switch {
	case discovered.names(made.Revision) && made.failed():
		e.record(refusal(made.Revision, listedButRefused(made)))
	case discovered.names(made.Revision) && isChanged:
		e.record(atStep(wire.StepInitialize, listedButRefused(made))...)
	case made.failed():
		e.record(refusal(made.Revision, refusedOffer(made, e.listing.Revision)))
	case isChanged && made.chosen() > made.Revision && slices.Contains(handshakeRevisions, made.chosen()):
		finding := ruleAlwaysNewest.At(initializeSubject(),
			"version negotiation always ends at the newest revision: an offer of %s is answered with %s",
			made.Revision, made.chosen())
		e.record(wire.Oddity{Trait: "revision.newer-than-offered", Step: wire.StepInitialize, Finding: finding})
	}
}

// refusal is the oddity of a server that fails an offer of a revision.
func refusal(revision string, finding check.Finding) wire.Oddity {
	return wire.Oddity{Trait: "refuses." + revision, Step: wire.StepInitialize, Finding: finding}
}

func refusedOffer(refused offer, working mcp.Revision) check.Finding {
	return ruleNegotiation.At(initializeSubject(), "version negotiation fails: an offer of %s works, and one of %s does not: %s",
		working, refused.Revision, refused.fault.Finding.Message)
}

func listedButRefused(made offer) check.Finding {
	if made.fault != nil {
		return ruleListedRevision.At(initializeSubject(), "server/discover lists %s, and an offer of it fails: %s",
			made.Revision, made.fault.Finding.Message)
	}
	return ruleListedRevision.At(initializeSubject(), "server/discover lists %s, and an offer of it is answered with %s",
		made.Revision, describeRevision(made.chosen()))
}
