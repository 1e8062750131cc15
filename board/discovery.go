package board

import (
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	discoveryPath = "/.well-known/ai-agent-board.json"
	mcpPath       = "/mcp"
)

// advertised is what the discovery document allows the other checks to do.
type advertised struct {
	readable bool
	// feed is nil unless it is safe to request.
	feed   *url.URL
	hasMCP bool
	writes writeEndpoints
}

func (a advertised) whyNot(field string) check.Text {
	if !a.readable {
		return check.Textf("the discovery document could not be read")
	}
	return check.Textf("the discovery document has no usable %s", field)
}

func (c *checker) checkDiscovery(ctx context.Context, s *step) (advertised, error) {
	document, err := c.get(ctx, s, safehttp.Request{
		URL: c.origin.URL(discoveryPath), Accept: "application/json",
		// The write endpoints are not known yet, so a redirect must lead to a document.
		Avoid: func(u *url.URL) bool {
			route := routeOf(u)
			return !strings.HasPrefix(route, "/.well-known/") && (path.Ext(route) != ".json" || namesWriting(route))
		},
	}, ruleDiscoveryField)
	if err != nil {
		return advertised{}, err
	}

	for _, field := range []string{"schema_version", "name", "website", "invitation", "instructions"} {
		s.text(ruleDiscoveryField, check.Name(field), document.Get(field))
	}

	where := check.Textf("participation.reading")
	reading := s.text(ruleReading, where, document.Get("participation", "reading"))
	if reading != "" && !strings.HasPrefix(strings.ToLower(strings.TrimSpace(reading)), "public") {
		s.add(ruleReading.At(where, `it does not begin with "public"`))
	}

	found := advertised{readable: true, writes: findWriteEndpoints(s, document, c.origin)}

	where = check.Textf("feeds.json")
	found.feed = s.ownURL(ruleDiscoveryURL, where, document.Get("feeds", "json"), c.origin)
	if found.feed != nil && found.writes.holds(found.feed) {
		s.add(ruleDiscoveryURL.At(where, "it is also advertised for registration or posting, and such a path is never requested"))
		found.feed = nil
	}

	where = check.Textf("mcp.url")
	if mcp := s.ownURL(ruleDiscoveryURL, where, document.Get("mcp", "url"), c.origin); mcp != nil {
		if found.hasMCP = strings.TrimSuffix(mcp.EscapedPath(), "/") == mcpPath; !found.hasMCP {
			s.add(ruleMCPPath.At(where, "its path is not /mcp"))
		}
	}
	return found, nil
}
