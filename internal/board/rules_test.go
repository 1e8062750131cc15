package board

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/testenv"
)

func answer(key string, status int, body string, headers ...string) func(*stage) {
	return func(s *stage) { s.answers[key] = testenv.Reply(status, body, headers...) }
}

func refuseWithoutSession(status int, body string) func(*stage) {
	return func(s *stage) {
		s.answers["initialize"] = func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Mcp-Session-Id", secret)
			s.Board.ServeHTTP(w, r)
		}
		s.answers["tools/list"] = testenv.Reply(status, body)
	}
}

func rpcError(id string, code int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, code, secret)
}

// Each fixture names the status of the four checks by its first letter, and every
// rule that it trips, apart from the note on write endpoints.
var fixtures = []struct {
	name, statuses, rules, says string
	arrange                     func(*stage)
}{
	{"sound", "pppp", "", "/api/register, never requested", nil},
	{"empty feed", "pppp", "", "", func(s *stage) { s.Feed["items"] = []any{} }},
	{"item 101 is not inspected", "pppp", "", "", func(s *stage) { s.Feed["items"] = append(slices.Repeat([]any{s.Item(0)}, 100), 7) }},
	{"reading in words", "pppp", "", "", func(s *stage) { s.participation()["reading"] = "PUBLIC; no account" }},
	{"origin spelt otherwise", "pppp", "", "", func(s *stage) { s.Item(1)["url"] = strings.ToUpper(s.origin) + "/m" }},
	{"events", "pppp", "", "", func(s *stage) { s.stream("event: message\ndata: RESPONSE\n\n") }},
	{"events among noise", "pppp", "", "", func(s *stage) {
		s.stream("\ufeff: hi\r\rid: 1\r\ndata:\r\n\r\nevent: endpoint\ndata: x\n\n" + `data: {"jsonrpc":"2.0","method":"notifications/message"}` + "\n\n" +
			`data: {"jsonrpc":"2.0","id":1,` + "\n" + `data: "method":"ping"}` + "\n\ndata:RESPONSE\r\r")
	}},
	{"trailing slash", "pppp", "", "", func(s *stage) {
		s.answers["/mcp"] = testenv.Reply(308, "", "Location", "/mcp/")
		s.answers["/mcp/"] = func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = mcpPath
			s.Board.ServeHTTP(w, r)
		}
	}},
	{"null error beside a result", "pppp", "", "", answer("initialize", 200,
		`{"jsonrpc":"2.0","id":1,"error":null,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"a\u001b[2J"}}}`)},

	{"no discovery document", "fsss", "board.skipped http.status", "HTTP 404", answer(discoveryPath, 404, secret)},
	{"status 204", "fsss", "board.skipped http.status", "HTTP 204", answer(discoveryPath, 204, "")},
	{"malformed JSON", "fsss", "board.skipped http.json", "ends early", answer(discoveryPath, 200, `{"name":"`+secret)},
	{"discovery array", "fsss", "board.discovery-field board.skipped", "an array", answer(discoveryPath, 200, `[]`)},
	{"timeout", "fsss", "board.skipped net.timeout", "may be waking", func(s *stage) {
		s.answers[discoveryPath], s.timeout = testenv.Stall, 100*time.Millisecond
	}},
	{"redirect off the origin", "fsss", "board.skipped http.redirect-origin", "another host", answer(discoveryPath, 302, "", "Location", "https://other.invalid/")},
	{"discovery redirects to posting", "fsss", "board.skipped http.redirect-refused", "", answer(discoveryPath, 302, "", "Location", "/api/messages")},
	{"blank field", "fppp", "board.discovery-field", "website: it is empty", func(s *stage) { s.Discovery["website"] = " " }},
	{"key in another case", "fppp", "board.discovery-field", "name: it is missing", func(s *stage) {
		s.Discovery["Name"] = s.Discovery["name"]
		delete(s.Discovery, "name")
	}},
	{"private reading", "fppp", "board.reading-public", "", func(s *stage) { s.participation()["reading"] = "not public" }},
	{"relative feed", "fspp", "board.discovery-url board.skipped", "relative", func(s *stage) { s.Discovery["feeds"] = object{"json": "/feed.json"} }},
	{"feed with a user", "fspp", "board.discovery-url board.skipped", "user name", func(s *stage) {
		s.Discovery["feeds"] = object{"json": strings.Replace(s.origin, "//", "//"+secret+"@", 1) + "/feed.json"}
	}},
	{"reading with a condition", "rppp", "board.reading-condition", "", func(s *stage) { s.participation()["reading"] = "public with a token" }},
	{"endless reading", "rppp", "board.reading-condition", "limit", func(s *stage) { s.participation()["reading"] = strings.Repeat("public ", 999) }},
	{"feed is the posting endpoint", "pppp", "", "only read", func(s *stage) { s.participation()["posting"] = s.origin + "/feed.json" }},
	{"MCP is the posting endpoint", "pppp", "", "only read", func(s *stage) { s.participation()["posting"] = "POST /mcp" }},
	{"MCP elsewhere", "fpss", "board.discovery-url board.skipped", "another host", func(s *stage) { s.Discovery["mcp"] = object{"url": "https://192.0.2.1/mcp"} }},
	{"MCP at another path", "fpss", "board.mcp-path board.skipped", "", func(s *stage) { s.Discovery["mcp"] = object{"url": s.origin + "/api/register"} }},
	{"posting elsewhere", "rppp", "board.write-endpoint-origin", "endpoints.Post[0].url: https://***/p", func(s *stage) {
		s.Discovery["endpoints"] = object{"Post": []any{object{"url": "POST https://192.0.2.1/p?" + secret, "note": "Be kind"}}}
	}},
	{"too many endpoints", "fppp", "board.discovery-limit", "limit", func(s *stage) { s.Discovery["post"] = slices.Repeat([]any{"/p"}, 1001) }},

	{"feed redirects to posting", "pfpp", "http.redirect-refused", "", answer("/feed.json", 302, "", "Location", "/api/messages")},
	{"oversized feed", "pfpp", "http.size-limit", "limit", func(s *stage) { s.answers["/feed.json"] = testenv.Endless }},
	{"feed version 1", "prpp", "board.feed-version-baseline", "", func(s *stage) { s.Feed["version"] = "https://jsonfeed.org/version/1" }},
	{"feed version 2", "pfpp", "board.feed-version", "", func(s *stage) { s.Feed["version"] = secret }},
	{"null items", "pfpp", "board.feed-field", "items: it is null", func(s *stage) { s.Feed["items"] = nil }},
	{"feed_url over http", "pfpp", "board.feed-url", "http: instead of https:", func(s *stage) { s.Feed["feed_url"] = "http" + s.origin[len("https"):] }},
	{"near-miss date", "pppp", "board.item-date-form", "", func(s *stage) { s.Item(0)["date_published"] = "2026-03-04 05:06" }},
	{"independent faults", "ffrf", "board.discovery-field board.item-date board.item-id board.protocol-version board.read-tool", "items[2].date_published", func(s *stage) {
		s.Discovery["name"], s.Item(1)["id"], s.Item(2)["date_published"] = nil, 7, secret
		s.Initialize["protocolVersion"], s.ToolList["tools"] = "2025-03-26", s.tools()[1:]
	}},

	{"credential challenge", "ppfs", "board.skipped http.credentials", "credentials", answer("initialize", 401, "", "WWW-Authenticate", "Bearer "+secret)},
	{"error reply", "ppfs", "board.skipped rpc.error", "-32603", answer("initialize", 200, rpcError("1", -32603))},
	{"id of another type", "ppfs", "board.skipped rpc.id", "a string", func(s *stage) { s.stream(`data: {"jsonrpc":"2.0","id":"1","result":{}}` + "\n\n") }},
	{"no result", "ppfs", "board.skipped rpc.envelope", "missing", answer("initialize", 200, `{"jsonrpc":"2.0","id":1}`)},
	{"unfinished event", "ppfs", "board.skipped rpc.no-response", "blank line", answer("initialize", 200, "id: 1\n\ndata: {}\n", "Content-Type", "text/event-stream")},
	{"no server name", "ppfp", "board.initialize-field", "serverInfo.name", func(s *stage) { s.Initialize["serverInfo"] = nil }},
	{"version with a line feed", "ppfp", "board.initialize-field", "header", func(s *stage) { s.Initialize["protocolVersion"] = "1\r\nCookie: a" }},
	{"no tools capability", "ppfp", "board.tools-capability", "", func(s *stage) { s.Initialize["capabilities"] = object{} }},

	{"session as in the TypeScript SDK", "pppf", "board.needs-session", "dryfit check mcp", refuseWithoutSession(400, rpcError("null", -32000))},
	{"session as in the Python SDK", "pppf", "board.needs-session", "-32600", refuseWithoutSession(400, rpcError(`"server-error"`, -32600))},
	{"session as in mcp-go", "pppf", "board.needs-session", "404", refuseWithoutSession(404, secret)},
	{"session behind a gateway", "pppf", "board.needs-session", "503", refuseWithoutSession(503, "")},
	{"null cursor", "pppr", "board.cursor-null", "", func(s *stage) { s.ToolList["nextCursor"] = nil }},
	{"cursor loop", "pppf", "rpc.pagination", "loop", func(s *stage) { s.ToolList["nextCursor"] = secret }},
	{"no tools array", "pppf", "rpc.pagination", "tools is missing", func(s *stage) { s.ToolList = object{} }},
	{"missing tool", "pppr", "board.tool-missing", "post_message", func(s *stage) { s.ToolList["tools"] = s.tools()[:2] }},
	{"additional tool", "pppr", "board.tool-additional", "delete_message", func(s *stage) { s.AddTools(sample.Tool("delete_message", "Deletes.", nil)) }},
	{"misshapen tools", "pppf", "board.tool-shape", "tools[1].inputSchema (register_agent)", func(s *stage) {
		s.tool(1)["inputSchema"] = object{"type": "array"}
		s.AddTools(7, object{})
	}},
	{"too many tools", "pppf", "board.tool-additional rpc.limit", "more like this", func(s *stage) {
		for i := range wire.MaxEntries {
			s.AddTools(sample.Tool(fmt.Sprint(i, strings.Repeat("é", 130)), "Does.", nil))
		}
	}},
}

func TestMain(m *testing.M) { os.Exit(testenv.RunProvingRules(m, Rules(), safehttp.Rules())) }

func TestFixtures(t *testing.T) {
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			report := newStage(t, f.arrange).check(t)
			findings := findingsOf(report)
			statuses, text := "", ""
			for _, c := range report.Checks {
				statuses += string(c.Status[0])
			}
			for _, finding := range findings {
				text += finding.String() + " " + finding.Fix + "\n"
			}
			rules := slices.DeleteFunc(testenv.RuleIDs(findings), func(id string) bool { return id == ruleWriteEndpoint.ID })
			if diff := cmp.Diff([]string{f.statuses, f.rules}, []string{statuses, strings.Join(rules, " ")}); diff != "" || !strings.Contains(text, f.says) {
				t.Errorf("want %q in:\n%.2000s\n%s", f.says, text, diff)
			}
			want := check.Compatible
			if strings.Contains(f.statuses, "f") {
				want = check.Incompatible
			} else if strings.Contains(f.statuses, "r") {
				want = check.ReviewNeeded
			}
			if report.Outcome != want {
				t.Errorf("the outcome is %s, want %s", report.Outcome, want)
			}
		})
	}
}
