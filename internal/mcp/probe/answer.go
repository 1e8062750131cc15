package probe

import (
	"errors"
	"net/http"
	"slices"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// handshakeRevisions are those that begin with initialize, oldest first.
var handshakeRevisions = mcp.Handshake.Revisions()

// answer is what came of server/discover or initialize. The zero answer is that
// of a request that was not sent.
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

func (a answer) hasError() bool { return a.fault != nil && a.fault.RPCError.Exists() }

func (a answer) hasCode(code int64) bool { return a.fault != nil && a.fault.HasCode(code) }

// supported returns the list of revisions that an answer names, if any.
func (a answer) supported() jsondoc.Value {
	if a.fault != nil {
		return a.fault.RPCError.Get("data", "supported")
	}
	return a.result.Get("supportedVersions")
}

func (a answer) names(version string) bool { return a.supported().Lists(version) }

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
	return a.supported().Len() > 0 && a.newestHandshake() == "" && !a.names(mcp.V20260728)
}

// isRefusal reports whether the server read the request and said no, and did not
// break down over it.
func (a answer) isRefusal() bool {
	switch {
	case a.fault == nil, a.fault.Status >= http.StatusInternalServerError, a.hasCode(wire.CodeInternal):
		return false
	case a.hasError():
		return true
	}
	return a.fault.Status >= http.StatusBadRequest && a.fault.Breaks(safehttp.RuleStatus)
}
