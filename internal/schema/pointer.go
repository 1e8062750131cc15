package schema

import (
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
)

// maxPath is the length in bytes past which a path loses its start.
const maxPath = 240

// Token returns a name as a step of a JSON Pointer, sanitized and cut as names are.
func Token(name string) string {
	// One name can be in thousands of findings, and sanitizing a long one is slow.
	if longest := utf8.UTFMax * check.MaxName; len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "…"
	}
	return strings.ReplaceAll(strings.ReplaceAll(check.Name(name).String(), "~", "~0"), "/", "~1")
}

// Path joins the steps that lead to a place, given a way to climb from there to
// the root. A long path keeps its end, which says the most.
func Path[T any](place *T, up func(*T) (step string, parent *T)) string {
	path := ""
	for place != nil {
		var step string
		step, place = up(place)
		if path != "" && len(path)+len(step) > maxPath {
			return "/…" + path
		}
		path = step + path
	}
	return path
}
