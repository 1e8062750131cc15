package terminal

import (
	"slices"
	"strings"
	"unicode"
)

// sampleLength is how many bytes of a text it takes to recognise it.
const sampleLength = 12

// placeholder is what an input box shows in the place of a long paste.
var placeholder = pattern(`(?i)\[[^\]]*\b(?:pasted?|\d+ (?:more )?(?:lines|chars|characters|bytes))\b[^\]]*\]|\bpasted\b.*\d`)

// Typed is a text that was sent to an agent.
type Typed struct {
	// text has no white space, but for a line feed after each line in lines.
	text, lines string
	before      View
}

// Type returns a text as it is sent to the screen before.
func Type(text string, before View) Typed {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(squeeze(line) + "\n")
	}
	return Typed{text: squeeze(text), lines: lines.String(), before: before}
}

// shows reports whether a row holds a part of the text.
func (t Typed) shows(r textRow) bool {
	if t.text == "" {
		return false
	}
	whole, label := squeeze(r.text), squeeze(r.label)
	head, tail := t.text[:min(len(t.text), sampleLength)], t.text[max(0, len(t.text)-sampleLength):]
	switch {
	case len(t.text) < sampleLength/2: // so short a text is in many rows by chance
		return strings.HasSuffix(whole, t.text)
	case strings.Contains(whole, head), strings.Contains(whole, tail):
		return true
	case len(label) >= sampleLength:
		return strings.Contains(t.text, label)
	}
	return r.hasWords() && strings.Contains(t.lines, label+"\n")
}

// Echo is a typed text as an input box shows it.
type Echo struct {
	// last is the text's last row.
	last string
	// next holds the letters of what follows that, and inputs counts the input lines there.
	next   string
	inputs int
	// prompted means that the nearest input line at or above last holds a part of the text, and
	// framed that the cursor is between last and a border that follows it.
	prompted, framed bool
}

// Echo finds the text, or a placeholder for it, among the rows that are new since it was sent.
func (t Typed) Echo(view View) (Echo, bool) {
	earlier := map[string]int{}
	before := rowsOf(t.before)
	for _, r := range before {
		earlier[r.text]++
	}
	rows, last := rowsOf(view), -1
	for i, r := range rows {
		earlier[r.text]--
		// An earlier copy of the row may have scrolled off just as this one appeared.
		typedAtCursor := i == view.CursorRow && before[t.before.CursorRow].text != r.text
		isNew := earlier[r.text] < 0 || typedAtCursor
		if isNew && (t.shows(r) || placeholder().MatchString(r.text)) {
			last = i
		}
	}
	if last < 0 {
		return Echo{}, false
	}
	echo := echoAt(rows, last)
	if gap := slices.IndexFunc(rows[last+1:], func(r textRow) bool { return r.text != "" }); gap >= 0 {
		echo.framed = rows[last+1+gap].isBorder() && last <= view.CursorRow && view.CursorRow <= last+gap
	}
	for _, r := range slices.Backward(rows[:last+1]) {
		if r.isInput() {
			echo.prompted = t.shows(r) || placeholder().MatchString(r.text)
			break
		}
	}
	return echo, true
}

func echoAt(rows []textRow, i int) Echo {
	echo := Echo{last: squeeze(rows[i].text)}
	for _, r := range slices.Backward(rows[i+1:]) {
		if r.text != "" {
			echo.next = "|" + letters(r.text) // never empty, so that a border differs from no row
		}
		if r.isInput() {
			echo.inputs++
		}
	}
	return echo
}

// InBox reports whether the text is in the last input line or box, and not in a reply.
func (e Echo) InBox() bool { return (e.prompted || e.framed) && e.inputs == 0 }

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
