package render

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/dryfit/dryfit/check"
)

// Style says how text is shown. The zero Style is plain and never wraps.
type Style struct {
	Color bool
	// Width is the number of columns at which long lines wrap, or 0.
	Width int
	// ForFile leaves out what is for the console alone, such as a program's stderr.
	ForFile bool
}

// ink is the parameter of an ANSI colour sequence.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	dim    ink = "2"
	red    ink = "31"
	green  ink = "32"
	yellow ink = "33"
)

// look is how a verdict appears. The mark carries it where there is no colour.
type look struct {
	mark string
	ink  ink
	word string
}

var (
	outcomeLooks = map[check.Outcome]look{
		check.Compatible:   {"✓", green, "Compatible"},
		check.ReviewNeeded: {"!", yellow, "Review needed"},
		check.Incompatible: {"✗", red, "Incompatible"},
		check.Skipped:      {"-", dim, "Skipped"},
	}
	statusLooks = map[check.Status]look{
		check.StatusPassed:  {"✓", green, "passed"},
		check.StatusReview:  {"!", yellow, "review"},
		check.StatusFailed:  {"✗", red, "failed"},
		check.StatusSkipped: {"-", dim, "skipped"},
	}
	levelInks = map[check.Level]ink{check.Fail: red, check.Review: yellow, check.Note: dim}
)

func (s Style) paint(color ink, text string) string {
	if !s.Color || color == plain || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// Bold returns text as a heading.
func (s Style) Bold(text string) string { return s.paint(bold, text) }

// Dim returns text as an aside.
func (s Style) Dim(text string) string { return s.paint(dim, text) }

// Mark returns the sign of a status, such as a green tick.
func (s Style) Mark(status check.Status) string {
	return s.paint(statusLooks[status].ink, statusLooks[status].mark)
}

// console writes aligned lines. Its writer remembers errors, or cannot fail.
type console struct {
	Style
	out io.Writer
}

func (c console) line(parts ...string) {
	fmt.Fprintln(c.out, strings.TrimRight(strings.Join(parts, ""), " "))
}

// hanging writes text after lead, which takes indent columns, and keeps that
// indent on the lines that wrap.
func (c console) hanging(lead string, indent int, color ink, text string) {
	for _, part := range wrap(text, c.Width-indent) {
		c.line(lead, c.paint(color, part))
		lead = strings.Repeat(" ", indent)
	}
}

// word matches up to the next space that is not in code, so that code can be copied whole.
var word = regexp.MustCompile("`[^`]*`[^ ]*|[^ ]+")

// wrap breaks text at spaces. A narrow terminal is left to wrap by itself.
func wrap(text string, width int) []string {
	const narrowest = 30
	if width < narrowest || columns(text) <= width {
		return []string{text}
	}
	var lines []string
	for i, next := range word.FindAllString(text, -1) {
		if last := len(lines) - 1; i > 0 && columns(lines[last])+1+columns(next) <= width {
			lines[last] += " " + next
		} else {
			lines = append(lines, next)
		}
	}
	return lines
}

func columns(text string) int { return utf8.RuneCountInString(text) }

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-columns(text)))
}
