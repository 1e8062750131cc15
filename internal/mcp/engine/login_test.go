package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/testenv"
)

const token = "valid-" + testenv.Secret

// protected is the sample server behind a login, with its issuer on another origin.
type protected struct {
	*sample.Login
	atServer, atIssuer testenv.Recorder
}

func protect(tb testing.TB, change func(*sample.Login)) *protected {
	p := new(protected)
	listen := func(requests *testenv.Recorder, serve func(*sample.Login, http.ResponseWriter, *http.Request)) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Record(r)
			serve(p.Login, w, r)
		}))
		tb.Cleanup(server.Close)
		return server.URL
	}
	p.Login = sample.NewLogin(listen(&p.atServer, (*sample.Login).ServeHTTP), listen(&p.atIssuer, (*sample.Login).ServeIssuer))
	p.Credential = "Bearer " + token
	if change != nil {
		change(p.Login)
	}
	return p
}

// sending returns the options with an Authorization header of this value.
func sending(t *testing.T, value string, opts Options) Options {
	t.Setenv("NOTES_AUTH", value)
	opts.HeaderEnv = []string{"Authorization=NOTES_AUTH"}
	return opts
}

// loginRules returns a result's rules about the login, and those that are no notes.
func loginRules(result Result) string {
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(finding check.Finding) bool {
		return finding.Level == check.Note && !strings.HasPrefix(finding.Rule, "login.")
	})
	return strings.Join(testenv.RuleIDs(findings), " ")
}

func TestLoginOutcomes(t *testing.T) {
	apiKey := func(l *sample.Login) { l.Challenge(`Bearer realm="api"`); l.AtServer = nil }
	plainPKCE := func(l *sample.Login) { l.Metadata["code_challenge_methods_supported"] = []string{"plain"} }
	noIssuer := func(l *sample.Login) { l.AtIssuer = nil }
	redirects := func(l *sample.Login) { l.Status = http.StatusFound; l.Refusal.Set("Location", l.Issuer+"/start") }
	forbids := func(l *sample.Login) { apiKey(l); l.Status = http.StatusForbidden }
	only := func(ignore ...string) Options { return Options{LoginOnly: true, Ignore: ignore} }
	const valid, stale = "Bearer " + token, "Bearer old" + token
	for _, c := range []struct {
		name       string
		change     func(*sample.Login)
		opts       Options
		credential string
		want       check.Outcome
		rules      string
	}{
		{"sound", nil, Options{}, "", check.ReviewNeeded, "login.tools-unchecked"},
		{"sound, waived", nil, Options{Ignore: []string{"login.tools-unchecked", "policy.unchecked"}}, "",
			check.ReviewNeeded, "login.tools-unchecked policy.unchecked"},
		{"sound, login only", nil, only(), "", check.Compatible, "login.only"},
		{"same origin", nil, Options{LoginOnly: true, SameOrigin: true}, "", check.ReviewNeeded, "login.not-checked login.only"},
		{"faulty", plainPKCE, Options{}, "", check.Incompatible, "login.pkce"},
		{"faulty, waived", plainPKCE, Options{Ignore: []string{"login.pkce"}}, "", check.ReviewNeeded, "login.pkce policy.unchecked"},
		{"faulty, waived, login only", plainPKCE, only("login.pkce"), "", check.Compatible, "login.only login.pkce"},
		{"unread, waived, login only", noIssuer, only("login.issuer-metadata"), "",
			check.ReviewNeeded, "login.issuer-metadata login.only policy.unchecked"},
		{"a challenge on a redirect", redirects, Options{}, "", check.Incompatible, "login.challenge-status"},
		{"an API key", apiKey, Options{}, "", check.Incompatible, "http.credentials"},
		{"an API key and 403", forbids, only(), "", check.Incompatible, "http.credentials"},
		{"sound, with a credential", nil, Options{}, valid, check.Compatible, ""},
		{"faulty, with a credential", plainPKCE, Options{}, valid, check.Incompatible, "login.pkce"},
		{"an API key, given", apiKey, Options{}, valid + "\n", check.Compatible, "login.not-advertised"},
		{"a stale credential", nil, Options{}, stale, check.Incompatible, "login.credential-refused"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.credential != "" {
				c.opts = sending(t, c.credential, c.opts)
			}
			got := checkAll(t, c.opts, urlTarget(t, protect(t, c.change).Origin+"/mcp"))[0]
			if got.Outcome != c.want || loginRules(got) != c.rules {
				t.Errorf("got %s with %v, want %s with %q", got.Outcome, got.Findings, c.want, c.rules)
			}
			testenv.Saw(got.Findings...)
		})
	}
	for _, open := range []Target{urlTarget(t, serve(t, nil)), Command("never-started")} {
		requireVerdict(t, checkAll(t, only(), open)[0], check.ReviewNeeded, probe.RuleNotAsked.ID)
		requireVerdict(t, checkAll(t, only(probe.RuleNotAsked.ID), open)[0], check.ReviewNeeded, "policy.unchecked")
	}
}

func TestAPinnedTargetIsUnreadWithLoginOnly(t *testing.T) {
	target := urlTarget(t, protect(t, nil).Origin+"/mcp")
	compare, update, _ := pinOptions(t)
	requireVerdict(t, checkAll(t, sending(t, "Bearer "+token, update), target)[0], check.Compatible, rulePinRecorded.ID)
	compare.LoginOnly = true
	requireVerdict(t, checkAll(t, compare, target)[0], check.Incompatible, rulePinUnread.ID)
}

func TestACredentialReachesTheEndpointAlone(t *testing.T) {
	p := protect(t, func(l *sample.Login) {
		l.Board.Initialize["serverInfo"] = sample.Object{"name": "notes of " + token, "version": token}
		l.Board.Initialize["instructions"] = l.Credential
		l.Board.AddTools(sample.Tool("as "+token, "Acts as "+token, sample.Object{token: true}))
		l.Refusal.Set("X-"+token+"-WWW-Authenticate", "Bearer")
		l.Challenge()
	})
	var log bytes.Buffer
	_, opts, pin := pinOptions(t)
	opts.Verbose, opts.SaveTools = &log, filepath.Join(t.TempDir(), "tools.json")
	got := checkAll(t, sending(t, p.Credential, opts), urlTarget(t, p.Origin+"/mcp"))[0]

	report, _ := json.Marshal(got)
	saved, _ := os.ReadFile(opts.SaveTools)
	for name, output := range map[string]string{"report": string(report), "pin": pin(), "saved list": string(saved)} {
		if strings.Contains(output, testenv.Secret) || !strings.Contains(output, "[redacted]") {
			t.Errorf("the %s does not hide the credential: %s", name, output)
		}
	}
	if strings.Contains(log.String(), testenv.Secret) || !strings.Contains(log.String(), "GET "+sample.OAuthPath) {
		t.Errorf("the log is %s", &log)
	}
	for _, request := range slices.Concat(p.atServer.Requests(), p.atIssuer.Requests()) {
		if request.URI != "/mcp" && strings.Contains(fmt.Sprint(request), testenv.Secret) {
			t.Errorf("the credential went to %s", request.URI)
		}
	}
}

func TestAnErrorThatEchoesTheCredentialHidesIt(t *testing.T) {
	echo := listen(t, func(w http.ResponseWriter, r *http.Request) {
		failure := sample.Object{"code": -32603, "message": "bad " + r.Header.Get("Authorization")}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(sample.Object{"jsonrpc": "2.0", "id": new(testenv.Recorder).Record(r).ID, "error": failure})
	})
	var log bytes.Buffer
	checkAll(t, sending(t, token, Options{Verbose: &log}), urlTarget(t, echo))
	if strings.Contains(log.String(), testenv.Secret) || !strings.Contains(log.String(), "bad [redacted]") {
		t.Errorf("the log is %s", &log)
	}
}

func TestAnUnusableCredentialSendsNothing(t *testing.T) {
	one, two := protect(t, nil), protect(t, nil)
	first, second := urlTarget(t, one.Origin+"/mcp"), urlTarget(t, two.Origin+"/mcp")
	for says, c := range map[string]struct {
		opts    Options
		targets []Target
	}{
		"one origin":    {Options{}, []Target{first, first, second}},
		"login alone":   {Options{LoginOnly: true}, []Target{first}},
		"no target has": {Options{}, []Target{Tools("[]")}},
	} {
		if _, err := checkAnew(t.Context(), c.targets, sending(t, token, c.opts)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if requests := slices.Concat(one.atServer.Requests(), two.atServer.Requests()); len(requests) > 0 {
		t.Errorf("it sent %v", requests)
	}
}

// BenchmarkLogin checks logins that share an issuer, and counts the requests that it gets.
func BenchmarkLogin(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			p := protect(b, nil)
			targets := make([]Target, count)
			for i := range targets {
				targets[i], _ = URL(fmt.Sprintf("%s/mcp?n=%d", p.Origin, i), Trust{})
			}
			for b.Loop() {
				report, err := checkAnew(b.Context(), targets, Options{LoginOnly: true})
				if err != nil || report.Outcome != check.Compatible {
					b.Fatalf("got %+v and %v", report, err)
				}
			}
			b.ReportMetric(float64(len(p.atIssuer.Requests()))/float64(b.N), "issuer-requests/op")
		})
	}
}
