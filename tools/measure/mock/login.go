package mock

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

// IssuerStep is the step at which a client reads the issuer's metadata. One that gets
// there has understood the challenge. No client can register, so none opens a browser.
const IssuerStep = "issuer"

const wellKnownResource = "/.well-known/oauth-protected-resource"

func (s *server) refuse(w http.ResponseWriter) {
	pointer := strings.TrimSuffix(s.url, "mcp") + "metadata"
	if s.WellKnown {
		pointer = strings.Replace(s.url, "/m", wellKnownResource+"/m", 1)
	}
	for challenge := range strings.SplitSeq(s.Challenge, "\n") {
		w.Header().Add("WWW-Authenticate", strings.ReplaceAll(challenge, "{pointer}", pointer))
	}
	w.WriteHeader(cmp.Or(s.Status, http.StatusUnauthorized))
}

// serveMetadata serves the documents of a login. The path lacks the server's key.
func (s *server) serveMetadata(w http.ResponseWriter, r *http.Request, path string) {
	issuer := strings.TrimSuffix(s.url, "mcp") + "issuer"
	var document object
	switch {
	case s.Challenge == "":
	case path == "/metadata", path == wellKnownResource+"/mcp" && s.WellKnown:
		document = object{"resource": s.url, "authorization_servers": []string{issuer}}
	case path == "/.well-known/oauth-authorization-server/issuer":
		s.record(request{step: IssuerStep, header: r.Header})
		document = object{
			"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token",
			"registration_endpoint": issuer + "/register", "response_types_supported": []string{"code"},
			"code_challenge_methods_supported": []string{"S256"},
		}
	}
	if document == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", typeJSON)
	_ = json.NewEncoder(w).Encode(document) // the client may hang up at any time
}
