package sample

import (
	"encoding/json"
	"maps"
	"net/http"
)

// The well-known paths of a login.
const (
	ResourcePath = "/.well-known/oauth-protected-resource"
	OAuthPath    = "/.well-known/oauth-authorization-server"
	OpenIDPath   = "/.well-known/openid-configuration"
)

// Login is the sample MCP server behind a sound login. Change its fields, before
// the first request, to break it.
type Login struct {
	// Origin is the server's, and Issuer that of [Login.ServeIssuer].
	Origin, Issuer string
	// Board answers /mcp for a request whose Authorization header is Credential.
	Board      *Board
	Credential string
	// Status and Refusal are the status and the headers that any other request gets.
	Status  int
	Refusal http.Header

	// Resource and Metadata are the documents of the server and of the issuer.
	Resource, Metadata Object
	// AtServer and AtIssuer hold an [Object] or an http.Handler for each path, or
	// for "*". Any other path is not found.
	AtServer, AtIssuer map[string]any
}

// NewLogin returns the login of the server at origin/mcp.
func NewLogin(origin, issuer string) *Login {
	l := &Login{Origin: origin, Issuer: issuer, Board: NewBoard(origin), Status: http.StatusUnauthorized, Refusal: http.Header{}}
	l.Challenge(`Bearer error="invalid_token", resource_metadata="` + origin + ResourcePath + `/mcp"`)
	l.Resource = Object{"resource": origin + "/mcp", "authorization_servers": []string{issuer}}
	l.Metadata = Object{
		"issuer":                           issuer,
		"authorization_endpoint":           issuer + "/oauth/authorize",
		"token_endpoint":                   issuer + "/oauth/token",
		"registration_endpoint":            issuer + "/oauth/register",
		"response_types_supported":         []string{"code"},
		"code_challenge_methods_supported": []string{"S256"},
	}
	l.AtServer = map[string]any{ResourcePath + "/mcp": l.Resource}
	l.AtIssuer = map[string]any{OAuthPath: l.Metadata}
	return l
}

// Challenge sets the lines of the WWW-Authenticate header.
func (l *Login) Challenge(lines ...string) { l.Refusal["Www-Authenticate"] = lines }

func (l *Login) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path != "/mcp" && r.URL.Path != "/mcp/":
		servePage(l.AtServer, w, r)
	case l.Credential != "" && r.Header.Get("Authorization") == l.Credential:
		l.Board.ServeHTTP(w, r)
	default:
		maps.Copy(w.Header(), l.Refusal)
		w.WriteHeader(l.Status)
	}
}

// ServeIssuer answers for the issuer.
func (l *Login) ServeIssuer(w http.ResponseWriter, r *http.Request) { servePage(l.AtIssuer, w, r) }

func servePage(pages map[string]any, w http.ResponseWriter, r *http.Request) {
	page, found := pages[r.URL.Path]
	if !found {
		page = pages["*"]
	}
	switch page := page.(type) {
	case nil:
		http.NotFound(w, r)
	case http.Handler:
		page.ServeHTTP(w, r)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(page) // the client may have left
	}
}
