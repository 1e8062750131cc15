package probe

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

func initializeSubject() check.Text { return check.Textf("initialize") }

// offer is one initialize request and its answer.
type offer struct {
	wire.Offer
	answer
}

func makeOffer(ctx context.Context, conn *wire.Conn, wanted wire.Offer) (offer, error) {
	got, err := answerOf(conn.Initialize(ctx, wanted))
	return offer{wanted, got}, err
}

func (o offer) chosen() string { return o.result.Get("protocolVersion").Str() }

// mayRefuseRevision reports whether another revision might fare better.
func (o offer) mayRefuseRevision() bool {
	if o.fault == nil || o.fault.Lost() || o.hasCode(wire.CodeMethodNotFound) {
		return false
	}
	return o.fault.RPCError.Exists() || o.fault.Status == http.StatusBadRequest
}

// firstOffer returns the newest revision that the server may have.
func (x *exchange) firstOffer(discovered answer) wire.Offer {
	return wire.Offer{Revision: cmp.Or(x.opts.Revision, discovered.newestHandshake(), mcp.V20251125)}
}

// initialize makes the first offer. A server that lacks its
// revision should answer with another. If it fails instead, the older ones are
// offered, to tell a fault of negotiation from a handshake that never works.
func (x *exchange) initialize(ctx context.Context, discovered answer) (offer, error) {
	e := &x.handshake
	first, err := makeOffer(ctx, e.conn, x.firstOffer(discovered))
	namesNoHandshake := discovered.newestHandshake() == "" && first.newestHandshake() == ""
	isModernOnly := x.modern.support == mcp.Works && first.saysModern() && namesNoHandshake
	if err != nil || x.opts.Revision != "" || !first.mayRefuseRevision() || isModernOnly {
		return first, err
	}
	for _, version := range slices.Backward(handshakeRevisions) {
		isRuledOut := first.supported().Len() > 0 && !first.names(version)
		if version == first.Revision || isRuledOut {
			continue
		}
		next, err := makeOffer(ctx, e.conn, wire.Offer{Revision: version})
		if err != nil {
			return first, err
		}
		if next.fault == nil {
			x.renegotiated = true
			finding := refusedOffer(first, mcp.Revision(version))
			if discovered.names(first.Revision) {
				finding = listedButRefused(first)
			}
			// The newer revisions were all refused, or were ruled out.
			for _, refused := range handshakeRevisions[slices.Index(handshakeRevisions, version)+1:] {
				e.record(refusal(refused, finding))
			}
			return next, nil
		}
		if !next.mayRefuseRevision() {
			break
		}
	}
	return first, nil
}

// settleHandshake decides from the answer to initialize whether the server has
// the handshake era.
func (x *exchange) settleHandshake(discovered answer, made offer) {
	e := &x.handshake
	var fault *wire.Fault
	switch {
	case made.fault == nil:
		fault = x.acceptInitialize(discovered, made)
	case discovered.names(made.Revision) && (made.hasError() || made.isRefusal()):
		fault = &wire.Fault{Oddity: refusal(made.Revision, listedButRefused(made))}
	case x.modern.support.Exists() && made.isRefusal():
		e.support = mcp.Absent
	case discovered.namesOnlyUnknown(), made.namesOnlyUnknown():
		finding := ruleRevision.At(initializeSubject(), "the server supports none of the revisions that dryfit speaks")
		fault = made.fault
		fault.Finding = finding
	case discovered.fault != nil && x.modern.support == mcp.Absent && made.saysModern():
		e.support = mcp.Absent
		_ = x.modern.fail(discovered.fault) // a fault leaves no error
	default:
		fault = made.fault
	}
	if fault != nil {
		_ = e.fail(fault)
	}
}

// saysModern reports whether a refusal is that of a server with only the modern era.
func (o offer) saysModern() bool {
	return o.names(mcp.V20260728) || o.hasCode(wire.CodeUnsupportedVersion)
}

func (x *exchange) acceptInitialize(discovered answer, made offer) *wire.Fault {
	e, version := &x.handshake, made.chosen()
	if made.result.Get("protocolVersion").Kind() != jsondoc.String {
		version = made.Revision // judge reports the field, and the check goes on
	}
	isPublished := slices.Contains(handshakeRevisions, version)
	unpublished := ruleRevision.At(initializeSubject(),
		"protocolVersion is %s, which is no published revision with this handshake", describeRevision(version))
	switch {
	case !isPublished && (x.opts.Revision != "" || len(version) > maxRevision || !wire.IsVisibleASCII(version)):
		return &wire.Fault{Oddity: wire.Oddity{Trait: revisionTrait(version), Step: wire.StepInitialize, Finding: unpublished}}
	case !isPublished: // some clients go on
		e.record(wire.Oddity{Trait: revisionTrait(version), Step: wire.StepInitialize, Finding: unpublished})
	case version == made.Revision:
	case x.opts.Revision != "":
		return wire.NewFault("", ruleRevision.At(initializeSubject(),
			"the server does not speak %s: it answers with %s", made.Revision, version))
	case discovered.names(made.Revision):
		e.record(wire.Oddity{Trait: revisionTrait(version), Step: wire.StepInitialize, Finding: listedButRefused(made)})
	}
	e.note(wire.StepInitialize, revisionTrait(version))
	e.conn.Agree(version)
	if !isPublished {
		version = "unpublished" // a report must not repeat the server's text
	}
	e.accept(version, lint.InitializeResult, wire.StepInitialize, made.result, made.result.Get("serverInfo"))
	return nil
}

// maxRevision bounds a revision of the server's own that later requests repeat in a header.
const maxRevision = 64

// revisionTrait names the revision that initialize answers with, unless it is the newest.
func revisionTrait(version string) string {
	const draft = "2024-10-07" // the TypeScript SDKs still take it
	switch {
	case version == mcp.V20251125:
		return ""
	case version == draft, slices.Contains(mcp.Revisions(), version):
		return "revision." + version
	}
	return "revision.unknown"
}

// describeRevision shows a string only if it looks like a version, since any
// other could be body text.
func describeRevision(version string) check.Text {
	isOther := func(r rune) bool { return (r < '0' || r > '9') && r != '-' && r != '.' }
	if version == "" || len(version) > len(mcp.V20260728) || slices.ContainsFunc([]rune(version), isOther) {
		return check.Textf("a string")
	}
	return check.Name(version)
}
