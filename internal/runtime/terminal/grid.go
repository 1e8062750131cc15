package terminal

import (
	"slices"
	"unicode/utf8"
)

// cell is one column of a row. Colours are not kept.
type cell struct {
	// base is 0 in the right half of a wide character.
	base rune
	// marks are the first combining characters on the base.
	marks [2]rune
}

var blank = cell{base: ' '}

type row struct {
	// cells ends where the written part of the row does.
	cells []cell
	// wrapped means that the row's line goes on in the next row.
	wrapped bool
	// recorded means that the row is in the history already, and is unchanged since.
	recorded bool
}

func (r *row) clear() { *r = row{cells: r.cells[:0]} }

func (r *row) extend(length int) {
	for len(r.cells) < length {
		r.cells = append(r.cells, blank)
	}
}

// split blanks a wide character that lies across the left edge of a column.
func (r *row) split(col int) {
	if col > 0 && col < len(r.cells) && r.cells[col].base == 0 {
		r.cells[col-1], r.cells[col] = blank, blank
	}
}

func (r *row) put(col int, character rune, cells int) {
	r.recorded = false
	if col == len(r.cells) && cells == 1 {
		r.cells = append(r.cells, cell{base: character})
		return
	}
	r.split(col)
	r.split(col + cells)
	r.extend(col + cells)
	r.cells[col] = cell{base: character}
	if cells == 2 {
		r.cells[col+1] = cell{}
	}
}

func (r *row) addMark(col int, mark rune) {
	if col < 0 || col >= len(r.cells) {
		return
	}
	marks := r.cells[col].marks[:]
	if free := slices.Index(marks, 0); free >= 0 {
		marks[free] = mark
	}
}

// erase blanks the columns from one up to another.
func (r *row) erase(from, to int) {
	r.split(from)
	r.split(to)
	if to >= len(r.cells) {
		r.cells = r.cells[:min(from, len(r.cells))]
		r.wrapped = false
		return
	}
	for col := from; col < to; col++ {
		r.cells[col] = blank
	}
}

func (r *row) insert(col, count, cols int) {
	if col >= len(r.cells) {
		return
	}
	r.split(col)
	r.cells = slices.Insert(r.cells, col, slices.Repeat([]cell{blank}, min(count, cols))...)
	r.split(cols)
	r.cells = r.cells[:min(cols, len(r.cells))]
}

func (r *row) remove(col, count int) {
	end := min(col+count, len(r.cells))
	if col < end {
		r.split(col)
		r.split(end)
		r.cells = slices.Delete(r.cells, col, end)
	}
}

func (r *row) appendText(text []byte) []byte {
	for i := range r.cells {
		c := &r.cells[i]
		if c.base != 0 {
			text = utf8.AppendRune(text, c.base)
		}
		for j := 0; j < len(c.marks) && c.marks[j] != 0; j++ {
			text = utf8.AppendRune(text, c.marks[j])
		}
	}
	return text
}

type position struct{ row, col int }

// grid is the cells of one screen, with its cursor.
type grid struct {
	cols int
	rows []row
	// The cursor's col is cols after a character in the last column, until the next one wraps.
	cursor, saved position
	// top and bottom are the first and the last row of the scrolling region.
	top, bottom       int
	noWrap, inserting bool
}

func newGrid(cols, rows int) grid {
	return grid{cols: cols, rows: make([]row, rows), bottom: rows - 1}
}

// resize keeps cells beyond a narrower margin, so that no text is lost before the
// program has drawn again.
func (g *grid) resize(cols, rows int) {
	resized := make([]row, rows)
	copy(resized, g.rows)
	g.cols, g.rows = cols, resized
	g.top, g.bottom = 0, rows-1
	g.moveTo(g.cursor.row, g.cursor.col)
}

// column returns the column in which the cursor is shown.
func (g *grid) column() int { return min(g.cursor.col, g.cols-1) }

func (g *grid) moveTo(row, col int) {
	g.cursor = position{min(max(row, 0), len(g.rows)-1), min(max(col, 0), g.cols-1)}
}

// moveDown moves the cursor up for a negative count. It stops at the edge of the scrolling region.
func (g *grid) moveDown(count, col int) {
	row := g.cursor.row + count
	if g.cursor.row >= g.top {
		row = max(row, g.top)
	}
	if g.cursor.row <= g.bottom {
		row = min(row, g.bottom)
	}
	g.moveTo(row, col)
}

func (g *grid) setRegion(top, bottom int) {
	bottom = min(bottom, len(g.rows)-1)
	if top < bottom {
		g.top, g.bottom = top, bottom
		g.moveTo(0, 0)
	}
}

// scrollUp removes rows at from, and adds empty ones at the bottom of the region.
func (g *grid) scrollUp(from, count int) {
	if from < g.top || from > g.bottom {
		return
	}
	region := g.rows[from : g.bottom+1]
	for range min(count, len(region)) {
		reused := region[0]
		reused.clear()
		copy(region, region[1:])
		region[len(region)-1] = reused
	}
}

// scrollDown adds empty rows at from, and removes those at the bottom of the region.
func (g *grid) scrollDown(from, count int) {
	if from < g.top || from > g.bottom {
		return
	}
	region := g.rows[from : g.bottom+1]
	for range min(count, len(region)) {
		reused := region[len(region)-1]
		reused.clear()
		copy(region[1:], region)
		region[0] = reused
	}
}

// The parts of a row or of the screen that a program can erase.
const (
	fromCursor = iota
	upToCursor
	everything
	scrollBack
)

func (g *grid) eraseInRow(part int) {
	row := &g.rows[g.cursor.row]
	switch part {
	case fromCursor:
		row.erase(g.cursor.col, max(g.cursor.col, len(row.cells)))
	case upToCursor:
		row.erase(0, g.cursor.col+1)
	case everything:
		row.clear()
	}
}

func (g *grid) eraseInScreen(part int) {
	g.eraseInRow(part)
	for i := range g.rows {
		below := part == fromCursor && i > g.cursor.row
		above := part == upToCursor && i < g.cursor.row
		if below || above || part == everything {
			g.rows[i].clear()
		}
	}
}
