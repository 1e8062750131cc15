package config

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxHead is how many lines at the top of a file are searched for its header.
const maxHead = 200

// table says how the rows of a file are laid out.
type table struct {
	delimiter rune
	// header is nil in a table that has none. line is its line, or else 0.
	header []string
	line   int
	// width is the number of filled cells in the header, or else in the first row.
	width int
}

// record is a row of a table, without padding and without empty cells at its end.
type record struct {
	line  int
	cells []string
}

func isURLHeading(cell string) bool { return strings.EqualFold(cell, "url") }

// isHeading reports whether the first line of a single column names that column, as
// "Server URL" does. Any other line, such as "TBD", may be a row that lacks its URL.
func isHeading(cell string) bool {
	const words = "ur[il]|endpoint|address|link|host|server|service|target|mcp|api|base|remote"
	return regexp.MustCompile(`(?i)^(?:(?:` + words + `)(?:e?s)?[ _-]*)+$`).MatchString(cell)
}

func isHTTP(cell string) bool {
	scheme, _, found := strings.Cut(cell, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// findTable reads the top of a file with each delimiter, and takes the one that
// gives the widest header. The width is 0 if the file is a plain list.
func findTable(head []string) (best table) {
	for _, find := range []func([][]string) table{headerNamedURL, headerAboveURLs} {
		for _, delimiter := range ",;\t" {
			rows := make([][]string, len(head))
			for i, line := range head {
				cells, _ := newReader(unpadQuotes(line), delimiter).Read() // a blank line has none
				rows[i] = unpad(cells)
			}
			if t := find(rows); t.width > best.width {
				best, best.delimiter = t, delimiter
			}
		}
		if best.width > 0 {
			break
		}
	}
	return best
}

func headerNamedURL(rows [][]string) table {
	for i, cells := range rows {
		if slices.ContainsFunc(cells, isURLHeading) && !slices.ContainsFunc(cells, isHTTP) && !strings.HasPrefix(cells[0], "# ") {
			return table{header: cells, line: i + 1, width: filled(cells)}
		}
	}
	return table{}
}

// headerAboveURLs takes the widest row above the first URL. Of two equal rows it
// takes the first, unless a blank row sets that one apart as a title.
func headerAboveURLs(rows [][]string) (t table) {
	for i, cells := range rows {
		switch column := slices.IndexFunc(cells, isHTTP); {
		case len(cells) == 0 || isComment(cells, column):
		case column > 0 && t.width < 2:
			return table{width: filled(cells)}
		case column >= 0:
			return t
		case filled(cells) > t.width, filled(cells) == t.width && len(rows[i-1]) == 0:
			t = table{header: cells, line: i + 1, width: filled(cells)}
		}
	}
	return table{}
}

// isComment reports whether a row is commented out. A first cell such as "#12" or
// "#general" is a name if the row has a URL in column, and "#" alone is a heading.
func isComment(cells []string, column int) bool {
	after, found := strings.CutPrefix(cells[0], "#")
	hasURL := column > 0 && column < len(cells) && looksLikeURL(cells[column])
	isNumber := strings.Trim(after, "0123456789") == "" && len(cells) > 1
	return found && (strings.HasPrefix(after, " ") || (!hasURL && !isNumber))
}

func newReader(text string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = delimiter, -1, true
	return reader
}

// unpadQuotes drops the spaces beside quotes, where encoding/csv allows none.
func unpadQuotes(text string) string {
	if !strings.Contains(text, `"`) {
		return text
	}
	return regexp.MustCompile(`\p{Zs}*"\p{Zs}*`).ReplaceAllString(text, `"`)
}

func unpad(cells []string) []string {
	end := 0
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, isPadding)
		if cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// eachRecord visits the rows in body, the text below the header, until visit returns false.
func (t table) eachRecord(body string, visit func(record) bool) error {
	reader := newReader(body, t.delimiter)
	for {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if err != nil {
			return nil // with lazy quotes, the only error is the end of the text
		}
		line, _ := reader.FieldPos(0)
		// A lazy quote that is left open would swallow the rows below it.
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
			strict := newReader(body[start:reader.InputOffset()], t.delimiter)
			strict.LazyQuotes = false
			if _, err := strict.Read(); err != nil {
				return fmt.Errorf("line %d: a quote is never closed", t.line+line)
			}
		}
		cells = unpad(cells)
		if len(cells) > 0 && !slices.Equal(cells, t.header) && !visit(record{t.line + line, cells}) {
			return nil
		}
	}
}

// urlColumn returns the column named url, or else the only one that holds URLs.
func (t table) urlColumn(body string) (int, error) {
	column := slices.IndexFunc(t.header, isURLHeading)
	if column >= 0 {
		if slices.ContainsFunc(t.header[column+1:], isURLHeading) {
			return 0, fmt.Errorf(`line %d: two columns are named "url"`, t.line)
		}
		return column, nil
	}
	var ambiguous error
	err := t.eachRecord(body, func(r record) bool {
		for i, cell := range r.cells {
			if i == column || !isHTTP(cell) || isComment(r.cells, i) {
				continue
			}
			if column >= 0 {
				ambiguous = fmt.Errorf(`line %d: columns %d and %d both hold URLs; name the one to check "url"`, r.line, column+1, i+1)
				return false
			}
			column = i
		}
		return true
	})
	return max(column, 0), cmp.Or(err, ambiguous)
}
