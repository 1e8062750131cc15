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
	revision string
	answer
}

func makeOffer(ctx context.Context, conn *wire.Conn, version string) (offer, error) {
	got, err := answerOf(conn.Initialize(ctx, version))
	return offer{version, got}, err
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
func (x *exchange) firstOffer(discovered answer) string {
	return cmp.Or(x.opts.Revision, discovered.newestHandshake(), mcp.V20251125)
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
		if version == first.revision || isRuledOut {
			continue
		}
		next, err := makeOffer(ctx, e.conn, version)
		if err != nil {
			return first, err
		}
		if next.fault == nil {
			x.renegotiated = true
			if discovered.names(first.revision) {
				e.add(listedButRefused(first))
			} else {
				e.add(refusedOffer(first, mcp.Revision(version)))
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
	case discovered.names(made.revision) && (made.hasError() || made.isRefusal()):
		fault = &wire.Fault{Finding: listedButRefused(made)}
	case x.modern.support.Exists() && made.isRefusal():
		e.support = mcp.Absent
	case discovered.namesOnlyUnknown(), made.namesOnlyUnknown():
		finding := ruleRevision.At(initializeSubject(), "the server supports none of the revisions that dryfit speaks")
		fault = &wire.Fault{Finding: finding, Said: made.fault.Said}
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
		version = made.revision // judge reports the field, and the check goes on
	}
	switch {
	case !slices.Contains(handshakeRevisions, version):
		return &wire.Fault{Finding: ruleRevision.At(initializeSubject(),
			"protocolVersion is %s, which is no published revision with this handshake", describeRevision(version))}
	case version == made.revision:
	case x.opts.Revision != "":
		return &wire.Fault{Finding: ruleRevision.At(initializeSubject(),
			"the server does not speak %s: it answers with %s", made.revision, version)}
	case discovered.names(made.revision):
		e.add(listedButRefused(made))
	}
	e.conn.Agree(version)
	e.accept(version, lint.InitializeResult, initializeSubject(), made.result, made.result.Get("serverInfo"))
	return nil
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
