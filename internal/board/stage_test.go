package board

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

const secret = testenv.Secret

type object = sample.Object

// stage is the sample board, with secrets planted in it and a way to replace any
// of its four answers.
type stage struct {
	*sample.Board
	testenv.Recorder
	server *sample.Server
	origin string
	// answers holds handlers by path or by JSON-RPC method.
	answers map[string]http.HandlerFunc
	timeout time.Duration
}

func newStage(tb testing.TB, arrange func(*stage)) *stage {
	tb.Helper()
	s := &stage{answers: map[string]http.HandlerFunc{}}
	server, err := sample.Serve(func(origin string) http.Handler {
		s.Board, s.origin = sample.NewBoard(origin), origin
		s.Discovery["instructions"], s.Feed["title"], s.Item(0)["content_text"] = secret, secret, secret
		s.participation()["posting"] = origin + "/api/messages?ref=" + secret + "#" + secret
		s.Initialize["instructions"], s.tool(0)["description"] = secret, secret
		if arrange != nil {
			arrange(s)
		}
		return s
	})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(server.Close)
	s.server = server
	return s
}

func (s *stage) participation() object { return s.Discovery["participation"].(object) }
func (s *stage) tools() []any          { return s.ToolList["tools"].([]any) }
func (s *stage) tool(i int) object     { return s.tools()[i].(object) }

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := s.Record(r)
	w.Header().Set("Set-Cookie", "sid="+secret)
	for _, key := range []string{request.RPC, r.URL.Path} {
		if answer := s.answers[key]; answer != nil {
			answer(w, r)
			return
		}
	}
	s.Board.ServeHTTP(w, r)
}

// stream answers both MCP requests with an event stream that is left open, in
// which RESPONSE stands for the board's response.
func (s *stage) stream(template string) {
	s.answers[mcpPath] = func(w http.ResponseWriter, r *http.Request) {
		response := httptest.NewRecorder()
		s.Board.ServeHTTP(response, r)
		text := strings.ReplaceAll(template, "RESPONSE", strings.TrimSpace(response.Body.String()))
		testenv.Reply(200, text, "Content-Type", "text/event-stream")(w, r)
		testenv.Hold(w, r)
	}
}

// check runs the check, and holds it to what it promises in every run.
func (s *stage) check(t *testing.T) *Report {
	t.Helper()
	report, err := Run(t.Context(), new(result.Run), s.origin, Options{ExtraCAs: s.server.Roots, Timeout: s.timeout})
	if err != nil {
		t.Fatal(err)
	}
	for _, request := range s.Requests() {
		path, _, _ := strings.Cut(request.URI, "?")
		switch request.Method + " " + strings.TrimSuffix(path, "/") + " " + request.RPC {
		case "GET " + discoveryPath + " ", "GET /feed.json ", "POST /mcp initialize", "POST /mcp tools/list":
		default:
			t.Errorf("it sent %s %s %s", request.Method, request.URI, request.RPC)
		}
		for _, header := range []string{"Authorization", "Cookie", "Referer", "Mcp-Session-Id"} {
			if request.Header.Get(header) != "" {
				t.Errorf("it sent the header %s", header)
			}
		}
	}
	encoded, err := json.Marshal(report)
	if err != nil || len(encoded) > 256<<10 {
		t.Errorf("the report has %d bytes: %v", len(encoded), err)
	}
	for _, private := range []string{secret, "127.0.0.1", "192.0.2.", "?", `\u001b`, "authorization", "bearer", "cookie", "token"} {
		if strings.Contains(strings.ToLower(string(encoded)), private) {
			t.Errorf("the report holds %q: %.2000s", private, encoded)
		}
	}
	return report
}

func findingsOf(report *Report) []check.Finding {
	var findings []check.Finding
	for _, c := range report.Checks {
		for _, reason := range c.Reasons {
			findings = append(findings, check.Finding(reason))
		}
	}
	return findings
}
