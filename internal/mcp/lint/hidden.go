package lint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema"
)

const (
	escape        = 0x1b
	controlIntro  = 0x9b
	softHyphen    = 0xad
	blackFlag     = 0x1f3f4
	firstTag      = 0xe0000
	cancelTag     = 0xe007f
	textStyle     = 0xfe0e
	emojiStyle    = 0xfe0f
	leftOverride  = 0x202d
	rightOverride = 0x202e

	// maxInvisibleRun is the most invisible characters that writing puts in a
	// row, as in an emoji sequence or between two isolates.
	maxInvisibleRun = 3
)

func (p *pass) hiddenText(pointer, text string) {
	if r, found := findHidden(text); found {
		p.report(&hiddenUnicode, at(pointer), worded(hiddenMessage(r)))
	}
}

// hiddenInSchema looks at the parts of a subschema that a model reads as words.
func (p *pass) hiddenInSchema(field string, n *schema.Node) {
	if r, found := findHidden(n.Key); found && n.Keyword != "patternProperties" {
		text := check.Textf("its name %s", hiddenMessage(r))
		p.report(&hiddenUnicode, inSchema(field, n, ""), worded(text))
	}
	for _, keyword := range [...]string{"title", "description", "$comment", "default", "const", "enum", "examples"} {
		if r, found := findHiddenIn(n.Keywords[keyword]); found {
			p.report(&hiddenUnicode, inSchema(field, n, keyword), worded(hiddenMessage(r)))
		}
	}
}

func hiddenMessage(r rune) check.Text {
	what := "an invisible character"
	switch {
	case isTag(r):
		what = "a tag character"
	case unicode.Is(unicode.Bidi_Control, r):
		what = "a bidirectional control"
	case r == escape || r == controlIntro:
		what = "a terminal escape"
	}
	return check.Textf("holds hidden Unicode: %s, U+%04X", what, int(r))
}

// findHiddenIn searches the strings in a decoded value. Where there are several
// it returns the highest character, so that the order of a map does not matter.
func findHiddenIn(value any) (highest rune, found bool) {
	search := func(part any) {
		if r, ok := findHiddenIn(part); ok {
			highest, found = max(highest, r), true
		}
	}
	switch value := value.(type) {
	case string:
		return findHidden(value)
	case []any:
		for _, item := range value {
			search(item)
		}
	case map[string]any:
		for key, member := range value {
			search(key)
			search(member)
		}
	}
	return highest, found
}

// findHidden returns the first character that a model reads and a person does
// not see, unless ordinary writing explains it: a joiner or a selector beside
// an emoji or a letter of a script that uses them, the tags of a regional flag,
// or a direction mark in text that has right-to-left letters.
func findHidden(text string) (rune, bool) {
	if !strings.ContainsFunc(text, isInvisible) {
		return 0, false
	}
	rightToLeft := strings.ContainsFunc(text, isRightToLeft)
	var before rune
	for text != "" {
		run := text[:len(text)-len(strings.TrimLeftFunc(text, isInvisible))]
		after, size := utf8.DecodeRuneInString(text[len(run):])
		text = text[len(run)+size:]
		if before == blackFlag {
			run = run[flagTags(run):]
		}
		besideNonASCII := before >= utf8.RuneSelf || size > 1
		if r, found := unexplained(run, besideNonASCII, rightToLeft); found {
			return r, true
		}
		before = after
	}
	return 0, false
}

// unexplained judges one run of invisible characters.
func unexplained(run string, besideNonASCII, rightToLeft bool) (rune, bool) {
	length := 0
	for _, r := range run {
		length++
		explained := besideNonASCII
		switch {
		case length > maxInvisibleRun, isTag(r), r == escape, r == controlIntro,
			r == leftOverride, r == rightOverride:
			explained = false
		case unicode.Is(unicode.Bidi_Control, r):
			explained = rightToLeft
		case r == softHyphen, r == textStyle, r == emojiStyle:
			explained = besideNonASCII || length == 1
		}
		if !explained {
			return r, true
		}
	}
	return 0, false
}

// flagTags returns the length of the tags at the start of run that spell a
// region, such as "gbsct" for Scotland, or 0.
func flagTags(run string) int {
	const shortest, longest = 3, 5
	letters := 0
	for i, r := range run {
		if r == cancelTag && letters >= shortest {
			return i + utf8.RuneLen(r)
		}
		c := r - firstTag
		isLetterOrDigit := (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')
		if letters == longest || !isLetterOrDigit {
			break
		}
		letters++
	}
	return 0
}

func isTag(r rune) bool { return r >= firstTag && r <= cancelTag }

func isInvisible(r rune) bool {
	if r < softHyphen {
		return r == escape || r == controlIntro
	}
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

func isRightToLeft(r rune) bool {
	return unicode.IsLetter(r) &&
		unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac,
			unicode.Thaana, unicode.Nko, unicode.Adlam)
}

func withoutInvisible(text string) string {
	return strings.Join(strings.FieldsFunc(text, isInvisible), "")
}
