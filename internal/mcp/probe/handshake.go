package probe

import (
	"context"
	"errors"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/revision"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

const codeUnsupportedVersion = -32022

// handshakeRevisions are those that begin with initialize, oldest first.
var handshakeRevisions = revision.Range(revision.V20241105, revision.V20251125)

// answer is what came of server/discover or initialize.
type answer struct {
	result jsondoc.Value
	fault  *wire.Fault
}

// answerOf separates the server's faults from the errors that end a check.
func answerOf(result jsondoc.Value, err error) (answer, error) {
	if fault, ok := errors.AsType[*wire.Fault](err); ok {
		return answer{fault: fault}, nil
	}
	return answer{result: result}, err
}

// supported returns the list of revisions that an answer names, if any.
func (a answer) supported() jsondoc.Value {
	if a.fault != nil {
		return a.fault.RPCError.Get("data", "supported")
	}
	return a.result.Get("supportedVersions")
}

func (a answer) names(version string) bool {
	for _, named := range a.supported().Items() {
		if named.Str() == version {
			return true
		}
	}
	return false
}

// newestHandshake returns the newest of handshakeRevisions that it names, or "".
func (a answer) newestHandshake() string {
	for _, version := range slices.Backward(handshakeRevisions) {
		if a.names(version) {
			return version
		}
	}
	return ""
}

func (a answer) namesOnlyUnknown() bool {
	return a.supported().Len() > 0 && a.newestHandshake() == "" && !a.names(revision.V20260728)
}

// negotiate settles the revision, given the answer to a first server/discover.
// restart must give x a connection on which that request has left no trace.
func (x *exchange) negotiate(ctx context.Context, discovered answer, restart func() error) error {
	if discovered.fault == nil && discovered.names(revision.V20260728) {
		x.acceptDiscover(discovered.result)
		return nil
	}
	// Whatever an older server did with a request that it does not know is no fault.
	if err := restart(); err != nil {
		return err
	}
	initialized, err := x.initialize(ctx, discovered.newestHandshake())
	switch {
	case err != nil:
		return err
	case initialized.fault == nil:
		return x.acceptInitialize(initialized.result)
	case discovered.namesOnlyUnknown(), initialized.namesOnlyUnknown():
		return &wire.Fault{Finding: ruleRevision.At(initialized.fault.Finding.Subject, "the server supports none of the revisions that dryfit speaks")}
	}

	// The server may speak only the new revision, and have been slow to start.
	saysModern := initialized.names(revision.V20260728) || initialized.fault.HasCode(codeUnsupportedVersion)
	wasSilent := discovered.fault != nil && discovered.fault.Lost() && initialized.fault.RPCError.Exists()
	if !saysModern && !wasSilent {
		return initialized.fault
	}
	// Such a server keeps no state, so it needs no restart.
	switch again, err := answerOf(x.conn.Discover(ctx)); {
	case err != nil:
		return err
	case again.fault == nil:
		x.acceptDiscover(again.result)
		return nil
	case saysModern:
		return again.fault
	}
	return initialized.fault
}

// initialize offers a revision, or the newest one if that is "". A server should
// answer with another that it supports; one that lists them in an error instead
// is asked once more.
func (x *exchange) initialize(ctx context.Context, offer string) (answer, error) {
	if offer == "" {
		offer = revision.V20251125
	}
	first, err := answerOf(x.conn.Initialize(ctx, offer))
	if second := first.newestHandshake(); err == nil && first.fault != nil && second != "" && second != offer {
		return answerOf(x.conn.Initialize(ctx, second))
	}
	return first, err
}

func (x *exchange) acceptDiscover(result jsondoc.Value) {
	x.accept(revision.V20260728, result, result.Get("_meta", "io.modelcontextprotocol/serverInfo"))
	x.judge(lint.DiscoverResult, check.Textf("server/discover"), result)
}

func (x *exchange) acceptInitialize(result jsondoc.Value) error {
	subject, chosen := check.Textf("initialize"), result.Get("protocolVersion")
	version := chosen.Str()
	if chosen.Kind() != jsondoc.String {
		version = revision.V20251125 // judge reports the field, and the check goes on
	}
	if !slices.Contains(handshakeRevisions, version) {
		return &wire.Fault{Finding: ruleRevision.At(subject, "protocolVersion is %s, which is no published revision with this handshake", describeRevision(version))}
	}
	x.conn.Agree(version)
	x.accept(version, result, result.Get("serverInfo"))
	x.judge(lint.InitializeResult, subject, result)
	return nil
}

// describeRevision shows a string only if it looks like a version, since any
// other could be body text.
func describeRevision(version string) check.Text {
	isOther := func(r rune) bool { return (r < '0' || r > '9') && r != '-' && r != '.' }
	if version == "" || len(version) > len(revision.V20260728) || slices.ContainsFunc([]rune(version), isOther) {
		return check.Textf("a string")
	}
	return check.Name(version)
}

func (x *exchange) accept(version string, result, serverInfo jsondoc.Value) {
	x.Listing.Revision, x.Listing.Instructions = version, result.Get("instructions").Str()
	x.Listing.ServerName, x.capabilities = serverInfo.Get("name").Str(), result.Get("capabilities")
}
