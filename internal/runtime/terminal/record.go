package terminal

import (
	"bytes"
	"slices"
	"strings"
)

const (
	keptText = MaxRead + redactionContext
	// maxScrolled bounds the text that scrolls off between two frames. It is above
	// keptText, so that a program can print all of that again within one.
	maxScrolled = 128 << 10
)

// line is a line of text, with its line feed once it has one.
type line struct {
	text string
	// end is the place after its last byte. Places count the bytes of all the text that
	// has appeared, so a line that is drawn again unchanged keeps its place, and one
	// that changes gets a later one.
	end int64
}

func (l line) isOpen() bool { return !strings.HasSuffix(l.text, "\n") }

// goesOnAs reports whether a line that has no line feed yet is the beginning of a later one.
func (l line) goesOnAs(later line) bool {
	return l.isOpen() && strings.HasPrefix(later.text, strings.TrimRight(l.text, " "))
}

// record is what a person has seen: the lines that have left the screen, followed
// by those that were on it in the last frame.
type record struct {
	history, frame []line
	// historyBytes is the length of the history's text.
	historyBytes int
	// end is the last place that was given to a line, and lost the last one that was dropped.
	end, lost int64

	// The rest is what has happened since the last frame.

	// scrolled is the text that has scrolled off the top.
	scrolled []byte
	// repainted means that lines may have left the top by being drawn over.
	changed, repainted, wiped bool
}

func (r *record) scrollOff(gone *row) { r.scrolled = appendRow(r.scrolled, gone) }

// appendRow joins the rows of a line that wraps, so that a secret in it stays whole.
func appendRow(text []byte, r *row) []byte {
	if r.recorded {
		return text
	}
	text = r.appendText(text)
	if r.wrapped {
		return text
	}
	return append(bytes.TrimRight(text, " "), '\n')
}

// appendRows adds the screen's rows to text, down to the last that is written or holds the cursor.
func (g *grid) appendRows(text []byte, withRecorded bool) []byte {
	last := len(g.rows) - 1
	for last > g.cursor.row && writtenLength(g.rows[last].cells) == 0 {
		last--
	}
	for i, r := range g.rows[:last+1] {
		r.recorded = r.recorded && !withRecorded
		// The line with the cursor has no line feed yet.
		if i == last && last == g.cursor.row {
			r.cells = r.cells[:min(len(r.cells), max(g.cursor.col, writtenLength(r.cells)))]
			r.wrapped = true
		}
		text = appendRow(text, &r)
	}
	return text
}

func writtenLength(cells []cell) int {
	length := len(cells)
	for length > 0 && cells[length-1] == blank {
		length--
	}
	return length
}

// EndFrame records the screen as a person sees it now. Call it when the output
// pauses. The Screen calls it wherever the output itself marks the end of a frame.
func (s *Screen) EndFrame() {
	r := &s.record
	if !r.changed {
		return
	}
	// A line that began above the screen stays in the frame, unless it is too long to hold.
	finished := bytes.LastIndexByte(r.scrolled, '\n') + 1
	if len(r.scrolled)-finished > maxScrolled {
		finished = len(r.scrolled)
	}
	gone := splitLines(r.scrolled[:finished])
	unfinished := r.scrolled[finished:]
	shown := s.appendRows(slices.Clone(unfinished), false)
	if r.wiped && finished == 0 && len(bytes.TrimSpace(shown)) == 0 {
		return // what follows the wipe shows whether the old lines are drawn again
	}
	r.repainted = r.repainted || s.main != nil
	next := slices.Concat(gone, splitLines(shown))
	r.follow(next)
	r.keep(next[:len(gone)]...)
	r.frame = slices.Clone(next[len(gone):])
	r.scrolled = append(r.scrolled[:0], unfinished...)
	r.changed, r.repainted, r.wiped = false, false, false
}

func splitLines(text []byte) []line {
	lines := make([]line, 0, bytes.Count(text, []byte{'\n'})+1)
	for one := range bytes.Lines(text) {
		lines = append(lines, line{text: string(one)})
	}
	return lines
}

// follow gives each line of the next frame its place, and keeps those lines of the
// last frame that have left the screen without scrolling.
func (r *record) follow(next []line) {
	pairs := align(r.frame, next, r.repainted)
	for _, p := range pairs {
		next[p.after].end = r.frame[p.before].end
	}
	if r.repainted {
		r.followRepaint(next, pairs)
	}
	for i := range next {
		if next[i].end == 0 {
			r.place(&next[i])
		}
	}
}

// place gives a new or changed line the next place.
func (r *record) place(l *line) {
	added := len(l.text)
	// A reader has the beginning of the newest line already, if that has only grown.
	if len(r.frame) > 0 {
		open := r.frame[len(r.frame)-1]
		if open.end == r.end && open.goesOnAs(*l) {
			added = max(1, added-len(open.text)) // its trailing spaces may have gone
		}
	}
	r.end += int64(added)
	l.end = r.end
}

// keep adds lines to the history, and drops the oldest beyond its limit.
func (r *record) keep(lines ...line) {
	r.history = append(r.history, lines...)
	for _, l := range lines {
		r.historyBytes += len(l.text)
	}
	drop := 0
	for drop < len(r.history) && r.historyBytes-len(r.history[drop].text) >= keptText {
		r.historyBytes -= len(r.history[drop].text)
		r.lost = max(r.lost, r.history[drop].end)
		drop++
	}
	r.history = slices.Delete(r.history, 0, drop)
}

// keepWhole is keep for a line that may have been left without its line feed.
func (r *record) keepWhole(l line) {
	if l.isOpen() {
		l.text += "\n"
		if l.end == r.end {
			r.end++
			l.end++
		}
	}
	r.keep(l)
}

// closeFrame moves the last frame into the history.
func (r *record) closeFrame() {
	for _, l := range r.frame {
		r.keepWhole(l)
	}
	r.frame = nil
	r.changed, r.repainted, r.wiped = true, false, false
}

// reopen takes the history back into the frame. A program erases the scroll-back
// when it is about to print all of it again.
func (r *record) reopen() {
	r.frame = append(r.history, r.frame...)
	r.history, r.historyBytes = nil, 0
	r.repainted, r.wiped = true, true
}
