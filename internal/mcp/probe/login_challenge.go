package probe

import (
	"slices"
	"strings"
)

// challenge is what a WWW-Authenticate header says, read as leniently as any client does.
type challenge struct {
	// pointer is the resource_metadata parameter, by preference that of a Bearer scheme.
	pointer    string
	hasPointer bool
	hasBearer  bool
	// bearerIsLate means that another scheme comes before Bearer.
	bearerIsLate bool
	// lacksComma means that only spaces separate two parameters.
	lacksComma bool
	// spelling holds the traits of how the pointer and its scheme are written.
	spelling []string
}

const spaces = " \t"

// parseChallenge reads a header in one pass. No input is an error.
func parseChallenge(header string) challenge {
	var c challenge
	var inBearer, sawScheme, afterParameter, pointerIsBearers bool
	for rest := header; ; {
		rest = strings.TrimLeft(rest, spaces)
		if rest == "" {
			return c
		}
		if rest[0] == ',' {
			rest, afterParameter = rest[1:], false
			continue
		}
		var word string
		word, rest = cutAtAny(rest, spaces+",=")
		afterEquals, isParameter := strings.CutPrefix(strings.TrimLeft(rest, spaces), "=")
		if !isParameter {
			inBearer = strings.EqualFold(word, "Bearer")
			if inBearer && !c.hasBearer {
				c.hasBearer, c.bearerIsLate = true, sawScheme
				c.noteIf(word != "Bearer", "challenge.scheme-case")
				c.noteIf(strings.HasPrefix(rest, ","), "challenge.comma-after-scheme")
			}
			sawScheme, afterParameter = true, false
			continue
		}

		var value string
		written := rest
		value, rest = cutValue(strings.TrimLeft(afterEquals, spaces))
		c.lacksComma = c.lacksComma || afterParameter
		afterParameter = true
		isPreferred := !c.hasPointer || (inBearer && !pointerIsBearers)
		if isPreferred && strings.EqualFold(word, "resource_metadata") {
			c.pointer, c.hasPointer, pointerIsBearers = value, true, inBearer
			c.noteIf(!inBearer, "challenge.no-bearer")
			c.noteIf(word != "resource_metadata", "challenge.name-case")
			c.noteIf(!strings.HasPrefix(written, "=") || strings.HasPrefix(written, "= "), "challenge.spaced")
			c.noteIf(!strings.HasPrefix(strings.TrimLeft(afterEquals, spaces), `"`), "challenge.unquoted")
		}
	}
}

func (c *challenge) noteIf(isOdd bool, trait string) {
	if isOdd && !slices.Contains(c.spelling, trait) {
		c.spelling = append(c.spelling, trait)
	}
}

// cutValue splits off a quoted string, closed or not, or else a bare value.
func cutValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		return cutAtAny(text, spaces+",")
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return unquoted.String(), strings.TrimPrefix(text[i+1:], ";")
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unquoted.WriteByte(text[i])
	}
	return unquoted.String(), ""
}

// cutAtAny splits text before the first of the characters.
func cutAtAny(text, characters string) (before, rest string) {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}
