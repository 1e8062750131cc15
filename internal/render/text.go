package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

const (
	// How many places of one cause the text format spells out.
	shownFindings = 5
	// How many tools or other entries one line of a cause names.
	namedEntries = 40
	// A longer target name does not widen the summary table.
	widestName = 60
	// levelWidth fits the longest level and a gap.
	levelWidth = len(check.Review) + 2
)

// writeText writes a run for people. Of several targets, only those with something
// to show are written in full, and a table follows.
func writeText(out io.Writer, run *result.Run, style Style) {
	c := console{style, out}
	several := len(run.Targets) > 1
	for _, target := range run.Targets {
		if !several || !isQuiet(target) {
			c.target(target)
			c.line()
		}
	}
	if several {
		c.table(run.Targets)
		c.line()
	}
	verdict, summary := verdictOf(run), summaryOf(run)
	if summary != "" {
		summary = ": " + summary
	}
	c.line(c.paint(bold+";"+verdict.ink, verdict.mark+" "+verdict.word), summary)
	if closing := closingOf(run); closing != "" {
		c.hanging("  ", 2, plain, closing)
	}
}

// isQuiet reports whether a line in the table says enough about a target.
func isQuiet(target *result.Target) bool {
	if target.Outcome != check.Compatible && target.Outcome != check.Skipped {
		return false
	}
	return len(target.Plans)+len(target.Rows)+len(target.Drift.Changes) == 0 && !slices.ContainsFunc(target.Findings, isAboutUsersInput)
}

// isAboutUsersInput reports whether a finding is about a waiver or a client's
// configuration, which the user can mend whoever runs the server.
func isAboutUsersInput(finding check.Finding) bool {
	return result.IsAboutWaiver(finding) || strings.HasPrefix(finding.Rule, "config.")
}

func (c console) target(target *result.Target) {
	c.line(c.Bold(target.Title().String()), "  ", c.Dim(check.Join(append([]check.Text{target.Origin()}, target.Facts...), " · ").String()))
	width := 0
	for _, step := range target.Steps {
		width = max(width, columns(step.Name))
	}
	for _, step := range target.Steps {
		c.hanging("  "+c.Mark(step.Status)+" "+pad(step.Name, width+2), width+6, dim, step.Detail.String())
		c.findings(target, step.Findings, 4, levelWidth)
	}

	rows := slices.Concat(target.Plans, target.Rows)
	if c.ForFile {
		rows = nil
	}
	width = levelWidth
	for _, row := range rows {
		width = max(width, columns(row.Label)+2)
	}
	if hasClientNews(target) {
		width = max(width, len("clients")+2)
	}
	c.drift(target.Drift, width)
	c.findings(target, target.Drift.Without(target.Findings), 2, width)
	c.clients(target, width)
	for _, row := range rows {
		c.hanging("  "+c.Dim(pad(row.Label, width)), width+2, plain, row.Value.String())
	}
}

func (c console) findings(target *result.Target, findings []check.Finding, indent, labelWidth int) {
	margin := strings.Repeat(" ", indent)
	blank := margin + pad("", labelWidth)
	for _, cause := range causesOf(target, findings) {
		level, rules := cause.First.Level, " ["+strings.Join(cause.Rules, ", ")+"]"
		lines := cause.lines(shownFindings)
		if level == check.Note && cause.Fix == "" && !result.IsAboutWaiver(cause.First) {
			lines = cause.brief()
		}
		if cause.Fix == "" {
			lines[len(lines)-1] += rules
		}
		lead := margin + c.paint(levelInks[level], pad(string(level), labelWidth))
		for _, text := range lines {
			c.hanging(lead, len(blank), plain, text)
			lead = blank
		}
		if cause.Harm != "" {
			c.hanging(blank, len(blank), dim, cause.Harm)
		}
		if cause.Fix != "" {
			c.hanging(margin+c.Dim(pad("fix", labelWidth)), len(blank), plain, cause.Fix+rules)
		}
		if cause.OtherWay != "" {
			c.hanging(blank, len(blank), dim, cause.OtherWay)
		}
	}
}

// brief words a note that asks for no action.
func (c cause) brief() []string {
	first := c.Sites[0].line(namedTools)
	switch others := c.Sites[1:]; len(others) {
	case 0:
		return []string{first}
	case 1:
		return []string{first, others[0].line(namedTools)}
	default:
		return []string{fmt.Sprintf("%s (and %d more)", first, len(others))}
	}
}

func (c console) table(targets []*result.Target) {
	nameWidth, wordWidth, originWidth := 0, 0, 0
	for _, target := range targets {
		nameWidth = max(nameWidth, min(columns(target.Title().String()), widestName))
		if origin := target.Origin(); !origin.IsZero() {
			originWidth = max(originWidth, columns(origin.String())+2)
		}
		wordWidth = max(wordWidth, len(outcomeLooks[target.Outcome].word))
	}
	for _, target := range targets {
		verdict := outcomeLooks[target.Outcome]
		c.line("  ", c.paint(verdict.ink, verdict.mark), " ", pad(target.Title().String(), nameWidth), "  ",
			c.paint(verdict.ink, pad(strings.ToLower(verdict.word), wordWidth)), "  ",
			c.Dim(pad(target.Origin().String(), originWidth)+remarkOn(target)))
	}
}

// remarkOn returns what the summary table says of a target.
func remarkOn(t *result.Target) string {
	if problems := tally(t); problems != "" {
		return withClients(problems, t)
	}
	if t.Skipped && len(t.Findings) > 0 {
		return t.Findings[0].Message.String()
	}
	return withClients(check.Join(t.Facts, " · ").String(), t)
}
