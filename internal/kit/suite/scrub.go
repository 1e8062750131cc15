package suite

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
)

const (
	redacted = "[redacted]"
	// shortestSecret keeps a value such as "1" from being hunted through a message.
	shortestSecret = 4

	maxMetadataValues = 64
	maxMetadataDepth  = 3
)

// scrubber takes out of an adapter's text what package check cannot know about:
// local paths, the fake agent's output, and the configuration's own secrets.
type scrubber struct {
	hidden []hidden // longest first, since one path may hold another
}

type hidden struct {
	text, label string
	isPath      bool
}

// fakeOutput matches the fake agent's line, with or without its marker. Each form
// starts with a literal, which keeps the search through a long text fast.
var fakeOutput = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{regexp.MustCompile(Marker + `\{.*`), regexp.MustCompile(`\{\\*"argv\\*":.*`)}
})

func newScrubber() *scrubber {
	s := &scrubber{}
	s.hidePath(os.TempDir(), "<temp>")
	s.hidePath("/tmp", "<temp>") // in use even where TMPDIR names another folder
	if home, err := os.UserHomeDir(); err == nil {
		s.hidePath(home, "<home>")
	}
	return s
}

// hidePath hides a path in each spelling that an error message may give it.
func (s *scrubber) hidePath(path, label string) {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	for _, path := range []string{absolute, resolved} {
		if path == "" || path == filepath.Dir(path) {
			continue
		}
		slashed := filepath.ToSlash(path)
		for _, spelling := range []string{
			path, slashed, strings.ReplaceAll(path, `\`, `\\`), (&url.URL{Path: slashed}).EscapedPath(),
			url.QueryEscape(path), strings.ReplaceAll(url.QueryEscape(path), "+", "%20"),
		} {
			s.add(hidden{spelling, label, true})
		}
	}
}

// hideSecrets hides the strings that a JSON value holds under a secret's name.
func (s *scrubber) hideSecrets(value any, secret bool) {
	switch value := value.(type) {
	case string:
		if secret && len(value) >= shortestSecret {
			s.add(hidden{value, redacted, false})
		}
	case []any:
		for i, item := range value {
			s.hideSecrets(item, secret || followsSecretFlag(value, i))
		}
	case map[string]any:
		for key, member := range value {
			s.hideSecrets(member, secret || namesSecret(key))
		}
	}
}

// namesSecret asks the redactor about the end of a key, which is what decides.
func namesSecret(key string) bool {
	return strings.HasSuffix(check.Redact(key[max(0, len(key)-check.MaxName):]+"=x"), redacted)
}

func followsSecretFlag(list []any, i int) bool {
	if i == 0 {
		return false
	}
	flag, _ := list[i-1].(string)
	return strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && namesSecret(flag)
}

func (s *scrubber) add(h hidden) {
	if !slices.Contains(s.hidden, h) {
		s.hidden = append(s.hidden, h)
		slices.SortStableFunc(s.hidden, func(a, b hidden) int { return cmp.Compare(len(b.text), len(a.text)) })
	}
}

func (s *scrubber) line(text string) check.Text { return check.Line(s.scrub(text)) }
func (s *scrubber) name(text string) check.Text { return check.Name(s.scrub(text)) }

func (s *scrubber) scrub(text string) string {
	for _, form := range fakeOutput() {
		text = form.ReplaceAllLiteralString(text, "<output of the fake agent>")
	}
	for _, h := range s.hidden {
		text = h.replaceIn(text)
	}
	return text
}

// replaceIn leaves a path alone where it is the start of a longer name, as /tmp is
// of /tmpl.
func (h hidden) replaceIn(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, h.text)
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case h.isPath && after != "" && 'a' <= after[0] && after[0] <= 'z':
			out.WriteString(h.text)
		default:
			out.WriteString(h.label)
		}
		text = after
	}
}

// metadata returns a bounded, scrubbed copy of a JSON object.
func (s *scrubber) metadata(facts map[string]any) map[string]any {
	budget := maxMetadataValues
	var bound func(value any, depth int, secret bool) any
	bound = func(value any, depth int, secret bool) any {
		budget--
		switch value.(type) {
		case nil, bool:
			return value
		}
		if secret {
			return redacted
		}
		switch value := value.(type) {
		case string:
			return s.name(value).String()
		case []any:
			list := []any{}
			for i := 0; i < len(value) && budget > 0 && depth < maxMetadataDepth; i++ {
				list = append(list, bound(value[i], depth+1, followsSecretFlag(value, i)))
			}
			return list
		case map[string]any:
			object := map[string]any{}
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if budget > 0 && depth < maxMetadataDepth {
					object[s.name(key).String()] = bound(value[key], depth+1, namesSecret(key))
				}
			}
			return object
		}
		return value
	}
	return bound(facts, 0, false).(map[string]any)
}
