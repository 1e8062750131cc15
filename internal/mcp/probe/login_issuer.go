package probe

import (
	"context"
	"net/url"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	oauthPath  = "/.well-known/oauth-authorization-server"
	openIDPath = "/.well-known/openid-configuration"
)

// issuerVerdict is what came of an issuer's metadata (RFC 8414). A run keeps this
// and not the document, which may take a megabyte.
type issuerVerdict struct {
	step   result.Step
	isRead bool
	// isMoved means that an address redirects to another origin.
	isMoved bool
}

// issuerKey is an issuer, with all that decides what a server may learn of it. So
// a public server never gets the verdict on an address that only a private one may name.
type issuerKey struct {
	issuer                       string
	zone                         safehttp.Zone
	isHome, isGuessed, allowHTTP bool
}

// checkIssuer returns the verdict on an absolute URL. isGuessed means that no
// document lists it: it is the server's own origin.
func (k *walk) checkIssuer(ctx context.Context, issuer string, isGuessed bool) issuerVerdict {
	address := parseAbsolute(issuer)
	read := func() issuerVerdict { return k.readIssuer(ctx, issuer, address, isGuessed) }
	if k.holdsSecret(address) { // this verdict is the target's own
		return read()
	}
	key := issuerKey{strings.Clone(issuer), k.Client.Zone(), k.isHome(address), isGuessed, k.AllowHTTP}
	once, _ := k.walker.issuers.LoadOrStore(key, sync.OnceValue(read))
	return once.(func() issuerVerdict)()
}

func (k *walk) readIssuer(ctx context.Context, issuer string, address *url.URL, isGuessed bool) issuerVerdict {
	tried := k.search(ctx, issuerPlaces(address))
	got := tried.last()
	step := result.Step{Name: stepIssuer, Findings: tried.detours()}
	if got.state != found {
		if !tried.has(withheld) && !tried.has(moved) {
			step.Findings = append(step.Findings, ruleIssuerMetadata.At(nowhere,
				"the first issuer in authorization_servers has none that can be read, which breaks all clients: %s", tried.causes()))
		}
		return issuerVerdict{step: step, isMoved: tried.has(moved)}
	}

	step.Detail = check.Textf("at %s", got.label)
	if !k.isHome(address) {
		step.Detail = check.Textf("at %s, on another origin", got.label)
	}
	named := got.document.Get("issuer")
	if isGuessed && named.Str() == issuer+"/" {
		issuer += "/" // clients guess either spelling
	}
	if named.Kind() == jsondoc.String {
		step.Findings = append(step.Findings, compareIssuer(issuer, named.Str(), isGuessed)...)
	}
	step.Findings = append(step.Findings, k.judgeFlow(got)...)
	return issuerVerdict{step: step, isRead: true}
}

// issuerPlaces returns the addresses that MCP prescribes. An issuer with a path
// never gets those of the root, where Okta serves another issuer's document.
func issuerPlaces(issuer *url.URL) []place {
	own := strings.TrimRight(issuer.EscapedPath(), "/")
	if own == "" {
		return []place{
			{withEscapedPath(issuer, oauthPath), check.Textf(oauthPath), false},
			{withEscapedPath(issuer, openIDPath), check.Textf(openIDPath), true},
		}
	}
	return []place{
		{withEscapedPath(issuer, oauthPath+own), check.Textf(oauthPath + "/PATH"), false},
		{withEscapedPath(issuer, openIDPath+own), check.Textf(openIDPath + "/PATH"), true},
		{withEscapedPath(issuer, own+openIDPath), check.Textf("/PATH" + openIDPath), true},
	}
}

// compareIssuer compares the issuer that was listed or guessed with the one that its document names.
func compareIssuer(listed, named string, isGuessed bool) []check.Finding {
	subject, expected := check.Textf("issuer"), "the listed issuer"
	if isGuessed {
		expected = "the server's origin"
	}
	switch {
	case named == listed:
		return nil
	case named+"/" == listed:
		return []check.Finding{ruleIssuerInexact.At(subject, "authorization_servers adds a final slash to it, which is reported to break "+
			"clients that compare exactly; the Python SDK and FastMCP add that slash themselves")}
	case named == listed+"/":
		return []check.Finding{ruleIssuerMismatch.At(subject,
			"it adds a final slash to the issuer in authorization_servers, which breaks the TypeScript 2.x client")}
	case fillsTenant(listed, named):
		return []check.Finding{ruleIssuerInexact.At(subject,
			"it has Entra's {tenantid} where authorization_servers has a name, which breaks the TypeScript 2.x and Go clients")}
	}
	return []check.Finding{ruleIssuerMismatch.At(subject,
		"compared with %s it %s, which breaks the TypeScript 2.x and Go clients", expected, issuerDifference(listed, named))}
}

// fillsTenant reports whether listed is the template with one path segment for its placeholder.
func fillsTenant(listed, template string) bool {
	before, after, isTemplate := strings.Cut(strings.TrimSuffix(template, "/"), "{tenantid}")
	rest, hasStart := strings.CutPrefix(strings.TrimSuffix(listed, "/"), before)
	tenant, hasEnd := strings.CutSuffix(rest, after)
	return isTemplate && hasStart && hasEnd && tenant != "" && !strings.Contains(tenant, "/")
}

func issuerDifference(listed, named string) check.Text {
	expected, address := parseAbsolute(listed), parseAbsolute(named)
	origin, _ := safehttp.OriginOf(expected)
	switch {
	case address == nil:
		return check.Textf("is no absolute URL")
	case !origin.Holds(address):
		return differenceOf(origin, address)
	case address.Path != expected.Path:
		return check.Textf("has another path")
	}
	return check.Textf("differs in letter case, a default port or a query")
}

// judgeFlow judges whether a client could start a login with what the document offers.
func (k *walk) judgeFlow(got attempt) []check.Finding {
	document, fields := got.document, oauthFields
	if got.isOpenID {
		fields = openIDFields
	}
	findings := k.judgeEndpoints(document)
	offers := func(field, value string) bool { return document.Get(field).Lists(value) }

	const grants, responseTypes, methods = "grant_types_supported", "response_types_supported", "code_challenge_methods_supported"
	hasUserGrant := offers(grants, "authorization_code") || offers(grants, "implicit") || offers(grants, "password")
	if offers(grants, "client_credentials") && !hasUserGrant {
		fields.required = fieldSet{texts: "issuer", addresses: "token_endpoint"}
		findings = append(findings, judgeFields(document, fields)...)
		return append(findings, ruleMachineOnly.At(check.Textf(grants), "only client_credentials is offered, so no client can log a person in"))
	}

	findings = append(findings, judgeFields(document, fields)...)
	if document.Get(responseTypes).Kind() == jsondoc.Array && !offers(responseTypes, "code") {
		findings = append(findings, ruleCodeFlow.At(check.Textf(responseTypes), "it lacks code, which breaks most clients"))
	}
	switch {
	case !document.Get(methods).Exists():
		findings = append(findings, rulePKCEAbsent.At(check.Textf(methods),
			"it is missing, so the Go client takes S256 to be unsupported and stops; Entra and Cognito leave it out"))
	case document.Get(methods).Kind() == jsondoc.Array && !offers(methods, "S256"):
		findings = append(findings, rulePKCE.At(check.Textf(methods), "it lacks S256, which breaks the TypeScript (1.x and 2.x) and Go clients"))
	}
	if document.Get("registration_endpoint").Str() == "" && !document.Get("client_id_metadata_document_supported").IsTrue() {
		findings = append(findings, ruleRegistration.At(nowhere,
			"there is neither a registration_endpoint nor support for client-id documents, so a client with no client id cannot log in"))
	}
	return findings
}

// judgeEndpoints finds the endpoints that are plain http:. None is ever requested.
func (k *walk) judgeEndpoints(document jsondoc.Value) []check.Finding {
	var findings []check.Finding
	for _, name := range endpointFields {
		if address := parseAbsolute(document.Get(name).Str()); address != nil && k.isInsecure(address) {
			findings = append(findings, insecure(check.Name(name)))
		}
	}
	return findings
}
