package screen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	pasteMode     = 2004
	altScreenMode = 1049
	maxParameter  = 9999
)

// followedModes are the private modes that a terminal joining late must be told:
// cursor keys, cursor visibility, mouse and focus reports, and the two above.
var followedModes = []int{altScreenMode, 1, 25, 1000, 1002, 1003, 1004, 1006, pasteMode}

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
		for _, mode := range followedModes {
			if on, known := s.modes[mode]; known {
				output = fmt.Appendf(output, "\x1b[?%d%s", mode, map[bool]string{true: "h", false: "l"}[on])
			}
		}
		output, place = append(output, "\x1b[H\x1b[2J"...), s.lastClear
	}
	return append(output, s.display.since(place)...), s.display.end()
}

func (s *Screen) reply(format string, args ...any) {
	s.replies = fmt.Appendf(s.replies, "\x1b"+format, args...)
}

// escape handles what follows ESC, other than a CSI or a string.
func (s *Screen) escape(sequence string) {
	switch sequence {
	case "7":
		s.saved = s.cursor
	case "8":
		s.moveTo(s.saved.row, s.saved.col)
	case "D":
		s.moveTo(s.cursor.row+1, s.cursor.col)
	case "E":
		s.moveTo(s.cursor.row+1, 0)
	case "M":
		s.moveTo(s.cursor.row-1, s.cursor.col)
	case "c":
		s.cursor, s.lastClear = position{}, s.display.end()
		clear(s.modes)
	case "=", ">", "(0", "(B":
	default:
		return
	}
	s.display.write([]byte("\x1b" + sequence))
}

// command answers the two strings that are queries: a dark theme's colours.
func (s *Screen) command(terminator byte) {
	end := map[byte]string{bel: "\a", esc: "\x1b\\"}[terminator]
	switch string(s.sequence) {
	case "]10;?":
		s.reply("]10;rgb:ffff/ffff/ffff%s", end)
	case "]11;?":
		s.reply("]11;rgb:0000/0000/0000%s", end)
	}
}

// csi handles what follows ESC [.
func (s *Screen) csi(sequence string) {
	// The name is the sequence without its numbers, such as "H" or "?$p".
	rest := strings.TrimLeft(sequence, "<=>?")
	final := strings.TrimLeft(rest, "0123456789;:")
	name, list := sequence[:len(sequence)-len(rest)]+final, rest[:len(rest)-len(final)]
	var numbers []int
	if name != "m" { // colours are most of the sequences, and change nothing here
		for field := range strings.SplitSeq(list, ";") {
			number, _ := strconv.Atoi(field) // a missing number is 0
			numbers = append(numbers, min(number, maxParameter))
		}
	}
	if s.draw(name, numbers) {
		s.display.write([]byte("\x1b[" + sequence))
	} else {
		s.answer(name, numbers[0])
	}
}

// draw follows a sequence that changes the screen, and reports whether it is one.
func (s *Screen) draw(name string, numbers []int) bool {
	count := func(i int) int {
		if i < len(numbers) {
			return max(numbers[i], 1)
		}
		return 1
	}
	row, col := s.cursor.row, s.cursor.col
	switch name {
	case "A":
		s.moveTo(row-count(0), col)
	case "B", "e":
		s.moveTo(row+count(0), col)
	case "C", "a":
		s.moveTo(row, col+count(0))
	case "D":
		s.moveTo(row, col-count(0))
	case "E":
		s.moveTo(row+count(0), 0)
	case "F":
		s.moveTo(row-count(0), 0)
	case "G", "`":
		s.moveTo(row, count(0)-1)
	case "d":
		s.moveTo(count(0)-1, col)
	case "H", "f":
		s.moveTo(count(0)-1, count(1)-1)
	case "r":
		s.moveTo(0, 0)
	case "s":
		s.saved = s.cursor
	case "u":
		s.moveTo(s.saved.row, s.saved.col)
	case "J":
		if numbers[0] == 2 {
			s.lastClear = s.display.end()
		}
		return numbers[0] != 3 // the scrollback of a terminal that joins is not the program's
	case "?h", "?l":
		s.setModes(numbers, name == "?h")
	case "m", "K", "L", "M", "P", "S", "T", "X", "Z", "@", "b", "h", "l", " q":
	default:
		return false
	}
	return true
}

func (s *Screen) setModes(modes []int, on bool) {
	for _, mode := range modes {
		if slices.Contains(followedModes, mode) {
			s.modes[mode] = on
		}
		if mode == altScreenMode && on {
			s.lastClear = s.display.end()
		}
	}
}

// answer replies as a plain colour terminal would. Programs send the device query
// last, and take silence about anything before it to mean "not supported".
func (s *Screen) answer(name string, number int) {
	row, col := s.cursor.row+1, min(s.cursor.col+1, s.cols)
	switch {
	case name == "n" && number == 5:
		s.reply("[0n")
	case name == "n" && number == 6:
		s.reply("[%d;%dR", row, col)
	case name == "?n" && number == 6:
		s.reply("[?%d;%dR", row, col)
	case name == "c" && number == 0:
		s.reply("[?62;22c")
	case name == ">c" && number == 0:
		s.reply("[>1;10;0c")
	case name == ">q" && number == 0:
		s.reply("P>|dryfit\x1b\\")
	case name == "t" && number == 18:
		s.reply("[8;%d;%dt", s.rows, s.cols)
	case name == "?$p":
		const unknown, set, reset = 0, 1, 2
		answer := unknown
		if s.modes[number] {
			answer = set
		} else if number == pasteMode {
			answer = reset
		}
		s.reply("[?%d;%d$y", number, answer)
	}
}
