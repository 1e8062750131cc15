package pin

import (
	"fmt"
	"strings"
	"unicode"

	linediff "github.com/rogpeppe/go-internal/diff"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

const (
	// maxComparedBytes bounds how much of a text is compared word by word.
	maxComparedBytes = 64 << 10
	// maxShownBytes bounds the removed words that one change shows, and the others too.
	maxShownBytes = 2000
	// maxPassageBytes keeps a passage within a [check.Text].
	maxPassageBytes = check.MaxText - 1
)

// wordsOf returns the words that differ between two texts, with a few around them.
func wordsOf(before, after string, secrets secret.Set) []result.Passage {
	if before == after {
		return nil
	}
	old, current := readableWords(before, secrets), readableWords(after, secrets)
	// With one word on each line, a difference of lines is one of words.
	unified := linediff.Diff("", asLines(old), "", asLines(current))
	if len(unified) == 0 {
		return []result.Passage{{Text: check.Textf("(only spacing, hidden characters, a secret or text past the limit differs)")}}
	}

	var w wording
	// end is the number of present words up to the end of the latest hunk.
	end := 0
	const headerLines = 3
	for _, line := range strings.Split(strings.TrimSuffix(string(unified), "\n"), "\n")[headerLines:] {
		switch line[0] {
		case '@':
			var oldStart, oldCount, start, count int
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d,%d @@", &oldStart, &oldCount, &start, &count) // the library's own format
			start = max(start-1, 0)
			if start > end {
				w.add(result.Kept, "…")
			}
			end = start + count
		case '-':
			w.add(result.Removed, line[1:])
		case '+':
			w.add(result.Added, line[1:])
		default:
			w.add(result.Kept, line[1:])
		}
	}
	if end < len(current) {
		w.add(result.Kept, "…")
	}
	return w.finish()
}

func asLines(words []string) []byte {
	if len(words) == 0 {
		return nil
	}
	return []byte(strings.Join(words, "\n") + "\n")
}

// readableWords hides secrets before it splits a text, so that no part of one can
// show. A last word tells of characters that a reader would not see.
func readableWords(text string, secrets secret.Set) []string {
	hidden := 0
	visible := strings.Map(func(r rune) rune {
		isDrawn := unicode.IsGraphic(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if isDrawn || unicode.IsSpace(r) {
			return r
		}
		hidden++
		return -1
	}, text)
	visible = secrets.Hide(visible)

	isCut := len(visible) > maxComparedBytes
	words := strings.Fields(check.Redact(strings.ToValidUTF8(visible[:min(len(visible), maxComparedBytes)], "")))
	if isCut && len(words) > 0 {
		words[len(words)-1] = "(the rest is past the limit)" // the last word may be half of a secret
	}
	if hidden > 0 {
		words = append(words, fmt.Sprintf("(%s)", result.Count(hidden, "hidden character")))
	}
	return words
}

// wording gathers words into passages, up to the limit.
type wording struct {
	passages []result.Passage
	edit     result.Edit
	pending  string
	// removedBytes is counted apart, so that a long removal cannot hide what was added.
	removedBytes, otherBytes int
	omitted                  int
}

func (w *wording) add(edit result.Edit, word string) {
	shown := &w.otherBytes
	if edit == result.Removed {
		shown = &w.removedBytes
	}
	if *shown >= maxShownBytes {
		w.omitted++
		return
	}
	*shown += min(len(word), maxPassageBytes) + 1
	if edit != w.edit || len(w.pending)+len(word) > maxPassageBytes {
		w.flush()
	}
	w.edit, w.pending = edit, strings.TrimPrefix(w.pending+" "+word, " ")
}

func (w *wording) flush() {
	if w.pending != "" {
		w.passages = append(w.passages, result.Passage{Edit: w.edit, Text: check.Line(w.pending)})
	}
	w.pending = ""
}

func (w *wording) finish() []result.Passage {
	w.flush()
	if w.omitted > 0 {
		notice := check.Textf("(and %s, past the limit of %d bytes)", result.Count(w.omitted, "more word"), maxShownBytes)
		w.passages = append(w.passages, result.Passage{Text: notice})
	}
	return w.passages
}
