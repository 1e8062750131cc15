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
	if !found || scheme == "" || !isLetter(rune(scheme[0])) || !madeOf(scheme, "+-.") {
		return ""
	}
	return strings.ToLower(scheme)
}

func (p *pass) resourceURI(pointer, uri string) {
	_, badEscape := url.PathUnescape(uri)
	switch {
	case schemeOf(uri) == "":
		p.report(&uriInvalid, at(pointer), says("is not a URI: it does not start with a valid scheme"))
	case strings.ContainsFunc(uri, unicode.IsControl):
		p.report(&uriInvalid, at(pointer), says("is not a URI: it holds a control character"))
	case badEscape != nil || !madeOf(uri, "-._~:/?#[]@!$&'()*+,;=%"):
		p.report(&uriUnescaped, at(pointer), says("holds a character that is not percent-encoded"))
	}
}

func (p *pass) uriTemplate(pointer, template string) {
	if len(template) > maxTemplate {
		text := check.Textf("is longer than the limit of %d KiB", maxTemplate>>10)
		p.report(&templateInvalid, at(pointer), worded(text))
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
		p.report(&templateVariable, at(pointer), says("has a hyphen in a variable's name"))
	default:
		p.report(&templateInvalid, at(pointer), says("is not an RFC 6570 URI template"))
	}
}

func (p *pass) iconURI(pointer, uri string) {
	switch schemeOf(uri) {
	case "https", "http", "data":
	case "":
		p.report(&uriInvalid, at(pointer), says("is not a URI: it does not start with a valid scheme"))
	default:
		p.report(&iconScheme, at(pointer), says("has a scheme that clients must refuse"))
	}
}
