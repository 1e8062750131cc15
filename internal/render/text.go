package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

const (
	// How many findings of one rule the text format spells out.
	shownFindings = 5
	// More notes of one rule than this share a line.
	shownNotes = 2
	// How many more entries it then names.
	namedEntries = 8
	// A longer target name does not widen the summary table.
	widestName = 60
	// levelWidth fits the longest level and a gap.
	levelWidth = len(check.Review) + 2
)

// Text writes a document for people. Of several targets, only those with
// something to act on or with rows are shown in full, and a table follows.
func Text(w io.Writer, doc Document, style Style) error {
	out := bufio.NewWriter(w)
	c := console{style, out}
	several := len(doc.Targets) > 1
	for _, target := range doc.Targets {
		quiet := target.Outcome == check.Compatible || target.Outcome == check.Skipped
		if !several || !quiet || len(target.Rows) > 0 {
			c.target(target)
			c.line()
		}
	}
	if several {
		c.table(doc.Targets)
		c.line()
	}
	verdict, summary := doc.verdict(), doc.summary()
	if summary != "" {
		summary = ": " + summary
	}
	c.line(c.paint(bold+";"+verdict.ink, verdict.mark+" "+verdict.word), summary)
	return out.Flush()
}

func (c console) target(target Target) {
	c.line(c.Bold(target.Name.String()), "  ", c.Dim(check.Join(target.Facts, " · ").String()))
	width := 0
	for _, step := range target.Steps {
		width = max(width, columns(step.Name))
	}
	for _, step := range target.Steps {
		c.hanging("  "+c.Mark(step.Status)+" "+pad(step.Name, width+2), width+6, dim, step.Detail.String())
		c.findings(step.Findings, 4, levelWidth)
	}

	width = levelWidth
	for _, row := range target.Rows {
		width = max(width, columns(row.Label)+2)
	}
	c.findings(target.Findings, 2, width)
	for _, row := range target.Rows {
		c.hanging("  "+c.Dim(pad(row.Label, width)), width+2, plain, row.Value.String())
	}
}

func (c console) findings(findings []check.Finding, indent, labelWidth int) {
	margin := strings.Repeat(" ", indent)
	blank := margin + pad("", labelWidth)
	for _, g := range groupByRule(findings) {
		first := g[0]
		lead := margin + c.paint(levelInks[first.Level], pad(string(first.Level), labelWidth))
		lines := g.lines()
		// A note asks for no action, so its rule id stands in for the fix.
		if first.Level == check.Note || first.Fix == "" {
			lines[len(lines)-1] += " [" + first.Rule + "]"
		}
		for _, text := range lines {
			c.hanging(lead, len(blank), plain, text)
			lead = blank
		}
		if first.Level != check.Note && first.Fix != "" {
			c.hanging(margin+c.Dim(pad("fix", labelWidth)), len(blank), plain, first.Fix+" ["+first.Rule+"]")
		}
	}
}

func (g group) lines() []string {
	if g[0].Level == check.Note && len(g) > shownNotes {
		return []string{fmt.Sprintf("%s (and %d more)", describe(g[0]), len(g)-1)}
	}
	var lines []string
	for _, finding := range g[:min(len(g), shownFindings)] {
		lines = append(lines, describe(finding))
	}
	if len(g) > shownFindings {
		lines = append(lines, more(g[shownFindings:]))
	}
	return lines
}

// more stands for the findings that are not spelt out.
func more(rest group) string {
	text := fmt.Sprintf("and %d more", len(rest))
	var names []string
	for _, finding := range rest {
		if name := finding.Entry.String(); name != "" && !slices.Contains(names, name) {
			if len(names) == namedEntries {
				names = append(names, "…")
				break
			}
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return text
	}
	return text + ", in " + strings.Join(names, ", ")
}

func (c console) table(targets []Target) {
	nameWidth, wordWidth := 0, 0
	for _, target := range targets {
		nameWidth = max(nameWidth, min(columns(target.Name.String()), widestName))
		wordWidth = max(wordWidth, len(outcomeLooks[target.Outcome].word))
	}
	for _, target := range targets {
		verdict := outcomeLooks[target.Outcome]
		c.line("  ", c.paint(verdict.ink, verdict.mark), " ", pad(target.Name.String(), nameWidth), "  ",
			c.paint(verdict.ink, pad(strings.ToLower(verdict.word), wordWidth)), "  ", c.Dim(target.remark()))
	}
}

// remark is what the summary table says of a target.
func (t Target) remark() string {
	if problems := tally(t.allFindings()); problems != "" {
		return problems
	}
	return check.Join(t.Facts, " · ").String()
}
