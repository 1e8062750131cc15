package secret

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// escapeStarts are the bytes that can begin the escaped form of another.
	escapeStarts = `%\~`
	// shortestStub is the fewest bytes that count as the start of a secret before a cut.
	shortestStub = 3
	// longestEscape is the length of a character that JSON writes as \uXXXX.
	longestEscape = 6
)

// spelling returns how many bytes at the start of text spell the secret, or 0. A server may
// escape any character and leave the next as it is, so each is matched by itself.
func spelling(text, secret string, mayBeCut bool) int {
	if strings.HasPrefix(text, secret) {
		return len(secret)
	}
	at := 0
	for rest := secret; rest != ""; {
		if at == len(text) {
			return 0
		}
		meant, width := unescape(text[at:], rest[0])
		char, charWidth := utf8.DecodeRuneInString(text[at:])
		switch {
		case width > 0 && strings.HasPrefix(rest, meant):
			at, rest = at+width, rest[len(meant):]
		case text[at] == rest[0], at > 0 && standsFor(text[at], rest[0]):
			at, rest = at+1, rest[1:]
		case at > 0 && !unicode.IsGraphic(char) && !unicode.IsSpace(char):
			at += charWidth // a reader would not see it
		case mayBeCut && len(secret)-len(rest) >= shortestStub:
			return cutAt(text, at)
		default:
			return 0
		}
	}
	return at
}

// unescape returns what the escape at the start of text means, and its length or 0.
// Of two readings it takes the one that gives the expected byte.
func unescape(text string, expected byte) (meant string, width int) {
	switch {
	case strings.HasPrefix(text, "~0"):
		return "~", 2
	case strings.HasPrefix(text, "~1"), strings.HasPrefix(text, `\/`):
		return "/", 2
	case text[0] == '\\':
		if char, _, rest, err := strconv.UnquoteChar(text, '"'); err == nil {
			return string(char), len(text) - len(rest)
		}
	case text[0] == '%':
		// In a URL within a URL, the percent sign is itself escaped.
		digits := hex.EncodeToString([]byte{expected})
		for _, escape := range []string{"%" + digits, "%25" + digits} {
			if strings.EqualFold(text[:min(len(text), len(escape))], escape) {
				return string([]byte{expected}), len(escape)
			}
		}
	}
	return "", 0
}

// standsFor reports whether a server may have put one sign for another: a plus and a space
// swap in a query, and a name gets a dash or an underscore for what it may not hold.
func standsFor(sent, given byte) bool {
	return strings.IndexByte("+ -_", sent) >= 0 && strings.IndexByte("+ /", given) >= 0
}

// cutAt returns the place of an ellipsis that stands at an offset or within an escape there, or 0.
func cutAt(text string, at int) int {
	before, _, isCut := strings.Cut(text[at:min(len(text), at+longestEscape+len("…"))], "…")
	if isCut && (before == "" || strings.IndexByte(escapeStarts, before[0]) >= 0) {
		return at + len(before)
	}
	return 0
}
