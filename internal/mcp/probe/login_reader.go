package probe

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	maxDocument = 1 << 20
	typeJSON    = "application/json"
)

// state is what came of asking for a document.
type state int

const (
	// found is a JSON object.
	found state = iota
	// absent is a 4xx status, which clients pass over.
	absent
	// blocked is a reply at which most clients give up, such as HTML or a 500.
	blocked
	// unreachable means that no other address of the origin would fare better.
	unreachable
	// moved is a redirect to another origin.
	moved
	// withheld means that the address was not requested.
	withheld
)

// reply is the answer at one address.
type reply struct {
	state    state
	document jsondoc.Value
	// isMislabelled means that the document came under another type than JSON's.
	isMislabelled bool
	// isGuarded means that a login or a web page stands in the document's place.
	isGuarded bool
	// cause says why there is no document.
	cause check.Text
}

// reader makes every request of a walk, and so holds the limits on leaving the origin.
type reader struct {
	LoginServer
	sameOrigin bool
	// named holds the clients of other origins: the pointer's and the issuer's.
	named []*safehttp.Client
}

func (r *reader) close() {
	for _, client := range r.named {
		client.Close()
	}
}

// get asks for the document at an absolute address.
func (r *reader) get(ctx context.Context, address *url.URL) reply {
	address = r.withoutTargetQuery(address)
	request := safehttp.Request{Method: http.MethodGet, URL: address, Accept: typeJSON}
	isRefused := isEndpoint
	if !r.isHome(address) {
		isRefused = func(u *url.URL) bool { return !isWellKnown(u) || r.holdsSecret(u) }
	}
	avoided := false
	request.Avoid = func(u *url.URL) bool {
		avoided = isRefused(u)
		return avoided
	}
	client, refusal := r.clientFor(address)
	if client == nil {
		return reply{state: withheld, cause: refusal}
	}

	var got reply
	head, err := client.Patient().Do(ctx, request, func(resp *safehttp.Response) (err error) {
		got, err = readDocument(resp)
		return err
	})
	switch {
	case err == nil:
		return got
	case avoided:
		return reply{state: withheld, cause: check.Textf("it redirects to a path that may be more than metadata")}
	}
	return failure(head.Status, err)
}

func (r *reader) isHome(address *url.URL) bool { return r.Client.Origin().Holds(address) }

// clientFor returns the client that may request the address, or else why none may.
func (r *reader) clientFor(address *url.URL) (*safehttp.Client, check.Text) {
	origin, err := safehttp.OriginOf(address)
	switch {
	case r.isHome(address):
		return r.Client, check.Text{}
	case r.sameOrigin:
		return nil, check.Textf("it is on another origin, and the check was told to stay on this one")
	case err != nil, !isWellKnown(address):
		return nil, check.Textf("it is on another origin, where only /.well-known/ paths are requested")
	case r.holdsSecret(address):
		return nil, check.Textf("it is on another origin, and its address repeats a secret of the target")
	}
	for _, client := range r.named {
		if client.Origin() == origin {
			return client, check.Text{}
		}
	}
	client, allowed := r.Client.Named(origin)
	if !allowed {
		return nil, check.Textf("through a proxy, only https: host names are followed to another origin")
	}
	r.named = append(r.named, client)
	return client, check.Text{}
}

func (r *reader) holdsSecret(address *url.URL) bool {
	return r.Secrets.Hide(address.String()) != address.String()
}

// withoutTargetQuery drops the parameters that a server has copied from the target's URL.
func (r *reader) withoutTargetQuery(address *url.URL) *url.URL {
	own := r.URL.Query()
	kept := slices.DeleteFunc(strings.Split(address.RawQuery, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		name, err := url.QueryUnescape(name)
		return err != nil || own.Has(name) || r.Secrets.Hide(parameter) != parameter
	})
	cleaned := *address
	cleaned.RawQuery = strings.Join(kept, "&")
	return &cleaned
}

// isWellKnown reports whether a path is below /.well-known/, with nothing in it by
// which a server could resolve it to another place.
func isWellKnown(u *url.URL) bool {
	isPlain := path.Clean(u.Path) == strings.TrimSuffix(u.Path, "/") && !strings.ContainsAny(u.Path, `\;%?#`)
	return isPlain && strings.Contains(u.Path, "/.well-known/")
}

// isEndpoint reports whether a path ends as the endpoints of an issuer usually do.
func isEndpoint(u *url.URL) bool {
	names := []string{"authorize", "auth", "token", "register", "reg", "revoke", "logout", "jwks", "jwks.json"}
	return !strings.Contains(u.Path, "/.well-known/o") && slices.Contains(names, strings.ToLower(path.Base(u.Path)))
}

// isInsecure reports whether u is plain http: where that is not allowed.
func (r *reader) isInsecure(u *url.URL) bool {
	origin, err := safehttp.OriginOf(u)
	return err == nil && !origin.IsHTTPS() && !origin.IsLoopback() && !r.AllowHTTP
}

// parseAbsolute returns an http or https URL without a user name, or nil.
func parseAbsolute(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || len(text) > safehttp.MaxURL {
		return nil
	}
	if _, err := safehttp.OriginOf(u); err != nil {
		return nil
	}
	return u
}

func readDocument(resp *safehttp.Response) (reply, error) {
	body, err := io.ReadAll(io.LimitReader(resp, maxDocument+1))
	if err != nil {
		return reply{}, err
	}
	if len(body) > maxDocument {
		return reply{state: blocked, cause: check.Textf("the document passes the limit of 1 MiB")}, nil
	}
	document, err := resp.ParseJSON(body)
	switch {
	case err != nil && resp.MediaType == "text/html":
		return reply{}, safehttp.WebPageFault()
	case err != nil:
		return reply{}, err
	case document.Kind() != jsondoc.Object:
		return reply{state: blocked, cause: check.Textf("the JSON is %s, not an object", document.Kind())}, nil
	}
	return reply{state: found, document: document, isMislabelled: resp.MediaType != typeJSON}, nil
}

// failure sorts the error of a request by what a client would do next.
func failure(status int, err error) reply {
	fault, isFault := errors.AsType[*safehttp.Fault](err)
	if !isFault {
		return reply{state: unreachable, cause: check.Textf("the run was interrupted")}
	}
	cause, asksForLogin := fault.Finding.Message, fault.Breaks(safehttp.RuleCredentials)
	switch {
	case fault.OutOfReach:
		return reply{state: withheld, cause: cause}
	case status == 0, fault.Breaks(safehttp.RuleRateLimit):
		return reply{state: unreachable, cause: cause}
	case fault.Breaks(safehttp.RuleRedirectOrigin):
		return reply{state: moved, cause: check.Textf("a %d redirect leads to another origin", status)}
	case status/100 == 4 && asksForLogin:
		return reply{state: absent, isGuarded: true, cause: check.Textf("HTTP %d, so it is behind the login", status)}
	case status/100 == 4:
		return reply{state: absent, cause: cause}
	case status/100 == 3 && asksForLogin:
		return reply{state: blocked, isGuarded: true, cause: check.Textf("a %d redirect leads to a login page", status)}
	}
	return reply{state: blocked, isGuarded: asksForLogin || fault.Breaks(safehttp.RuleWebPage), cause: cause}
}
