// Package terminal is the terminal that an agent CLI runs on: a PTY, or ConPTY on Windows.
//
// A [Screen] keeps its cells, answers the program's queries, and records what a person
// would have seen. A [View] of that tells whether the agent is asking a question, and
// what has become of a text that was typed to it.
package terminal

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi/parser"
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

// Screen takes a program's output. It is not safe for concurrent use.
type Screen struct {
	grid
	// main holds the main screen while the alternate one is shown.
	main  *grid
	modes map[int]bool
	drawn bool
	// onPipe means that a line feed implies a carriage return, which a terminal's
	// driver would have added.
	onPipe bool

	state parser.State
	// sequence is the unfinished control sequence or character.
	sequence []byte
	// last is the last character, which a program may ask to repeat.
	last    rune
	replies []byte

	record  record
	display tail
	// lastClear is where in display the screen was last wiped.
	lastClear int64
}

// NewScreen returns an empty screen for a program on a terminal.
func NewScreen(cols, rows int) *Screen {
	return &Screen{grid: newGrid(cols, rows), modes: map[int]bool{}, display: tail{keep: keptDisplay}}
}

// NewOnPipe returns an empty screen for a program that writes to a pipe.
func NewOnPipe(cols, rows int) *Screen {
	s := NewScreen(cols, rows)
	s.onPipe = true
	return s
}

// Resize changes the screen's size. Rows that no longer fit scroll off its top.
func (s *Screen) Resize(cols, rows int) {
	s.EndFrame()
	for s.cursor.row >= rows {
		s.record.scrollOff(&s.rows[0])
		s.rows = s.rows[1:]
		s.cursor.row--
	}
	s.resize(cols, rows)
	s.record.changed = true
}

// Drawn reports whether the program has shown any character.
func (s *Screen) Drawn() bool { return s.drawn }

// WantsPaste reports whether the program has asked for bracketed paste.
func (s *Screen) WantsPaste() bool { return s.modes[pasteMode] }

// Updating reports whether the program has begun a frame and not yet finished it.
func (s *Screen) Updating() bool { return s.modes[updateMode] }

// View is the screen at one moment, not redacted.
type View struct {
	// Rows holds every row, without its trailing spaces.
	Rows []string
	// CursorRow and CursorCol count from 0.
	CursorRow, CursorCol int
	CursorHidden         bool
	// BeforeCursor is the part of its row that stands before the cursor.
	BeforeCursor string
}

// View returns what the screen shows now.
func (s *Screen) View() View {
	visible, known := s.modes[cursorMode]
	view := View{CursorRow: s.cursor.row, CursorCol: s.cursor.col, CursorHidden: known && !visible}
	for i := range s.rows {
		view.Rows = append(view.Rows, strings.TrimRight(string(s.rows[i].appendText(nil)), " "))
	}
	cells := s.rows[s.cursor.row].cells
	lead := row{cells: cells[:min(len(cells), s.cursor.col)]}
	view.BeforeCursor = string(lead.appendText(nil))
	return view
}

// Feed takes the next piece of output, which may end anywhere, and returns the
// answers to the queries in it.
func (s *Screen) Feed(output []byte) (replies []byte) {
	s.replies = nil
	for len(output) > 0 {
		s.record.changed = true
		run := s.plainRun(output)
		if run > 0 {
			s.printPlain(output[:run])
		} else {
			s.step(output[0])
		}
		output = output[max(run, 1):]
		if len(s.record.scrolled) > maxScrolled {
			s.EndFrame()
		}
	}
	return s.replies
}

// plainRun returns the length of the printable ASCII that output begins with. That
// is most of all output, and needs no parser.
func (s *Screen) plainRun(output []byte) int {
	if s.state != parser.GroundState || len(s.sequence) > 0 {
		return 0
	}
	run := 0
	for run < len(output) && output[run] >= ' ' && output[run] <= '~' {
		run++
	}
	return run
}

func (s *Screen) step(b byte) {
	// The table would take some bytes of UTF-8, as in a window's title, for controls.
	if b >= utf8.RuneSelf {
		if s.state == parser.GroundState {
			s.character(b)
		}
		return
	}
	// A line feed ends any sequence, so that binary output cannot hide all that follows.
	if b == '\n' {
		s.state = parser.GroundState
	}
	next, action := parser.Table.Transition(s.state, b)
	switch action {
	case parser.PrintAction:
		s.character(b)
		return
	case parser.ExecuteAction:
		s.control(b)
	case parser.DispatchAction:
		s.dispatch(b)
	case parser.PrefixAction, parser.ParamAction, parser.CollectAction, parser.PutAction:
		if len(s.sequence) < maxSequence {
			s.sequence = append(s.sequence, b)
		}
	}
	s.state = next
	if next == parser.GroundState || next == parser.EscapeState {
		s.sequence = s.sequence[:0]
	}
}

// dispatch carries out the sequence that final ends.
func (s *Screen) dispatch(final byte) {
	if len(s.sequence) == maxSequence {
		return
	}
	switch s.state {
	case parser.OscStringState:
		s.command(string(s.sequence), final)
	case parser.EscapeState, parser.EscapeIntermediateState:
		s.escape(string(append(s.sequence, final)))
	case parser.CsiEntryState, parser.CsiParamState, parser.CsiIntermediateState:
		s.csi(string(append(s.sequence, final)))
	}
}

func (s *Screen) control(b byte) {
	switch b {
	case '\n', '\v', '\f':
		s.lineFeed()
		if s.onPipe {
			s.cursor.col = 0
		}
	case '\r':
		s.cursor.col = 0
	case '\b':
		s.moveTo(s.cursor.row, s.column()-1)
	case '\t':
		s.tab()
	default:
		return
	}
	s.display.write([]byte{b})
}

func (s *Screen) tab() {
	next := (s.cursor.col/tabStop + 1) * tabStop
	// A tab at the margin moves nothing, which would join the words around it.
	if next >= s.cols && s.onPipe {
		s.put(' ', 1)
		return
	}
	s.moveTo(s.cursor.row, next)
}

// character collects UTF-8, and prints each character once it is whole.
func (s *Screen) character(b byte) {
	s.sequence = append(s.sequence, b)
	for len(s.sequence) > 0 && utf8.FullRune(s.sequence) {
		r, size := utf8.DecodeRune(s.sequence)
		if unicode.IsGraphic(r) {
			s.drawn = s.drawn || !unicode.IsSpace(r)
			s.put(r, cellsOf(r))
		}
		if !unicode.IsControl(r) {
			var encoded [utf8.UTFMax]byte
			s.display.write(utf8.AppendRune(encoded[:0], r))
		}
		s.sequence = append(s.sequence[:0], s.sequence[size:]...)
	}
}

func cellsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me):
		return 0
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

func (s *Screen) printPlain(text []byte) {
	s.display.write(text)
	s.drawn = s.drawn || len(bytes.TrimSpace(text)) > 0
	for _, b := range text {
		s.put(rune(b), 1)
	}
}

// put writes a character at the cursor, and moves the cursor past it.
func (s *Screen) put(r rune, cells int) {
	if cells == 0 {
		s.rows[s.cursor.row].addMark(s.cursor.col-1, r)
		return
	}
	if s.cursor.col+cells > s.cols {
		s.wrap(cells)
	}
	row := &s.rows[s.cursor.row]
	if s.inserting {
		row.insert(s.cursor.col, cells, s.cols)
	}
	row.put(s.cursor.col, r, cells)
	s.cursor.col += cells
	s.last = r
}

// wrap makes room for a character that does not fit in the cursor's row.
func (s *Screen) wrap(cells int) {
	if s.noWrap {
		s.cursor.col = max(0, s.cols-cells)
		return
	}
	s.rows[s.cursor.row].wrapped = true
	s.lineFeed()
	s.cursor.col = 0
}

func (s *Screen) lineFeed() {
	if s.cursor.row == s.bottom {
		s.scrollRegion(1)
	} else if s.cursor.row < len(s.rows)-1 {
		s.cursor.row++
	}
	s.cursor.col = s.column()
}

// scrollRegion scrolls up, and records the rows that leave the top of the screen.
func (s *Screen) scrollRegion(count int) {
	if s.top == 0 {
		for i := range min(count, s.bottom+1) {
			s.record.scrollOff(&s.rows[i])
		}
	}
	s.scrollUp(s.top, count)
}
