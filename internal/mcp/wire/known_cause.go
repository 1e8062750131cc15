package wire

import (
	"strings"

	"github.com/dryfit/dryfit/check"
)

// knownCause words the cause behind an error's message, which itself must not be shown.
// With zod 4, one type that JSON Schema lacks makes the whole tool list fail.
func knownCause(said string) check.Text {
	switch {
	case said == "Date cannot be represented in JSON Schema":
		return check.Textf("zod cannot list a date: write `z.iso.datetime()` in place of `z.date()`")
	case strings.HasSuffix(said, " cannot be represented in JSON Schema"):
		return check.Textf("zod cannot list a type, such as a bigint, a set, a map " +
			"or a transformed result: use a string, a number, an array or a record")
	}
	return check.Text{}
}
