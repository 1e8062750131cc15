package probe

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/testenv"
)

const (
	canary = testenv.Secret
	modern = mcp.V20260728
)

type object = sample.Object

// fake is a correct server of one revision, on no transport in particular.
type fake struct {
	revision     string
	capabilities object
	// results holds members to set in the result of a method.
	results map[string]object
}

func newFake(revision string) *fake {
	return &fake{revision: revision, capabilities: object{"tools": object{}}, results: map[string]object{}}
}

// offerIn returns the revision that an initialize request offers.
func offerIn(request string) string {
	var parsed struct {
		Params struct{ ProtocolVersion string }
	}
	_ = json.Unmarshal([]byte(request), &parsed)
	return parsed.Params.ProtocolVersion
}

// respond returns the response to a request as one line of JSON.
func (f *fake) respond(method string, id json.RawMessage, body string) string {
	info := object{"name": "notes", "version": "1.0.0"}
	result := map[string]object{
		"tools/list":     {"tools": []any{sample.Tool("search", canary, object{})}},
		"resources/list": {"resources": []any{}},
	}[method]
	switch {
	case f.revision == modern && method == "server/discover":
		result = object{"supportedVersions": []string{modern}, "capabilities": f.capabilities, "_meta": object{"io.modelcontextprotocol/serverInfo": info}}
	case f.revision == modern && method == "initialize":
		return rpcError(string(id), -32022, `,"data":{"supported":["`+modern+`"]}`)
	case method == "initialize":
		result = object{"protocolVersion": f.revision, "capabilities": f.capabilities, "serverInfo": info, "instructions": canary}
		if offer := offerIn(body); slices.Contains(handshakeRevisions, f.revision) {
			result["protocolVersion"] = min(offer, f.revision)
		}
	case method == "ping":
		result = object{}
	}
	if result == nil {
		return rpcError(string(id), -32601, "")
	}
	if f.revision == modern {
		maps.Copy(result, object{"resultType": "complete", "ttlMs": 0, "cacheScope": "public"})
	}
	maps.Copy(result, f.results[method])
	encoded, _ := json.Marshal(object{"jsonrpc": "2.0", "id": id, "result": result})
	return string(encoded)
}

func rpcError(id string, code int, more string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q%s}}`, id, code, canary, more)
}

// expectation is what a fixture should show: the revision and tool count that
// were learnt, every rule that is tripped, and a phrase of a finding or its fix.
type expectation struct{ learnt, rules, says string }

func (want expectation) check(t *testing.T, seen mcp.Observation, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	learnt, text := "", ""
	if seen.Listing.Revision != "" {
		learnt = fmt.Sprint(seen.Listing.Revision, " ", len(seen.Listing.Tools))
	}
	// What clients make of legal oddities is tested in tools/measure, on all the measured cases.
	if !strings.Contains(want.rules, ruleExchange.ID) {
		seen.Findings = slices.DeleteFunc(seen.Findings, func(f check.Finding) bool { return f.Rule == ruleExchange.ID })
	}
	for _, finding := range seen.Findings {
		text += finding.String() + " " + finding.Fix + "\n"
	}
	got := []string{learnt, strings.Join(testenv.RuleIDs(seen.Findings), " ")}
	if diff := cmp.Diff([]string{want.learnt, want.rules}, got); diff != "" || !strings.Contains(text, want.says) || strings.Contains(text, canary) {
		t.Errorf("want %q and no secret in:\n%s%s", want.says, text, diff)
	}
}
