package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// Canonical returns a decoded value as compact JSON with sorted keys and one
// spelling for each number, so that equal values have equal text. Characters
// that a reader would not see are escaped.
func Canonical(value any) string { return string(appendCanonical(nil, value)) }

func appendCanonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case jsondoc.Value: // a part that is not opened yet
		return appendCanonical(out, opened(value))
	case string:
		return appendQuoted(out, value)
	case json.Number:
		return append(out, canonicalNumber(string(value))...)
	case bool:
		return strconv.AppendBool(out, value)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(append(appendQuoted(out, key), ':'), value[key])
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r >= ' ' && r <= '~':
			out = append(out, byte(r))
		case unicode.IsPrint(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			out = append(out, string(r)...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return append(out, '"')
}

// canonicalNumber spells a JSON number exactly, in plain decimals unless that
// would take many zeros.
func canonicalNumber(text string) string {
	const maxZeros = 20
	unsigned, negative := strings.CutPrefix(strings.ToLower(text), "-")
	mantissa, exponentText, hasExponent := strings.Cut(unsigned, "e")
	written, err := strconv.ParseInt(exponentText, 10, 30)
	if hasExponent && err != nil {
		return text
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	exponent := int(written) - len(fraction) + len(padded) - len(digits)
	switch point := len(digits) + exponent; {
	case digits == "":
		return "0"
	case exponent > maxZeros || point < -maxZeros:
		digits += "e" + strconv.Itoa(exponent)
	case exponent >= 0:
		digits += strings.Repeat("0", exponent)
	case point > 0:
		digits = digits[:point] + "." + digits[point:]
	default:
		digits = "0." + strings.Repeat("0", -point) + digits
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// Exact returns the value of a number. One with hundreds of digits, or with an
// exponent, is first rounded to a float, so that arithmetic on it stays cheap.
func Exact(number json.Number) *big.Rat {
	text := string(number)
	if len(text) > 64 || strings.ContainsAny(text, "eE") {
		f, _ := strconv.ParseFloat(text, 64) // out of range gives an infinity
		text = strconv.FormatFloat(max(-math.MaxFloat64, min(f, math.MaxFloat64)), 'g', -1, 64)
	}
	exact, _ := new(big.Rat).SetString(text)
	return exact
}
