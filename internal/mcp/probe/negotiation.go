package probe

import (
	"net/http"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

// furtherOffers returns the revisions to offer after the handshake era has been
// read, newest first. They show what the clients of those revisions get.
func (x *exchange) furtherOffers(discovered answer) []string {
	e := &x.handshake
	if x.opts.Revision != "" || e.support != mcp.Works || e.lost || x.renegotiated {
		return nil
	}
	var listed []string
	for _, version := range slices.Backward(handshakeRevisions) {
		if mcp.Revision(version) < e.listing.Revision && discovered.names(version) {
			listed = append(listed, version)
		}
	}
	if listed == nil && e.listing.Revision == mcp.V20251125 {
		return []string{mcp.V20250618}
	}
	return listed
}

// failed reports whether an offer failed in a way that its revision could explain.
func (o offer) failed() bool {
	if o.fault == nil {
		return false
	}
	return o.mayRefuseRevision() || o.fault.Status == http.StatusInternalServerError || o.fault.Breaks(wire.RuleExited)
}

// judgeFurtherOffer reports what came of one of [exchange.furtherOffers].
func (x *exchange) judgeFurtherOffer(discovered answer, made offer) {
	e := &x.handshake
	isChanged := made.fault == nil && made.chosen() != made.revision
	switch {
	case discovered.names(made.revision) && (made.failed() || isChanged):
		e.add(listedButRefused(made))
	case made.failed():
		e.add(refusedOffer(made, e.listing.Revision))
	case isChanged && made.chosen() > made.revision:
		e.add(ruleAlwaysNewest.At(initializeSubject(),
			"version negotiation always ends at the newest revision: an offer of %s is answered with %s",
			made.revision, describeRevision(made.chosen())))
	}
}

func refusedOffer(refused offer, working mcp.Revision) check.Finding {
	return ruleNegotiation.At(initializeSubject(), "version negotiation fails: an offer of %s works, and one of %s does not: %s",
		working, refused.revision, refused.fault.Finding.Message)
}

func listedButRefused(made offer) check.Finding {
	if made.fault != nil {
		return ruleListedRevision.At(initializeSubject(), "server/discover lists %s, and an offer of it fails: %s",
			made.revision, made.fault.Finding.Message)
	}
	return ruleListedRevision.At(initializeSubject(), "server/discover lists %s, and an offer of it is answered with %s",
		made.revision, describeRevision(made.chosen()))
}
