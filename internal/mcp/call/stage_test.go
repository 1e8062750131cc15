package call

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.RunProvingRules(m, Rules())) }

const (
	gaugeInput = `{"type":"object","required":["port"],"properties":{"port":{"type":"string","x-mcp-header":"Port"},"day":{"type":"integer"}}}`
	gaugeTool  = `{"name":"gauge","description":"Reads a gauge.","annotations":{"readOnlyHint":true},"inputSchema":` + gaugeInput
	resetTool  = `{"name":"reset","description":"Resets a gauge.","inputSchema":{"type":"object"}}`
	highTide   = `"result":{"resultType":"complete","content":[{"type":"text","text":"High tide."}]}`
)

var readGauge = Call{Tool: "gauge", Args: []byte(`{"port":"Brest"}`)}

// stage is a server with the tools gauge and reset.
type stage struct {
	// modern adds the era of 2026-07-28.
	modern       bool
	outputSchema string
	// member is the result or the error of a call, unless onCall answers and returns true.
	member string
	onCall func(w http.ResponseWriter, r *http.Request, id string) bool

	mu       sync.Mutex
	received []*http.Request
	bodies   []jsondoc.Value
}

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	body, _ := jsondoc.Parse(data)
	s.mu.Lock()
	s.received, s.bodies = append(s.received, r), append(s.bodies, body)
	s.mu.Unlock()
	const cached = `"result":{"resultType":"complete","ttlMs":0,"cacheScope":"private",`
	id, member := body.Get("id").Raw(), `"error":{"code":-32601,"message":"Method not found"}`
	switch method := body.Get("method").Str(); {
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	case id == "" || method == "":
		w.WriteHeader(http.StatusAccepted)
		return
	case method == "server/discover" && s.modern:
		member = cached + `"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
	case method == "initialize":
		w.Header().Set("Mcp-Session-Id", "one")
		member = `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"tides","version":"1"}}`
	case method == "tools/list" && s.outputSchema != "":
		member = cached + `"tools":[` + gaugeTool + `,"outputSchema":` + s.outputSchema + `}]}`
	case method == "tools/list":
		member = cached + `"tools":[` + gaugeTool + `},` + resetTool + `]}`
	case method == "tools/call" && s.onCall != nil && s.onCall(w, r, id):
		return
	case method == "tools/call" && s.member != "":
		member = s.member
	case method == "tools/call":
		member = highTide
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, id, member)
}

// calls returns the name and the arguments of each call that arrived.
func (s *stage) calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var calls []string
	for _, body := range s.bodies {
		if body.Get("method").Str() == "tools/call" {
			calls = append(calls, body.Get("params", "name").Str()+body.Get("params", "arguments").Raw())
		}
	}
	return calls
}

func callAll(t testing.TB, target engine.Target, opts engine.Options, calls ...Call) Target {
	t.Helper()
	var run result.Run
	if err := Run(t.Context(), &run, target, calls, opts, nil); err != nil {
		t.Fatal(err)
	}
	called := ReportOf(&run).Targets[0]
	testenv.Saw(called.Findings...)
	return called
}

func (s *stage) call(t testing.TB, opts engine.Options, calls ...Call) Target {
	t.Helper()
	return callAll(t, engine.Handler(s, "/mcp"), opts, calls...)
}

func effectIn(made Result, name string) check.Effect {
	for _, client := range made.Clients {
		if client.Name == name {
			return client.Effect
		}
	}
	return ""
}

func textResult(text string, more string) string {
	quoted, _ := json.Marshal(text)
	return `"result":{"content":[{"type":"text","text":` + string(quoted) + `}]` + more + `}`
}
