package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/dryfit/dryfit/internal/result"
)

// markdownFindings is how many places of one cause Markdown spells out.
const markdownFindings = 20

// writeMarkdown writes a summary for a pull request or a CI job page. Whatever came
// from outside stands in a code span, where no link, image, mention or HTML
// takes effect.
func writeMarkdown(out io.Writer, run *result.Run) {
	verdict := verdictOf(run)
	fmt.Fprintf(out, "## dryfit %s: %s %s\n\n", run.Command(), verdict.mark, verdict.word)
	if closing := closingOf(run); closing != "" {
		fmt.Fprintf(out, "%s\n\n", closing)
	}
	fmt.Fprint(out, "| Target | Outcome | Details |\n|---|---|---|\n")
	for _, target := range run.Targets {
		verdict := outcomeLooks[target.Outcome]
		fmt.Fprintf(out, "| %s | %s %s | %s |\n", cell(target.Title().String()), verdict.mark, verdict.word, cell(remarkOn(target)))
	}
	for _, target := range run.Targets {
		markdownTarget(out, target)
	}
}

func markdownTarget(out io.Writer, target *result.Target) {
	causes := causesOf(target, target.Drift.Without(target.AllFindings()))
	if len(target.Steps)+len(causes)+len(target.Drift.Changes) == 0 && !hasClientNews(target) {
		return
	}
	fmt.Fprintf(out, "\n### %s\n", codeSpan(target.Title().String()))
	if len(target.Steps) > 0 {
		fmt.Fprint(out, "\n| Check | Status | Details |\n|---|---|---|\n")
	}
	for _, step := range target.Steps {
		status := statusLooks[step.Status]
		fmt.Fprintf(out, "| %s | %s %s | %s |\n", step.Name, status.mark, status.word, cell(step.Detail.String()))
	}
	markdownDrift(out, target.Drift)
	markdownClients(out, target)
	for _, c := range causes {
		fmt.Fprintf(out, "\n**%s** `%s`\n\n", c.First.Level, strings.Join(c.Rules, "`, `"))
		for _, line := range c.lines(markdownFindings) {
			fmt.Fprintf(out, "- %s\n", codeSpan(line))
		}
		if c.Harm != "" {
			fmt.Fprintf(out, "\nEffect: %s.\n", c.Harm)
		}
		if c.Fix != "" {
			fmt.Fprintf(out, "\nFix: %s\n", markdownProse(joinFilled(" ", c.Fix, c.OtherWay)))
		}
	}
}

// markdownProse escapes one of our own sentences, but for the code in it.
func markdownProse(text string) string {
	var out strings.Builder
	for _, part := range proseParts(text) {
		out.WriteString(markdownEscapes.Replace(part.Words) + codeSpan(part.Code))
	}
	return out.String()
}

// prosePart is some words, and the code that follows them.
type prosePart struct{ Words, Code string }

// proseParts splits a sentence at each pair of backticks.
func proseParts(text string) []prosePart {
	var parts []prosePart
	for {
		words, rest, _ := strings.Cut(text, "`")
		code, after, isClosed := strings.Cut(rest, "`")
		if !isClosed {
			return append(parts, prosePart{Words: text})
		}
		parts, text = append(parts, prosePart{words, code}), after
	}
}

// markdownEscapes keeps our own sentences as they are written.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, `*`, `\*`, `_`, `\_`, `<`, `\<`, `[`, `\[`, `|`, `\|`, `$`, `\$`, `~`, `\~`, `&`, `\&`)

// codeSpan fences text with more backticks than any run that it holds.
func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || strings.HasSuffix(text, `\`) {
		text = " " + text + " "
	}
	return fence + text + fence
}

// cell is a code span for a table. A bar would end the cell even there, and
// parsers disagree on how to escape one, so it becomes a broken bar.
func cell(text string) string { return codeSpan(strings.ReplaceAll(text, "|", "¦")) }
