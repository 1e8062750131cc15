// Package mock serves MCP servers that have one plain tool and an odd exchange. Each is
// described by data in the folder fixtures, and real clients and dryfit get the same ones.
package mock

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed fixtures/*.yaml
var files embed.FS

// The ways in which a server carries its messages.
const (
	JSON  = "json"  // Streamable HTTP, in the body of each reply
	Event = "event" // Streamable HTTP, on a stream for each reply
	Old   = "old"   // HTTP+SSE
	Line  = "line"  // stdio
)

// Fixture describes servers, one for each of its steps, ways and values.
type Fixture struct {
	// Trait is the row of the exchange table that the fixture measures, with {way} for
	// the way. Fixtures that share one are neighbours, and must agree.
	Trait string
	// Name is for a fixture that measures no row, and only tries dryfit's verdict.
	Name string
	// Ways lists how messages are carried. The default is [JSON].
	Ways []string

	Bend `yaml:",inline"`
	// And holds further bends, each of which applies at all of its steps.
	And []Bend
	// Field is a JSON pointer into the result, which gets each of Values in turn.
	// The value "missing" removes it. The trait is named after both.
	Field  string
	Values []any

	// Session is the form of a session id, with {n} for a number. Without it there is none.
	Session string
	// Revisions lists those that initialize knows, newest last. The default is all four.
	Revisions []string
	// Modern is "only" or "too" for a server that speaks 2026-07-28. A step of that
	// revision implies the first.
	Modern string
	// Challenge makes the server refuse every request with this WWW-Authenticate. {pointer}
	// is the address of its metadata, which is a well-known one only if WellKnown is set.
	Challenge string
	WellKnown bool `yaml:"wellKnown"`

	// Varies lists the clients for which a race decides, so that the truth is "unknown".
	Varies []string
	// Slow means that the clients keep their own time limits, which takes minutes.
	Slow bool
}

// Bend is a departure from a plain server's reply.
type Bend struct {
	// At lists the steps whose replies are bent. "all" stands for every POST.
	At []string
	// If and Unless restrict the bend to requests that have, or that lack, one of these
	// headers. "*" is any value, "offer" is the revision of initialize, and "id" the request's.
	If, Unless map[string]string

	// Error replaces the result with a JSON-RPC error of this code.
	Error int
	// Set and Drop change the message at JSON pointers. {id} in a string is the request's id.
	Set  map[string]any
	Drop []string
	// Text replaces the message's text, of which {message} and {indented} are two forms.
	Text *string
	// Body replaces the whole body, and has the same placeholders.
	Body *string
	// Before is a message that goes first.
	Before string

	Status int
	// Type is the Content-Type. An empty one is left out.
	Type *string
	// Headers are added. {n} is a new number, and {url} the server's own address.
	Headers map[string]string
	// Encoding is the Content-Encoding, which is applied if it is a known one.
	Encoding string
	// Redirect is a suffix of the path, or "origin". Status is that of the redirect.
	Redirect string

	// Ask is the method of a request that the server sends first, and waits to have answered.
	// It is sent only to a client with the capability Needs, and with OnGet on the GET stream.
	Ask, Needs string
	OnGet      bool `yaml:"onGet"`
	// Resume sends only an event id, and the response on the GET that resumes the stream.
	Resume bool

	// Delay is in seconds. Hang never answers, Hold leaves the body open, and Reset hangs up.
	Delay             float64
	Hang, Hold, Reset bool
}

// Case is one server of a fixture.
type Case struct {
	Fixture
	// ID is unique, and is what -run matches.
	ID        string
	Step, Way string
}

// Cases returns every case, in the order of the files.
func Cases() ([]Case, error) {
	names, _ := fs.Glob(files, "fixtures/*.yaml") // the pattern is well formed
	var cases []Case
	seen := map[string]int{}
	for _, name := range names {
		data, _ := files.ReadFile(name) // it was just listed
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		var fixtures []Fixture
		if err := decoder.Decode(&fixtures); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, fixture := range fixtures {
			for _, c := range fixture.cases() {
				c.ID = strings.TrimSuffix(path.Base(name), ".yaml") + ":" + c.ID
				if seen[c.ID]++; seen[c.ID] > 1 {
					c.ID += fmt.Sprintf("#%d", seen[c.ID])
				}
				cases = append(cases, c)
			}
		}
	}
	return cases, nil
}

func (f Fixture) cases() []Case {
	var cases []Case
	for _, valued := range f.withEachValue() {
		for _, way := range orElse(f.Ways, JSON) {
			for _, step := range orElse(f.At, "all") {
				c := Case{Fixture: valued, Step: step, Way: way}
				c.At = []string{step}
				c.Trait = strings.ReplaceAll(c.Trait, "{way}", way)
				c.ID = cmp.Or(c.Trait, c.Name) + "@" + step
				if way != JSON && !strings.HasPrefix(c.Trait, way+".") {
					c.ID += "/" + way
				}
				if strings.HasPrefix(step, "modern-") {
					c.Modern = cmp.Or(c.Modern, "only")
				}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func orElse(list []string, only string) []string {
	if len(list) == 0 {
		return []string{only}
	}
	return list
}

func (f Fixture) withEachValue() []Fixture {
	if f.Field == "" {
		return []Fixture{f}
	}
	var fixtures []Fixture
	for _, value := range f.Values {
		valued := f
		valued.Trait = cmp.Or(f.Trait, f.Field+"="+kindOf(value))
		if value == "missing" {
			valued.Drop = []string{"/result" + f.Field}
		} else {
			valued.Set = map[string]any{"/result" + f.Field: value}
		}
		fixtures = append(fixtures, valued)
	}
	return fixtures
}

// kindOf names the kind of a value as the traits of fields do.
func kindOf(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int, float64:
		return "number"
	case map[string]any:
		return "object"
	case []any:
		if len(value) == 0 {
			return "[]"
		}
		return "array"
	}
	if value == "missing" {
		return "missing"
	}
	return "string"
}

// bends returns the case's own bend, and then the further ones.
func (c Case) bends() []Bend { return append([]Bend{c.Bend}, c.And...) }

// bendsAt reports whether a bend names a step, of either era.
func (c Case) bendsAt(step string) bool {
	return slices.ContainsFunc(c.bends(), func(b Bend) bool {
		return slices.Contains(b.At, step) || slices.Contains(b.At, "modern-"+step)
	})
}
