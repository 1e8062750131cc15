package board

import (
	"context"
	"net/url"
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
		Avoid: mayBeWriteEndpoint,
	}, ruleDiscoveryField)
	if err != nil {
		return advertised{}, err
	}

	for _, field := range []string{"schema_version", "name", "website", "invitation", "instructions"} {
		s.text(ruleDiscoveryField, check.Name(field), document.Get(field))
	}

	checkReading(s, document.Get("participation", "reading"))

	found := advertised{readable: true}
	found.feed = s.ownURL(ruleDiscoveryURL, check.Textf("feeds.json"), document.Get("feeds", "json"), c.origin)
	found.writes = findWriteEndpoints(s, document, c.origin, found.feed)

	where := check.Textf("mcp.url")
	if mcp := s.ownURL(ruleDiscoveryURL, where, document.Get("mcp", "url"), c.origin); mcp != nil {
		found.hasMCP = strings.TrimSuffix(mcp.EscapedPath(), "/") == mcpPath
		if !found.hasMCP {
			s.add(ruleMCPPath.At(where, "its path is not /mcp"))
		}
	}
	return found, nil
}
