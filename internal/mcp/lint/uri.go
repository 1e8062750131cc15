package lint

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/yosida95/uritemplate/v3"

	"github.com/dryfit/dryfit/check"
)

// maxTemplate is the limit on a URI template, in bytes.
const maxTemplate = 64 << 10

// schemeOf returns the scheme of a URI in lower case, or "" if it has none.
// net/url is no judge of URIs: it refuses "db://users:all" and allows spaces.
func schemeOf(uri string) string {
	scheme, _, found := strings.Cut(uri, ":")
	if !found || scheme == "" || !IsLetter(rune(scheme[0])) || !MadeOf(scheme, "+-.") {
		return ""
	}
	return strings.ToLower(scheme)
}

func (j *judge) resourceURI(pointer, uri string) {
	_, badEscape := url.PathUnescape(uri)
	switch {
	case schemeOf(uri) == "":
		j.report(&uriInvalid, pointer, check.Textf("is not a URI: it does not start with a valid scheme"))
	case strings.ContainsFunc(uri, unicode.IsControl):
		j.report(&uriInvalid, pointer, check.Textf("is not a URI: it holds a control character"))
	case badEscape != nil || !MadeOf(uri, "-._~:/?#[]@!$&'()*+,;=%"):
		j.report(&uriUnescaped, pointer, check.Textf("holds a character that is not percent-encoded"))
	}
}

func (j *judge) uriTemplate(pointer, template string) {
	if len(template) > maxTemplate {
		j.report(&templateInvalid, pointer, check.Textf("is longer than the limit of %d KiB", maxTemplate>>10))
		return
	}
	// The library refuses an apostrophe, which a URI may hold.
	parses := func(replacements ...string) bool {
		_, err := uritemplate.New(strings.NewReplacer(append(replacements, "'", "!")...).Replace(template))
		return err == nil
	}
	switch {
	case parses():
	case parses("-", "_"):
		j.report(&templateVariable, pointer, check.Textf("has a hyphen in a variable's name"))
	default:
		j.report(&templateInvalid, pointer, check.Textf("is not an RFC 6570 URI template"))
	}
}

func (j *judge) iconURI(pointer, uri string) {
	switch schemeOf(uri) {
	case "https", "http", "data":
	case "":
		j.report(&uriInvalid, pointer, check.Textf("is not a URI: it does not start with a valid scheme"))
	default:
		j.report(&iconScheme, pointer, check.Textf("has a scheme that clients must refuse"))
	}
}
