// Package secret hides the values that dryfit was given for a target wherever a
// server repeats them. check.Redact knows secrets by their form; a [Set] knows
// them by their value.
package secret

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
)

const (
	// Mark stands in place of a secret.
	Mark = "[redacted]"
	// shortest is the fewest characters of a secret. Shorter values occur by chance.
	shortest = 8
	// shortestDeclared is the same for a value that the user has called a credential.
	shortestDeclared = 4
	// shortestStub is the fewest bytes that count as the start of a secret before a cut.
	shortestStub = 3
)

// Set holds known secrets. The zero Set is empty, and no method changes a Set.
type Set struct {
	// spellings holds every form of every secret, longest first.
	spellings []string
	replacer  *strings.Replacer
}

// With returns the set with more secrets. It leaves out values under 8 characters.
func (s Set) With(values ...string) Set { return s.with(shortest, values) }

func (s Set) with(fewestCharacters int, values []string) Set {
	spellings := slices.Clone(s.spellings)
	for _, value := range values {
		if utf8.RuneCountInString(value) >= fewestCharacters && !strings.Contains(Mark, value) {
			spellings = append(spellings, spellingsOf(value)...)
		}
	}
	if len(spellings) == 0 {
		return s
	}
	// A replacer tries its pairs in order, and one secret may begin with another.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	spellings = slices.Compact(spellings)
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, Mark)
	}
	return Set{spellings, strings.NewReplacer(pairs...)}
}

// spellingsOf returns a value as it stands in text, a URL, JSON and a JSON Pointer.
func spellingsOf(value string) []string {
	quoted, _ := json.Marshal(value) // a string always has an encoding
	inJSON, inQuery := string(quoted[1:len(quoted)-1]), url.QueryEscape(value)
	spellings := []string{
		value, inJSON, strings.ReplaceAll(inJSON, "/", `\/`),
		strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
		strings.NewReplacer("~", "~0", "/", "~1").Replace(value),
	}
	for _, escaped := range []string{inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(value)} {
		parts := strings.Split(escaped, "%")
		for i := 1; i < len(parts); i++ {
			parts[i] = strings.ToLower(parts[i][:2]) + parts[i][2:]
		}
		spellings = append(spellings, escaped, strings.Join(parts, "%"), url.QueryEscape(escaped))
	}
	return spellings
}

// IsEmpty reports whether there is nothing to hide.
func (s Set) IsEmpty() bool { return s.replacer == nil }

// Hide replaces each secret in any text with [Mark].
func (s Set) Hide(text string) string {
	if s.IsEmpty() {
		return text
	}
	return s.replacer.Replace(text)
}

// HideText is [Set.Hide] for sanitized text, where a cut may have left the start of a secret.
func (s Set) HideText(text check.Text) check.Text {
	if s.IsEmpty() {
		return text
	}
	parts := strings.Split(text.String(), "…")
	for i := range len(parts) - 1 {
		parts[i] = s.hideStub(parts[i])
	}
	if hidden := s.Hide(strings.Join(parts, "…")); hidden != text.String() {
		return check.Line(hidden)
	}
	return text
}

// hideStub hides the longest end of text that a secret begins with.
func (s Set) hideStub(text string) string {
	for start := 0; start <= len(text)-shortestStub; start++ {
		if slices.ContainsFunc(s.spellings, func(spelling string) bool { return strings.HasPrefix(spelling, text[start:]) }) {
			return text[:start] + Mark
		}
	}
	return text
}

// HideJSON hides the secrets in the strings and keys of valid JSON, however they are escaped.
func (s Set) HideJSON(document string) string {
	var out strings.Builder
	for {
		start := strings.IndexByte(document, '"')
		if start < 0 {
			return out.String() + document
		}
		end := start + 1
		for document[end] != '"' {
			if document[end] == '\\' {
				end++
			}
			end++
		}
		literal := []byte(document[start : end+1])
		var text string
		_ = json.Unmarshal(literal, &text) // the document is valid
		if hidden := s.Hide(text); hidden != text {
			literal, _ = json.Marshal(hidden)
		}
		out.WriteString(document[:start])
		out.Write(literal)
		document = document[end+1:]
	}
}
