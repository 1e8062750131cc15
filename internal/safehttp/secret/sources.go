package secret

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// settings are query parameters that choose what a server offers. Their values
// are words of its tool names, which must read the same with and without them.
var settings = strings.Fields("transport transporttype toolset toolsets tool tools features categories mode format version")

// schemaWords give a schema its meaning, so hiding one would hide a breaking change.
const schemaWords = "description additionalProperties properties required dependencies definitions exclusiveMinimum exclusiveMaximum"

// WithURL adds the query values, the password and the masked path segments of u.
func (s Set) WithURL(u *url.URL) Set {
	password, _ := u.User.Password()
	values := []string{password}
	for _, segment := range safehttp.MaskedSegments(u) {
		values = append(values, readingsOf(segment)...)
		if _, value, found := strings.Cut(segment, "="); found {
			values = append(values, readingsOf(value)...)
		}
	}
	for parameter := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		if strings.Trim(value, "=") == "" { // a bare key, perhaps with padding
			value = parameter
		}
		readings := readingsOf(value)
		isSetting := slices.Contains(settings, strings.ToLower(name)) && !slices.ContainsFunc(strings.Split(readings[0], ","), isKey)
		if !isSetting && !strings.Contains(schemaWords, value) {
			values = append(values, readings...)
		}
	}
	return s.With(values...)
}

// isKey leaves out plain tool names, which can be long enough to pass for a key.
func isKey(word string) bool { return safehttp.IsTokenLike(word) && !strings.Contains(word, "_") }

// readingsOf returns a part of a URL decoded, with "+" read both ways, and as it
// is sent. One that does not decode has only the last.
func readingsOf(escaped string) []string {
	inQuery, err := url.QueryUnescape(escaped)
	if err != nil {
		return []string{escaped}
	}
	inPath, _ := url.PathUnescape(escaped)
	return []string{inQuery, inPath, escaped}
}

// WithHeaderValues adds credentials as they are sent in headers: each whole and
// without its scheme, and the parts of a Basic pair, a cookie or a JWT.
func (s Set) WithHeaderValues(values ...string) Set {
	var declared, parts []string
	for _, value := range values {
		scheme, bare, hasScheme := strings.Cut(value, " ")
		if !hasScheme {
			bare = value
		}
		bare = strings.TrimSpace(bare)
		declared = append(declared, value, bare)
		if pair, err := base64.StdEncoding.DecodeString(bare); err == nil && strings.EqualFold(scheme, "Basic") {
			user, password, _ := strings.Cut(string(pair), ":")
			parts = append(parts, string(pair), user, password)
		}
		for field := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" ;,", r) }) {
			_, assigned, _ := strings.Cut(field, "=")
			parts = append(parts, strings.Trim(assigned, `"`))
		}
		parts = append(parts, strings.Split(strings.TrimRight(bare, "="), ".")...)
	}
	return s.with(shortestDeclared, declared).With(parts...)
}

// WithArguments adds what looks secret among a command's arguments or NAME=value
// variables: values that are named like a secret, keys, and the secrets of URLs.
func (s Set) WithArguments(words []string) Set {
	previous := ""
	for _, word := range words {
		name, value := previous, word
		if i := strings.IndexAny(word, "=:"); i >= 0 && !strings.HasPrefix(word[i:], "://") {
			name, value = word[:i], strings.TrimSpace(word[i+1:])
		}
		withoutScheme := value[strings.LastIndexByte(value, ' ')+1:] // such as Bearer
		u, err := url.Parse(value)
		switch {
		case IsName(previous) && strings.HasPrefix(previous, "-"):
			s = s.With(word)
		case name != previous && IsName(name):
			s = s.With(value, withoutScheme)
		case err == nil && u.Host != "":
			s = s.WithURL(u)
		case check.Redact(value) != value, !strings.ContainsAny(value, `/\. `) && safehttp.IsTokenLike(value):
			s = s.With(value, withoutScheme)
		}
		previous = word
	}
	return s
}

// IsName reports whether a variable, a flag or a header is named like a secret.
func IsName(name string) bool {
	assignment := name + "=x"
	return !strings.Contains(name, "=") && check.Redact(assignment) != assignment
}
