package probe

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

const (
	ownDocument = resourcePath + "/mcp"
	realm       = "/realms/" + testenv.Secret
)

var webPage = testenv.Reply(http.StatusOK, "<!doctype html><p>"+testenv.Secret, "Content-Type", "text/html")

func status(code int) http.HandlerFunc { return testenv.Reply(code, "") }

func redirect(to string) http.HandlerFunc { return testenv.Reply(http.StatusFound, "", "Location", to) }

func asText(document sample.Object) http.HandlerFunc {
	text, _ := json.Marshal(document)
	return testenv.Reply(http.StatusOK, string(text), "Content-Type", "text/plain")
}

func inResource(field string, value any) func(*loginStage) {
	return func(s *loginStage) { s.Resource[field] = value }
}
func inMetadata(field string, value any) func(*loginStage) {
	return func(s *loginStage) { s.Metadata[field] = value }
}
func without(field string) func(*loginStage) {
	return func(s *loginStage) {
		delete(s.Resource, field)
		delete(s.Metadata, field)
	}
}

// withoutPointer leaves the walk to the well-known paths, which hold these pages.
func withoutPointer(pages func(*loginStage) map[string]any) func(*loginStage) {
	return func(s *loginStage) {
		s.Challenge(`Bearer realm="api"`)
		s.AtServer = pages(s)
	}
}

func everywhere(page any) func(*loginStage) map[string]any {
	return func(*loginStage) map[string]any { return map[string]any{"*": page} }
}

// fixture is one set-up of a login.
type fixture struct {
	name string
	// rules are the ids of all its findings, without "login.". says is a part of one of them.
	rules, says string
	// breaks names the real clients that do not reach the issuer's login URL: "go"
	// and "ts", which is 1.x. It is "?" if they are not run, because they would leave loopback.
	breaks string
	change func(*loginStage)
}

var fixtures = []fixture{
	{"sound", "", "", "", nil},
	{"an unquoted pointer", "", "", "", func(s *loginStage) {
		s.Challenge("Bearer resource_metadata=" + s.Origin + ownDocument + `, scope="a b"`)
	}},
	{"a description with commas", "", "", "", func(s *loginStage) {
		s.Challenge(`Bearer error_description="no, Basic \"` + testenv.Secret + `\" a=b", resource_metadata="` + s.Origin + ownDocument + `"`)
	}},
	{"no scopes", "", "", "", inResource("scopes_supported", []string{})},
	{"an unknown null", "", "", "", inMetadata("x_unknown", nil)},
	{"a slash in both documents", "", "", "", func(s *loginStage) { s.list(s.Issuer + "/"); s.Metadata["issuer"] = s.Issuer + "/" }},
	{"an endpoint on another host", "", "", "", inMetadata("token_endpoint", "https://tokens.example/token")},
	{"a second issuer", "", "", "", func(s *loginStage) { s.list(s.Issuer, s.Issuer+"/second") }},
	// The Go client follows a redirect, but never to loopback, where these servers are.
	{"a same-origin redirect", "", "", "go", func(s *loginStage) {
		s.AtServer = map[string]any{ownDocument: redirect("/moved"), "/moved": s.Resource}
	}},
	{"OpenID below the path", "", "", "", func(s *loginStage) { s.tenant(realm, realm+openIDPath) }},
	{"OpenID after 403", "", "", "", func(s *loginStage) { s.tenant(realm, realm+openIDPath); s.AtIssuer["*"] = status(http.StatusForbidden) }},
	{"a pointer to the issuer's origin", "", "", "", func(s *loginStage) { s.pointTo(s.Issuer + ownDocument); s.AtIssuer[ownDocument] = s.Resource }},
	{"a pointer with the target's query", "", "", "?", func(s *loginStage) {
		s.path += "?key=" + queryKey
		s.pointTo(s.Origin + ownDocument + "?key=" + queryKey)
	}},
	{"client-id documents", "", "", "", func(s *loginStage) {
		delete(s.Metadata, "registration_endpoint")
		s.Metadata["client_id_metadata_document_supported"] = true
	}},
	{"allowed plain HTTP", "", "", "?", func(s *loginStage) { s.allowHTTP, s.Metadata["token_endpoint"] = true, "http://idp/token" }},

	{"403", "challenge-status", "HTTP 403", "go ts", func(s *loginStage) { s.Status = http.StatusForbidden }},
	{"a redirect", "challenge-status", "a 302 redirect", "go ts", func(s *loginStage) { s.Status = http.StatusFound; s.Refusal.Set("Location", "/login") }},
	{"no comma", "challenge-form", "no comma", "go", func(s *loginStage) {
		s.Challenge(`Bearer realm="a" resource_metadata="` + s.Origin + ownDocument + `"`)
	}},
	{"Basic first", "challenge-form", "before Bearer", "ts", func(s *loginStage) {
		s.Challenge(`Basic realm="a"`, `Bearer resource_metadata="`+s.Origin+`/metadata"`)
		s.AtServer = map[string]any{"/metadata": s.Resource}
	}},
	{"no pointer", "no-pointer", "no resource_metadata", "", func(s *loginStage) { s.Challenge() }},
	{"a renamed header", "no-pointer", "x-amzn-remapped-www-authenticate", "", func(s *loginStage) {
		s.Refusal = http.Header{"X-Amzn-Remapped-Www-Authenticate": s.Refusal["Www-Authenticate"]}
	}},
	{"a dead pointer", "pointer", "HTTP 404", "ts", func(s *loginStage) { s.pointTo(s.Origin + "/gone") }},
	{"a relative pointer", "pointer", "relative", "", func(s *loginStage) { s.pointTo(ownDocument) }},
	{"a pointer with a user name", "pointer", "", "?", func(s *loginStage) { s.pointTo(strings.Replace(s.Issuer, "//", "//a:b@", 1) + ownDocument) }},
	{"a pointer to an endpoint", "pointer", "endpoint", "ts", func(s *loginStage) { s.pointTo(s.Origin + "/register") }},

	{"a document behind the login", "document-unreadable", "behind the login", "go ts", func(s *loginStage) { s.AtServer = map[string]any{"*": status(401)} }},
	{"a web page", "document-unreadable", "HTML", "go ts", func(s *loginStage) { s.AtServer = map[string]any{"*": webPage} }},
	{"a web page and no pointer", "document-unreadable", "HTML", "go ts", withoutPointer(everywhere(webPage))},
	{"a 500 before the root document", "document-unreadable no-pointer", "HTTP 500", "go ts", withoutPointer(func(s *loginStage) map[string]any {
		return map[string]any{ownDocument: status(http.StatusInternalServerError), resourcePath: s.Resource}
	})},
	{"a web page before OpenID", "document-unreadable", "HTML", "go ts", func(s *loginStage) { s.tenant("", openIDPath); s.AtIssuer["*"] = webPage }},
	{"a login redirect before OpenID", "document-unreadable", "login page", "go ts", func(s *loginStage) {
		s.tenant("", openIDPath)
		s.AtIssuer[oauthPath], s.AtIssuer["/login"] = redirect("/login"), webPage
	}},
	{"a huge document", "pointer", "limit of 1 MiB", "go", inResource("padding", strings.Repeat("a", maxDocument))},
	{"plain text", "content-type", "Content-Type", "go", func(s *loginStage) { s.AtIssuer[oauthPath] = asText(s.Metadata) }},
	{"a redirect to another origin", "redirect-origin", "another origin", "go ts", func(s *loginStage) {
		s.AtIssuer[oauthPath], s.AtServer["/copy"] = redirect(s.Origin+"/copy"), s.Metadata
	}},
	{"an issuer on the origin alone", "resource-metadata-missing", "Claude", "", withoutPointer(func(s *loginStage) map[string]any {
		s.Metadata["issuer"] = s.Origin + "/"
		return map[string]any{oauthPath: s.Metadata}
	})},
	{"an origin that redirects to its issuer", "redirect-origin resource-metadata-missing", "another origin", "go ts",
		withoutPointer(func(s *loginStage) map[string]any { return map[string]any{oauthPath: redirect(s.Issuer + oauthPath)} })},
	{"an API key", "", "", "go ts", withoutPointer(everywhere(status(http.StatusUnauthorized)))},

	{"no resource", "field", "resource: it is missing", "go ts", without("resource")},
	{"no issuers", "field", "authorization_servers: it is missing", "go ts", without("authorization_servers")},
	{"an empty list", "field", "empty", "go ts", func(s *loginStage) { s.list([]string{}...) }},
	{"one issuer and no array", "field", "not an array", "go ts", func(s *loginStage) { s.Resource["authorization_servers"] = s.Issuer }},
	{"an issuer with no scheme", "field", "item 0", "go ts", func(s *loginStage) { s.list("id.example") }},
	{"a null in the resource's", "field", "scopes_supported: it is null", "ts", inResource("scopes_supported", nil)},
	{"a null in the issuer's", "field", "issuer metadata: revocation_endpoint: it is null", "ts", inMetadata("revocation_endpoint", nil)},
	{"no authorization endpoint", "field", "authorization_endpoint", "go ts", without("authorization_endpoint")},
	{"no token endpoint", "field", "token_endpoint", "ts", without("token_endpoint")},
	{"OpenID without its fields", "field", "jwks_uri", "ts", func(s *loginStage) { s.AtIssuer = map[string]any{openIDPath: s.Metadata} }},

	{"another path", "resource-mismatch", "another path", "go ts", func(s *loginStage) { s.Resource["resource"] = s.Origin + "/mc" }},
	{"another port", "resource-mismatch", "another port", "go ts", func(s *loginStage) { s.Resource["resource"] = s.Issuer + "/mcp" }},
	{"another host", "resource-mismatch", "another host", "go ts", inResource("resource", "https://"+testenv.Secret+".example/mcp")},
	{"another scheme", "resource-mismatch", "https: instead", "go ts", func(s *loginStage) { s.Resource["resource"] = "https" + s.Origin[4:] + "/mcp" }},
	{"an added slash", "resource-mismatch", "adds a final slash", "go ts", func(s *loginStage) { s.Resource["resource"] = s.Origin + "/mcp/" }},
	{"a parent", "resource-inexact", "parent", "go", func(s *loginStage) { s.Resource["resource"] = s.Origin }},
	{"a missing slash", "resource-inexact", "lacks the final slash", "go", func(s *loginStage) { s.path = "/mcp/" }},
	{"the origin in the root document", "no-pointer resource-origin", "origin", "", withoutPointer(func(s *loginStage) map[string]any {
		s.Resource["resource"] = s.Origin
		return map[string]any{resourcePath: s.Resource}
	})},
	{"the origin and a slash in the root document", "resource-origin", "Go client", "go", func(s *loginStage) {
		s.pointTo(s.Origin + resourcePath)
		s.Resource["resource"], s.AtServer = s.Origin+"/", map[string]any{resourcePath: s.Resource}
	}},

	{"no issuer metadata", "issuer-metadata", "HTTP 404", "go ts", func(s *loginStage) { s.AtIssuer = nil }},
	{"only the root's metadata", "issuer-metadata", "HTTP 404", "go ts", func(s *loginStage) { s.list(s.Issuer + "/oauth2/default") }},
	{"another issuer", "issuer-mismatch", "another path", "go", func(s *loginStage) { s.Metadata["issuer"] = s.Issuer + realm }},
	{"a slash in the issuer's document", "issuer-mismatch", "adds a final slash", "", func(s *loginStage) { s.Metadata["issuer"] = s.Issuer + "/" }},
	{"a slash in the list", "issuer-inexact", "FastMCP", "", func(s *loginStage) { s.list(s.Issuer + "/") }},
	{"a tenant's placeholder", "issuer-inexact", "{tenantid}", "go", func(s *loginStage) {
		s.tenant("/common/v2.0", "/common/v2.0"+openIDPath)
		s.Metadata["issuer"] = s.Issuer + "/{tenantid}/v2.0"
	}},
	{"no code", "code-flow", "lacks code", "ts", inMetadata("response_types_supported", []string{"token"})},
	{"machines only", "machine-only", "client_credentials", "go ts", func(s *loginStage) {
		s.AtIssuer[oauthPath] = sample.Object{
			"issuer": s.Issuer, "token_endpoint": s.Issuer + "/token", "grant_types_supported": []string{"client_credentials"},
		}
	}},
	{"a plain HTTP endpoint", "insecure-url", "token_endpoint", "go", inMetadata("token_endpoint", "http://idp.invalid/token")},
	{"a plain HTTP issuer", "insecure-url", "authorization_servers", "?", func(s *loginStage) { s.sameOrigin = true; s.list("http://idp.invalid") }},
	{"plain PKCE", "pkce", "S256", "go ts", inMetadata("code_challenge_methods_supported", []string{"plain"})},
	{"no PKCE methods", "pkce-absent", "S256", "go", without("code_challenge_methods_supported")},
	{"no registration", "no-registration", "client id", "", without("registration_endpoint")},

	{"the same origin only", "not-checked", "stay on this one", "", func(s *loginStage) { s.sameOrigin = true }},
	{"a pointer off the well-known paths", "not-checked", "/.well-known/", "?", func(s *loginStage) { s.pointTo(s.Issuer + "/metadata") }},
	{"a pointer with dot segments", "not-checked", "/.well-known/", "?", func(s *loginStage) { s.pointTo(s.Issuer + "/.well-known/%2e%2e/a") }},
	{"a redirect off the well-known paths", "not-checked", "redirects", "?", func(s *loginStage) { s.AtIssuer[oauthPath] = redirect("/metadata") }},
	{"an issuer that holds the query", "not-checked", "secret", "?", func(s *loginStage) { s.path += "?key=" + queryKey; s.list(s.Issuer + "/" + queryKey) }},
	{"plain HTTP through a proxy", "not-checked", "proxy", "?", func(s *loginStage) { s.proxy = s.Origin }},
}
