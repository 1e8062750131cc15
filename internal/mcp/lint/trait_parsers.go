package lint

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dryfit/dryfit/check"
)

// Parsers that are written in Rust refuse a lone surrogate, and JavaScript's takes it.
func loneSurrogate(s *search, t *tool) {
	if HasLoneSurrogate(t.entry.Raw()) {
		s.found(at(""), says("has a string with half of a surrogate pair"))
	}
}

// The limit is that of the parser, less the three levels of a reply on the way to a tool.
func tooDeep(s *search, t *tool) {
	raw := t.entry.Raw()
	if strings.Count(raw, "{")+strings.Count(raw, "[") <= s.limit {
		return // counting is much quicker than measuring
	}
	if depth := t.entry.Depth(); depth > s.limit {
		text := check.Textf("nests %d levels of JSON, over the limit of %d", depth, s.limit)
		s.found(at(""), worded(text))
	}
}

// JavaScript gives the key __proto__ a meaning, so its libraries drop or refuse it.
func protoParameter(s *search, t *tool) {
	for _, property := range t.parameters() {
		if property.Key == "__proto__" {
			s.found(inSchema(inputSchema, property, ""), says("has a name that JavaScript reserves"))
		}
	}
}

// Gemini CLI refuses a list in which the properties of a schema have one named constructor.
func constructorProperty(s *search, t *tool) {
	const problem = "is named constructor, which the client's parser refuses"
	for _, field := range []string{inputSchema, outputSchema} {
		parsed := t.input
		if field == outputSchema {
			parsed = t.output
		}
		if parsed == nil {
			continue
		}
		for _, property := range parsed.Root.Under("properties") {
			if property.Key == "constructor" {
				s.found(inSchema(field, property, ""), says(problem))
			}
		}
	}
}

// HasLoneSurrogate looks through the escapes of valid JSON.
func HasLoneSurrogate(raw string) bool {
	const escapeLength = len(`\u0000`)
	for {
		start := strings.IndexByte(raw, '\\')
		if start < 0 {
			return false
		}
		raw = raw[start:]
		first := escapedUnit(raw)
		if !utf16.IsSurrogate(first) {
			raw = raw[2:]
			continue
		}
		if utf16.DecodeRune(first, escapedUnit(raw[escapeLength:])) == unicode.ReplacementChar {
			return true
		}
		raw = raw[2*escapeLength:]
	}
}

// escapedUnit returns the value of the \u escape that raw starts with, or 0.
func escapedUnit(raw string) rune {
	digits, isEscape := strings.CutPrefix(raw, `\u`)
	if !isEscape {
		return 0
	}
	unit, _ := strconv.ParseUint(digits[:4], 16, 16) // valid JSON has four digits here
	return rune(unit)
}
