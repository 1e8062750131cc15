package config

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

// A list of URLs and a saved tool list can hold secrets, so an error about either
// gives a line and quotes no value.

// The limits on the files.
const (
	maxFile    = 64 << 20
	maxTargets = 50_000
	maxCells   = 16_384
	// maxRowErrors is how many unusable rows one error names.
	maxRowErrors = 20
)

// TargetRow is one target of a targets file.
type TargetRow struct {
	// Line is where the row starts, counted from 1.
	Line int
	URL  string
}

// ReadTargets reads a file of one URL a line, or a CSV or TSV file with a column
// of URLs, and returns at least one row. A row that has no URL, or whose URL
// validate refuses, is an error. The errors of validate must not quote the URL.
func ReadTargets(path string, validate func(url string) error) ([]TargetRow, error) {
	text, err := sys.ReadFile(path, maxFile)
	if err != nil {
		return nil, err
	}
	rows, err := parseTargets(string(sys.WithLineFeeds(text)), validate)
	if err != nil {
		return nil, fmt.Errorf("cannot use the targets file %s: %w", path, err)
	}
	return rows, nil
}

func parseTargets(text string, validate func(string) error) ([]TargetRow, error) {
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(text, "PK\x03\x04"):
		return nil, errors.New("it is not text; export a spreadsheet as CSV")
	case strings.HasPrefix(start, "{"):
		return nil, &result.OptionError{Advice: "it is JSON; read a client's configuration with", Option: "mcpcheck.ReadConfig"}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.Count(line, ",")+strings.Count(line, ";")+strings.Count(line, "\t") >= maxCells {
			return nil, fmt.Errorf("line %d has more than the limit of %d cells", number, maxCells)
		}
	}
	lines := strings.SplitAfterN(text, "\n", maxHead+1)
	t := findTable(lines[:min(len(lines), maxHead)])
	hasOddHeading := t.width == 1 && t.header != nil && !isHeading(t.header[len(t.header)-1])
	if hasOddHeading {
		t = table{}
	}
	c := collector{validate: validate}
	for i, title := range lines[:max(t.line-1, 0)] {
		if isHTTP(strings.TrimFunc(title, isPadding)) {
			c.refuse(i+1, "it is a URL above the header on line %d", t.line)
		}
	}
	body := strings.Join(lines[t.line:], "")
	if t.width == 0 || len(t.header) == 1 {
		c.list(body, t.line+1)
	} else if err := c.table(t, unpadQuotes(body)); err != nil {
		return nil, err
	}
	if t.width == 0 && (hasOddHeading || len(c.rows) == 0 || strings.ContainsAny(text, ",;\t")) {
		c.hint = `; a file needs one URL a line, or a header with a column named "url"`
	}
	return c.result()
}

// collector gathers the rows of a file and what is wrong with them.
type collector struct {
	validate func(string) error
	rows     []TargetRow
	problems error
	unusable int
	hint     string
}

func (c *collector) refuse(line int, format string, args ...any) {
	problem := fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
	if c.unusable++; c.unusable == 1 {
		c.problems = problem
	} else if c.unusable <= maxRowErrors {
		c.problems = fmt.Errorf("%w; %w", c.problems, problem)
	}
}

func (c *collector) full() bool { return len(c.rows) > maxTargets }

func (c *collector) add(line int, url string) {
	switch {
	case url == "":
		c.refuse(line, "the url cell is empty")
	case !sys.IsDecoded(url):
		c.refuse(line, "%w", sys.ErrEncoding)
	case strings.ContainsFunc(url, isPadding) || !looksLikeURL(url):
		c.refuse(line, "it is not a URL")
	default:
		if err := c.validate(url); err != nil {
			if strings.Contains(err.Error(), url) {
				err = errors.New(strings.ReplaceAll(err.Error(), url, "the URL"))
			}
			c.refuse(line, "%w", err)
			return
		}
		c.rows = append(c.rows, TargetRow{line, strings.Clone(url)})
	}
}

func (c *collector) result() ([]TargetRow, error) {
	if more := c.unusable - maxRowErrors; more > 0 {
		c.problems = fmt.Errorf("%w; and %d more lines", c.problems, more)
	}
	switch {
	case c.full():
		return nil, fmt.Errorf("it has more than the limit of %d targets", maxTargets)
	case c.unusable > 0:
		return nil, fmt.Errorf("%w%s", c.problems, c.hint)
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
		case !sys.IsDecoded(url):
			c.refuse(line, "%w", sys.ErrEncoding)
		case strings.Count(address, "://") > 1 && (strings.Contains(address, ",http") || strings.Contains(address, ";http")):
			c.refuse(line, "it holds more than one URL")
		case !quoted && strings.ContainsAny(address, ",;"):
			c.refuse(line, "it has more than one cell; put quotes around a URL whose path holds a comma or a semicolon")
		case url != "":
			c.add(line, url)
		}
		line++
	}
}

func (c *collector) table(t table, body string) error {
	column, err := t.urlColumn(body)
	if err != nil {
		return err
	}
	if column < len(t.header) && looksLikeURL(t.header[column]) {
		c.refuse(t.line, "the header holds an address; start each URL with https://, or name its column \"url\"")
	}
	return t.eachRecord(body, func(r record) bool {
		switch {
		case isComment(r.cells, column):
		case len(r.cells) > max(len(t.header), t.width, column+1):
			c.refuse(r.line, "it has more cells than the header; quote a cell that holds the delimiter")
		case len(r.cells) <= column:
			c.add(r.line, "")
		default:
			c.add(r.line, r.cells[column])
		}
		return !c.full()
	})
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
		return notIP == nil || (len(last) > 1 && unicode.IsLetter(rune(last[0])))
	}
	return (port != "" && unicode.IsLetter(rune(name[0]))) || name == "localhost" || name[0] == '['
}
