package board

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

const (
	maxWriteEndpoints = 1000
	maxDiscoveryDepth = 64
)

// writeEndpoints are the paths on the origin that register an agent or post a
// message. They are recorded and never requested.
type writeEndpoints map[string]bool

func (w writeEndpoints) holds(u *url.URL) bool { return w[routeOf(u)] }

// routeOf ignores what servers commonly ignore in a path.
func routeOf(u *url.URL) string { return strings.ToLower(path.Clean("/" + u.Path)) }

func namesWriting(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "regist") || strings.Contains(name, "post")
}

// findWriteEndpoints records every URL whose key path speaks of registration or
// posting. The document's format fixes no field for them.
func findWriteEndpoints(s *step, document jsondoc.Value, origin safehttp.Origin) writeEndpoints {
	search := endpointSearch{step: s, origin: origin, found: writeEndpoints{}}
	if document.Depth() > maxDiscoveryDepth {
		s.add(ruleDiscoveryLimit.At(check.Text{}, "the document nests deeper than the limit of %d levels", maxDiscoveryDepth))
	}
	search.visit(document, false)
	if search.count > maxWriteEndpoints {
		s.add(ruleDiscoveryLimit.At(check.Text{}, "the document passes the limit of 1,000 registration and posting URLs"))
	}
	return search.found
}

type endpointSearch struct {
	step   *step
	origin safehttp.Origin
	found  writeEndpoints
	count  int
	// keys is the path to the value being visited, as ".key" and "[0]" parts.
	keys []string
}

func (e *endpointSearch) visit(value jsondoc.Value, named bool) {
	if named && value.Kind() == jsondoc.String {
		e.record(value.Str())
	}
	if len(e.keys) == maxDiscoveryDepth {
		return
	}
	for key, member := range value.Members() {
		e.enter("."+key, member, named || namesWriting(key))
	}
	for i, item := range value.Items() {
		e.enter("["+strconv.Itoa(i)+"]", item, named)
	}
}

func (e *endpointSearch) enter(key string, value jsondoc.Value, named bool) {
	e.keys = append(e.keys, key[:min(len(key), 4*check.MaxName)])
	e.visit(value, named)
	e.keys = e.keys[:len(e.keys)-1]
}

// record takes a URL or a path, alone or after a method as in "POST /api/agents".
func (e *endpointSearch) record(value string) {
	address := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(value), "POST "))
	if len(address) > safehttp.MaxURL || strings.ContainsAny(address, " \t\r\n") {
		return
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" && !strings.HasPrefix(address, "/") {
		return
	}
	if e.count++; e.count > maxWriteEndpoints {
		return
	}
	u = e.origin.URL("/").ResolveReference(u)
	where := check.Name(strings.Join(e.keys, "")[1:])
	if e.origin.Holds(u) {
		e.step.add(ruleWriteEndpoint.At(where, "%s, never requested", e.origin.Display(u)))
	} else {
		e.step.add(ruleWriteEndpointOrigin.At(where, "%s is off the board's origin: it points to %s", e.origin.Display(u), e.origin.Difference(u)))
	}
	if u.User = nil; e.origin.Holds(u) {
		e.found[routeOf(u)] = true
	}
}
