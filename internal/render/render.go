// Package render writes the result of any check in each format, and draws badges.
// It knows results only as a [result.Run].
package render

import (
	"bytes"
	"fmt"
	"io"

	"github.com/dryfit/dryfit/internal/result"
)

// Formats returns the names that [Write] takes. The first is the default.
func Formats() []string { return []string{"text", "json", "junit", "sarif", "markdown", "html"} }

// Write writes a run in one of the [Formats]. Only text makes use of the style.
// No CI service can read any of the output as a command.
func Write(w io.Writer, format string, run *result.Run, style Style) error {
	var page bytes.Buffer
	escape := InertText
	switch format {
	case "json":
		return JSON(w, reportOf(run))
	case "sarif":
		return JSON(w, sarifOf(run))
	case "junit":
		escape = inertMarkup
		if err := writeJUnit(&page, run); err != nil {
			return err
		}
	case "html":
		escape = inertMarkup
		if err := writeHTML(&page, run); err != nil {
			return err
		}
	case "markdown":
		writeMarkdown(&page, run)
	case "text":
		writeText(&page, run, style)
	default:
		return fmt.Errorf("there is no format %q", format)
	}
	_, err := w.Write(escape(page.Bytes()))
	return err
}

// reportOf returns the run's public report, or the list of them if it has several.
func reportOf(run *result.Run) any {
	if len(run.Reports) == 1 {
		return run.Reports[0]
	}
	return run.Reports
}
