package probe

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestFixtures(t *testing.T) {
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			s := newLoginStage(t, f.change)
			login := s.walk(t, &LoginWalker{SameOrigin: s.sameOrigin})
			findings := findingsOf(login)
			rules := testenv.RuleIDs(findings)
			if got := strings.ReplaceAll(strings.Join(rules, " "), "login.", ""); got != f.rules {
				t.Errorf("got %q, want %q: %v", got, f.rules, findings)
			}
			if !strings.Contains(fmt.Sprint(findings), f.says) {
				t.Errorf("%v does not say %q", findings, f.says)
			}
			if shown := fmt.Sprint(login); strings.Contains(shown, testenv.Secret) || strings.Contains(shown, "127.0.0.1") {
				t.Errorf("the server's text is shown: %s", shown)
			}
			s.requireWithinLimits(t)
		})
	}
}

func TestAnIssuerIsReadOnce(t *testing.T) {
	s, walker := newLoginStage(t, without("registration_endpoint")), new(LoginWalker)
	var walks sync.WaitGroup
	for range 20 {
		walks.Go(func() {
			findings := s.walk(t, walker).Steps[2].Findings
			if len(findings) != 1 || findings[0].Level != check.Note {
				t.Errorf("got %+v", findings)
				return
			}
			findings[0].Level = check.Fail // as a policy may, for this target alone
		})
	}
	walks.Wait()
	if requests := s.atIssuer.Requests(); len(requests) != 1 {
		t.Errorf("the issuer got %d requests", len(requests))
	}
}

func TestAShortRateLimitIsWaitedOut(t *testing.T) {
	var asked atomic.Int32
	s := newLoginStage(t, nil)
	s.AtIssuer[oauthPath] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", typeJSON)
		if asked.Add(1) == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_ = json.NewEncoder(w).Encode(s.Metadata)
	})
	if login := s.walk(t, new(LoginWalker)); !login.Complete || len(findingsOf(login)) > 0 {
		t.Errorf("got %+v", login)
	}
}

func TestParseChallenge(t *testing.T) {
	pointer := challenge{pointer: "u", hasPointer: true, hasBearer: true}
	for header, want := range map[string]challenge{
		``:                               {},
		`Basic realm="Bearer"`:           {},
		`Negotiate YWJj==, Bearer`:       {hasBearer: true, bearerIsLate: true},
		`Bearer a="b" c=d`:               {hasBearer: true, lacksComma: true},
		`Bearer a="resource_metadata=u"`: {hasBearer: true},

		`bearer RESOURCE_METADATA = "u"`:                             pointer,
		`Bearer resource_metadata="\u`:                               pointer,
		`Bearer a="",, resource_metadata=u, Basic realm="x"`:         pointer,
		`Bearer resource_metadata=u, DPoP resource_metadata="other"`: pointer,
		`DPoP resource_metadata=other, Bearer resource_metadata="u"`: {pointer: "u", hasPointer: true, hasBearer: true, bearerIsLate: true},
	} {
		got := parseChallenge(header)
		if got.spelling = nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", header, got, want)
		}
	}
}

// Any header is read, and any text in a quoted value stays in that value.
func FuzzParseChallenge(f *testing.F) {
	for _, seed := range []string{`Bearer resource_metadata="https://a/b", scope=x`, `Basic YQ==, Bearer a="\`, `= =,"`, `Bearer a=b c`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := parseChallenge(text); len(got.pointer) > len(text) || (got.bearerIsLate && !got.hasBearer) {
			t.Errorf("%q gives %+v", text, got)
		}
		quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
		got := parseChallenge("Bearer error_description=" + quoted + ", resource_metadata=" + quoted)
		if !reflect.DeepEqual(got, challenge{pointer: text, hasPointer: true, hasBearer: true}) {
			t.Errorf("%q in quotes gives %+v", text, got)
		}
	})
}
