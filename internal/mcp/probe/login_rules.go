package probe

import "github.com/dryfit/dryfit/check"

const (
	sourceDiscovery = "MCP, Authorization: Authorization Server Discovery"
	sourcePKCE      = "MCP, Authorization: Authorization Code Protection"
	sourceResource  = "RFC 9728, section 3.3"
	sourceIssuer    = "RFC 8414, section 3.3"
	sourceOwn       = "dryfit: docs/mcp-login.md"
)

// The rules of the walk.
var (
	ruleChallengeStatus = check.Rule{
		ID: "login.challenge-status", Level: check.Fail, Source: "MCP, Authorization: Error Handling",
		Requirement: "A request without a token is refused with 401. No client starts a login on a 403 or a redirect.",
		Fix:         "Answer 401 with a WWW-Authenticate header. If a gateway or a sign-in proxy answers first, change its rule for this path.",
	}
	ruleChallengeForm = check.Rule{
		ID: "login.challenge-form", Level: check.Review, Source: "RFC 9110, section 11.6.1; the SDKs' clients",
		Requirement: "Commas separate the challenge's parameters, as the Go client needs, and Bearer comes first, as the TypeScript ones need.",
		Fix:         "Put the Bearer challenge first, and a comma between each two parameters.",
	}
	ruleNoPointer = check.Rule{
		ID: "login.no-pointer", Level: check.Note, Source: "RFC 9728, section 5.1",
		Requirement: "The challenge names the resource metadata. If it does not, every client tries the well-known paths.",
		Fix:         "Add resource_metadata to WWW-Authenticate. If a gateway renames that header, map it back.",
	}
	rulePointer = check.Rule{
		ID: "login.pointer", Level: check.Fail, Source: "RFC 9728, section 5.1",
		Requirement: "resource_metadata is the absolute URL of the document. A dead one breaks the TypeScript clients, a relative one Python's.",
		Fix:         "Set resource_metadata to the document's full public URL, and have the proxy route that path to the server.",
	}
	ruleUnreadable = check.Rule{
		ID: "login.document-unreadable", Level: check.Fail, Source: sourceDiscovery,
		Requirement: "A metadata address answers anyone with its JSON, or with 404. Most clients stop at HTML, a login page or a 500.",
		Fix:         "Exempt /.well-known/ from the login and from any catch-all route, and answer 404 where there is no document.",
	}
	ruleContentType = check.Rule{
		ID: "login.content-type", Level: check.Review, Source: "RFC 9728, section 3.2; RFC 8414, section 3.2",
		Requirement: "Metadata is served as application/json. The Go client refuses another type.",
		Fix:         "Set the Content-Type for this path. A static host guesses it wrongly, because the file has no extension.",
	}
	ruleLoginRedirect = check.Rule{
		ID: "login.redirect-origin", Level: check.Review, Source: "The TypeScript SDK's clients, 1.32 and 2.6",
		Requirement: "A metadata address does not redirect to another origin. The TypeScript clients do not follow it.",
		Fix:         "Serve the document at this address, or list the real issuer in authorization_servers.",
	}
	ruleResourceMissing = check.Rule{
		ID: "login.resource-metadata-missing", Level: check.Review, Source: sourceDiscovery,
		Requirement: "The server has resource metadata. Claude requires it, by its docs; the SDKs' clients fall back on the origin.",
		Fix:         "Serve resource and authorization_servers at /.well-known/oauth-protected-resource, followed by the server's path.",
	}
	ruleField = check.Rule{
		ID: "login.field", Level: check.Fail, Source: "RFC 9728, section 2; RFC 8414, section 2; OpenID Connect Discovery, section 3",
		Requirement: "A document has its required fields, as most clients need. No known field is null or mistyped, as the TypeScript ones need.",
		Fix:         "Give the field a value of its type. Leave out an optional field that has none: do not send null.",
	}
	ruleResourceMismatch = check.Rule{
		ID: "login.resource-mismatch", Level: check.Fail, Source: sourceResource,
		Requirement: "resource has the scheme, host, port and path of the server's URL, and adds no final slash. Most clients check this.",
		Fix:         "Set resource to the URL that users type. Behind a proxy, configure the public URL and do not derive it from the request.",
	}
	ruleResourceInexact = check.Rule{
		ID: "login.resource-inexact", Level: check.Review, Source: sourceResource,
		Requirement: "resource is the server's URL to the letter, and not a parent of it. The Go client accepts nothing else.",
		Fix:         "Set resource to exactly the URL that users type, with its whole path.",
	}
	ruleResourceOrigin = check.Rule{
		ID: "login.resource-origin", Level: check.Note, Source: sourceResource,
		Requirement: "resource names the server. The root document may name the whole origin instead.",
		Fix:         "To give this server tokens of its own, serve a document for its path.",
	}
	ruleIssuerMetadata = check.Rule{
		ID: "login.issuer-metadata", Level: check.Fail, Source: sourceDiscovery,
		Requirement: "The first issuer has RFC 8414 or OpenID metadata. Without it, all clients fail or invent an /authorize address.",
		Fix:         "List the issuer's identifier, with its realm or tenant, and not an endpoint. Let anyone read its /.well-known/ documents.",
	}
	ruleIssuerMismatch = check.Rule{
		ID: "login.issuer-mismatch", Level: check.Fail, Source: sourceIssuer,
		Requirement: "The issuer's document names the issuer that was listed. The TypeScript 2.x and Go clients check this.",
		Fix:         "Copy issuer from the issuer's document into authorization_servers, letter for letter, or correct the provider's public URL.",
	}
	ruleIssuerInexact = check.Rule{
		ID: "login.issuer-inexact", Level: check.Review, Source: sourceIssuer,
		Requirement: "The list adds no final slash to the issuer, and the issuer is no {tenantid} template. Clients that compare exactly break.",
		Fix:         "List the issuer without the slash, serving the document yourself if the SDK adds one. On Entra, list one tenant's issuer.",
	}
	ruleCodeFlow = check.Rule{
		ID: "login.code-flow", Level: check.Fail, Source: "OAuth 2.1, section 4.1",
		Requirement: "The issuer offers the code response type, the only one that most clients use.",
		Fix:         "Turn on the authorization code flow, and list code in response_types_supported.",
	}
	ruleMachineOnly = check.Rule{
		ID: "login.machine-only", Level: check.Note, Source: "RFC 6749, section 4.4",
		Requirement: "The issuer can log a person in. With client_credentials alone, only a client that holds a secret gets a token.",
		Fix:         "If people are to use the server, turn on the authorization code flow.",
	}
	ruleInsecure = check.Rule{
		ID: "login.insecure-url", Level: check.Fail, Source: "MCP, Authorization: Communication Security",
		Requirement: "Off loopback, every URL of a login is https. The Go and TypeScript 2.x clients refuse another, by their source.",
		Fix:         "Configure the public https URL, or have the proxy send X-Forwarded-Proto. On a test network, pass --allow-http.",
	}
	rulePKCE = check.Rule{
		ID: "login.pkce", Level: check.Fail, Source: sourcePKCE,
		Requirement: "The issuer's PKCE methods include S256. The TypeScript and Go clients use no other.",
		Fix:         "Turn on PKCE with S256 at the identity provider.",
	}
	rulePKCEAbsent = check.Rule{
		ID: "login.pkce-absent", Level: check.Review, Source: sourcePKCE,
		Requirement: "The issuer lists its PKCE methods. The Go client stops if it does not, as MCP tells every client to.",
		Fix:         "List S256 in code_challenge_methods_supported. If the provider cannot, put an issuer of your own in front of it.",
	}
	ruleRegistration = check.Rule{
		ID: "login.no-registration", Level: check.Note, Source: "MCP, Authorization: Client Registration",
		Requirement: "The issuer offers dynamic registration or client-id documents. Otherwise only clients with a client id can log in.",
		Fix:         "Turn on one of the two, or tell users how to get a client id.",
	}
	ruleNotChecked = check.Rule{
		ID: "login.not-checked", Level: check.Review, Source: sourceOwn,
		Requirement: "Each document of the login is at an address that dryfit may request.",
		Fix:         "Run without --same-origin, or serve the document under /.well-known/ at a public https name.",
	}
)

// The rules on what a login means for the rest of a check.
var (
	RuleToolsUnchecked = check.Rule{
		ID: "login.tools-unchecked", Level: check.Review, Source: sourceOwn,
		Requirement: "The lists behind a login are read. No waiver turns this into a pass.",
		Fix:         "Send a credential with --header-env NAME=VARIABLE, or check a saved list with --tools FILE. For the login alone, pass --login-only.",
	}
	RuleOnly = check.Rule{
		ID: "login.only", Level: check.Note, Source: sourceOwn,
		Requirement: "A report of --login-only says that it does not cover the tools.",
		Fix:         "To check the tools too, use --header-env or --tools.",
	}
	RuleNotAsked = check.Rule{
		ID: "login.not-asked", Level: check.Review, Source: sourceOwn,
		Requirement: "A target of --login-only asks for a login.",
		Fix:         "If the server should be protected, turn its login on. If not, check it without --login-only.",
	}
	RuleNotAdvertised = check.Rule{
		ID: "login.not-advertised", Level: check.Note, Source: sourceDiscovery,
		Requirement: "A server that takes a credential advertises a login. If not, each user must configure a header.",
		Fix:         "To let clients log in by themselves, serve resource metadata.",
	}
	RuleCredentialRefused = check.Rule{
		ID: "login.credential-refused", Level: check.Fail, Source: "RFC 6750, section 3.1",
		Requirement: "The server accepts the credential of --header-env.",
		Fix:         "Check that the variable holds the header's whole value, with its scheme, and that it is current and meant for this server.",
	}
)

// LoginRules returns every rule about a login.
func LoginRules() []check.Rule {
	return append(walkRules(), RuleToolsUnchecked, RuleOnly, RuleNotAsked, RuleNotAdvertised, RuleCredentialRefused)
}

func walkRules() []check.Rule {
	return []check.Rule{
		ruleChallengeStatus, ruleChallengeForm, ruleNoPointer, rulePointer, ruleUnreadable, ruleContentType, ruleLoginRedirect,
		ruleResourceMissing, ruleField, ruleResourceMismatch, ruleResourceInexact, ruleResourceOrigin,
		ruleIssuerMetadata, ruleIssuerMismatch, ruleIssuerInexact, ruleCodeFlow, ruleMachineOnly, ruleInsecure,
		rulePKCE, rulePKCEAbsent, ruleRegistration, ruleNotChecked,
	}
}
