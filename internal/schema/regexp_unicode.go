package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// strictEscape reads what follows a backslash under the u flag, where only the
// escapes that the standard lists are allowed.
func (s *scanner) strictEscape(inClass bool) (rune, bool) {
	r := s.next()
	switch i := strings.IndexRune("btnvfr", r); {
	case i >= 0:
		return '\b' + rune(i), true
	case strings.ContainsRune("dDsSwW", r):
		return manyCharacters, true
	case strings.ContainsRune(`^$\.*+?()[]{}|/`, r):
		return r, true
	case r == '-':
		return r, inClass
	case r == 'B':
		return r, !inClass
	case r == 'p' || r == 'P':
		return manyCharacters, s.property()
	case r == 'k':
		s.references = append(s.references, s.name())
		return r, !inClass
	case r == 'c':
		letter := s.next()
		return letter % 32, letter <= unicode.MaxASCII && unicode.IsLetter(letter)
	case r == 'x':
		value := s.hex(2, manyCharacters)
		return value, value != manyCharacters
	case r == 'u':
		return s.codePoint()
	case r == '0':
		return 0, s.takeWhile(isDigit) == ""
	case isDigit(r):
		number, _ := strconv.Atoi(string(r) + s.takeWhile(isDigit)) // too large gives the largest
		s.lastReferred = max(s.lastReferred, number)
		return r, !inClass
	}
	return r, false
}

// codePoint reads the rest of \u{...}, or of one \uXXXX, or of a surrogate pair of them.
func (s *scanner) codePoint() (rune, bool) {
	if s.take("{") {
		digits := s.takeWhile(func(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) })
		value, err := strconv.ParseUint(digits, 16, 31)
		return rune(value), err == nil && value <= unicode.MaxRune && s.take("}")
	}
	first := s.hex(4, manyCharacters)
	afterFirst := s.rest
	if s.take(`\u`) {
		if pair := utf16.DecodeRune(first, s.hex(4, 0)); pair != unicode.ReplacementChar {
			return pair, true
		}
		s.rest = afterFirst
	}
	return first, first != manyCharacters
}

// property reads the braces of \p{...}.
func (s *scanner) property() bool {
	if !s.take("{") {
		return false
	}
	text := s.takeWhile(func(r rune) bool { return r != '}' })
	if !s.take("}") {
		return false
	}
	switch name, value, _ := strings.Cut(text, "="); name {
	case "General_Category", "gc":
		return isCategory(value)
	case "Script", "sc", "Script_Extensions", "scx":
		isCode := len(value) == 4 && unicode.IsUpper(rune(value[0])) // such as Latn, which Go does not list
		return isCode || unicode.Scripts[value] != nil
	}
	return isCategory(text) || slices.Contains(binaryProperties, text)
}

func isCategory(name string) bool {
	return unicode.Categories[name] != nil || unicode.CategoryAliases[name] != ""
}

// binaryProperties are those of the standard's table, with their short names.
var binaryProperties = []string{
	"ASCII", "ASCII_Hex_Digit", "AHex", "Alphabetic", "Alpha", "Any", "Assigned", "Bidi_Control", "Bidi_C", "Bidi_Mirrored", "Bidi_M",
	"Case_Ignorable", "CI", "Cased", "Changes_When_Casefolded", "CWCF", "Changes_When_Casemapped", "CWCM", "Changes_When_Lowercased",
	"CWL", "Changes_When_NFKC_Casefolded", "CWKCF", "Changes_When_Titlecased", "CWT", "Changes_When_Uppercased", "CWU", "Dash",
	"Default_Ignorable_Code_Point", "DI", "Deprecated", "Dep", "Diacritic", "Dia", "Emoji", "Emoji_Component", "EComp",
	"Emoji_Modifier", "EMod", "Emoji_Modifier_Base", "EBase", "Emoji_Presentation", "EPres", "Extended_Pictographic", "ExtPict",
	"Extender", "Ext", "Grapheme_Base", "Gr_Base", "Grapheme_Extend", "Gr_Ext", "Hex_Digit", "Hex", "IDS_Binary_Operator", "IDSB",
	"IDS_Trinary_Operator", "IDST", "ID_Continue", "IDC", "ID_Start", "IDS", "Ideographic", "Ideo", "Join_Control", "Join_C",
	"Logical_Order_Exception", "LOE", "Lowercase", "Lower", "Math", "Noncharacter_Code_Point", "NChar", "Pattern_Syntax", "Pat_Syn",
	"Pattern_White_Space", "Pat_WS", "Quotation_Mark", "QMark", "Radical", "Regional_Indicator", "RI", "Sentence_Terminal", "STerm",
	"Soft_Dotted", "SD", "Terminal_Punctuation", "Term", "Unified_Ideograph", "UIdeo", "Uppercase", "Upper", "Variation_Selector", "VS",
	"White_Space", "space", "XID_Continue", "XIDC", "XID_Start", "XIDS",
}
