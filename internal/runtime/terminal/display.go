package terminal

import "fmt"

// Restore undoes what a program's output may have done to a real terminal.
const Restore = "\x1b[?2026l\x1b[?1;1000;1002;1003;1004;1006;2004l\x1b>" + // input and update modes
	"\x1b7\x1b[r\x1b8\x1b[?1049l" + // the scrolling region, which moves the cursor, and the alternate screen
	"\x1b[?7;25h\x1b[0m\x1b(B\x1b[0 q\r\n" // wrapping, colours, character set and cursor

// Display returns what a real terminal needs in order to catch up from a place in
// the output, and the next place. A negative place starts from a clear screen.
// Queries are left out, since the Screen has answered them, and so are commands
// that reach beyond the screen, such as those for the clipboard and the title.
func (s *Screen) Display(place int64) (output []byte, next int64) {
	if place < 0 {
		output = append(s.appendModes(output), "\x1b[H\x1b[2J"...)
		place = s.lastClear
	}
	if place < s.display.start {
		return s.appendCells(output), s.display.end()
	}
	return append(output, s.display.data[place-s.display.start:]...), s.display.end()
}

func (s *Screen) appendModes(output []byte) []byte {
	for _, mode := range followedModes {
		switch on, known := s.modes[mode]; {
		case on:
			output = fmt.Appendf(output, "\x1b[?%dh", mode)
		case known:
			output = fmt.Appendf(output, "\x1b[?%dl", mode)
		}
	}
	return output
}

// appendCells paints the screen without its colours, for when the output that drew
// it is no longer kept.
func (s *Screen) appendCells(output []byte) []byte {
	for i, text := range s.View().Rows {
		output = fmt.Appendf(output, "\x1b[%dH\x1b[2K%s", i+1, text)
	}
	return fmt.Appendf(output, "\x1b[%d;%dH", s.cursor.row+1, s.column()+1)
}

// tail keeps the end of a stream in bounded memory.
type tail struct {
	keep  int
	start int64 // the place of data in the stream
	data  []byte
}

func (t *tail) write(p []byte) {
	t.data = append(t.data, p...)
	if len(t.data) > 2*t.keep {
		drop := len(t.data) - t.keep
		t.start += int64(drop)
		t.data = t.data[:copy(t.data, t.data[drop:])]
	}
}

func (t *tail) end() int64 { return t.start + int64(len(t.data)) }
