package probe

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
)

func discoverSubject() check.Text { return check.Textf("server/discover") }

// settleModern decides from the answer to server/discover whether the server has
// the modern era.
func (x *exchange) settleModern(discovered answer) {
	e := &x.modern
	e.support = mcp.Absent
	isOnlyEra := !x.triesHandshake()
	unused := func(trait string, finding check.Finding) {
		e.record(wire.Oddity{Trait: trait, Step: wire.StepDiscover, Finding: finding})
	}
	switch {
	case discovered.fault != nil && (isOnlyEra || isModernFailure(discovered)):
		_ = e.fail(discovered.fault) // a fault leaves no error
	case discovered.hasCode(wire.CodeUnsupportedVersion) && !discovered.namesOnlyUnknown():
		unused(discovered.fault.Trait, ruleDiscoverUnused.At(discoverSubject(), "JSON-RPC error -32022: the server knows this request, and does not offer 2026-07-28"))
	case discovered.fault != nil:
		e.note(wire.StepDiscover, cmp.Or(discovered.fault.Trait, "unreadable"))
	case discovered.names(mcp.V20260728), isDiscoverResult(discovered.result) && discovered.supported().Kind() != jsondoc.Array:
		// A malformed result is reported, and the check of its era goes on.
		serverInfo := discovered.result.Get("_meta", "io.modelcontextprotocol/serverInfo")
		e.accept(mcp.V20260728, lint.DiscoverResult, wire.StepDiscover, discovered.result, serverInfo)
	case isOnlyEra:
		_ = e.fail(wire.NewFault("", ruleRevision.At(discoverSubject(), "supportedVersions does not name 2026-07-28")))
	case isDiscoverResult(discovered.result):
		// A server that offers only older revisions owes none of the newer fields.
		faults := lint.JudgeResult(mcp.V20251125, lint.DiscoverResult, discoverSubject(), discovered.result)
		e.record(atStep(wire.StepDiscover, faults...)...)
		e.note(wire.StepDiscover, "result.older")
	default:
		unused("result.foreign", ruleDiscoverUnused.At(discoverSubject(), "the result lacks supportedVersions and all else, so it was taken as a refusal"))
	}
}

// isDiscoverResult tells a result of server/discover, even a malformed one, from
// what an older server answers to every request that it does not know.
func isDiscoverResult(result jsondoc.Value) bool {
	has := func(field string) bool { return result.Get(field).Exists() }
	if slices.ContainsFunc([]string{"supportedVersions", "resultType", "ttlMs", "cacheScope"}, has) {
		return true
	}
	return has("capabilities") && !has("protocolVersion")
}

// isModernFailure reports whether server/discover failed in a way that only a
// modern server can, after which its clients do not fall back to initialize.
func isModernFailure(discovered answer) bool {
	if discovered.hasCode(wire.CodeUnsupportedVersion) {
		return discovered.names(mcp.V20260728) || discovered.supported().Len() == 0
	}
	return discovered.hasCode(wire.CodeHeaderMismatch) || discovered.hasCode(wire.CodeMissingCapability)
}
