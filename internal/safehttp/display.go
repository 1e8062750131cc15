package safehttp

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/check"
)

const masked = "***"

// Display returns u as a report may show it: without user name, query or
// fragment, and with token-like path segments masked. An IP address is masked
// too, unless it is the host that the user chose.
func (o Origin) Display(u *url.URL) check.Text { return o.display(u, IsTokenLike) }

// FormerDisplay is [Origin.Display] as it was when short keys were not masked.
// It serves to find a target in an older pin, and must not be shown.
func (o Origin) FormerDisplay(u *url.URL) check.Text { return o.display(u, hasKeyShape) }

func (o Origin) display(u *url.URL, isKey func(string) bool) check.Text {
	prefix := ""
	if u.Host != "" {
		anonymous := *u
		anonymous.User = nil
		shown, err := OriginOf(&anonymous)
		if err != nil {
			return check.Textf("an invalid URL")
		}
		if _, err := netip.ParseAddr(shown.host); err == nil && shown.host != o.host {
			shown.host = masked
		}
		prefix = shown.String()
	}
	segments := strings.Split(u.EscapedPath(), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err != nil || isKey(plain) {
			segments[i] = masked
		}
	}
	return check.Line(prefix + strings.Join(segments, "/"))
}

// MaskedSegments returns the path segments that [Origin.Display] masks, as they are sent.
func MaskedSegments(u *url.URL) []string {
	return slices.DeleteFunc(strings.Split(u.EscapedPath(), "/"), func(segment string) bool {
		plain, err := url.PathUnescape(segment)
		return err == nil && !IsTokenLike(plain)
	})
}

// IsTokenLike reports whether a path segment could be a key. Hosted servers often
// take one there. Words and numbered names, such as "server12", stay readable.
func IsTokenLike(segment string) bool {
	return hasKeyShape(segment) || slices.ContainsFunc(strings.FieldsFunc(segment, isSeparator), isRandom)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// hasKeyShape judges by length and kinds of character. Older pins are keyed by its verdicts.
func hasKeyShape(segment string) bool {
	if strings.ContainsAny(segment, "=;?#") || check.Redact(segment) != segment {
		return true
	}
	// Random text changes between digits, capitals and small letters far more often than words do.
	if len(segment) >= 16 && stretches(segment, unicode.IsDigit)+stretches(segment, unicode.IsUpper) > 3 {
		return true
	}
	for run := range strings.FieldsFuncSeq(segment, isSeparator) {
		numbers, isHex := stretches(run, unicode.IsDigit), strings.Trim(run, "0123456789abcdefABCDEF") == ""
		isLong := len(run) >= 20 || (len(run) >= 16 && numbers > 0) || (len(run) >= 12 && isHex)
		isMixed := numbers > 2 || (len(run) >= 10 && numbers > 1)
		if isLong || isMixed {
			return true
		}
	}
	return false
}

// stretches counts the runs of characters of one class.
func stretches(s string, class func(rune) bool) int {
	return len(strings.FieldsFunc(s, func(r rune) bool { return !class(r) }))
}

// Difference words how u departs from the origin, to follow "points to". It names
// no host, which could be an internal one.
func (o Origin) Difference(u *url.URL) check.Text {
	other, err := OriginOf(u)
	switch {
	case u.User != nil:
		return check.Textf("a URL with a user name")
	case err != nil:
		return check.Textf("something other than an absolute %s URL", o.scheme)
	case other.host == "www."+o.host:
		return check.Textf("the same host with \"www.\" in front")
	case "www."+other.host == o.host:
		return check.Textf("the same host without \"www.\"")
	case other.host != o.host && other.IsLoopback() && !o.IsLoopback():
		return check.Textf("the server's own loopback address")
	case other.host != o.host:
		return check.Textf("another host")
	case other.scheme != o.scheme:
		return check.Textf("%s: instead of %s:", other.scheme, o.scheme)
	}
	return check.Textf("another port")
}
