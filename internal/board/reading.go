package board

import (
	"regexp"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// access is what participation.reading says about who may read.
type access int

const (
	accessClosed access = iota
	accessConditional
	accessPublic
)

// maxReading is the limit on the text that is judged. A longer one needs review.
const maxReading = 4096

// The patterns apply to lower-case words with one space between them.
const (
	credentialWord = `(?:tokens?|keys?|accounts?|auth|authentication|authori[sz]ation|credentials?|passwords?|oauth|bearer|` +
		`(?:log|sign)(?:ging|ing)? ?(?:in|on|up)|registration|registering|invite|invitation|approval|membership|subscription|payment|restrictions?)`
	credential  = `(?:(?:an?|any|the|api|access|bearer|auth|user|prior) )*` + credentialWord
	credentials = credential + `(?:(?: , ` + credential + `)*(?: ,)? (?:or|nor|and) ` + credential + `)*`
	required    = `(?:needed|required|necessary)`
)

// phrase compiles a pattern of whole words.
func phrase(pattern string) *regexp.Regexp { return regexp.MustCompile(`\b(?:` + pattern + `)\b`) }

// judgeReading reads a free-text field by its words. Its patterns are compiled here
// so that other commands do not pay for them as they start.
func judgeReading(text string) access {
	var (
		// harmless holds the words of a condition and is none, as in "no token needed".
		harmless = phrase(`(?:(?:requires?|needs?|with) )?(?:no need (?:for|of)|no|without|neither|(?:not|never) (?:requires?|needs?)) ` +
			credentials + `(?: (?:is|are))?(?: ` + required + `)?|` +
			credentials + `(?: (?:is|are))? (?:(?:not|never) ` + required + `|optional|none|free)|` +
			`no need to \w+(?: in| up)?|(?:read|get) ?only|nothing (?:is )?` + required)
		public  = phrase(`public|publicly`)
		reading = phrase(`read|reads|reading|readable`)
		writing = phrase(`post|posting|write|writes|writing`)
		denial  = phrase(`(?:not|non|never|no|nothing|none|neither|nor|formerly|previously|closed)` +
			`(?: (?:longer|yet|currently|is|are|be|a|the|to|for|open|available|accessible|readable|visible|made))* public(?:ly)?|` +
			`public(?: (?:access|reading|reads?))*(?: (?:is|are))? (?:no|false|off|disabled|denied|closed|not \w+)$`)
		condition = phrase(credentialWord + `|only|if|unless|except|after|once|when|until|provided|requires?|required|requiring|needs?|must|` +
			`members?|subscribers?|registered|authenticated|authori[sz]ed|approved|invited|verified|(?:logged|signed) in|paid|` +
			`(?:allow|white) ?list(?:ed)?|vpn|private|restricted|partly|partially|mostly|semi|some|soon|will|request|not (?:fully|always|entirely)`)
	)

	words := strings.Join(wordsOf(strings.ReplaceAll(separateClauses(text), "n't", " not")), " ")
	words = harmless.ReplaceAllString(words, "open")
	saysPublic, hasCondition := false, false
	for clause := range strings.FieldsFuncSeq(words, func(r rune) bool { return r == ',' || r == ';' }) {
		clause = strings.TrimSpace(clause)
		aboutWriting := writing.MatchString(clause) && !reading.MatchString(clause) && !strings.HasPrefix(clause, "public")
		if aboutWriting {
			continue
		}
		if denial.MatchString(clause) {
			return accessClosed
		}
		saysPublic = saysPublic || public.MatchString(clause)
		hasCondition = hasCondition || condition.MatchString(clause)
	}
	switch {
	case !saysPublic:
		return accessClosed
	case hasCondition:
		return accessConditional
	}
	return accessPublic
}

// separateClauses puts text in lower case, with a semicolon wherever a clause ends.
func separateClauses(text string) string {
	return strings.NewReplacer(
		"’", "'", ". ", ";", "\n", ";", "(", ";", ")", ";", " - ", ";", "–", ";", "—", ";",
		" but ", ";", " while ", ";", "public and ", "public;", "/", " or ",
	).Replace(strings.ToLower(text))
}

// wordsOf returns the words of lower-case text, and its commas and semicolons.
func wordsOf(text string) []string {
	return regexp.MustCompile(`[\pL\pN]+|[,;]`).FindAllString(text, -1)
}

func checkReading(s *step, value jsondoc.Value) {
	where := check.Textf("participation.reading")
	text := s.text(ruleReading, where, value)
	if text == "" {
		return
	}
	verdict := judgeReading(text[:min(len(text), maxReading)])
	switch {
	case verdict == accessClosed:
		s.add(ruleReading.At(where, "it does not say that reading is public"))
	case verdict == accessConditional:
		s.add(ruleReadingCondition.At(where, "it says public, and also names a condition or a credential"))
	case len(text) > maxReading:
		s.add(ruleReadingCondition.At(where, "it is longer than the limit of %d bytes, and the rest may hold a condition", maxReading))
	}
}
