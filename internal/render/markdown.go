package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/dryfit/dryfit/internal/result"
)

// markdownFindings is how many findings of one rule Markdown spells out.
const markdownFindings = 20

// writeMarkdown writes a summary for a pull request or a CI job page. Whatever came
// from outside stands in a code span, where no link, image, mention or HTML
// takes effect.
func writeMarkdown(out io.Writer, run *result.Run) {
	verdict := verdictOf(run)
	fmt.Fprintf(out, "## dryfit check %s: %s %s\n\n", run.Check, verdict.mark, verdict.word)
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
	findings := target.Drift.Without(target.AllFindings())
	if len(target.Steps)+len(findings)+len(target.Drift.Changes) == 0 && !hasClientNews(target) {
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
	for _, g := range groupByRule(findings) {
		fmt.Fprintf(out, "\n**%s** %s\n\n", g[0].Level, codeSpan(g[0].Rule))
		shown := min(len(g), markdownFindings)
		for _, finding := range g[:shown] {
			fmt.Fprintf(out, "- %s\n", codeSpan(describe(finding)))
		}
		if shown < len(g) {
			fmt.Fprintf(out, "- and %d more\n", len(g)-shown)
		}
		if harmed := harmedBy(g); harmed != "" {
			fmt.Fprintf(out, "\nEffect: %s.\n", harmed)
		}
		if g.needsFix(target) && g[0].Fix != "" {
			fmt.Fprintf(out, "\nFix: %s\n", markdownEscapes.Replace(g[0].Fix))
		}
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
