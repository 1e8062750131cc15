// Package screen is as much of a terminal as an agent CLI needs in order to run
// unattended. It answers the program's queries, follows its cursor and modes, and
// keeps the end of its output, both as plain text and for a real terminal to show.
package screen

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	esc = 0x1b
	bel = 0x07
	// maxSequence is far above any real control sequence but an image or a
	// clipboard, which are dropped anyway.
	maxSequence = 256
	keptDisplay = 128 << 10
	tabStop     = 8
)

type state int

const (
	inText state = iota
	inEscape
	inCSI
	inString // OSC, DCS and their like
)

type position struct{ row, col int }

// Screen takes a program's output. It is not safe for concurrent use.
type Screen struct {
	cols, rows    int
	cursor, saved position
	// textEnd is where the plain text left off. The cursor's way from there turns
	// into spaces or a line break.
	textEnd position
	modes   map[int]bool
	drawn   bool

	state    state
	sequence []byte // the unfinished control sequence or character
	replies  []byte

	text, display tail
	lastClear     int64 // where in display the screen was last wiped
}

// New returns an empty screen.
func New(cols, rows int) *Screen {
	return &Screen{
		cols: cols, rows: rows, modes: map[int]bool{},
		text: tail{keep: MaxRead + redactionContext}, display: tail{keep: keptDisplay},
	}
}

// Resize changes the size that queries report.
func (s *Screen) Resize(cols, rows int) {
	s.cols, s.rows = cols, rows
	s.moveTo(s.cursor.row, s.cursor.col)
}

// Drawn reports whether the program has shown any character.
func (s *Screen) Drawn() bool { return s.drawn }

// WantsPaste reports whether the program has asked for bracketed paste.
func (s *Screen) WantsPaste() bool { return s.modes[pasteMode] }

// Feed takes the next piece of output, which may end anywhere, and returns the
// answers to the queries in it.
func (s *Screen) Feed(output []byte) (replies []byte) {
	s.replies = nil
	for len(output) > 0 {
		run := 0
		if s.state == inText && len(s.sequence) == 0 {
			for run < len(output) && output[run] >= ' ' && output[run] <= '~' {
				run++
			}
		}
		if run > 0 {
			s.print(output[:run], run)
		} else {
			s.step(output[0])
		}
		output = output[max(run, 1):]
	}
	return s.replies
}

func (s *Screen) step(b byte) {
	const cancel, substitute = 0x18, 0x1a
	switch {
	case s.state == inString && (b == bel || b == esc):
		s.command(b)
		if s.enter(inText); b == esc {
			s.enter(inEscape)
		}
	case b == esc:
		s.enter(inEscape)
	case b == cancel, b == substitute:
		s.enter(inText)
	case b < ' ' || b == 0x7f:
		// A line feed ends a string, so that binary output cannot hide all that follows.
		if s.state == inText || b == '\n' {
			s.enter(inText)
		}
		s.control(b)
	case s.state == inText:
		s.character(b)
	default:
		s.extendSequence(b)
	}
}

func (s *Screen) enter(next state) { s.state, s.sequence = next, s.sequence[:0] }

func (s *Screen) extendSequence(b byte) {
	if len(s.sequence) < maxSequence {
		s.sequence = append(s.sequence, b)
	}
	first := len(s.sequence) == 1
	switch {
	case s.state == inEscape && first && b == '[':
		s.enter(inCSI)
	case s.state == inEscape && first && bytes.IndexByte([]byte("]PX^_"), b) >= 0:
		s.state = inString
	case s.state == inEscape && b >= '0':
		s.escape(string(s.sequence))
		s.enter(inText)
	case s.state == inCSI && b >= '@':
		if len(s.sequence) < maxSequence && b <= '~' {
			s.csi(string(s.sequence))
		}
		s.enter(inText)
	}
}

func (s *Screen) control(b byte) {
	switch b {
	case '\n':
		// Output on a pipe has no carriage returns, so a line feed implies one.
		s.text.write([]byte{'\n'})
		s.moveTo(s.cursor.row+1, 0)
		s.textEnd = s.cursor
	case '\r':
		s.cursor.col = 0
	case '\b':
		s.moveTo(s.cursor.row, s.cursor.col-1)
	case '\t':
		s.moveTo(s.cursor.row, (s.cursor.col/tabStop+1)*tabStop)
	default:
		return
	}
	s.display.write([]byte{b})
}

// character collects UTF-8, and prints each character once it is whole.
func (s *Screen) character(b byte) {
	s.sequence = append(s.sequence, b)
	for len(s.sequence) > 0 && utf8.FullRune(s.sequence) {
		r, size := utf8.DecodeRune(s.sequence)
		if unicode.IsGraphic(r) {
			var encoded [utf8.UTFMax]byte
			s.print(utf8.AppendRune(encoded[:0], r), cells(r))
		} else if !unicode.IsControl(r) {
			s.display.write(s.sequence[:size])
		}
		s.sequence = append(s.sequence[:0], s.sequence[size:]...)
	}
}

func cells(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me):
		return 0
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

func (s *Screen) print(text []byte, cells int) {
	if s.cursor != s.textEnd {
		if s.cursor.row != s.textEnd.row || s.cursor.col < s.textEnd.col {
			if s.textEnd.col > 0 {
				s.text.write([]byte{'\n'})
			}
			s.textEnd.col = 0
		}
		s.text.write(bytes.Repeat([]byte{' '}, s.cursor.col-s.textEnd.col))
	}
	s.text.write(text)
	s.display.write(text)
	s.drawn = s.drawn || len(bytes.TrimSpace(text)) > 0
	// A line that wraps stays one line of text, so a secret in it stays whole.
	if s.cursor.col += cells; s.cursor.col > s.cols {
		wraps := (s.cursor.col - 1) / s.cols
		s.cursor = position{min(s.cursor.row+wraps, s.rows-1), s.cursor.col - wraps*s.cols}
	}
	s.textEnd = s.cursor
}

func (s *Screen) moveTo(row, col int) {
	s.cursor = position{min(max(row, 0), s.rows-1), min(max(col, 0), s.cols-1)}
}

// tail keeps the end of a stream in bounded memory.
type tail struct {
	keep  int
	start int64 // the place of data in the stream
	data  []byte
}

func (t *tail) write(p []byte) {
	if t.data = append(t.data, p...); len(t.data) > 2*t.keep {
		drop := len(t.data) - t.keep
		t.start += int64(drop)
		t.data = t.data[:copy(t.data, t.data[drop:])]
	}
}

func (t *tail) end() int64 { return t.start + int64(len(t.data)) }

// since returns the stream from a place on, or as much of that as is kept.
func (t *tail) since(place int64) []byte { return t.data[max(0, place-t.start):] }
