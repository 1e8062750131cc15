// Package secret hides the values that dryfit was given for a target wherever a
// server repeats them. check.Redact knows secrets by their form; a [Set] knows
// them by their value.
package secret

import (
	"cmp"
	"encoding/json"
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
)

// schemaWords give a schema its meaning, so hiding one would hide a breaking change.
const schemaWords = "description additionalProperties properties required dependencies " +
	"definitions exclusiveMinimum exclusiveMaximum"

// Set holds known secrets. The zero Set is empty, and no method changes a Set.
type Set struct {
	// values are longest first, since one secret may begin with another.
	values []string
	// selectors are plain words that select something, and are no secrets.
	selectors []string
}

// With returns the set with more secrets. It leaves out values under 8 characters.
func (s Set) With(values ...string) Set { return s.with(shortest, values) }

func (s Set) with(fewestCharacters int, values []string) Set {
	s.values = slices.Clone(s.values)
	for _, value := range values {
		for _, form := range []string{value, strings.TrimRight(value, "=")} { // padding is optional
			isLong := utf8.RuneCountInString(form) >= fewestCharacters
			if isLong && !strings.Contains(Mark, form) && !strings.Contains(schemaWords, form) {
				s.values = append(s.values, form)
			}
		}
	}
	slices.SortFunc(s.values, func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
	s.values = slices.Compact(s.values)
	return s
}

// WithSelectors also hides the plain words that select something, such as "production". A pin that
// names no era may hold [Mark] in their place.
func (s Set) WithSelectors() Set { return s.With(s.selectors...) }

// IsEmpty reports whether there is nothing to hide.
func (s Set) IsEmpty() bool { return len(s.values) == 0 }

// Hide replaces each secret with [Mark], however much of it is escaped for a URL, JSON or a
// JSON Pointer.
func (s Set) Hide(text string) string { return s.hide(text, false) }

func (s Set) hide(text string, mayBeCut bool) string {
	var out strings.Builder
	done := 0
	for at := 0; at < len(text) && !s.IsEmpty(); {
		length := s.lengthAt(text[at:], mayBeCut)
		if length == 0 {
			at++
			continue
		}
		out.WriteString(text[done:at] + Mark)
		at += length
		done = at
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// lengthAt returns the length of the secret that text starts with, or 0.
func (s Set) lengthAt(text string, mayBeCut bool) int {
	isEscape := strings.IndexByte(escapeStarts, text[0]) >= 0
	for _, value := range s.values {
		if isEscape || text[0] == value[0] {
			if length := spelling(text, value, mayBeCut); length > 0 {
				return length
			}
		}
	}
	return 0
}

// HideText is [Set.Hide] for sanitized text, where a cut may have left the start of a secret.
func (s Set) HideText(text check.Text) check.Text {
	if hidden := s.hide(text.String(), true); hidden != text.String() {
		return check.Line(hidden)
	}
	return text
}

// HideError is [Set.HideText] for an error, which keeps its causes.
func (s Set) HideError(err error) error {
	return &hiddenError{err, s.hide(err.Error(), true)}
}

type hiddenError struct {
	cause   error
	message string
}

func (e *hiddenError) Error() string { return e.message }
func (e *hiddenError) Unwrap() error { return e.cause }

// HideJSON hides the secrets in the strings and keys of valid JSON, which stays valid.
func (s Set) HideJSON(document string) string {
	if s.IsEmpty() {
		return document
	}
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
		out.WriteString(document[:start])
		out.WriteString(s.hideLiteral(document[start : end+1]))
		document = document[end+1:]
	}
}

func (s Set) hideLiteral(literal string) string {
	text := literal[1 : len(literal)-1]
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal([]byte(literal), &text) // the document is valid
	}
	hidden := s.Hide(text)
	if hidden == text {
		return literal
	}
	quoted, _ := json.Marshal(hidden) // a string always has an encoding
	return string(quoted)
}
