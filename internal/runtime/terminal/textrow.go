package terminal

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// promptMarks begin an input line, and also mark the selected one of some choices.
	promptMarks = ">❯›»"
	// filledMarks and hollowMarks are the two states of a radio button.
	filledMarks, hollowMarks = "●◉⦿", "○◯◦"
	selectionMarks           = promptMarks + filledMarks + "▶►▸➤➜→"
)

// pattern compiles on first use, since most commands never look at a screen.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// wordPrompt is an input line such as "ready>" or "~/src $".
	wordPrompt = pattern(`^(?:\S+ ){0,2}\S*[>❯›»$#%]$|^[\w.-]+[>❯›»] `)
	radio      = pattern(`^\(([*•●x ])\) +`)
)

// textRow is one row of a screen, taken apart.
type textRow struct {
	// text is the row without its borders and outer spaces.
	text string
	// mark is the selection mark or radio button that text begins with, or 0. label is the rest.
	mark  rune
	label string
	// column and labelColumn are where text and label begin.
	column, labelColumn int
	boxed               bool
	// hasCursor means that the cursor is visible in this row. awaitsText means that it is
	// where the label begins, as in an input box that shows a suggestion.
	hasCursor, awaitsText bool
	// isNew is set by markNew.
	isNew bool
}

func rowsOf(view View) []textRow {
	rows := make([]textRow, len(view.Rows))
	for i, text := range view.Rows {
		rows[i] = parseRow(text)
		rows[i].hasCursor = i == view.CursorRow && !view.CursorHidden
		rows[i].awaitsText = rows[i].hasCursor && view.CursorCol == rows[i].labelColumn
	}
	return rows
}

func parseRow(whole string) textRow {
	inside := strings.TrimLeftFunc(whole, isMargin)
	margin := whole[:len(whole)-len(inside)]
	r := textRow{
		text:   strings.TrimRightFunc(inside, isMargin),
		column: utf8.RuneCountInString(margin),
		boxed:  strings.TrimSpace(margin) != "",
	}
	first, size := utf8.DecodeRuneInString(r.text)
	r.label = r.text
	if button := radio().FindStringSubmatch(r.text); button != nil {
		r.mark, r.label = '●', r.text[len(button[0]):]
		if button[1] == " " {
			r.mark = '○'
		}
	} else if strings.ContainsRune(selectionMarks+hollowMarks, first) {
		r.mark, r.label = first, strings.TrimLeftFunc(r.text[size:], isMargin)
	}
	r.labelColumn = r.column + utf8.RuneCountInString(r.text) - utf8.RuneCountInString(r.label)
	return r
}

// isMargin is true of spaces, upright borders, scroll bars, and the blocks that stand for a cursor.
func isMargin(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("│┃║|█▉▊▋▌▍▎▏▐", r)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (r textRow) hasWords() bool { return strings.ContainsFunc(r.text, isAlphanumeric) }

func (r textRow) markedBy(marks string) bool {
	return r.mark != 0 && strings.ContainsRune(marks, r.mark)
}

// isInput reports whether the row looks like the line on which an agent takes a prompt.
func (r textRow) isInput() bool {
	switch {
	case r.markedBy(promptMarks):
		return true
	case r.boxed && r.markedBy(filledMarks):
		return true
	}
	return r.hasCursor && wordPrompt().MatchString(r.text)
}

// squeeze drops the white space of a text, which a screen wraps and indents as it likes.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if isMargin(r) || !unicode.IsGraphic(r) {
			return -1
		}
		return r
	}, text)
}
