package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	insertMode    = 4
	wrapMode      = 7
	cursorMode    = 25
	altScreenMode = 1049
	pasteMode     = 2004
	// updateMode is on while the program draws one frame.
	updateMode   = 2026
	maxParameter = 9999
)

// followedModes are the private modes that a terminal joining late must be told:
// the alternate screen, cursor keys, cursor visibility, mouse and focus reports, and pastes.
var followedModes = []int{altScreenMode, 1, cursorMode, 1000, 1002, 1003, 1004, 1006, pasteMode}

// altScreenModes all switch to the alternate screen.
var altScreenModes = []int{47, 1047, altScreenMode}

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
		s.lineFeed()
	case "E":
		s.lineFeed()
		s.cursor.col = 0
	case "M":
		if s.cursor.row == s.top {
			s.scrollDown(s.top, 1)
		}
		s.moveDown(-1, s.cursor.col)
	case "c":
		s.wipe()
		s.grid, s.main = newGrid(s.cols, len(s.rows)), nil
		clear(s.modes)
	case "=", ">", "(0", "(B":
	default:
		return
	}
	s.display.write([]byte("\x1b" + sequence))
}

// command answers the two strings that are queries: a dark theme's colours.
func (s *Screen) command(text string, terminator byte) {
	end := "\x1b\\"
	if terminator == bel {
		end = "\a"
	}
	switch text {
	case "10;?":
		s.reply("]10;rgb:ffff/ffff/ffff%s", end)
	case "11;?":
		s.reply("]11;rgb:0000/0000/0000%s", end)
	}
}

// parameters are the numbers of a sequence, in which a missing one is 0.
type parameters []int

// count returns a parameter for which 0 means 1.
func (p parameters) count(i int) int {
	if i < len(p) {
		return max(p[i], 1)
	}
	return 1
}

// csi handles what follows ESC [.
func (s *Screen) csi(sequence string) {
	// The name is the sequence without its numbers, such as "H" or "?$p".
	rest := strings.TrimLeft(sequence, "<=>?")
	final := strings.TrimLeft(rest, "0123456789;:")
	name := sequence[:len(sequence)-len(rest)] + final
	if name != "m" { // colours are most of the sequences, and change no cell's text
		var numbers parameters
		for field := range strings.SplitSeq(rest[:len(rest)-len(final)], ";") {
			number, _ := strconv.Atoi(field) // a missing number is 0
			numbers = append(numbers, min(number, maxParameter))
		}
		draws := s.move(name, numbers) || s.edit(name, numbers)
		if !draws {
			s.answer(name, numbers[0])
			return
		}
	}
	s.display.write([]byte("\x1b[" + sequence))
}

// move follows a sequence that moves the cursor, and reports whether it is one.
func (s *Screen) move(name string, numbers parameters) bool {
	row, col, count := s.cursor.row, s.column(), numbers.count(0)
	switch name {
	case "A":
		s.moveDown(-count, col)
	case "B", "e":
		s.moveDown(count, col)
	case "C", "a":
		s.moveTo(row, col+count)
	case "D":
		s.moveTo(row, col-count)
	case "E":
		s.moveDown(count, 0)
	case "F":
		s.moveDown(-count, 0)
	case "G", "`":
		s.moveTo(row, count-1)
	case "I":
		s.moveTo(row, (col/tabStop+count)*tabStop)
	case "Z":
		s.moveTo(row, ((col+tabStop-1)/tabStop-count)*tabStop)
	case "d":
		s.moveTo(count-1, col)
	case "H", "f":
		if count == 1 && numbers.count(1) == 1 {
			s.beginRepaint()
		}
		s.moveTo(count-1, numbers.count(1)-1)
	case "r":
		bottom := len(s.rows)
		if len(numbers) > 1 && numbers[1] > 0 {
			bottom = numbers[1]
		}
		s.setRegion(count-1, bottom-1)
	case "s":
		s.saved = s.cursor
	case "u":
		s.moveTo(s.saved.row, s.saved.col)
	default:
		return false
	}
	return true
}

// edit follows a sequence that changes cells or modes, and reports whether a real
// terminal should get it too.
func (s *Screen) edit(name string, numbers parameters) bool {
	row, col, count := &s.rows[s.cursor.row], s.column(), numbers.count(0)
	switch name {
	case "J":
		return s.eraseScreen(numbers[0])
	case "K":
		s.eraseInRow(numbers[0])
	case "X":
		row.erase(col, col+count)
	case "@":
		row.insert(col, count, s.cols)
	case "P":
		row.remove(col, count)
	case "L":
		s.scrollDown(s.cursor.row, count)
	case "M":
		s.scrollUp(s.cursor.row, count)
	case "S":
		s.scrollRegion(count)
	case "T":
		s.scrollDown(s.top, count)
	case "b":
		for i := 0; i < min(count, s.cols) && s.last != 0; i++ {
			s.put(s.last, cellsOf(s.last))
		}
	case "h", "l":
		if slices.Contains(numbers, insertMode) {
			s.inserting = name == "h"
		}
	case "?h", "?l":
		for _, mode := range numbers {
			s.setMode(mode, name == "?h")
		}
	case " q": // the cursor's shape
	default:
		return false
	}
	return true
}

func (s *Screen) eraseScreen(part int) (passOn bool) {
	if part == scrollBack {
		s.record.reopen()
		return false // the scroll-back of a terminal that joins is not the program's
	}
	fromHome := part == fromCursor && s.cursor == position{}
	if part == everything || fromHome {
		s.wipe()
	}
	s.eraseInScreen(part)
	return true
}

// beginRepaint notes that the program is about to draw from the top of the screen.
func (s *Screen) beginRepaint() {
	if !s.Updating() {
		s.EndFrame()
	}
	s.record.repainted = true
}

// wipe notes that all of the screen is about to go.
func (s *Screen) wipe() {
	s.beginRepaint()
	s.record.wiped = true
	s.lastClear = s.display.end()
}

func (s *Screen) setMode(mode int, on bool) {
	switch {
	case slices.Contains(altScreenModes, mode):
		s.modes[altScreenMode] = on
		s.switchScreen(on)
	case mode == wrapMode:
		s.noWrap = !on
	case mode == updateMode:
		s.modes[mode] = on
		if !on {
			s.EndFrame()
		}
	case slices.Contains(followedModes, mode):
		s.modes[mode] = on
	}
}

func (s *Screen) switchScreen(toAlternate bool) {
	if toAlternate == (s.main != nil) {
		return
	}
	s.EndFrame()
	s.record.closeFrame()
	cols, rows := s.cols, len(s.rows)
	if !toAlternate {
		s.grid, s.main = *s.main, nil
		s.resize(cols, rows)
		return
	}
	for i := range s.rows {
		s.rows[i].recorded = i < s.cursor.row || len(s.rows[i].cells) > 0
	}
	s.main = new(s.grid)
	s.grid = newGrid(cols, rows)
	s.cursor = s.main.cursor
	s.lastClear = s.display.end()
}

// answer replies as a plain colour terminal would. Programs send the device query
// last, and take silence about anything before it to mean "not supported".
func (s *Screen) answer(name string, number int) {
	row, col := s.cursor.row+1, s.column()+1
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
		s.reply("[8;%d;%dt", len(s.rows), s.cols)
	case name == "?$p":
		const unknown, set, reset = 0, 1, 2
		answer := unknown
		if s.modes[number] {
			answer = set
		} else if number == pasteMode || number == updateMode {
			answer = reset
		}
		s.reply("[?%d;%d$y", number, answer)
	}
}
