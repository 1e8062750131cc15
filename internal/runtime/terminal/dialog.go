package terminal

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxFooter is how many rows of other text may follow a question that is still open.
	maxFooter = 4
	// maxChoiceRows is how far one choice may be from the next, with its description between them.
	maxChoiceRows = 5
)

var (
	number = pattern(`^\[?(\d{1,2})[.)\]] `)
	answer = pattern(`(?i)^(?:yes|no|allow|always|deny|reject|approve|accept|decline|trust|don't|cancel|continue|skip|exit|quit|` +
		`update|not now|later|sign in|log ?in)\b`)
	yesOrNo = pattern(`(?i)[(\[] *y(?:es)? */ *no?(?: */ *[\w?]+)* *[)\]]|\by(?:es)?/no?\b[ ?:>]*$|[(\[]y[)\]](?:es\b| \w).*[(\[]n[)\]](?:o\b| \w)|` +
		`[●◉❯›>] (?:yes|allow)\b[ /|○◯]+(?:no|deny)$|(?:^|\? )[○◯ ]*(?:yes|allow)\b[ /|]+[●◉❯›>] (?:no|deny)$`)
	// openYesOrNo is such a question with nothing after it, which may take its answer in the next row.
	openYesOrNo = pattern(`(?i)^[^:]*\? *[(\[]y(?:es)?/no?[)\]]:?$`)
	// entry asks for a secret, or for one of some numbers.
	entry = pattern(`(?i)\b(?:password|passphrase|key|token|code|username|e-?mail|choice|choose|select(?:ion)?)\b[^:.]{0,40}:$`)
	// request asks for a secret in so many words, so it needs no colon.
	request = pattern(`(?i)^(?:please )?(?:enter|paste|type)\b[^:.]{0,40}\b(?:password|passphrase|key|token|code)\b[^:.]{0,40}:?$`)
	// heading is a question or an instruction above some choices.
	heading = pattern(`(?i)\?$|^\? |^(?:please )?(?:select|choose|pick)\b`)
	// confirmation is how a dialog says what Enter does. An input box says "send" or "submit".
	confirmation = pattern(`(?i)\b(?:enter|return|any key) (?:to )?(?:confirm|select|continue|accept|approve|save|retry|open|log ?in|sign in|update)\b`)
	sendHint     = pattern(`(?i)(?:\benter|\breturn|[⏎↵]).{0,8}\b(?:send|submit|new ?line)\b`)
	keyHint      = pattern(`(?i)\b(?:enter|esc|escape|tab|ctrl|arrow|press)\b|[↑↓]`)
)

// Asks is [Signs.Asks] for a screen that may show the typed text, which can itself look
// like a question.
func (t Typed) Asks(view View) bool {
	rows := rowsOf(view)
	if t.showsDeclaredDialog(rows) {
		return true
	}
	for i, r := range slices.Backward(rows) {
		if r.text == "" {
			continue
		}
		if (offersChoices(rows, i) || asksInOneRow(rows, i)) && !t.shows(r) {
			return true
		}
		// All that is above an input line has been answered, or is part of a reply.
		if r.isInput() && !isAnswerField(rows, i) {
			return false
		}
	}
	return false
}

// showsDeclaredDialog reports whether a pattern matches anywhere but in the typed text.
func (t Typed) showsDeclaredDialog(rows []textRow) bool {
	var screen strings.Builder
	for _, r := range rows {
		if !t.shows(r) || !t.isEndOf(r) {
			screen.WriteString(r.text)
		}
		screen.WriteByte('\n')
	}
	return slices.ContainsFunc(t.signs.dialogs, func(dialog *regexp.Regexp) bool {
		return dialog.MatchString(screen.String())
	})
}

// isAnswerField reports whether what looks like an input line is the field under
// "Paste your API key:" or "Go on? (y/n)".
func isAnswerField(rows []textRow, i int) bool {
	if i == 0 || i == len(rows) || rows[i].label != "" {
		return false
	}
	above := rows[i-1]
	inOneBox := rows[i].boxed && above.boxed
	if !rows[i].hasCursor && !inOneBox {
		return false
	}
	return request().MatchString(above.text) || openYesOrNo().MatchString(above.text)
}

// asksInOneRow reports whether a row asks for yes or no, for a key or for Enter.
func asksInOneRow(rows []textRow, i int) bool {
	r, below := rows[i], rows[i+1:]
	footer := maxFooter // that of a full-screen program, which hides its cursor
	if slices.ContainsFunc(rows, func(r textRow) bool { return r.hasCursor }) {
		footer = 1
	}
	switch {
	case isAnswerField(rows, i+1):
		return isFooter(below, 1)
	case yesOrNo().MatchString(r.text):
		return r.hasCursor || isFooter(below, footer)
	case entry().MatchString(r.text), request().MatchString(r.text) && strings.ContainsAny(r.text, promptMarks):
		return r.hasCursor
	}
	return confirmation().MatchString(r.text) && isFooter(below, footer)
}

// offersChoices reports whether a row is the selected one of several choices.
func offersChoices(rows []textRow, i int) bool {
	selected := rows[i]
	if !selected.markedBy(selectionMarks) || !selected.hasWords() {
		return false
	}
	others, first, last := otherChoices(rows, i)
	if len(others) == 0 || !isFooter(rows[last+1:], maxFooter) {
		return false
	}
	// Rows in line with a marked one can also be a reply, or a prompt of several lines.
	isNeighbour := func(other textRow) bool { return numberedInTurn(selected, other) }
	isAnswer := func(other textRow) bool { return answer().MatchString(other.label) }
	isButton := func(other textRow) bool { return other.markedBy(hollowMarks) }
	switch {
	case slices.ContainsFunc(others, isNeighbour), slices.ContainsFunc(others, isButton):
		return true
	case isAnswer(selected) && slices.ContainsFunc(others, isAnswer):
		return true
	}
	// Any other list counts only if it is unbroken, stands under a question, and is no input box.
	above := first < i && rows[i-1].labelColumn == selected.labelColumn
	below := last > i && rows[i+1].labelColumn == selected.labelColumn
	underQuestion := heading().MatchString(lastText(rows[:first]))
	isBullet := selected.markedBy(filledMarks)
	return (above || below) && underQuestion && !isBullet && !selected.awaitsText
}

// otherChoices returns the rows around a marked one whose labels are in line with its
// own, and the first and last row of them all.
func otherChoices(rows []textRow, i int) (others []textRow, first, last int) {
	selected := rows[i]
	walk := func(step int) int {
		end, lastChoice := i, i
		for j := i + step; j >= 0 && j < len(rows) && (j-lastChoice)*step <= maxChoiceRows; j += step {
			r := rows[j]
			inLine := r.labelColumn == selected.labelColumn && !r.markedBy(selectionMarks)
			switch {
			case r.text == "":
			case step < 0 && heading().MatchString(r.text): // the question, which may be indented like its choices
				return end
			case inLine && r.hasWords():
				others = append(others, r)
				end, lastChoice = j, j
			case r.column > selected.labelColumn: // a choice's description
				end = j
			default:
				return end
			}
		}
		return end
	}
	first = walk(-1)
	last = walk(1)
	return others, first, last
}

func numberedInTurn(a, b textRow) bool {
	numberOf := func(r textRow) (int, bool) {
		match := number().FindStringSubmatch(r.label)
		if match == nil {
			return 0, false
		}
		n, err := strconv.Atoi(match[1])
		return n, err == nil
	}
	first, firstOK := numberOf(a)
	second, secondOK := numberOf(b)
	return firstOK && secondOK && (first-second == 1 || second-first == 1)
}

func lastText(rows []textRow) string {
	for _, r := range slices.Backward(rows) {
		if r.text != "" {
			return r.text
		}
	}
	return ""
}

// isFooter reports whether the rows below a question could belong to it: hints about
// keys, and at most limit other rows. A cursor above a status line is an input box.
func isFooter(rows []textRow, limit int) bool {
	others, belowCursor := 0, false
	for _, r := range rows {
		if r.hasWords() && belowCursor {
			return false
		}
		if r.hasWords() && !keyHint().MatchString(r.text) {
			others++
		}
		belowCursor = belowCursor || r.hasCursor
	}
	return others <= limit
}

// QuestionAtCursor returns the question that takes its answer in its own row, or "".
func QuestionAtCursor(view View) string {
	rows := rowsOf(view)
	if r := rows[view.CursorRow]; r.hasCursor && asksInOneRow(rows, view.CursorRow) {
		return view.Rows[view.CursorRow]
	}
	return ""
}

// WithoutAnswered returns the screen without a question from [QuestionAtCursor] that the cursor has
// since left. If its answer was not echoed, the input line below would pass for its field.
func WithoutAnswered(view View, question string) View {
	view.Rows = slices.Clone(view.Rows)
	for i, text := range view.Rows[:view.CursorRow] {
		if text == question {
			view.Rows[i] = ""
		}
	}
	return view
}
