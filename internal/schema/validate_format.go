package schema

import (
	"encoding/json"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// The parts of the formats, as the ajv-formats package reads them.
const (
	datePart  = `\d{4}-\d\d-\d\d`
	timePart  = `([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)`
	labelPart = `[a-z\d]([a-z\d-]*[a-z\d])?`
	atomPart  = "[\\w!#$%&'*+/=?^`{|}~-]+"
	uriPart   = `([\w.~!$&'()*+,;=:@/?-]|%[\da-f]{2})`
	// Brackets stand only around an address of IPv6, and there is one fragment at most.
	uriRest = `(//\[[\da-f:.]+\])?` + uriPart + `*(#` + uriPart + `*)?`
)

var formatPatterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	compiled := map[string]*regexp.Regexp{}
	for name, source := range map[string]string{
		"date":          datePart,
		"time":          timePart,
		"date-time":     datePart + `[t\s]` + timePart,
		"duration":      `(?-i)P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)`,
		"uuid":          `(urn:uuid:)?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`,
		"email":         atomPart + `(\.` + atomPart + `)*@(` + labelPart + `\.)+` + labelPart,
		"hostname":      labelPart + `(\.` + labelPart + `)*\.?`,
		"uri":           `[a-z][a-z\d+.-]*:` + uriRest,
		"uri-reference": `([a-z][a-z\d+.-]*:)?` + uriRest,
		"byte":          `([a-z\d+/]{4})*([a-z\d+/]{2}==|[a-z\d+/]{3}=)?`,
	} {
		compiled[name] = regexp.MustCompile(`(?i)^(` + source + `)$`)
	}
	return compiled
})

// unreadFormats are those that Ajv asserts and this package does not.
var unreadFormats = []string{
	"iso-time", "iso-date-time", "url", "uri-template", "regex",
	"json-pointer", "json-pointer-uri-fragment", "relative-json-pointer",
}

// hasFormat judges a value as Ajv does, which ignores a format that it does not know.
func hasFormat(value any, format string) verdict {
	if digits, isNumber := value.(json.Number); isNumber && (format == "int32" || format == "int64") {
		n, _ := digits.Float64()
		return verdictOf(n == math.Trunc(n) && (format == "int64" || (n >= math.MinInt32 && n <= math.MaxInt32)))
	}
	text, isString := value.(string)
	pattern := formatPatterns()[format]
	switch {
	case !isString:
		return valid
	case slices.Contains(unreadFormats, format):
		return unknown
	case pattern != nil && !pattern.MatchString(text):
		return invalid
	}
	switch format {
	case "date", "date-time":
		_, err := time.ParseInLocation(time.DateOnly, text[:len(time.DateOnly)], time.UTC)
		return verdictOf(err == nil)
	case "duration":
		return verdictOf(text != "P" && !strings.HasSuffix(text, "T"))
	case "ipv4", "ipv6":
		address, err := netip.ParseAddr(text)
		return verdictOf(err == nil && address.Zone() == "" && address.Is4() == (format == "ipv4"))
	}
	return valid
}
