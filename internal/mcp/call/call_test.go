package call

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestCallsGoInOrderAsWritten(t *testing.T) {
	var s stage
	exact := Call{Tool: "gauge", Args: []byte(`{"port": "<é>", "day": 9007199254740993}`)}
	called := s.call(t, engine.Options{}, readGauge, Call{Tool: "reset", Args: []byte(`{}`), AllowWrites: true}, readGauge, exact)
	want := []string{`gauge{"port":"Brest"}`, `reset{}`, `gauge{"port":"Brest"}`, `gauge{"port":"\u003cé\u003e","day":9007199254740993}`}
	if !slices.Equal(s.calls(), want) || called.Outcome != check.Compatible || len(called.Calls) != len(want) {
		t.Errorf("sent %v, and the report is %+v", s.calls(), called)
	}
}

func TestOneBadCallStopsThemAll(t *testing.T) {
	for want, bad := range map[string]Call{
		"no such tool; it lists gauge, reset": {Tool: "gauges", Args: []byte(`{}`), AllowWrites: true},
		"lacks readOnlyHint":                  {Tool: "reset", Args: []byte(`{}`), ExpectError: true},
		"args/port is a number":               {Tool: "gauge", Args: []byte(`{"port":7305}`)},
		"args/port is missing":                {Tool: "gauge", Args: []byte(`{}`)},
		"they are an array":                   {Tool: "gauge", Args: []byte(`[7305]`)},
		"must be a JSON object":               {Tool: "gauge", Args: []byte(`{port:7305}`)},
	} {
		var s stage
		var run result.Run
		err := Run(t.Context(), &run, engine.Handler(&s, "/"), []Call{readGauge, bad}, engine.Options{}, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "7305") {
			t.Errorf("got %v, want %q and no argument", err, want)
		}
		if len(s.calls()) > 0 || len(run.Targets) > 0 {
			t.Errorf("%s: %v was called", want, s.calls())
		}
	}
}

func TestACallIsNeverSentAgain(t *testing.T) {
	for name, c := range map[string]struct {
		mishap http.HandlerFunc
		goesOn bool
	}{
		"429":          {testenv.Reply(429, "", "Retry-After", "1"), true},
		"503":          {testenv.Reply(503, "", "Retry-After", "1"), true},
		"redirect":     {testenv.Reply(307, "", "Location", "/mcp/"), true},
		"lost session": {testenv.Reply(404, ""), false},
		"reset":        {testenv.Drop, false},
		"timeout":      {testenv.Stall, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &stage{}
			s.onCall = func(w http.ResponseWriter, r *http.Request, _ string) bool {
				isFirst := len(s.calls()) == 1
				if isFirst {
					c.mishap(w, r)
				}
				return isFirst
			}
			second := Call{Tool: "gauge", Args: []byte(`{"port":"Cork"}`)}
			var opts engine.Options
			if name == "timeout" {
				opts.Timeout = 5 * time.Second
			}
			called := s.call(t, opts, readGauge, second)
			sent, next := []string{`gauge{"port":"Brest"}`}, check.Skipped
			if c.goesOn {
				sent, next = append(sent, `gauge{"port":"Cork"}`), check.Compatible
			}
			if !slices.Equal(s.calls(), sent) || called.Calls[0].Outcome != check.Incompatible || called.Calls[1].Outcome != next {
				t.Errorf("sent %v, and the calls are %+v", s.calls(), called.Calls)
			}
			if effect := effectIn(called.Calls[0], "codex-cli"); effect != check.Unknown {
				t.Errorf("a call without a result is %s", effect)
			}
		})
	}
}

func TestALostSessionIsNotTheErrorThatWasExpected(t *testing.T) {
	for code, want := range map[int]check.Outcome{-32000: check.Incompatible, -32602: check.Compatible} {
		s := &stage{onCall: func(w http.ResponseWriter, _ *http.Request, _ string) bool {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"No."}}`, code)
			return true
		}}
		called := s.call(t, engine.Options{}, Call{Tool: "gauge", Args: []byte(`{}`), ExpectError: true})
		if called.Calls[0].Outcome != want {
			t.Errorf("%d: %+v", code, called.Calls[0])
		}
	}
}

func TestACallGoesWhereTheListWasRedirected(t *testing.T) {
	s := &stage{}
	mux := http.NewServeMux()
	mux.Handle("/mcp/", s)
	mux.Handle("/mcp", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	if called := callAll(t, engine.Handler(mux, "/mcp"), engine.Options{}, readGauge); called.Calls[0].Outcome != check.Compatible {
		t.Error(called.Findings)
	}
}

func TestACallCarriesTheCredential(t *testing.T) {
	t.Setenv("TIDES_AUTH", "Bearer "+testenv.Secret)
	s := &stage{}
	s.onCall = func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		if r.Header.Get("Authorization") == "" {
			t.Error("a call came without the credential")
		}
		return false
	}
	s.call(t, engine.Options{HeaderEnv: []string{"Authorization=TIDES_AUTH"}}, readGauge)
	if len(s.calls()) != 1 {
		t.Errorf("sent %v", s.calls())
	}
}

func TestAWaiverDoesNotPassACallWithoutAResult(t *testing.T) {
	s := &stage{onCall: func(w http.ResponseWriter, _ *http.Request, _ string) bool {
		w.WriteHeader(http.StatusTeapot)
		return true
	}}
	rule := s.call(t, engine.Options{}, readGauge).Calls[0].Findings[0].Rule
	if called := s.call(t, engine.Options{Ignore: []string{rule + ":gauge"}}, readGauge); called.Outcome != check.ReviewNeeded {
		t.Errorf("%s: %v", called.Outcome, called.Findings)
	}
}

func TestAnInterruptedRunSaysWhichCallsWereMade(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	s := &stage{onCall: func(w http.ResponseWriter, r *http.Request, _ string) bool {
		interrupt()
		testenv.Stall(w, r)
		return true
	}}
	var run result.Run
	err := Run(ctx, &run, engine.Handler(s, "/"), []Call{readGauge, readGauge}, engine.Options{}, nil)
	if !errors.Is(err, context.Canceled) || !strings.Contains(run.Targets[0].Caveat.String(), "1 of 2") {
		t.Errorf("got %v and %q", err, run.Targets[0].Caveat)
	}
	if outcome := ReportOf(&run).Targets[0].Calls[0].Outcome; outcome == check.Compatible {
		t.Errorf("the call that was cut short is %s", outcome)
	}
}

func TestTheModernEraRepeatsTheNameAndArgumentsInHeaders(t *testing.T) {
	s := &stage{modern: true}
	s.onCall = func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		if got := r.Header.Get("Mcp-Name") + " " + r.Header.Get("Mcp-Param-Port"); got != "gauge =?base64?w4VsYm9yZw==?=" {
			t.Errorf("the headers are %s", got)
		}
		return false
	}
	called := s.call(t, engine.Options{Revision: mcp.V20260728}, Call{Tool: "gauge", Args: []byte(`{"port":"Ålborg"}`)})
	if called.ProtocolVersion != mcp.V20260728 || called.Calls[0].Outcome != check.Compatible {
		t.Errorf("%+v", called)
	}
}

func TestEachClientIsJudgedInItsOwnEra(t *testing.T) {
	for modern, want := range map[bool]check.Effect{false: check.Works, true: check.CallFails} {
		s := &stage{modern: modern, outputSchema: `{"type":"object"}`}
		if got := effectIn(s.call(t, engine.Options{}, readGauge).Calls[0], "claude-code"); got != want || len(s.calls()) != 1 {
			t.Errorf("with 2026-07-28 %t: %s after %v, want %s", modern, got, s.calls(), want)
		}
	}
}

func TestARequestOfTheServersIsRefusedAndNoted(t *testing.T) {
	s := &stage{}
	s.onCall = func(w http.ResponseWriter, _ *http.Request, id string) bool {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"jsonrpc":"2.0","id":"ask","method":"sampling/createMessage","params":{}}`+"\n\n")
		fmt.Fprintf(w, `data: {"jsonrpc":"2.0","id":%s,%s}`+"\n\n", id, highTide)
		return true
	}
	called := s.call(t, engine.Options{}, readGauge)
	if rules := testenv.RuleIDs(called.Calls[0].Findings); !slices.Equal(rules, []string{ruleAskedBack.ID}) {
		t.Error(rules)
	}
	if !strings.Contains(fmt.Sprint(s.bodies), `"id":"ask","error"`) {
		t.Error("the request got no refusal")
	}
}
