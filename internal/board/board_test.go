package board

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestExactRequests(t *testing.T) {
	s := newStage(t, func(s *stage) {
		s.Initialize["protocolVersion"] = "2025-03-26"
		var pages atomic.Int64
		s.answers["tools/list"] = func(w http.ResponseWriter, _ *http.Request) {
			if pages.Add(1) == 1 {
				sample.WriteJSON(w, object{"jsonrpc": "2.0", "id": 2, "result": object{"tools": s.tools()[:1], "nextCursor": ""}})
			} else {
				sample.WriteJSON(w, object{"jsonrpc": "2.0", "id": 3, "result": object{"tools": s.tools()[1:]}})
			}
		}
	})
	if got := fmt.Sprint(s.check(t).ToolNames); got != "[list_messages register_agent post_message]" {
		t.Errorf("the tools are %s", got)
	}
	var sent []string
	for _, request := range s.Requests() {
		var header strings.Builder
		_ = request.Header.Write(&header)
		sent = append(sent, request.Method+" "+request.URI+"\n"+strings.ReplaceAll(header.String(), "\r", "")+"\n"+request.Body+"\n")
	}
	// The feed runs beside the MCP requests, whose order is fixed.
	slices.SortStableFunc(sent[1:], func(a, b string) int { return strings.Compare(a[:3], b[:3]) })
	testenv.Golden(t, "testdata/requests.txt", strings.Join(sent, "----\n"))
	if got := s.server.Connections(); got > 2 {
		t.Errorf("%d connections, want at most 2", got)
	}
}

func TestOneTransientFailureIsRetried(t *testing.T) {
	for name, failure := range map[string]http.HandlerFunc{"reset": testenv.Drop, "503": testenv.Reply(503, "")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var attempts atomic.Int64
			s := newStage(t, func(s *stage) {
				s.answers["initialize"] = func(w http.ResponseWriter, r *http.Request) {
					if attempts.Add(1) == 1 {
						failure(w, r)
						return
					}
					s.Board.ServeHTTP(w, r)
				}
			})
			if report := s.check(t); report.Outcome != check.Compatible || attempts.Load() != 2 {
				t.Errorf("%s after %d attempts", report.Outcome, attempts.Load())
			}
		})
	}
}

func TestReportOnAFixedClock(t *testing.T) {
	// The clock moves only while the discovery document is served.
	var passed atomic.Int64
	s := newStage(t, func(s *stage) {
		s.Item(1)["id"] = 7
		s.answers["initialize"] = testenv.Reply(401, "")
		s.answers[discoveryPath] = func(w http.ResponseWriter, r *http.Request) {
			passed.Add(int64(1250 * time.Millisecond))
			s.Board.ServeHTTP(w, r)
		}
	})
	start := time.Date(2026, 12, 31, 18, 30, 0, 0, time.FixedZone("", -5*3600))
	report, err := run(t.Context(), new(result.Run), s.origin, Options{ExtraCAs: s.server.Roots}, func() time.Time { return start.Add(time.Duration(passed.Load())) })
	if err != nil {
		t.Fatal(err)
	}
	report.ToolVersion = "VERSION"
	encoded, _ := json.MarshalIndent(report, "", "  ")
	testenv.Golden(t, "testdata/report.json", strings.ReplaceAll(string(encoded), s.origin, "https://board.example")+"\n")
}

func TestBadArguments(t *testing.T) {
	for want, opts := range map[string]struct {
		url string
		Options
	}{
		"https://":     {url: "http://localhost:1"},
		"user name":    {url: "https://me:" + secret + "@localhost:1"},
		"the proxy":    {"localhost:1", Options{Proxy: "http://me:" + secret + "@localhost:1"}},
		"the timeout":  {"localhost:1", Options{Timeout: -1}},
		"the base URL": {url: ""},
	} {
		if _, err := Run(t.Context(), new(result.Run), opts.url, opts.Options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestACancelledRunHasNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := newStage(t, func(s *stage) {
		s.answers["/feed.json"] = func(w http.ResponseWriter, r *http.Request) {
			cancel()
			testenv.Stall(w, r)
		}
	})
	if report, err := Run(ctx, new(result.Run), s.origin, Options{ExtraCAs: s.server.Roots}); report != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestABoardOnTheOfficialSDK(t *testing.T) {
	for name, c := range map[string]struct {
		options mcp.StreamableHTTPOptions
		rules   []string
	}{
		"JSON":     {mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}, []string{ruleWriteEndpoint.ID}},
		"SSE":      {mcp.StreamableHTTPOptions{Stateless: true}, []string{ruleWriteEndpoint.ID}},
		"stateful": {mcp.StreamableHTTPOptions{}, []string{ruleNeedsSession.ID, ruleWriteEndpoint.ID}},
	} {
		t.Run(name, func(t *testing.T) {
			server := mcp.NewServer(&mcp.Implementation{Name: "sdk-board", Version: "1.0.0"}, nil)
			for _, tool := range append([]string{readTool}, writeTools...) {
				mcp.AddTool(server, &mcp.Tool{Name: tool, Description: secret},
					func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
						t.Errorf("%s was called", tool)
						return nil, nil, errors.ErrUnsupported
					})
			}
			report := newStage(t, func(s *stage) {
				s.answers[mcpPath] = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &c.options).ServeHTTP
			}).check(t)
			if diff := cmp.Diff(c.rules, testenv.RuleIDs(findingsOf(report))); diff != "" || report.ServerName.String() != "sdk-board" {
				t.Errorf("server %q: %s", report.ServerName, diff)
			}
		})
	}
}
