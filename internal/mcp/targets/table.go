package targets

import (
	"slices"
	"strings"
)

// maxCells bounds the cells kept of one row.
const maxCells = 16_384

// header is the line of a table that names its url column.
type header struct {
	line      int
	delimiter byte
	cells     []string
	column    int
	// rest is the text below it.
	rest string
	// urlsAbove lists the first lines above it that are URLs, and so no titles.
	urlsAbove []int
}

func isURLHeading(cell string) bool { return strings.EqualFold(cell, "url") }

// findHeader returns the first line that has a cell named url, with whichever
// delimiter gives it the most cells.
func findHeader(text string) (h header, found bool) {
	for h.line = 1; text != ""; h.line++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		first, _, _ := strings.Cut(strings.TrimFunc(line, isPadding), "://")
		if strings.EqualFold(first, "http") || strings.EqualFold(first, "https") {
			h.urlsAbove = append(h.urlsAbove[:min(len(h.urlsAbove), maxRowErrors)], h.line)
			continue
		}
		if !strings.Contains(strings.ToLower(line), "url") {
			continue
		}
		for _, delimiter := range []byte{',', ';', '\t'} {
			cells, _, _ := splitRow(line, delimiter)
			if column := slices.IndexFunc(cells, isURLHeading); column >= 0 && len(cells) > len(h.cells) && !strings.HasPrefix(cells[0], "# ") {
				h.delimiter, h.cells, h.column, h.rest = delimiter, cells, column, text
			}
		}
		if h.cells != nil {
			return h, true
		}
	}
	return h, false
}

// trimRow drops the empty cells at the end of a row.
func trimRow(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// splitRow returns the unpadded cells of the row that text starts with, the text
// after it, and whether its quotes were closed. encoding/csv either refuses
// padding around quotes or lets an open quote swallow the rows below.
func splitRow(text string, delimiter byte) (cells []string, rest string, closed bool) {
	ends := string([]byte{delimiter, '\n'})
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return isPadding(r) && !strings.ContainsRune(ends, r) })
		quoted := ""
		if strings.HasPrefix(text, `"`) {
			end := closingQuote(text)
			if end < 0 {
				return nil, "", false
			}
			quoted, text = strings.ReplaceAll(text[1:end], `""`, `"`), text[end+1:]
		}
		end := strings.IndexAny(text, ends)
		if end < 0 {
			end = len(text)
		}
		if strings.Contains(quoted, "\n") && strings.TrimFunc(text[:end], isPadding) != "" {
			return nil, "", false // the quote that ended it opens a later cell
		}
		if len(cells) < maxCells {
			cells = append(cells, strings.TrimFunc(quoted+text[:end], isPadding))
		}
		if end == len(text) {
			return cells, "", true
		}
		if text[end] == '\n' {
			return cells, text[end+1:], true
		}
		text = text[end+1:]
	}
}

// closingQuote returns the index of the quote that closes the one at 0, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return i
		}
	}
	return -1
}
