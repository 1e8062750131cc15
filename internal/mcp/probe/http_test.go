package probe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/testenv"
)

const (
	latest = "2025-11-25"
	// sound is what is learnt of a correct server of that revision.
	sound = latest + " 1"
	list  = "tools/list"
)

func on(key string, answer handler) func(*stage) {
	return func(s *stage) { s.answers[key] = answer }
}

func everything(answer handler) func(*stage) {
	return func(s *stage) { s.answers["POST"], s.answers["GET"] = answer, answer }
}

func streamed(template string) func(*stage) {
	return func(s *stage) { s.answers[list] = s.events(template, true) }
}

func with(method string, members object) func(*stage) {
	return func(s *stage) { s.results[method] = members }
}

// paged answers tools/list with the members that page returns for page 1, 2, ...
func paged(page func(n int64) string) func(*stage) {
	return func(s *stage) {
		var pages atomic.Int64
		s.answers[list] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			asJSON(`{"jsonrpc":"2.0","id":$ID,"result":{`+page(pages.Add(1))+`}}`)(w, r, request)
		}
	}
}

func all(arrangements ...func(*stage)) func(*stage) {
	return func(s *stage) {
		for _, arrange := range arrangements {
			arrange(s)
		}
	}
}

func only(version string) func(*stage) { return func(s *stage) { s.opts.Revision = version } }

// bothEras adds the modern era to an older stage.
func bothEras(s *stage) {
	s.modern = newFake(modern)
	s.modern.results["server/discover"] = object{"supportedVersions": []string{modern, s.revision}}
}

const logThenResponse = `data: {"jsonrpc":"2.0","method":"notifications/message","params":{}}` + "\n\ndata: $RESPONSE\n\n"

func withSession(s *stage) { s.session = "session-1" }

// when answers the requests of a method that fit, given their number from 1.
func when(method string, fits func(n int64, r *http.Request, body string) bool, answer handler) func(*stage) {
	return func(s *stage) {
		var count atomic.Int64
		s.answers[method] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			if fits(count.Add(1), r, request.Body) {
				answer(w, r, request)
				return
			}
			s.serve(w, r, request)
		}
	}
}

func once(method string, answer handler) func(*stage) {
	return when(method, func(n int64, _ *http.Request, _ string) bool { return n == 1 }, answer)
}

func after(method string, sound int64, answer handler) func(*stage) {
	return when(method, func(n int64, _ *http.Request, _ string) bool { return n > sound }, answer)
}

func refusesOffer(version string) func(*stage) {
	isOffer := func(_ int64, _ *http.Request, body string) bool { return offerIn(body) == version }
	return when("initialize", isOffer, asJSON(rpcError("$ID", -32602, "")))
}

func boundToConnection(status int) func(*stage) {
	var opened sync.Map
	isElsewhere := func(_ int64, r *http.Request, body string) bool {
		if offerIn(body) != "" {
			opened.Store(r.RemoteAddr, true)
		}
		_, known := opened.Load(r.RemoteAddr)
		return !known && r.Header.Get("Mcp-Session-Id") != ""
	}
	return all(withSession, when("POST", isElsewhere, fixed(status, "")))
}

// app gives the tool a view, and lists the resource ui://view.
func app(uri, mimeType string) func(*stage) {
	return func(s *stage) {
		s.capabilities["resources"] = object{}
		s.results[list] = object{"tools": []any{object{"name": "search", "_meta": object{"ui": object{"resourceUri": uri}}}}}
		s.results["resources/list"] = object{"resources": []any{object{"uri": "ui://view", "mimeType": mimeType}}}
		s.answers["resources/templates/list"] = asJSON(`{"jsonrpc":"2.0","id":$ID,"result":{"resourceTemplates":[]}}`)
	}
}

func resumable(s *stage) {
	var id atomic.Value
	s.answers[list] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
		id.Store(string(request.ID))
		s.events("id: e1\nretry: 10\ndata:\n\n", false)(w, r, request)
	}
	s.answers["GET"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
		if r.Header.Get("Last-Event-ID") == "e1" {
			request.RPC, request.ID = list, []byte(id.Load().(string))
		}
		s.events("data: $RESPONSE\n\n", true)(w, r, request)
	}
}

var httpFixtures = []struct {
	name, revision string
	arrange        func(*stage)
	want           expectation
}{
	{"2024-11-05", "2024-11-05", nil, expectation{"2024-11-05 1", "", ""}},
	{"2025-03-26 with a batch", "2025-03-26", streamed(`data: [{"jsonrpc":"2.0","method":"x"},$RESPONSE]` + "\n\n"), expectation{"2025-03-26 1", "", ""}},
	{"2025-06-18", "2025-06-18", nil, expectation{"2025-06-18 1", "", ""}},
	{"2026-07-28", modern, nil, expectation{modern + " 1", "", ""}},
	{"nothing declared", latest, all(func(s *stage) { s.capabilities = object{} }, on(list, asJSON(rpcError("$ID", -32601, "")))),
		expectation{latest + " 0", "mcp.no-capabilities", "no capability"}},
	{"unknown fields", latest, with("initialize", object{"ttlMs": "soon", "extra": nil}), expectation{sound, "", ""}},
	{"discover gets a web page", latest, on("server/discover", fixed(403, "<html>")), expectation{sound, "", ""}},
	{"discover gets another id", latest, on("server/discover", asJSON(`{"id":0,"result":{}}`)), expectation{sound, "", ""}},
	{"discover gets an empty result", latest, on("server/discover", asJSON(`{"jsonrpc":"2.0","id":$ID,"result":{}}`)), expectation{sound, "mcp.discover-unused", ""}},
	{"discover gets nothing", latest, func(s *stage) { s.answers["server/discover"], s.timeout = s.events("", true), 2*time.Second }, expectation{sound, "", ""}},
	{"initialize lists revisions", "2025-03-26", func(s *stage) {
		s.answers["initialize"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			if strings.Contains(request.Body, s.revision) {
				s.serve(w, r, request)
				return
			}
			asJSON(rpcError("$ID", -32602, `,"data":{"supported":["2025-03-26"]}`))(w, r, request)
		}
	}, expectation{"2025-03-26 1", "mcp.negotiation", "2025-11-25 does not"}},
	{"empty last page", latest, paged(func(n int64) string {
		return map[int64]string{1: `"tools":[{}],"nextCursor":""`, 2: `"tools":[]`}[n]
	}), expectation{sound, "", ""}},
	{"resumed stream", latest, resumable, expectation{sound, "", ""}},

	{"both eras", latest, bothEras, expectation{modern + " 1", "", ""}},
	{"a listed revision fails", latest, all(bothEras, on("initialize", asJSON(rpcError("$ID", -32603, "")))),
		expectation{modern + " 1", "mcp.revision-refused", "lists 2025-11-25"}},
	{"an unlisted handshake breaks down", modern, on("initialize", fixed(500, "")), expectation{modern + " 1", "http.status", "initialize"}},
	{"a fault of the older era", latest, all(bothEras, with(list, object{"nextCursor": nil})),
		expectation{modern + " 1", "rpc.pagination", "(under 2025-11-25)"}},
	{"only the modern era is asked", latest, all(bothEras, on("initialize", fixed(500, "")), only(modern)), expectation{modern + " 1", "", ""}},
	{"only the older era is asked", latest, all(bothEras, only(latest)), expectation{sound, "", ""}},
	{"the revision that is asked is missing", "2025-03-26", only("2025-06-18"), expectation{"", "mcp.revision", "does not speak 2025-06-18"}},
	{"the modern era is asked and missing", latest, only(modern), expectation{"", "rpc.error", "server/discover"}},
	{"a proxy drops a header", latest, on("server/discover", fixed(400, rpcError("$ID", -32020, ""))),
		expectation{sound, "rpc.error", "server/discover: HTTP 400"}},

	{"only the newest offer works", latest, refusesOffer("2025-06-18"), expectation{sound, "mcp.negotiation", "2025-06-18 does not"}},
	{"only an older offer works", latest, refusesOffer(latest), expectation{"2025-06-18 1", "mcp.negotiation", "2025-11-25 does not"}},
	{"an older listed revision fails", latest, all(bothEras, refusesOffer("2024-11-05"), func(s *stage) {
		s.modern.results["server/discover"] = object{"supportedVersions": mcp.Revisions()}
	}), expectation{modern + " 1", "mcp.revision-refused", "lists 2024-11-05"}},
	{"always the newest", latest, with("initialize", object{"protocolVersion": latest}), expectation{sound, "mcp.negotiation-newest", ""}},
	{"one handshake in its life", latest, after("initialize", 1, fixed(400, rpcError("null", -32600, ""))), expectation{sound, "", ""}},
	{"a session of one connection", latest, boundToConnection(404), expectation{sound, "transport.session-lost", "only on the connection"}},
	{"a session of one connection, by 400", latest, boundToConnection(400), expectation{sound, "transport.session-lost", "HTTP 400"}},
	{"a session and no ping", latest, all(withSession, on("ping", asJSON(rpcError("$ID", -32601, "")))), expectation{sound, "rpc.error", "ping"}},
	{"one request at a time", latest, func(s *stage) {
		s.capabilities["prompts"] = object{}
		s.answers["prompts/list"] = asJSON(`{"jsonrpc":"2.0","id":$ID,"result":{"prompts":[]}}`)
		once(list, fixed(500, "Already connected"))(s)
	}, expectation{sound, "", ""}},
	{"a short rate limit", latest, once(list, fixed(429, "", "Retry-After", "1")), expectation{sound, "", ""}},
	{"a long rate limit", latest, once(list, fixed(429, "", "Retry-After", "60")), expectation{latest + " 0", "http.rate-limit", ""}},
	{"a body that is not shown", latest, on(list, fixed(500, canary)), expectation{latest + " 0", "http.status", "--verbose"}},
	{"ping with a body", latest, with("ping", object{"pong": true}), expectation{sound, "mcp.result-field", "not empty"}},
	{"ping with metadata", latest, with("ping", object{"_meta": object{}}), expectation{sound, "", ""}},
	{"a deep capability", "2025-06-18", func(s *stage) { s.capabilities["tasks"] = object{"requests": object{"tools": object{"call": true}}} },
		expectation{"2025-06-18 1", "mcp.result-field", "/tasks/requests/tools/call"}},
	{"a log without the capability", latest, streamed(logThenResponse), expectation{sound, "mcp.stray-notification", "logging"}},
	{"a log with the capability", latest, all(streamed(logThenResponse), func(s *stage) { s.capabilities["logging"] = object{} }),
		expectation{sound, "", ""}},
	{"GET gets no head", latest, on("GET", func(_ http.ResponseWriter, r *http.Request, _ testenv.Request) { <-r.Context().Done() }),
		expectation{sound, "transport.get-stalled", ""}},
	{"a view on the web", latest, app("https://app.example/view", ""), expectation{sound, "mcp.app-uri", "search: /_meta/ui/resourceUri"}},
	{"a view of another type", latest, app("ui://view", "text/html"), expectation{sound, "mcp.app-type", ""}},
	{"a view that is not listed", latest, app("ui://other", "text/html"), expectation{sound, "mcp.app-unlisted", ""}},
	{"a sound view", latest, app("ui://view", "text/html; profile=mcp-app"), expectation{sound, "", ""}},

	{"an endpoint on another replica", latest, func(s *stage) {
		s.oldTransport("/messages")
		s.answers["POST"] = fixed(404, "")
	}, expectation{"", "mcp.old-transport transport.sse-endpoint", "another replica"}},
	{"an endpoint without the prefix", latest, func(s *stage) {
		s.oldTransport("/messages")
		s.answers["POST"], s.prefix = fixed(404, ""), "/notes"
	}, expectation{"", "mcp.old-transport transport.sse-endpoint", "path prefix"}},
	{"old transport", "2024-11-05", func(s *stage) { s.oldTransport("/messages?s=1") }, expectation{"2024-11-05 1", "mcp.old-transport", ""}},
	{"old transport that streams to a POST", latest, func(s *stage) {
		s.oldTransport("messages")
		messages := s.answers["POST"]
		s.answers["POST"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			map[string]handler{"/messages": messages, "/mcp": s.events("event: endpoint\ndata: /x\n\n", true)}[r.URL.Path](w, r, request)
		}
	}, expectation{sound, "mcp.old-transport", ""}},
	{"old transport that refuses in JSON-RPC", latest, func(s *stage) {
		s.oldTransport("messages")
		messages := s.answers["POST"]
		s.answers["POST"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			map[string]handler{"/messages": messages, "/mcp": fixed(400, rpcError("null", -32600, ""))}[r.URL.Path](w, r, request)
		}
	}, expectation{sound, "mcp.old-transport", ""}},
	{"discover gets 407", latest, on("server/discover", fixed(407, "")), expectation{sound, "", ""}},
	{"endpoint elsewhere", latest, func(s *stage) { s.oldTransport("http://other.invalid/messages") }, expectation{"", "transport.sse-endpoint", "another host"}},
	{"redirect", latest, func(s *stage) {
		s.answers["POST"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			map[string]handler{"/mcp": fixed(307, "", "Location", "/mcp/"), "/mcp/": s.serve}[r.URL.Path](w, r, request)
		}
	}, expectation{sound, "mcp.redirect", ""}},

	{"login", latest, everything(fixed(401, canary)), expectation{"", "http.credentials", "--tools"}},
	{"wrong path", latest, everything(fixed(404, "<html>"+canary)), expectation{"", "http.status", "ends in /mcp"}},
	{"web page", latest, func(s *stage) {
		s.answers["POST"], s.answers["GET"] = fixed(405, ""), fixed(200, "<html>", "Content-Type", "text/html")
	}, expectation{"", "http.web-page", "HTML"}},
	{"406", latest, everything(fixed(406, rpcError("null", -32000, ""))), expectation{"", "http.not-acceptable", "Accept"}},
	{"other JSON", latest, everything(asJSON(`{"status":"ok"}`)), expectation{"", "rpc.envelope", "not JSON-RPC"}},
	{"unknown revision", canary, nil, expectation{"unpublished 1", "mcp.revision", "a string"}},
	{"only future revisions", latest, on("POST", fixed(400, rpcError("$ID", -32022, `,"data":{"supported":["2030-01-01"]}`))), expectation{"", "mcp.revision", "none"}},
	{"new server without discover", modern, on("server/discover", fixed(404, rpcError("$ID", -32601, ""))), expectation{"", "rpc.error", "server/discover: HTTP 404"}},
	{"discover without versions", modern, with("server/discover", object{"supportedVersions": nil}), expectation{modern + " 1", "mcp.result-field", "supportedVersions"}},

	{"null instructions", latest, with("initialize", object{"instructions": nil}), expectation{sound, "mcp.result-field", "/instructions"}},
	{"no server version", latest, with("initialize", object{"serverInfo": object{"name": "n"}}), expectation{sound, "mcp.result-field", "/serverInfo/version"}},
	{"boolean capability", latest, func(s *stage) { s.capabilities["experimental"] = object{"x": true} }, expectation{sound, "mcp.result-field", "experimental"}},
	{"negative ttlMs", modern, with(list, object{"ttlMs": -1}), expectation{modern + " 1", "mcp.result-field", "ttlMs"}},
	{"cacheScope changes", modern, paged(func(n int64) string {
		return `"resultType":"complete","ttlMs":0,"tools":[],` + map[int64]string{1: `"cacheScope":"public","nextCursor":"2"`, 2: `"cacheScope":"private"`}[n]
	}), expectation{modern + " 0", "mcp.cache-scope mcp.lists-empty", ""}},
	{"declared list errors", latest, func(s *stage) { s.capabilities["prompts"], s.capabilities["resources"] = object{}, object{} },
		expectation{sound, "mcp.templates-unsupported rpc.error", "prompts/list: JSON-RPC error -32601"}},
	{"ping errors", latest, on("ping", asJSON(rpcError("$ID", -32601, ""))), expectation{sound, "rpc.error", "ping"}},
	{"null cursor", latest, with(list, object{"nextCursor": nil}), expectation{sound, "rpc.pagination", "null"}},
	{"cursor loop", latest, with(list, object{"nextCursor": ""}), expectation{sound, "rpc.pagination", "loop"}},
	{"endless pages", latest, paged(func(n int64) string { return fmt.Sprintf(`"tools":[],"nextCursor":"%d"`, n) }), expectation{latest + " 0", "rpc.limit", "1,000 pages"}},

	{"wrong id", latest, streamed(`data: {"jsonrpc":"2.0","id":99,"result":{}}` + "\n\n"), expectation{latest + " 0", "rpc.id", "id 99"}},
	{"no jsonrpc member", latest, on("ping", asJSON(`{"id":$ID,"result":{}}`)), expectation{sound, "rpc.envelope", "2.0"}},
	{"null error", latest, on("ping", asJSON(`{"jsonrpc":"2.0","id":$ID,"result":{},"error":null}`)), expectation{sound, "rpc.envelope", "both"}},
	{"batch", latest, streamed("data: [$RESPONSE]\n\n"), expectation{sound, "rpc.envelope", "batches"}},
	{"202 for a request", latest, on("ping", fixed(202, "")), expectation{sound, "rpc.no-response", "202"}},
	{"stream that cannot be resumed", latest, func(s *stage) { s.answers[list] = s.events("id: 1\n\n", false) }, expectation{latest + " 0", "rpc.no-response", "405"}},
	{"wrong content type", latest, on("ping", fixed(200, `{"jsonrpc":"2.0","id":$ID,"result":{}}`)), expectation{sound, "transport.content-type", ""}},
	{"notification gets 200", latest, on("notifications/initialized", asJSON("{}")), expectation{sound, "transport.notification-reply", "HTTP 200"}},
	{"notification gets a body", latest, on("notifications/initialized", fixed(202, "Accepted")), expectation{sound, "transport.notification-reply", "body"}},
	{"session id with a space", latest, func(s *stage) { s.session = "a " + canary }, expectation{sound, "transport.session-id", ""}},
	{"session lost", latest, all(withSession, on(list, fixed(404, ""))), expectation{latest + " 0", "transport.session-lost", "load balancer"}},
	{"session lost at once", latest, all(withSession, on("notifications/initialized", fixed(404, "No such session"))),
		expectation{latest + " 0", "mcp.skipped transport.session-lost", "load balancer"}},
	{"a 404 that names no session", latest, all(withSession, on("notifications/initialized", fixed(404, ""))),
		expectation{sound, "http.status", "Nothing in the reply shows why"}},
	{"a plain 500", latest, everything(fixed(500, "")), expectation{"", "http.status", "Nothing in the reply shows why"}},
	{"an ended session gets 400", latest, all(withSession, on("DELETE", fixed(200, "")), after("ping", 1, fixed(400, ""))),
		expectation{sound, "transport.ended-session", "400"}},
	{"tools that are not declared", latest, func(s *stage) {
		s.capabilities, s.answers[list] = object{"logging": object{}}, asJSON(`{"jsonrpc":"2.0","id":$ID,"result":{"tools":[{}]}}`)
	}, expectation{sound, "mcp.no-capabilities", "has tools"}},
	{"one order in Accept", latest, when("POST", func(_ int64, r *http.Request, _ string) bool {
		return strings.HasPrefix(r.Header.Get("Accept"), "text/")
	}, fixed(406, "")), expectation{sound, "client.exchange", "Accept"}},
	{"GET gets JSON", latest, on("GET", asJSON("{}")), expectation{sound, "transport.get-stream", ""}},
	{"GET gets 404", latest, on("GET", fixed(404, "")), expectation{sound, "transport.get-refused", ""}},
	{"request for sampling", latest, streamed(`data: {"jsonrpc":"2.0","id":7,"method":"sampling/createMessage"}` + "\n\ndata: $RESPONSE\n\n"),
		expectation{sound, "transport.undeclared-capability", ""}},
	{"request from a new server", modern, streamed(`data: {"jsonrpc":"2.0","id":7,"method":"ping"}` + "\n\ndata: $RESPONSE\n\n"),
		expectation{modern + " 1", "transport.server-request", ""}},
}

func TestOverHTTP(t *testing.T) {
	for _, f := range httpFixtures {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			s := newStage(f.revision, f.arrange)
			s.opts.MaxRequests = 4
			seen, err := s.observe(t.Context(), t)
			f.want.check(t, seen, err)
		})
	}
}

func TestRequestsOverlapWithinTheBoundAndFindingsKeepTheirOrder(t *testing.T) {
	var orders []string
	for _, bound := range []int64{1, 3} {
		var now, overlapped atomic.Int64
		full := make(chan struct{})
		isFull := sync.OnceFunc(func() { close(full) })
		s := newStage(latest, bothEras)
		s.opts.MaxRequests = int(bound)
		for _, f := range []*fake{s.fake, s.modern} {
			f.capabilities["prompts"], f.capabilities["resources"] = object{}, object{}
		}
		s.answers["POST"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
			if request.RPC != "server/discover" {
				count := now.Add(1)
				if count == bound {
					isFull()
				}
				if count > bound {
					overlapped.Store(count)
				}
				<-full // a client that never fills its bound times out
				time.Sleep(time.Millisecond)
				now.Add(-1)
			}
			s.serve(w, r, request)
		}
		seen, err := s.observe(t.Context(), t)
		if err != nil || overlapped.Load() > 0 || !seen.OlderToolsRead || len(seen.Findings) != 2 {
			t.Fatalf("with a bound of %d: %v, %d at once, findings %v", bound, err, overlapped.Load(), seen.Findings)
		}
		orders = append(orders, fmt.Sprint(seen.Findings))
	}
	if orders[0] != orders[1] {
		t.Errorf("the findings differ:\n%s\n%s", orders[0], orders[1])
	}
}

func TestExactRequests(t *testing.T) {
	for name, s := range map[string]*stage{
		"modern": newStage(modern, func(s *stage) { s.capabilities["resources"] = object{} }),
		"stateful": newStage(latest, func(s *stage) {
			resumable(s)
			s.session = "session-1"
			s.answers["ping"] = s.events(`data: {"jsonrpc":"2.0","id":"p","method":"ping"}`+"\n\ndata: $RESPONSE\n\n", false)
		}),
	} {
		if _, err := s.observe(t.Context(), t); err != nil {
			t.Fatal(err)
		}
		testenv.Golden(t, "testdata/"+name+".txt", s.transcript())
	}
}

func TestAnInterruptedExchangeStillEndsItsSession(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := newStage(latest, func(s *stage) {
		s.session = "session-1"
		s.answers[list] = func(w http.ResponseWriter, r *http.Request, _ testenv.Request) {
			cancel()
			testenv.Stall(w, r)
		}
	})
	if _, err := s.observe(ctx, t); !errors.Is(err, context.Canceled) || !strings.Contains(s.transcript(), "DELETE") {
		t.Errorf("got %v after:\n%s", err, s.transcript())
	}
}
