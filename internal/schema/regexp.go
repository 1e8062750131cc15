package schema

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsPattern reports whether JavaScript accepts a pattern, with or without the u flag,
// since validators differ on that. Without it, the grammar is the lenient one of
// the standard's Annex B.
func IsPattern(pattern string) bool {
	return (&scanner{rest: pattern}).pattern() || IsUnicodePattern(pattern)
}

// IsUnicodePattern reports whether Node.js 22 accepts new RegExp(pattern, "u").
func IsUnicodePattern(pattern string) bool {
	return (&scanner{rest: pattern, unicode: true}).pattern()
}

type scanner struct {
	rest string
	// unicode applies the strict grammar of the u flag.
	unicode bool

	// repeatable says that a quantifier may come next.
	repeatable bool
	// open has, for each open group, whether it will be repeatable.
	open []bool
	// names are those of groups, and references what follows each \k.
	names      map[string]bool
	references []string
	// groups counts those that capture, and lastReferred is the highest \N.
	groups, lastReferred int
}

func (s *scanner) take(prefix string) (taken bool) {
	s.rest, taken = strings.CutPrefix(s.rest, prefix)
	return taken
}

func (s *scanner) takeWhile(allowed func(rune) bool) string {
	taken := s.rest[:len(s.rest)-len(strings.TrimLeftFunc(s.rest, allowed))]
	s.rest = s.rest[len(taken):]
	return taken
}

func (s *scanner) next() rune {
	r, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	return r
}

func (s *scanner) pattern() bool {
	for s.rest != "" {
		if !s.term() {
			return false
		}
	}
	// In the lenient grammar, \k is only a letter unless a group has a name.
	checksNames := s.unicode || s.names != nil
	for _, name := range s.references {
		if checksNames && !s.names[name] {
			return false
		}
	}
	return len(s.open) == 0 && s.lastReferred <= s.groups
}

func (s *scanner) term() bool {
	repeatable := s.repeatable
	s.repeatable = true
	switch s.next() {
	case '^', '$', '|':
		s.repeatable = false
	case '*', '+', '?':
		s.endQuantifier()
		return repeatable
	case '{':
		if isCount, ordered := s.count(); isCount {
			s.endQuantifier()
			return repeatable && ordered
		}
		return !s.unicode
	case '}', ']':
		return !s.unicode
	case '(':
		s.repeatable = false
		return s.group()
	case ')':
		if len(s.open) == 0 {
			return false
		}
		s.repeatable, s.open = s.open[len(s.open)-1], s.open[:len(s.open)-1]
	case '[':
		return s.class()
	case '\\':
		s.repeatable = !strings.HasPrefix(s.rest, "b") && !strings.HasPrefix(s.rest, "B")
		_, ok := s.escape(false)
		return ok
	}
	return true
}

func (s *scanner) endQuantifier() {
	s.take("?")
	s.repeatable = false
}

// count reads the rest of {n}, {n,} or {n,m}. Any other brace is a character.
func (s *scanner) count() (isCount, ordered bool) {
	start := s.rest
	least, most := s.takeWhile(isDigit), ""
	if s.take(",") {
		most = s.takeWhile(isDigit)
	}
	if least == "" || !s.take("}") {
		s.rest = start
		return false, false
	}
	low, _ := strconv.ParseInt(least, 10, 32) // too large gives the largest
	high, _ := strconv.ParseInt(most, 10, 32)
	return true, most == "" || low <= high
}

func (s *scanner) group() bool {
	lookBehind := s.take("?<=") || s.take("?<!")
	lookAhead := !lookBehind && (s.take("?=") || s.take("?!"))
	fixed := lookBehind || (lookAhead && s.unicode)
	s.open = append(s.open, !fixed)
	switch {
	case lookBehind, lookAhead, s.take("?:"):
		return true
	case !s.take("?"):
		s.groups++
		return true
	case strings.HasPrefix(s.rest, "<"):
		return s.namedGroup()
	}
	// Modifiers, as in (?i:a), came after Node.js 22.
	modifiers := s.takeWhile(func(r rune) bool { return strings.ContainsRune("ims-", r) })
	return !s.unicode && modifiers != "-" && strings.Count(modifiers, "-") <= 1 && s.take(":")
}

func (s *scanner) namedGroup() bool {
	name := s.name()
	if name == "" || (s.unicode && s.names[name]) {
		return false
	}
	if s.names == nil {
		s.names = map[string]bool{}
	}
	s.names[name] = true
	s.groups++
	return true
}

// name reads <name>, or reads nothing and returns "".
func (s *scanner) name() string {
	start := s.rest
	if s.take("<") {
		name := s.takeWhile(func(r rune) bool {
			return r == '_' || r == '$' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
		})
		if name != "" && !isDigit(rune(name[0])) && s.take(">") {
			return name
		}
	}
	s.rest = start
	return ""
}

// manyCharacters stands for an escape such as \d, which ends no range.
const manyCharacters = -1

func (s *scanner) class() bool {
	s.take("^")
	for !s.take("]") {
		low, ok := s.classAtom()
		if ok && !strings.HasPrefix(s.rest, "-]") && s.take("-") {
			var high rune
			high, ok = s.classAtom()
			ok = ok && s.isRange(low, high)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (s *scanner) isRange(low, high rune) bool {
	if low == manyCharacters || high == manyCharacters {
		return !s.unicode // the lenient grammar takes the hyphen as a character
	}
	return low <= high
}

func (s *scanner) classAtom() (rune, bool) {
	if s.take(`\`) {
		return s.escape(true)
	}
	if s.rest == "" {
		return 0, false
	}
	return s.next(), true
}

// escape reads what follows a backslash, and returns the character it stands for.
func (s *scanner) escape(inClass bool) (rune, bool) {
	if s.rest == "" {
		return 0, false
	}
	if s.unicode {
		return s.strictEscape(inClass)
	}
	start := s.rest
	r := s.next()
	switch i := strings.IndexRune("btnvfr", r); {
	case i >= 0:
		return '\b' + rune(i), true
	case strings.ContainsRune("dDsSwW", r):
		return manyCharacters, true
	case r == 'k' && inClass:
		s.references = append(s.references, "")
	case r == 'k':
		s.references = append(s.references, s.name())
	case r == 'x':
		return s.hex(2, r), true
	case r == 'u':
		return s.hex(4, r), true
	case r == 'c' && inClass:
		c := s.next()
		if c <= unicode.MaxASCII && (c == '_' || isDigit(c) || unicode.IsLetter(c)) {
			return c % 32, true
		}
		s.rest = start
		return '\\', true
	case r >= '0' && r <= '7':
		return s.octal(r - '0'), true
	}
	return r, true
}

func (s *scanner) octal(value rune) rune {
	for range 2 {
		if s.rest == "" || s.rest[0] < '0' || s.rest[0] > '7' || value >= 32 {
			break
		}
		value = value*8 + s.next() - '0'
	}
	return value
}

// hex reads so many hexadecimal digits, or reads nothing and returns otherwise.
func (s *scanner) hex(digits int, otherwise rune) rune {
	value, err := strconv.ParseUint(s.rest[:min(digits, len(s.rest))], 16, 31)
	if err != nil || len(s.rest) < digits {
		return otherwise
	}
	s.rest = s.rest[digits:]
	return rune(value)
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
