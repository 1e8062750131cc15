package terminal

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// sampleLength is how many bytes of a text it takes to recognise it.
	sampleLength = 12
	// nearRows is how far a cursor or a question may be from a text, and still belong to it.
	nearRows = 3
)

// standIn is what an input box shows in the place of a long paste. The box may wrap it.
var standIn = pattern(`(?i)\[[^\]]*\b(?:pasted?|\d+ (?:more )?(?:lines|chars|characters|bytes))\b[^\]]*\]|` +
	`\bpasted\b.*\d|^\+?\d* ?lines\]$|\bpaste[_-]\d+\.\w+`)

// Typed is a text that was sent to an agent.
type Typed struct {
	// text has no white space, but for a line feed after each line in lines.
	text, lines string
	before      View
	signs       Signs
}

// Type returns a text as it is sent to the screen before.
func (s Signs) Type(text string, before View) Typed {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(squeeze(line) + "\n")
	}
	return Typed{text: squeeze(text), lines: lines.String(), before: before, signs: s}
}

// AtCursor reports whether the text has been added before the cursor, as in a line being typed.
func (t Typed) AtCursor(view View) bool {
	return t.text != "" && squeeze(view.BeforeCursor) == squeeze(t.before.BeforeCursor)+t.text
}

// shows reports whether a row holds a part of the text.
func (t Typed) shows(r textRow) bool {
	whole, label := squeeze(r.text), squeeze(r.label)
	head, tail := t.text[:min(len(t.text), sampleLength)], t.text[max(0, len(t.text)-sampleLength):]
	switch {
	case len(t.text) < sampleLength/2: // so short a text is in many rows by chance
		return label != "" && label == t.text && r.isInput()
	case strings.Contains(whole, head), strings.Contains(whole, tail):
		return true
	case len(label) >= sampleLength:
		return strings.Contains(t.text, label)
	}
	return r.hasWords() && strings.Contains(t.lines, label+"\n")
}

// standsFor reports whether a row holds a part of the text, or a stand-in for it.
func (t Typed) standsFor(r textRow) bool { return t.shows(r) || standIn().MatchString(r.text) }

// isEndOf reports whether a row ends in words of the text, so that a question in it is our own.
func (t Typed) isEndOf(r textRow) bool {
	label := strings.TrimLeftFunc(squeeze(r.label), unicode.IsPunct) // a box may mark each row
	return strings.HasSuffix(label, t.text) || strings.Contains(t.text, label[max(0, len(label)-sampleLength):])
}

// Echo is a typed text as an input box shows it.
type Echo struct {
	// InBox means that the text is by the cursor or in the last input line, and not in a reply.
	InBox bool
	// Alone means that nothing has come with the text that could take an Enter.
	Alone bool
	// HasCursor means that the cursor is visible at its end.
	HasCursor bool
	// last is the text's last row.
	last string
	// next holds the letters of what follows that, and inputs counts the input lines there.
	next   string
	inputs int
}

// Echo finds the text, or a stand-in for it, where it was not before it was sent.
func (t Typed) Echo(view View) (Echo, bool) {
	before, rows := rowsOf(t.before), rowsOf(view)
	markNew(rows, before)
	last := t.lastRow(view, rows, before)
	if last < 0 {
		return Echo{}, false
	}
	echo := echoAt(rows, last)
	// An attachment stands just above its input line. Any other text there has been submitted.
	isAttached := view.CursorRow == last+1 && standIn().MatchString(rows[last].text) && !rows[last].isInput()
	if echo.inputs > 0 && !isAttached {
		return Echo{}, false
	}
	echo.HasCursor = !view.CursorHidden && (view.CursorRow == last || isAttached)
	gap, box := view.CursorRow-last, lastInput(rows)
	byCursor := gap >= 0 && gap < nearRows && !slices.ContainsFunc(rows[last+1:view.CursorRow+1], isNew)
	echo.InBox = byCursor || (box >= 0 && t.standsFor(rows[box]))

	// An input box may change its hints as it fills, so it may have as many rows of them as before.
	below, hints := rows[last+1:], []textRow(nil)
	if byCursor {
		below, hints = rows[view.CursorRow+1:], before[t.before.CursorRow+1:]
	} else if echo.InBox && view.CursorHidden && lastInput(before) >= 0 {
		hints = before[lastInput(before)+1:]
	}
	hasGrown := slices.ContainsFunc(below, isNew) && countRows(below, t.mayBeQuestion) > countRows(hints, textRow.hasWords)
	hidCursor := view.CursorHidden && !t.before.CursorHidden
	mayAsk := func(r textRow) bool { return r.isNew && doubt().MatchString(r.text) && !t.isEndOf(r) }
	echo.Alone = !hasGrown && !hidCursor && !slices.ContainsFunc(rows[max(0, last-nearRows):], mayAsk)
	return echo, true
}

// Without returns a screen as it would be without the text.
func (t Typed) Without(view View) View {
	view.Rows, view.BeforeCursor = slices.Clone(view.Rows), ""
	for i, r := range rowsOf(view) {
		if t.standsFor(r) {
			view.Rows[i] = ""
		}
	}
	return view
}

// lastRow returns the row in which the echo ends, or -1.
func (t Typed) lastRow(view View, rows, before []textRow) int {
	// An earlier copy of the text may have scrolled off just as this one appeared.
	cursorRow, wasThere := rows[view.CursorRow], t.standsFor(before[t.before.CursorRow])
	isShort := len(t.text) < sampleLength/2
	isAtCursor := (t.standsFor(cursorRow) && cursorRow.isInput()) || t.endsAtCursor(view)
	if t.AtCursor(view) || (!isShort && isAtCursor && !wasThere && !t.endsAtCursor(t.before)) {
		return view.CursorRow
	}
	// A row that held the text before is new too, if a spinner's words in it have changed.
	if countRows(rows, t.standsFor) <= countRows(before, t.standsFor) {
		return -1
	}
	// A short text that moves a selection mark looks as if it were typed after that mark.
	if isShort {
		now, then := lastInput(rows), lastInput(before)
		inPlace := then >= 0 && countRows(rows[now+1:], textRow.hasWords) == countRows(before[then+1:], textRow.hasWords)
		if now >= 0 && inPlace && t.standsFor(rows[now]) {
			return now
		}
		return -1
	}
	last := -1
	for i, r := range rows {
		if r.isNew && t.standsFor(r) && last != view.CursorRow {
			last = i
		}
	}
	return last
}

// endsAtCursor reports whether a visible cursor follows the text's end, which may be wrapped.
func (t Typed) endsAtCursor(view View) bool {
	lead, above := squeeze(view.BeforeCursor), squeeze(view.Rows[max(0, view.CursorRow-1)])
	return !view.CursorHidden && lead != "" && strings.HasSuffix(above+lead, t.text[max(0, len(t.text)-sampleLength):])
}

// mayBeQuestion reports whether a row below the text is more than a hint on how to send it,
// or one of the commands that a text with a leading slash may become.
func (t Typed) mayBeQuestion(r textRow) bool {
	command, isCommand := strings.CutPrefix(t.text, "/")
	return r.hasWords() && !sendHint().MatchString(r.text) && (!isCommand || !strings.Contains(r.text, command))
}

func isNew(r textRow) bool { return r.isNew }

// markNew marks the rows whose words were not on the screen before, or not as often.
func markNew(rows, before []textRow) {
	earlier := map[string]int{}
	for _, r := range before {
		earlier[letters(r.text)]++
	}
	for i, r := range rows {
		words := letters(r.text)
		earlier[words]--
		rows[i].isNew = words != "" && earlier[words] < 0
	}
}

// SaysNothingNew reports whether a screen has no new words since an earlier one.
func (v View) SaysNothingNew(since View) bool {
	rows := rowsOf(v)
	markNew(rows, rowsOf(since))
	return !slices.ContainsFunc(rows, isNew)
}

func countRows(rows []textRow, counts func(textRow) bool) (count int) {
	for _, r := range rows {
		if counts(r) {
			count++
		}
	}
	return count
}

// lastInput returns the index of the last input line, or -1.
func lastInput(rows []textRow) int {
	for i, r := range slices.Backward(rows) {
		if r.isInput() {
			return i
		}
	}
	return -1
}

func echoAt(rows []textRow, i int) Echo {
	echo := Echo{last: squeeze(rows[i].text), inputs: countRows(rows[i+1:], textRow.isInput)}
	if next := slices.IndexFunc(rows[i+1:], func(r textRow) bool { return r.text != "" }); next >= 0 {
		echo.next = "|" + letters(rows[i+1+next].text) // never empty, so that a border differs from no row
	}
	return echo
}

// Waiting reports whether the text still sits in the input box. Once submitted, it
// has gone, or a reply or a new input line follows it.
func (e Echo) Waiting(view View) bool {
	rows := rowsOf(view)
	for i, r := range slices.Backward(rows) {
		if squeeze(r.text) != e.last {
			continue
		}
		// An agent that has begun a new line of output has taken the text, though it says nothing yet.
		movedOn := e.next == "" && view.CursorRow > i && view.CursorCol == 0
		now := echoAt(rows, i)
		// While the cursor stays in the text, what has come below it is a hint, and no reply.
		noReply := now.next == e.next || r.hasCursor
		return noReply && now.inputs == e.inputs && !movedOn
	}
	return false
}

// letters leaves out the digits and signs of a text, which a clock or a spinner changes.
func letters(texts ...string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, strings.Join(texts, ""))
}
