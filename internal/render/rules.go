package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// RulesText writes catalogue entries for people.
func RulesText(w io.Writer, rules []check.Rule, style Style) error {
	out := bufio.NewWriter(w)
	c := console{style, out}
	for i, rule := range rules {
		if i > 0 {
			c.line()
		}
		c.line(c.Bold(rule.ID), "  ", c.paint(levelInks[rule.Level], string(rule.Level)))
		for _, field := range [][2]string{
			{"requires", rule.Requirement}, {"source", rule.Source}, {"revisions", strings.Join(rule.Revisions, ", ")}, {"fix", rule.Fix},
		} {
			if field[1] != "" {
				c.hanging("  "+c.Dim(pad(field[0], 11)), 13, plain, field[1])
			}
		}
		for _, example := range rule.Examples {
			c.line("  ", c.Dim(pad(example.Library, 11)), c.Dim("cause  "), example.Causes)
			c.line("  ", pad("", 11), c.Dim("write  "), example.Write)
		}
	}
	return out.Flush()
}

// RulesMarkdown writes catalogue entries as a table for each area, which is the
// part of an id before its dot.
func RulesMarkdown(w io.Writer, rules []check.Rule) error {
	var areas []string
	rows := map[string][]string{}
	for _, rule := range rules {
		area, _, _ := strings.Cut(rule.ID, ".")
		if rows[area] == nil {
			areas = append(areas, area)
		}
		source := rule.Source
		if n := len(rule.Revisions); n == 1 {
			source += " (" + rule.Revisions[0] + ")"
		} else if n > 1 {
			source += " (" + rule.Revisions[0] + " to " + rule.Revisions[n-1] + ")"
		}
		fix := []string{markdownEscapes.Replace(rule.Fix)}
		for _, example := range rule.Examples {
			fix = append(fix, strings.ReplaceAll(example.String(), "|", `\|`))
		}
		rows[area] = append(rows[area], fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", rule.ID, rule.Level,
			markdownEscapes.Replace(rule.Requirement), strings.Join(fix, " "), markdownEscapes.Replace(source)))
	}
	const header = "| Rule | Level | Requirement | Fix | Source |\n|---|---|---|---|---|\n"
	var sections []string
	for _, area := range areas {
		sections = append(sections, "## "+area+"\n\n"+header+strings.Join(rows[area], ""))
	}
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}
