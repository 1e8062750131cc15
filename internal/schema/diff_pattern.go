package schema

import (
	"math"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// endless stands for a length or a count that has no upper bound.
	endless = math.MaxInt32
	// maxPattern is the length in bytes of the longest pattern that is read.
	maxPattern = 512
)

// pattern is a regular expression as Go's engine reads it, whose time is linear.
// It has no tree if that engine cannot read it, as with a lookahead.
type pattern struct {
	tree     *syntax.Regexp
	compiled *regexp.Regexp
	// cost is about the work of matching bytesPerStep bytes.
	cost int
	// shortest and longest bound the length of a string that matches.
	shortest, longest int
}

func (d *differ) pattern(source string) *pattern {
	if p := d.patterns[source]; p != nil {
		return p
	}
	p := &pattern{longest: endless}
	d.patterns[source] = p
	if len(source) > maxPattern || !d.spend(2*len(source)) {
		return p
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return p
	}
	p.tree, p.cost = tree, len(source)
	p.shortest, p.longest = lengthsOf(tree)
	if !isAnchored(tree) {
		p.longest = endless
	}
	return p
}

func (d *differ) matchesPattern(source, text string) verdict {
	p := d.pattern(source)
	if p.tree != nil && p.compiled == nil && d.spend(programSize(p.tree)) {
		p.compiled, _ = regexp.Compile(source) // it has been parsed already
	}
	if p.compiled == nil || !d.spend(1+p.cost*len(text)/bytesPerStep) {
		return unknown
	}
	return verdictOf(p.compiled.MatchString(text))
}

// programSize is about the number of instructions that a pattern compiles to.
func programSize(tree *syntax.Regexp) int {
	size := 1
	for _, sub := range tree.Sub {
		size += programSize(sub)
	}
	return size * max(1, tree.Min, tree.Max)
}

func isAnchored(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText && tree.Sub[len(tree.Sub)-1].Op == syntax.OpEndText
}

// repeatsOf returns how often a part of a pattern repeats what it holds.
func repeatsOf(tree *syntax.Regexp) (least, most int) {
	switch {
	case tree.Op == syntax.OpStar:
		return 0, endless
	case tree.Op == syntax.OpPlus:
		return 1, endless
	case tree.Op == syntax.OpQuest:
		return 0, 1
	case tree.Op != syntax.OpRepeat:
		return 1, 1
	case tree.Max < 0:
		return tree.Min, endless
	}
	return tree.Min, tree.Max
}

// lengthsOf returns the fewest and the most characters that a part of a pattern matches.
func lengthsOf(tree *syntax.Regexp) (shortest, longest int) {
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune), len(tree.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1, 1
	}
	var low, high int64
	for i, sub := range tree.Sub {
		subLow, subHigh := lengthsOf(sub)
		if tree.Op == syntax.OpAlternate && i > 0 {
			low, high = min(low, int64(subLow)), max(high, int64(subHigh))
		} else {
			low, high = min(low+int64(subLow), endless), min(high+int64(subHigh), endless)
		}
	}
	least, most := repeatsOf(tree)
	return int(min(low*int64(least), endless)), int(min(high*int64(most), endless))
}

// speller writes strings that are likely to match a pattern.
type speller struct {
	random *rand.Rand
	// spare is how many optional repeats are still to be made.
	spare int
	// isGreedy gives them to the first parts that can take them.
	isGreedy bool
	text     []rune
}

// examples returns strings that are likely to match, among them some of about each length.
func (p *pattern) examples(lengths []int) []string {
	const ofAnyLength, long = 24, 300
	if p.tree == nil || p.shortest > maxSampleSize {
		return nil
	}
	s := speller{random: newRandom()}
	var examples []string
	spell := func(spare int, isGreedy bool) {
		s.text, s.spare, s.isGreedy = s.text[:0], spare, isGreedy
		s.write(p.tree)
		examples = append(examples, string(s.text))
	}
	for i := range ofAnyLength {
		spell(i%6, false)
	}
	spell(long, true)
	spell(long, false)
	// A pattern without anchors matches whatever is put around a match.
	examples = append(examples, "!"+examples[0], examples[0]+"!")
	for _, length := range lengths {
		spell(length-p.shortest, true)
		spell(length-p.shortest, false)
		padding := strings.Repeat("!", max(0, length-utf8.RuneCountInString(examples[0])))
		examples = append(examples, examples[0]+padding, padding+examples[0])
	}
	return examples
}

func (s *speller) write(tree *syntax.Regexp) {
	switch tree.Op {
	case syntax.OpLiteral:
		s.text = append(s.text, tree.Rune...)
	case syntax.OpCharClass:
		s.writeOneOf(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.writeOneOf([]rune{' ', '~'})
	case syntax.OpAlternate:
		s.write(tree.Sub[s.random.IntN(len(tree.Sub))])
	default:
		least, most := repeatsOf(tree)
		extra := max(0, min(most-least, s.spare))
		if !s.isGreedy {
			extra = s.random.IntN(extra + 1) // leave some for later parts
		}
		s.spare -= extra
		for i := 0; i < least+extra && len(s.text) <= maxSampleSize; i++ {
			for _, sub := range tree.Sub {
				s.write(sub)
			}
		}
	}
}

// writeOneOf picks from ranges of characters, given by their ends. It prefers
// printable ASCII, on which Go's engine and ECMAScript's agree.
func (s *speller) writeOneOf(ranges []rune) {
	var choices []rune
	for ends := range slices.Chunk(ranges, 2) {
		low, high := max(ends[0], ' '), min(ends[1], '~')
		if low > '~' {
			break
		}
		if low <= high {
			choices = append(choices, low, high, low+s.random.Int32N(high-low+1))
		}
	}
	if len(choices) == 0 {
		choices = ranges
	}
	if len(choices) > 0 {
		s.text = append(s.text, choices[s.random.IntN(len(choices))])
	}
}
