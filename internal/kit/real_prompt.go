package kit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/rehearsal"
)

// A changed prompt is recognised by these words, which no escaping alters.
const firstWord, middleWord, lastWord = "dryfitbegin", "dryfitmiddle", "dryfitend"

var promptWords = []string{firstWord, middleWord, lastWord}

// The prompt has no @, at which many CLIs attach a file, and no line that starts with / or !.
const (
	promptStart = "- " + firstWord + ": reply with one word, and use no tool.\n" +
		`Keep "double" and 'single' quotes, ` + "`ticks`" + `, a back\slash, $HOME & <b> in ` + middleWord + ".\n\n"
	promptEnd   = "  Keep this indent,  two spaces and café 修复 up to " + lastWord + "."
	shortPrompt = promptStart + promptEnd
)

// probeText is typed to a session that has not submitted the prompt in its arguments.
const probeText = "dryfitprobe"

func holdsProbe(request rehearsal.ModelRequest) bool {
	return bytes.Contains(request.Body, []byte(probeText))
}

// longPrompt is too long for an argument on any system.
func longPrompt() string {
	const line = "This line only makes the prompt too long for an argument.\n"
	return promptStart + strings.Repeat(line, 128<<10/len(line)+1) + promptEnd
}

const doubled = "doubled"

// arrival is what the model got of a prompt.
type arrival struct {
	// intact means that the conversation's own request holds the prompt once, and as it was given.
	intact bool
	// change names how the closest copy differs. It is empty if the prompt is intact or absent.
	change string
	api    rehearsal.API
	// offersTools means that the request which was judged offers tools.
	offersTools bool
}

func (a arrival) isAbsent() bool { return !a.intact && a.change == "" }

// findArrival judges the conversation's own requests: those that offer tools, if any does.
// A CLI may also send the prompt in a side request, as for a title.
func findArrival(prompt string, requests []rehearsal.ModelRequest) arrival {
	offersTools := slices.ContainsFunc(requests, hasTools)
	var best arrival
	mostWords := 0
	for _, request := range requests {
		// If the prompt is beside the probe, it is the probe's Enter that submitted it.
		if holdsProbe(request) || hasTools(request) != offersTools {
			continue
		}
		got, words := arrivalIn(prompt, request)
		switch {
		case got.change == doubled && offersTools:
			return got
		case best.intact, got.isAbsent():
		case got.intact, words > mostWords, best.isAbsent():
			best, mostWords = got, words
		}
	}
	best.offersTools = offersTools
	return best
}

func hasTools(request rehearsal.ModelRequest) bool {
	body, _ := jsondoc.Parse(request.Body) // the stand-in records only valid JSON
	return body.Get("tools").Len() > 0
}

// arrivalIn looks at every string of a request, since a CLI may wrap the prompt in its own
// text. It also returns how many of the prompt's words the closest copy has.
func arrivalIn(prompt string, request rehearsal.ModelRequest) (closest arrival, mostWords int) {
	body, _ := jsondoc.Parse(request.Body)
	texts := stringsIn(body, nil)
	copies := strings.Count(strings.Join(texts, "\x00"), prompt)
	for _, text := range texts {
		if mostWords == 0 && isStump(prompt, text) {
			closest = arrival{change: "cut", api: request.API}
		}
		words := countWords(text)
		mayBeIntact := copies == 1 && strings.Contains(text, prompt)
		if words <= mostWords && !mayBeIntact {
			continue
		}
		change := describeChange(prompt, text, copies)
		closest, mostWords = arrival{intact: change == "", change: change, api: request.API}, words
		if closest.intact {
			break
		}
	}
	return closest, mostWords
}

// isStump reports whether text is the prompt's beginning, which may be too short to hold its first word.
func isStump(prompt, text string) bool {
	return len(text) > len("- d") && strings.HasPrefix(prompt, text)
}

func stringsIn(value jsondoc.Value, texts []string) []string {
	switch value.Kind() {
	case jsondoc.String:
		texts = append(texts, value.Str())
	case jsondoc.Array:
		for _, item := range value.Items() {
			texts = stringsIn(item, texts)
		}
	case jsondoc.Object:
		for _, member := range value.Members() {
			texts = stringsIn(member, texts)
		}
	}
	return texts
}

func countWords(text string) int {
	lower, count := strings.ToLower(text), 0
	for _, word := range promptWords {
		if strings.Contains(lower, word) {
			count++
		}
	}
	return count
}

// describeChange names how text differs from the prompt that it has a trace of, or
// returns "" if it does not. copies counts the intact prompts in the whole request.
func describeChange(prompt, text string, copies int) string {
	if copies > 1 {
		return doubled
	}
	before, got, after, whole := splitAtWords(text)
	if !whole {
		if countWords(text) == len(promptWords) { // in other letters, or in another order
			return "altered"
		}
		return "cut"
	}
	var changes []string
	if isQuoted(before, after) {
		changes = append(changes, "quoted")
	}
	if !strings.Contains(text, prompt) {
		_, want, _, _ := splitAtWords(prompt)
		changes = append(changes, describeInnerChange(want, got))
	}
	return strings.Join(changes, " and ")
}

// splitAtWords returns the part of text from the prompt's first word to its last, and what surrounds that.
func splitAtWords(text string) (before, inner, after string, found bool) {
	before, rest, hasFirst := strings.Cut(text, firstWord)
	inner, after, hasLast := strings.Cut(rest, lastWord)
	return before, inner, after, hasFirst && hasLast
}

// isQuoted reports whether quotes are all that surrounds the prompt on its first
// and last line. Quotes within a sentence of the CLI's are its own text.
func isQuoted(before, after string) bool {
	opening := regexp.MustCompile("(?:^|\n)[ \t]*\\\\?[\"'`]\\\\?- $")
	closing := regexp.MustCompile("^\\.\\\\?[\"'`][ \t]*(?:$|\n)")
	return opening.MatchString(before) && closing.MatchString(after)
}

func describeInnerChange(want, got string) string {
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	escapes := regexp.MustCompile(`\\|&#?\w+;|%[0-9A-F]{2}|'"'"'|""|''|\^`)
	switch {
	case got == want: // only its first or last characters are gone
		return "cut"
	case withoutSpace(got) == withoutSpace(want):
		return "with other white space"
	case len(escapes.FindAllString(got, -1)) > len(escapes.FindAllString(want, -1)):
		return "escaped"
	case !strings.Contains(got, middleWord), len(got) < len(want)*3/4:
		return "cut"
	}
	return "altered" + lostParts(got)
}

func lostParts(got string) string {
	var lost []string
	for _, part := range []string{`"double"`, "'single'", "`ticks`", `back\slash`, "$HOME", "& <b>", "café", "修复"} {
		if !strings.Contains(got, part) {
			lost = append(lost, part)
		}
	}
	if len(lost) == 0 {
		return ""
	}
	return ", without " + strings.Join(lost, ", ")
}
