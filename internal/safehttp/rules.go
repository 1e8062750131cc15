package safehttp

import "github.com/dryfit/dryfit/check"

const (
	sourceReach    = "dryfit: a target must be reachable"
	sourceBoundary = "dryfit's privacy boundary"
	sourceLimits   = "dryfit's limits"
)

// The rules that any HTTP exchange can break. Their wording avoids the words
// that a scan for leaked credentials looks for.
var (
	RuleDNS = check.Rule{
		ID: "net.dns", Level: check.Fail, Source: sourceReach,
		Requirement: "The host name resolves.",
		Fix:         "Check the spelling of the host and its DNS record. Behind a proxy, pass --proxy: proxy variables are not read.",
	}
	RuleRefused = check.Rule{
		ID: "net.refused", Level: check.Fail, Source: sourceReach,
		Requirement: "The host accepts a connection.",
		Fix:         "Start the server, and check the port and any firewall.",
	}
	RuleTLS = check.Rule{
		ID: "net.tls", Level: check.Fail, Source: "RFC 9110, section 4.3.4",
		Requirement: "The server speaks TLS 1.2 or later, with a trusted, current certificate for its name.",
		Fix:         "Serve a current certificate for this name, with its whole chain. For a private CA, pass --ca-file.",
	}
	RuleTimeout = check.Rule{
		ID: "net.timeout", Level: check.Fail, Source: sourceReach,
		Requirement: "Each request is answered in full within the time limit.",
		Fix:         "A free host may be waking, which takes about a minute: try --timeout 90s.",
	}
	RuleReset = check.Rule{
		ID: "net.reset", Level: check.Fail, Source: sourceReach,
		Requirement: "The connection lasts until the reply is complete.",
		Fix:         "Look in the server's log for a crash, and in any proxy for a size or time limit.",
	}
	RuleProxy = check.Rule{
		ID: "net.proxy", Level: check.Fail, Source: sourceReach,
		Requirement: "The proxy that --proxy names connects to the target without credentials.",
		Fix:         "Check the address given to --proxy, and that the proxy lets this host through.",
	}
	RuleMalformed = check.Rule{
		ID: "http.malformed", Level: check.Fail, Source: "RFC 9112",
		Requirement: "The server speaks HTTP/1.1.",
		Fix:         "Check that the URL's scheme and port are those of the HTTP server.",
	}
	RuleStatus = check.Rule{
		ID: "http.status", Level: check.Fail, Source: "RFC 9110, section 15",
		Requirement: "A valid read is answered with status 200.",
		Fix:         "Check that the server routes this path and method, and look in its log for the cause.",
	}
	RuleUnavailable = check.Rule{
		ID: "http.unavailable", Level: check.Fail, Source: "RFC 9110, section 15.6",
		Requirement: "The server behind a gateway answers, at the latest on a second attempt.",
		Fix:         "A free host may be waking, which takes about a minute: try again with --timeout 90s. Otherwise start the server behind the gateway.",
	}
	RuleRateLimit = check.Rule{
		ID: "http.rate-limit", Level: check.Fail, Source: "RFC 6585, section 4",
		Requirement: "The few requests of one check are not rate-limited.",
		Fix:         "Try again later, or raise the rate limit for the address that the check comes from.",
	}
	RuleCredentials = check.Rule{
		ID: "http.credentials", Level: check.Fail, Source: sourceBoundary,
		Requirement: "Reading needs no credentials, unless an MCP server advertises a login or is given one with --header-env.",
		Fix:         "Let this endpoint be read without a login.",
	}
	RuleBotWall = check.Rule{
		ID: "http.bot-wall", Level: check.Fail, Source: sourceReach,
		Requirement: "No browser challenge stands before an endpoint that is meant for programs.",
		Fix:         "Exempt this path from the CDN's bot protection: no agent can pass a browser challenge.",
	}
	RuleHostCheck = check.Rule{
		ID: "http.host-check", Level: check.Fail, Source: "RFC 9110, section 15.5.20",
		Requirement: "The server accepts its own public host name.",
		Fix:         "Add the public name to the server's allowed hosts (its DNS rebinding protection), or have the proxy send a Host that it allows.",
	}
	RuleNotAcceptable = check.Rule{
		ID: "http.not-acceptable", Level: check.Fail, Source: "RFC 9110, section 15.5.7",
		Requirement: "The server accepts the Accept header that the protocol prescribes.",
		Fix:         "Parse Accept as a list of types, and make sure that no proxy rewrites or drops it.",
	}
	RuleRedirectOrigin = check.Rule{
		ID: "http.redirect-origin", Level: check.Fail, Source: sourceBoundary,
		Requirement: "A redirect stays on the origin.",
		Fix:         "Answer on this origin, or run the check against the final address.",
	}
	RuleRedirectInsecure = check.Rule{
		ID: "http.redirect-insecure", Level: check.Fail, Source: sourceBoundary,
		Requirement: "No redirect leads from https to http.",
		Fix:         "Have the proxy send X-Forwarded-Proto and the server trust it, or serve the path both with and without a trailing slash.",
	}
	RuleRedirectRefused = check.Rule{
		ID: "http.redirect-refused", Level: check.Fail, Source: sourceBoundary,
		Requirement: "A POST is redirected only by 307 or 308, to its own path with or without a trailing slash. No redirect leads to an endpoint that changes state.",
		Fix:         "Answer at this path without a redirect, or run the check against the final address.",
	}
	RuleRedirectLimit = check.Rule{
		ID: "http.redirect-limit", Level: check.Fail, Source: sourceLimits,
		Requirement: "A request is redirected at most 5 times.",
		Fix:         "Remove the loop. A proxy and the server often disagree on a trailing slash.",
	}
	RuleSizeLimit = check.Rule{
		ID: "http.size-limit", Level: check.Fail, Source: sourceLimits,
		Requirement: "A reply has at most 256 KiB of headers and 16 MiB of decoded body.",
		Fix:         "Send less in one reply: split a long list into pages.",
	}
	RuleEncoding = check.Rule{
		ID: "http.encoding", Level: check.Fail, Source: "RFC 9110, section 12.5.3",
		Requirement: "A body is plain or valid gzip, which is all that the request accepts.",
		Fix:         "Have the server or CDN compress only as the request's Accept-Encoding allows.",
	}
	RuleWebPage = check.Rule{
		ID: "http.web-page", Level: check.Fail, Source: sourceReach,
		Requirement: "The URL is an endpoint for programs, and not a web page.",
		Fix:         "Check the URL, and that no catch-all route serves the web site at this path.",
	}
	RuleJSON = check.Rule{
		ID: "http.json", Level: check.Fail, Source: "RFC 8259",
		Requirement: "A JSON body is exactly one value in UTF-8, nested at most 512 levels deep.",
		Fix:         "Send one JSON value, with nothing before or after it.",
	}
)

// Rules returns the rules that a [Fault] can name.
func Rules() []check.Rule {
	return []check.Rule{
		RuleDNS, RuleRefused, RuleTLS, RuleTimeout, RuleReset, RuleProxy,
		RuleMalformed, RuleStatus, RuleUnavailable, RuleRateLimit, RuleCredentials, RuleBotWall, RuleHostCheck, RuleNotAcceptable,
		RuleRedirectOrigin, RuleRedirectInsecure, RuleRedirectRefused, RuleRedirectLimit,
		RuleSizeLimit, RuleEncoding, RuleWebPage, RuleJSON,
	}
}
