package check

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxName is the most characters that [Name] keeps.
	MaxName = 128
	// MaxText is the most characters that any [Text] holds.
	MaxText = 512

	// scanWindow bounds the work spent on one string, in bytes.
	scanWindow = 16 << 10
	// scanMargin is dropped from the end of a full window, because a secret
	// that the window cut in two would no longer be recognised.
	scanMargin = 256
)

// Text is one bounded line with no control character and no secret in a common
// form. Only this package can fill one, so text from a server or an adapter
// cannot reach a report without passing the sanitizer.
type Text struct{ s string }

// constant accepts only untyped string constants from other packages, which
// keeps remote text out of format strings.
type constant string

// Name sanitizes an untrusted name and cuts it to [MaxName] characters.
func Name(untrusted string) Text { return sanitize(untrusted, MaxName) }

// Line sanitizes an untrusted message and cuts it to [MaxText] characters.
func Line(untrusted string) Text { return sanitize(untrusted, MaxText) }

// Textf formats like [fmt.Sprintf], from a constant format. A Text, an integer,
// a float or a bool is used as it is; any other argument goes through [Name].
func Textf(format constant, args ...any) Text {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case Text, int, int64, uint64, float64, bool:
			safe[i] = arg
		default:
			safe[i] = Name(fmt.Sprint(arg))
		}
	}
	return Text{cut(printable(fmt.Sprintf(string(format), safe...)), MaxText)}
}

// Join puts the non-empty texts on one line, with separator between them.
func Join(texts []Text, separator constant) Text {
	parts := make([]string, 0, len(texts))
	for _, text := range texts {
		if !text.IsZero() {
			parts = append(parts, text.s)
		}
	}
	return Text{cut(printable(strings.Join(parts, string(separator))), MaxText)}
}

// String returns the text.
func (t Text) String() string { return t.s }

// IsZero reports whether the text is empty.
func (t Text) IsZero() bool { return t.s == "" }

// Equal reports whether two texts are the same.
func (t Text) Equal(other Text) bool { return t == other }

// MarshalText makes a Text a string in JSON.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.s), nil }

// UnmarshalText reads a Text back, through [Line].
func (t *Text) UnmarshalText(data []byte) error {
	*t = Line(string(data))
	return nil
}

// sanitize strips first, so that an invisible character cannot disguise a
// secret, and cuts last, so that a cut cannot leave half of one.
func sanitize(s string, limit int) Text {
	if len(s) <= scanWindow {
		// A copy, so that a short name does not keep a large reply in memory.
		return Text{strings.Clone(cut(Redact(printable(s)), limit))}
	}
	s = Redact(printable(s[:scanWindow]))
	s = strings.ToValidUTF8(s[:max(0, len(s)-scanMargin)], "")
	return Text{cut(s+"…", limit)}
}

// printable turns line breaks and tabs into spaces, and drops everything else
// that a terminal would obey or a reader would not see.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsGraphic(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, s)
}

func cut(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}
