package safehttp

import (
	"net/http"
	"strconv"
	"time"
)

// refusal returns the fault of a reply that is not a success, by its likeliest
// cause.
func (r *Response) refusal() error {
	header := r.reply.Header
	challenged := header.Get("Cf-Mitigated") != "" || header.Get("X-Vercel-Mitigated") != "" || header.Get("X-Amzn-Waf-Action") != ""
	if challenged {
		return botWallFault(r.Status)
	}
	if r.Status/100 == 2 {
		return nil
	}
	excerpt := r.Excerpt()
	if err := r.parent.Err(); err != nil {
		return err
	}
	fault := diagnose(r.Status, header, lowered(excerpt))
	fault.Excerpt = excerpt
	return fault
}

func diagnose(status int, header http.Header, body bodyText) *Fault {
	forbidden := status == http.StatusForbidden
	switch {
	case status == http.StatusProxyAuthRequired:
		return proxyLoginFault()
	case status == http.StatusUnauthorized, forbidden && header.Get("WWW-Authenticate") != "":
		return final(RuleCredentials.At(nowhere, "HTTP %d: the server asks for credentials", status))
	case body.isChallenge(), forbidden && body.mentions("captcha", "just a moment", "error code: 1010", "error code: 1020"):
		return botWallFault(status)
	case status == http.StatusMisdirectedRequest,
		(forbidden || status == http.StatusBadRequest) && body.mentions("invalid host", "host header", "host not allowed",
			"host is not allowed", "allowedhosts", "allowed_hosts", "disallowedhost", "blocked host"):
		return final(RuleHostCheck.At(nowhere, "HTTP %d: the server's Host check rejects the name that it was called by", status))
	case forbidden:
		return final(RuleCredentials.At(nowhere, "HTTP 403: access is forbidden without credentials"))
	case status == http.StatusNotAcceptable:
		return final(RuleNotAcceptable.At(nowhere, "HTTP 406: the server rejects the Accept header"))
	case status == http.StatusTooManyRequests:
		fault := final(RuleRateLimit.At(nowhere, "HTTP 429: the server's rate limit refused the request"))
		fault.rateLimitWait = shortWait(header.Get("Retry-After"))
		return fault
	case status == http.StatusBadRequest && body.mentions("http request to an https server", "http request was sent to https port"):
		return final(RuleMalformed.At(nowhere, "HTTP 400: this port speaks https, and the URL says http"))
	case isGatewayStatus(status):
		fault := transient(RuleUnavailable.At(nowhere, "HTTP %d %s", status, http.StatusText(status)))
		fault.pause = pauseFor(header.Get("Retry-After"))
		return fault
	}
	return StatusFault(status)
}

// StatusFault is the fault for a status that has no better explanation.
func StatusFault(status int) *Fault {
	return final(RuleStatus.At(nowhere, "HTTP %d %s", status, http.StatusText(status)))
}

func botWallFault(status int) *Fault {
	return final(RuleBotWall.At(nowhere, "HTTP %d: a bot wall answered with a browser challenge, in place of the server", status))
}

func isGatewayStatus(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

// pauseFor returns the wait that a Retry-After value asks for, within our bounds.
func pauseFor(retryAfter string) time.Duration {
	asked := time.Duration(0)
	if seconds, err := strconv.ParseUint(retryAfter, 10, 16); err == nil || seconds > 0 { // too large a number saturates
		asked = time.Duration(seconds) * time.Second
	} else if date, err := time.ParseInLocation(http.TimeFormat, retryAfter, time.UTC); err == nil {
		asked = time.Until(date)
	}
	return min(max(asked, retryPause), MaxPause)
}
