package clients

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dryfit/dryfit/check"
)

// These are what parsers written in Rust refuse, and JavaScript's takes.
var (
	// A reply spends three of the parser's levels on the way to a tool.
	tooDeepForSerde    = depthLimit(124, "A tool's JSON nests more than 124 levels")
	tooDeepForPydantic = depthLimit(197, "A tool's JSON nests more than 197 levels")

	loneSurrogate = &trait{
		rule: &ruleParser, summary: "A string holds half of a surrogate pair, as when an emoji was cut in two",
		inTool: func(s *search, t *tool) {
			if hasLoneSurrogate(t.Entry.Raw()) {
				s.at("", says("has a string with half of a surrogate pair"))
			}
		},
	}
)

func depthLimit(limit int, summary string) *trait {
	return &trait{rule: &ruleParser, summary: summary, inTool: func(s *search, t *tool) {
		raw := t.Entry.Raw()
		if strings.Count(raw, "{")+strings.Count(raw, "[") <= limit {
			return // counting is much quicker than measuring
		}
		if depth := t.Entry.Depth(); depth > limit {
			s.at("", func() check.Text { return check.Textf("nests %d levels of JSON, over the limit of %d", depth, limit) })
		}
	}}
}

// JavaScript gives the key __proto__ a meaning, so its libraries drop or refuse it.
var protoParameter = &trait{
	rule: &ruleParser, summary: "A top-level parameter is named `__proto__`",
	inTool: func(s *search, t *tool) {
		if t.Input == nil {
			return
		}
		for _, property := range t.Input.Root.Under("properties") {
			if property.Key == "__proto__" {
				s.atNode(inputSchema, property, "", says("has a name that JavaScript reserves"))
			}
		}
	},
}

// hasLoneSurrogate looks through the escapes of valid JSON.
func hasLoneSurrogate(raw string) bool {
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
