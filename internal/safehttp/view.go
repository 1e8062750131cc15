package safehttp

import (
	"net/http"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/safehttp/internal/sealed"
)

// Challenge is a reply that may ask for a login: a 401, a 403 or a redirect that
// was not followed. Its strings are the server's, and must not be shown as they are.
type Challenge struct {
	Status int
	// Header holds the WWW-Authenticate lines, joined by commas.
	Header string
	// Renamed is the name, in lower case, that a gateway has given to that header.
	Renamed string
}

// Watching returns a view of the client that passes each [Challenge] to watch,
// on the goroutine of the request. A view shares the client's connections, and
// needs no closing.
func (c *Client) Watching(watch func(Challenge)) *Client {
	view := *c
	view.watch = watch
	return &view
}

// Sending returns a view of the client that adds headers to its requests, and
// drops them at a redirect to another path. Only package credential can fill them.
func (c *Client) Sending(headers sealed.Headers) *Client {
	view := *c
	view.credential = headers
	return &view
}

// reportChallenge tells the watcher of a refusal that may ask for a login.
func (c *Client) reportChallenge(reply *http.Response) {
	const name = "www-authenticate"
	status := reply.StatusCode
	mayAsk := status == http.StatusUnauthorized || status == http.StatusForbidden || status/100 == 3
	if c.watch == nil || !mayAsk {
		return
	}
	challenge := Challenge{Status: status, Header: strings.Join(reply.Header.Values(name), ", ")}
	var renamed []string
	for key := range reply.Header {
		if key := strings.ToLower(key); strings.HasSuffix(key, "-"+name) {
			renamed = append(renamed, key)
		}
	}
	if len(renamed) > 0 {
		challenge.Renamed = slices.Min(renamed)
	}
	c.watch(challenge)
}

// Counting returns a view of the client that tells count of each part of a body
// that is read, by its decoded size. An error from count fails the read. Calls may overlap.
func (c *Client) Counting(count func(bytes int) error) *Client {
	view := *c
	view.count = count
	return &view
}
