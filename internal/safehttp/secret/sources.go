package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys"
)

// settings are query parameters that choose what a server offers. Their values
// are words of its tool names, which must read the same with and without them.
var settings = strings.Fields("transport transporttype toolset toolsets tool tools features categories mode format version")

// plainWords matches what a person types to choose something, such as eu-west-1.
var plainWords = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:(?:[A-Z]?[a-z]{2,})+\d?|[A-Z]+|[a-z]?\d{1,4})`
	return regexp.MustCompile(`^` + word + `(?:[-_,.:/ ]` + word + `)*$`)
})

// loosePassword finds the password of an address that is no valid URL: one whose password is
// not escaped, or one for MySQL.
var loosePassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w[\w+]*://[^\s:/]*:(\S+)@|^\w+:(\S+)@tcp\(`)
})

// secretHints make even a plain word a secret, when they are part of its parameter's name.
var secretHints = strings.Fields("key token secret pass pw auth sig code cred session jwt bearer")

// maxNesting bounds the search through arguments that hold shell strings that hold JSON.
const maxNesting = 12

// WithURL adds the password, the masked path segments and the query values of u, except
// for plain words that select something.
func (s Set) WithURL(u *url.URL) Set { return s.withURL(u, maxNesting) }

func (s Set) withURL(u *url.URL, depth int) Set {
	password, _ := u.User.Password()
	values := []string{password}
	if isKey(u.User.Username()) {
		values = append(values, u.User.Username())
	}
	for _, segment := range safehttp.MaskedSegments(u) {
		values = append(values, readingsOf(segment)...)
		if _, value, found := strings.Cut(segment, "="); found {
			values = append(values, readingsOf(value)...)
		}
	}
	for parameter := range strings.SplitSeq(u.RawQuery, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		if strings.Trim(value, "=") == "" { // a bare key, perhaps with padding
			name, value = "", parameter
		}
		readings := readingsOf(value)
		words := strings.Split(readings[0], ",")
		switch name = strings.ToLower(name); {
		case slices.Contains(settings, name) && !slices.ContainsFunc(words, isKey):
		case selects(name, readings[0]):
			s.selectors = slices.Concat(s.selectors, readings)
		default:
			values = append(values, readings...)
			s = s.and(secretsIn(name, readings[0], depth-1))
		}
	}
	return s.With(values...)
}

// selects reports whether a query value is plain words, under a name that suggests no secret.
// A name of one or two letters could mean anything.
func selects(name, value string) bool {
	isHinted := func(hint string) bool { return strings.Contains(name, hint) }
	if len(name) <= 2 || slices.ContainsFunc(secretHints, isHinted) {
		return false
	}
	return isPlain(value)
}

// isPlain reports whether text is words that a person could have chosen.
func isPlain(text string) bool { return plainWords().MatchString(text) && !isKey(text) }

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
		pieces := strings.FieldsFunc(strings.TrimRight(bare, "="), func(r rune) bool { return r == '.' || r == ',' })
		parts = append(parts, slices.DeleteFunc(pieces, isPlain)...)
	}
	return s.with(shortestDeclared, declared).With(parts...)
}

// WithArguments adds what looks secret among a command's arguments or NAME=value variables:
// values that are named like a secret, keys, and the secrets of URLs. It looks inside shell
// strings and JSON too.
func (s Set) WithArguments(words []string) Set { return s.and(secretsAmong(words, maxNesting)) }

// WithInherited is [Set.WithArguments] for variables that were not set for the server's sake.
// One may hold prose, such as the commit message "auth: add pagination", whose words are no secrets.
func (s Set) WithInherited(variables []string) Set {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		found := secretsIn(name, value, maxNesting)
		if !IsName(name) && strings.Contains(value, " ") && !strings.ContainsAny(value, "{=") {
			found.values = slices.DeleteFunc(found.values, plainWords().MatchString)
		}
		s = s.and(found)
	}
	return s
}

func (s Set) and(other Set) Set {
	s.selectors = slices.Concat(s.selectors, other.selectors)
	if other.IsEmpty() {
		return s
	}
	return s.with(0, other.values)
}

// secretsAmong takes a flag, a header's name or a scheme for the name of the word after it.
func secretsAmong(words []string, depth int) (found Set) {
	name := ""
	for _, word := range words {
		found = found.and(secretsIn(name, word, depth))
		isFlag := strings.HasPrefix(word, "-") || strings.HasSuffix(word, ":")
		switch {
		case strings.EqualFold(word, "Bearer"):
			name = "token"
		case isFlag:
			name = strings.TrimSuffix(word, ":")
		default:
			name = ""
		}
	}
	return found
}

// secretsIn returns the secrets in a value, which stands under a name or under "".
func secretsIn(name, value string, depth int) (found Set) {
	value = strings.TrimSpace(value)
	// PWD is named like a password, and is a folder.
	if len(value) < shortest || depth == 0 || name == "PWD" || name == "OLDPWD" {
		return found
	}
	if document, err := jsondoc.Parse([]byte(value)); err == nil && strings.ContainsAny(value[:1], "{[") {
		return secretsInJSON(name, document, depth-1)
	}
	if IsName(name) {
		found = found.With(Set{}.WithHeaderValues(value).values...)
	}
	address, err := url.Parse(value)
	inner, assigned := cutAssignment(value)
	words := sys.ShellWords(value)
	if (err != nil || address.Host == "") && strings.Contains(value, "@") {
		if match := loosePassword().FindStringSubmatch(value); match != nil {
			found = found.With(match[1:]...)
		}
	}
	switch {
	case err == nil && address.Host != "" && !strings.Contains(value, " "):
		return found.withURL(address, depth)
	case assigned != "":
		found = found.and(secretsIn(inner, assigned, depth-1))
	case len(words) != 1 || !isBareKey(value):
	case isCamelCase(value):
		found.selectors = append(found.selectors, value)
	default:
		found = found.With(value)
	}
	if !slices.Equal(words, []string{value}) {
		found = found.and(secretsAmong(words, depth-1))
	}
	return found
}

func secretsInJSON(name string, value jsondoc.Value, depth int) Set {
	found := secretsIn(name, value.Str(), depth)
	for key, member := range value.Members() {
		found = found.and(secretsInJSON(key, member, depth))
	}
	for _, item := range value.Items() {
		found = found.and(secretsInJSON(name, item, depth))
		if strings.HasPrefix(item.Str(), "-") || strings.HasPrefix(name, "-") {
			name = item.Str() // a flag names the next argument alone
		}
	}
	return found
}

// cutAssignment splits NAME=value or "Name: value". The value is empty if text is neither.
func cutAssignment(text string) (name, value string) {
	at := strings.IndexAny(text, "=: \"'")
	if at <= 0 || !strings.ContainsAny(text[at:at+1], "=:") || strings.Trim(text[at:], "=") == "" {
		return "", ""
	}
	return text[:at], text[at+1:]
}

// isBareKey reports whether a word is a key by its form. A path or a host's name is none.
func isBareKey(word string) bool {
	isPath := strings.ContainsAny(word, `/\.`)
	return check.Redact(word) != word || (!isPath && safehttp.IsTokenLike(word))
}

// isCamelCase tells a long name, such as getPullRequestComments, from a key.
func isCamelCase(word string) bool {
	isMixed := word != strings.ToLower(word) && word != strings.ToUpper(word)
	return isMixed && plainWords().MatchString(word) && check.Redact(word) == word
}

// IsName reports whether a variable, a flag or a header is named like a secret.
func IsName(name string) bool {
	assignment := name + "=x"
	return !strings.Contains(name, "=") && check.Redact(assignment) != assignment
}
