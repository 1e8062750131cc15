package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// foldedNames is how many entries a count names in the text format.
const foldedNames = 3

// drift writes how a target differs from its pin, under labels of the width.
func (c console) drift(drift result.Drift, labelWidth int) {
	if len(drift.Changes) == 0 {
		return
	}
	write := func(label string, color ink, text string) {
		c.hanging("  "+c.paint(color, pad(label, labelWidth)), labelWidth+2, plain, text)
	}
	asIs := func(text string) string { return text }

	write("drift", dim, driftHeading(drift))
	summary := drift.Summary()
	for _, row := range driftRows(summary, textDriftLimits) {
		names := namesOf(row.labels, textDriftLimits.names, asIs)
		write(levelWord(row.level, drift), levelInks[row.level], strings.TrimPrefix(names+": "+row.what, ": "))
		if len(row.words) > 0 {
			c.words(row.words, labelWidth+4)
		}
	}
	label := "also"
	for _, fold := range summary.Folds {
		if len(summary.Entries) == 0 {
			label = levelWord(fold.Changes[0].Level, drift)
		}
		write(label, dim, foldLine(fold, foldedNames, asIs))
		label = ""
	}
	if fix, rules := driftFix(drift, quotes(drift)); len(rules) > 0 {
		write("fix", dim, fix+" ["+strings.Join(rules, ", ")+"]")
	}
	if quotes(drift) {
		write("note", yellow, notForPublishing)
	}
}

// levelWord names a level. A change that was recorded fails nothing, but it is still a break.
func levelWord(level check.Level, drift result.Drift) string {
	if drift.Recorded && level == check.Fail {
		return "break"
	}
	return string(level)
}

// editLooks mark words as git's --word-diff does, which needs no colour.
var editLooks = map[result.Edit]struct {
	open, close string
	ink         ink
}{result.Removed: {"[-", "-]", red}, result.Added: {"{+", "+}", green}}

// words writes a difference of words. Each line starts with a bar, so that a
// server's text cannot pass for a line of the report.
func (c console) words(passages []result.Passage, indent int) {
	lead := strings.Repeat(" ", indent-2) + c.Dim("│") + " "
	var inks []ink
	var marked []string
	for _, passage := range passages {
		look := editLooks[passage.Edit]
		for word := range strings.FieldsSeq(look.open + passage.Text.String() + look.close) {
			inks, marked = append(inks, look.ink), append(marked, word)
		}
	}
	for _, line := range wrap(strings.Join(marked, " "), c.Width-indent) {
		words := strings.Fields(line)
		for i := range words {
			words[i] = c.paint(inks[i], words[i])
		}
		inks = inks[len(words):]
		c.line(lead, strings.Join(words, " "))
	}
}

// markdownDrift writes how a target differs from its pin. Whatever came from the
// server stands in a code span.
func markdownDrift(out io.Writer, drift result.Drift) {
	if len(drift.Changes) == 0 {
		return
	}
	fmt.Fprintf(out, "\n**Drift:** %s\n\n", driftHeading(drift))
	summary := drift.Summary()
	for _, row := range driftRows(summary, markdownDriftLimits) {
		names := namesOf(row.labels, markdownDriftLimits.names, codeSpan)
		fmt.Fprintf(out, "- **%s** %s\n", levelWord(row.level, drift), strings.TrimPrefix(names+": "+codeSpan(row.what), ": "))
		if len(row.words) > 0 {
			fmt.Fprintf(out, "  > %s\n", markdownWords(row.words))
		}
	}
	for _, fold := range summary.Folds {
		fmt.Fprintf(out, "- %s\n", foldLine(fold, markdownDriftLimits.changes, codeSpan))
	}
	if fix, rules := driftFix(drift, quotes(drift)); len(rules) > 0 {
		fmt.Fprintf(out, "\nFix: %s Rules: `%s`\n", markdownEscapes.Replace(fix), strings.Join(rules, "`, `"))
	}
	if quotes(drift) {
		fmt.Fprintf(out, "\n**%s**\n", notForPublishing)
	}
}

func markdownWords(passages []result.Passage) string {
	marks := map[result.Edit]string{result.Removed: "~~", result.Added: "**"}
	spans := make([]string, len(passages))
	for i, passage := range passages {
		spans[i] = marks[passage.Edit] + codeSpan(passage.Text.String()) + marks[passage.Edit]
	}
	return strings.Join(spans, " ")
}
