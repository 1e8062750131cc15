package safehttp

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func isRedirect(reply *http.Response) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, reply.StatusCode) && reply.Header.Get("Location") != ""
}

// follow returns the target of a redirect, or the reason not to go there.
func (c *Client) follow(req Request, reply *http.Response, hops int) (*url.URL, error) {
	status, location := reply.StatusCode, reply.Header.Get("Location")
	if len(location) > MaxURL {
		return nil, final(RuleRedirectRefused.At(nowhere, "a %d redirect has a Location longer than the limit of 8 KiB", status))
	}
	target, err := req.URL.Parse(location)
	switch {
	case err != nil:
		return nil, final(RuleRedirectRefused.At(nowhere, "a %d redirect has a Location that is not a valid URL", status))
	case isLoginPage(target) && !isLoginPage(req.URL):
		return nil, final(RuleCredentials.At(nowhere, "a %d redirect leads to a login page, so credentials are required", status))
	case c.origin.IsHTTPS() && target.Scheme == "http":
		return nil, final(RuleRedirectInsecure.At(nowhere, "a %d redirect leads from https: to plain http:, and was not followed", status))
	case !c.origin.Holds(target):
		return nil, final(RuleRedirectOrigin.At(nowhere, "a %d redirect leaves the origin for %s, and was not followed",
			status, c.origin.Difference(target)))
	case req.Avoid != nil && req.Avoid(target):
		return nil, final(RuleRedirectRefused.At(nowhere,
			"a %d redirect leads to what may be a registration or posting endpoint, and was not followed", status))
	case req.Once:
		return nil, final(RuleRedirectRefused.At(nowhere,
			"a %d redirect was not followed, since the request may have been acted on", status))
	case hops == maxRedirects:
		return nil, final(RuleRedirectLimit.At(nowhere, "the redirects go on past the limit of %d", maxRedirects))
	case req.Method == http.MethodGet:
		return target, nil
	case status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect:
		return nil, final(RuleRedirectRefused.At(nowhere,
			"a %d redirect would turn the %s into a GET, and was not followed", status, req.Method))
	case !samePath(target, req.URL):
		return nil, final(RuleRedirectRefused.At(nowhere,
			"a %d redirect sends the %s to another path, and was not followed", status, req.Method))
	}
	return target, nil
}

// samePath reports whether two paths differ by a final slash at most.
func samePath(a, b *url.URL) bool {
	return strings.TrimSuffix(a.EscapedPath(), "/") == strings.TrimSuffix(b.EscapedPath(), "/")
}

func isLoginPage(u *url.URL) bool {
	if query := u.Query(); query.Has("redirect_uri") || query.Has("SAMLRequest") {
		return true
	}
	if strings.Contains(u.Path, "/.well-known/") { // the metadata of an issuer such as /login/oauth
		return false
	}
	words := []string{"login", "signin", "sign-in", "sign_in", "sso", "sso-api", "authorize"}
	return slices.ContainsFunc(strings.Split(strings.ToLower(u.Path), "/"), func(segment string) bool {
		return slices.Contains(words, segment)
	})
}
