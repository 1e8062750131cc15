package board

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	maxWriteEndpoints = 1000
	maxDiscoveryDepth = 64
)

// writeEndpoints are the paths on the origin that register an agent or post a
// message. They are never requested, so the feed and /mcp are not among them.
type writeEndpoints map[string]bool

func (w writeEndpoints) holds(u *url.URL) bool { return w[routeOf(u)] }

// routeOf ignores what servers commonly ignore in a path.
func routeOf(u *url.URL) string { return strings.ToLower(path.Clean("/" + u.Path)) }

// mayBeWriteEndpoint judges an address by its path alone, and errs on the safe side.
func mayBeWriteEndpoint(u *url.URL) bool {
	route := routeOf(u)
	if strings.HasPrefix(route, "/.well-known/") {
		return false
	}
	return path.Ext(route) != ".json" || namesWriting(route) || strings.Contains(route, "regist") || strings.Contains(route, "post")
}

var writingWords = []string{"register", "registration", "signup", "post", "posting", "write"}

// namesWriting reports whether a key has a whole word for registration or posting.
func namesWriting(key string) bool {
	previous := ""
	for _, word := range keyWords(key) {
		signUp := previous == "sign" && word == "up"
		if signUp || slices.Contains(writingWords, word) {
			return true
		}
		previous = word
	}
	return false
}

// keyWords splits a key in snake, kebab or camel case into lower-case words.
func keyWords(key string) []string {
	var spaced strings.Builder
	letters := []rune(key)
	for i, letter := range letters {
		afterLower := i > 0 && unicode.IsLower(letters[i-1])
		beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if unicode.IsUpper(letter) && (afterLower || beforeLower) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(letter))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// findWriteEndpoints records the URLs under a key that names registration or posting,
// at the top level or below participation or endpoints. The document's format fixes
// no field for them. feed may be nil.
func findWriteEndpoints(s *step, document jsondoc.Value, origin safehttp.Origin, feed *url.URL) writeEndpoints {
	search := endpointSearch{step: s, origin: origin, found: writeEndpoints{}, reads: []string{mcpPath}}
	if feed != nil {
		search.reads = append(search.reads, routeOf(feed))
	}
	if document.Depth() > maxDiscoveryDepth {
		s.add(ruleDiscoveryLimit.At(check.Text{}, "the document nests deeper than the limit of %d levels", maxDiscoveryDepth))
	}
	for key, member := range document.Members() {
		named := namesWriting(shortKey(key))
		if named || key == "participation" || key == "endpoints" {
			search.enter("."+key, member, named)
		}
	}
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
	// reads are the routes that the check reads, whatever else they do.
	reads []string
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
		e.enter("."+key, member, named || namesWriting(shortKey(key)))
	}
	for i, item := range value.Items() {
		e.enter("["+strconv.Itoa(i)+"]", item, named)
	}
}

func (e *endpointSearch) enter(key string, value jsondoc.Value, named bool) {
	e.keys = append(e.keys, shortKey(key))
	e.visit(value, named)
	e.keys = e.keys[:len(e.keys)-1]
}

// shortKey bounds the work and the memory that one key can cost.
func shortKey(key string) string { return key[:min(len(key), 4*check.MaxName)] }

// record takes a URL or a path, alone or after a method as in "POST /api/agents".
func (e *endpointSearch) record(value string) {
	address := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(value), "POST "))
	if len(address) > safehttp.MaxURL || strings.ContainsAny(address, " \t\r\n") {
		return
	}
	u, err := url.Parse(address)
	if err != nil || (u.Host == "" && !strings.HasPrefix(address, "/")) {
		return
	}
	e.count++
	if e.count > maxWriteEndpoints {
		return
	}
	u = e.origin.URL("/").ResolveReference(u)
	where := check.Name(strings.Join(e.keys, "")[1:])
	isRead := slices.Contains(e.reads, routeOf(u))
	switch {
	case !e.origin.Holds(u):
		e.step.add(ruleWriteEndpointOrigin.At(where, "%s is off the board's origin: it points to %s", e.origin.Display(u), e.origin.Difference(u)))
	case isRead:
		e.step.add(ruleWriteEndpoint.At(where, "%s, which is also the feed or /mcp, and is only read", e.origin.Display(u)))
	default:
		e.step.add(ruleWriteEndpoint.At(where, "%s, never requested", e.origin.Display(u)))
	}
	u.User = nil
	if e.origin.Holds(u) && !isRead {
		e.found[routeOf(u)] = true
	}
}
