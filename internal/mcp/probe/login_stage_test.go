package probe

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
	"github.com/dryfit/dryfit/internal/testenv"
)

// loginStage is a sound login with its issuer on another origin. A fixture changes it.
type loginStage struct {
	*sample.Login
	// path is that of the URL that the user types, with any query.
	path                  string
	sameOrigin, allowHTTP bool
	proxy                 string
	atServer, atIssuer    testenv.Recorder
}

func newLoginStage(t *testing.T, change func(*loginStage)) *loginStage {
	s := &loginStage{path: "/mcp"}
	// A request from another process does not order the fixture's writes before the handler's reads.
	arranged := make(chan struct{})
	defer close(arranged)
	listen := func(requests *testenv.Recorder, serve func(*sample.Login, http.ResponseWriter, *http.Request)) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			<-arranged
			requests.Record(r)
			serve(s.Login, w, r)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	s.Login = sample.NewLogin(listen(&s.atServer, (*sample.Login).ServeHTTP), listen(&s.atIssuer, (*sample.Login).ServeIssuer))
	if change != nil {
		change(s)
	}
	return s
}

func (s *loginStage) pointTo(address string) {
	s.Challenge(`Bearer resource_metadata="` + address + `"`)
}

func (s *loginStage) list(issuers ...string) { s.Resource["authorization_servers"] = issuers }

// tenant moves the issuer to a path, with one OpenID document at an address.
func (s *loginStage) tenant(path, address string) {
	s.list(s.Issuer + path)
	s.Metadata["issuer"], s.Metadata["jwks_uri"] = s.Issuer+path, s.Issuer+"/keys"
	s.Metadata["subject_types_supported"] = []string{"public"}
	s.Metadata["id_token_signing_alg_values_supported"] = []string{"RS256"}
	s.AtIssuer = map[string]any{address: s.Metadata}
}

// walk sends one request, as a probe would, and walks the login that it meets.
func (s *loginStage) walk(t *testing.T, walker *LoginWalker) Login {
	t.Helper()
	address, origin, err := safehttp.ParseTyped(s.Origin + s.path)
	if err != nil {
		t.Fatal(err)
	}
	opts, err := safehttp.NewOptions(time.Minute, nil, s.proxy)
	if err != nil {
		t.Fatal(err)
	}
	server := LoginServer{Client: safehttp.New(origin, opts), URL: address, AllowHTTP: s.allowHTTP, Secrets: secret.Set{}.WithURL(address)}
	defer server.Client.Close()
	watching := server.Client.Watching(func(challenge safehttp.Challenge) { server.Challenge = challenge })
	_, _ = watching.Do(t.Context(), safehttp.Request{Method: http.MethodPost, URL: address}, func(*safehttp.Response) error { return nil })
	return walker.Walk(t.Context(), server)
}

// requireWithinLimits checks what holds for the requests of every walk.
func (s *loginStage) requireWithinLimits(t *testing.T) {
	t.Helper()
	elsewhere := s.atIssuer.Requests()
	for _, request := range elsewhere {
		if !strings.Contains(request.URI, "/.well-known/") || s.sameOrigin {
			t.Errorf("%s was requested off the origin", request.URI)
		}
	}
	requests := slices.Concat(s.atServer.Requests()[1:], elsewhere)
	if len(requests) > 6 {
		t.Errorf("there were %d requests, and at most 6 are allowed", len(requests))
	}
	for _, request := range requests {
		if request.Method != http.MethodGet || strings.Contains(request.URI, queryKey) {
			t.Errorf("it sent %s %s", request.Method, request.URI)
		}
	}
}

// queryKey is a secret in the target's query.
const queryKey = "queried7c1e5"

func findingsOf(login Login) []check.Finding {
	return (&result.Target{Findings: login.Doubts, Steps: login.Steps}).AllFindings()
}
