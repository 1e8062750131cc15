// Package targets reads the files that name what `dryfit check mcp` checks: a
// list of URLs, a client's configuration, and a saved tool list. Such files hold
// secrets, so an error gives a line or a server's name and quotes no value.
package targets

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/internal/sys/userfile"
)

// The limits on the files.
const (
	maxFile    = 64 << 20
	maxTargets = 100_000
	// maxRowErrors is how many unusable rows one error names.
	maxRowErrors = 20
)

// Row is one target of a targets file.
type Row struct {
	// Line is where the row starts, counted from 1.
	Line int
	URL  string
}

// ReadTargets reads a file of one URL a line, or a CSV or TSV file with a url
// column, and returns at least one row. A row that has no URL, or whose URL
// validate refuses, is an error. The errors of validate must not quote the URL.
func ReadTargets(path string, validate func(url string) error) ([]Row, error) {
	text, err := userfile.ReadText(path, maxFile)
	if errors.Is(err, userfile.ErrEncoding) {
		// Spreadsheets save in legacy code pages. Only the URLs matter here,
		// and one that is not ASCII is refused.
		if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return nil, err
	}
	rows, err := parseTargets(string(text), validate)
	if err != nil {
		return nil, fmt.Errorf("cannot use the targets file %s: %w", path, err)
	}
	return rows, nil
}

func parseTargets(text string, validate func(string) error) ([]Row, error) {
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(text, "PK\x03\x04") || strings.Contains(text, "\x00"):
		return nil, errors.New("it is not text; export a spreadsheet as CSV")
	case strings.HasPrefix(start, "{"):
		return nil, errors.New("it is JSON; pass a client's configuration with --config")
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimRight(text, "\x1a"))
	text = withoutFence(text)
	c := collector{validate: validate}
	if h, found := findHeader(text); found {
		c.table(h)
	} else {
		c.list(text, 1)
		if len(c.rows) == 0 || len(c.problems) > 0 && strings.ContainsAny(text, ",;\t") {
			c.hint = `; a file needs one URL a line, or a header with a column named "url"`
		}
	}
	return c.result()
}

// withoutFence blanks the lines of a Markdown code fence around pasted text.
func withoutFence(text string) string {
	const fence = "```"
	opening, rest, _ := strings.Cut(text, "\n")
	if body, closed := strings.CutSuffix(strings.TrimRight(rest, " \n"), fence); closed && strings.HasPrefix(opening, fence) {
		return "\n" + body
	}
	return text
}

// collector gathers the rows of a file and what is wrong with them.
type collector struct {
	validate func(string) error
	rows     []Row
	problems []string
	unusable int
	hint     string
}

func (c *collector) refuse(line int, problem string) {
	if c.unusable++; c.unusable <= maxRowErrors {
		c.problems = append(c.problems, fmt.Sprintf("line %d: %s", line, problem))
	}
}

func (c *collector) full() bool { return len(c.rows) > maxTargets }

func (c *collector) add(line int, url string) {
	switch {
	case url == "":
		c.refuse(line, "the url cell is empty")
	case strings.ContainsFunc(url, func(r rune) bool { return r == unicode.ReplacementChar }):
		c.refuse(line, "the URL is not UTF-8 text; save the file as UTF-8")
	case strings.ContainsFunc(url, isPadding) || !looksLikeURL(url):
		c.refuse(line, "it is not a URL")
	default:
		if err := c.validate(url); err != nil {
			c.refuse(line, strings.ReplaceAll(err.Error(), url, "the URL"))
			return
		}
		c.rows = append(c.rows, Row{line, strings.Clone(url)})
	}
}

func (c *collector) result() ([]Row, error) {
	if more := c.unusable - len(c.problems); more > 0 {
		c.problems = append(c.problems, fmt.Sprintf("and %d more lines", more))
	}
	switch {
	case c.full():
		return nil, fmt.Errorf("it has more than the limit of %d targets", maxTargets)
	case c.unusable > 0:
		return nil, errors.New(strings.Join(c.problems, "; ") + c.hint)
	case len(c.rows) == 0:
		return nil, errors.New("it holds no URL" + c.hint)
	}
	return c.rows, nil
}

// list reads one URL a line. A comma can be part of a query, so nothing splits.
func (c *collector) list(text string, line int) {
	for row := range strings.SplitSeq(text, "\n") {
		if i := strings.Index(strings.ReplaceAll(" "+row, "\t", " "), " #"); i >= 0 {
			row = row[:i]
		}
		// A spreadsheet pads a row with delimiters, and may quote it.
		url := strings.TrimFunc(row, func(r rune) bool { return isPadding(r) || r == ',' || r == ';' })
		quoted := len(url) >= 2 && strings.ContainsAny(url[:1], `"'`) && url[0] == url[len(url)-1]
		if quoted {
			url = strings.TrimFunc(url[1:len(url)-1], isPadding)
		}
		address, _, _ := strings.Cut(url, "?")
		switch {
		case c.full():
			return
		case strings.Contains(address, ",http") && strings.Count(address, "://") > 1,
			strings.Contains(address, ";http") && strings.Count(address, "://") > 1:
			c.refuse(line, "it holds more than one URL")
		case !quoted && strings.ContainsAny(address, ",;"):
			c.refuse(line, "it has more than one cell; put quotes around a URL whose path holds a comma or a semicolon")
		case url != "":
			c.add(line, url)
		}
		line++
	}
}

func (c *collector) table(h header) {
	for _, line := range h.urlsAbove {
		c.refuse(line, fmt.Sprintf("it is a URL above the header on line %d", h.line))
	}
	if slices.ContainsFunc(h.cells[h.column+1:], isURLHeading) {
		c.refuse(h.line, `two columns are named "url"`)
		return
	}
	if len(h.cells) == 1 {
		c.list(h.rest, h.line+1)
		return
	}
	for line, rest := h.line+1, h.rest; rest != "" && !c.full(); {
		if isComment(rest, h) {
			_, rest, _ = strings.Cut(rest, "\n")
			line++
			continue
		}
		row, after, closed := splitRow(rest, h.delimiter)
		switch row = trimRow(row); {
		case !closed:
			c.refuse(line, "a quote is never closed")
			return
		case len(row) == 0, slices.Equal(row, trimRow(h.cells)):
		case len(row) > len(h.cells):
			c.refuse(line, "it has more cells than the header; quote a cell that holds the delimiter")
		case len(row) <= h.column:
			c.add(line, "")
		default:
			c.add(line, row[h.column])
		}
		line += strings.Count(rest[:len(rest)-len(after)], "\n")
		rest = after
	}
}

// isComment reports whether text starts with a line that is commented out. A
// first cell such as "#12" or "#general" is a name, if the row has a URL beside it.
func isComment(text string, h header) bool {
	line, _, _ := strings.Cut(strings.TrimLeft(text, " "), "\n")
	after, found := strings.CutPrefix(line, "#")
	if !found || after != "" && after[0] >= '0' && after[0] <= '9' {
		return false
	}
	row, _, _ := splitRow(line, h.delimiter)
	return strings.HasPrefix(after, " ") || h.column == 0 || h.column >= len(row) || !looksLikeURL(row[h.column])
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// looksLikeURL keeps a word such as "TBD" or "n/a" from being taken for a host
// whose scheme was left out.
func looksLikeURL(cell string) bool {
	if scheme, _, found := strings.Cut(cell, "://"); found && !strings.ContainsAny(scheme, "/?") {
		return scheme != "" && !strings.ContainsAny(scheme, `,;"'<(|`)
	}
	host := cell[:strings.IndexAny(cell+"/", "/?#")]
	name, port, _ := strings.Cut(host, ":")
	if name == "" || strings.ContainsAny(host, `,;"'`) {
		return false
	}
	labels := strings.Split(name, ".")
	if last := labels[len(labels)-1]; len(labels) > 1 {
		_, notIP := netip.ParseAddr(name)
		return notIP == nil || len(last) > 1 && unicode.IsLetter(rune(last[0]))
	}
	return port != "" && unicode.IsLetter(rune(name[0])) || name == "localhost" || name[0] == '['
}
