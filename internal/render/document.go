// Package render writes the result of any check as text, JUnit, SARIF or
// Markdown, and draws badges. It knows results only as a [Document].
package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// Document is a run of one check command. Apart from [Target.Rows], it must hold
// nothing that the command's JSON report does not.
type Document struct {
	// Check is the name of the command: board, adapter or mcp.
	Check   string
	Version string
	Outcome check.Outcome
	Targets []Target
	// Rules is the catalogue that the findings refer to.
	Rules []check.Rule
	// Interrupted means that the run was stopped, so Outcome is no verdict.
	Interrupted bool
}

// Target is one board, adapter or server.
type Target struct {
	Name    check.Text
	Outcome check.Outcome
	// Facts are a few short phrases, such as "3 tools".
	Facts []check.Text
	// Steps are for checks that have a fixed list of them.
	Steps []Step
	// Findings are those that belong to no step.
	Findings []check.Finding
	// Rows are extra lines for the text format alone.
	Rows      []Row
	ElapsedMs int64
}

// Step is one named part of a check.
type Step struct {
	Name   string
	Status check.Status
	// Detail is a short phrase for the step's line, such as why it was skipped.
	Detail    check.Text
	ElapsedMs int64
	Findings  []check.Finding
}

// Row is a labelled line of the text format.
type Row struct {
	Label string
	Value check.Text
}

func (t Target) allFindings() []check.Finding {
	all := slices.Clip(t.Findings)
	for _, step := range t.Steps {
		all = append(all, step.Findings...)
	}
	return all
}

// group is the findings of one rule at one level. It is never empty.
type group []check.Finding

// groupByRule gathers repeated findings, heaviest level first and otherwise in
// the order seen.
func groupByRule(findings []check.Finding) []group {
	type key struct {
		rule   string
		level  check.Level
		waived bool
	}
	var groups []group
	index := map[key]int{}
	for _, finding := range findings {
		k := key{finding.Rule, finding.Level, finding.Waived}
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], finding)
	}
	order := []check.Level{check.Fail, check.Review, check.Note}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Compare(slices.Index(order, a[0].Level), slices.Index(order, b[0].Level))
	})
	return groups
}

// describe returns a finding as one line.
func describe(finding check.Finding) string {
	if finding.Waived {
		return finding.String() + " (waived)"
	}
	return finding.String()
}

// tally words how many findings fail or need review, or returns "".
func tally(findings []check.Finding) string {
	count := map[check.Level]int{}
	for _, finding := range findings {
		count[finding.Level]++
	}
	var parts []string
	if n := count[check.Fail]; n > 0 {
		parts = append(parts, Count(n, "failure").String())
	}
	if n := count[check.Review]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d to review", n))
	}
	return strings.Join(parts, ", ")
}

// summary words what is behind the verdict of a whole run, or returns "".
func (d Document) summary() string {
	if len(d.Targets) == 1 {
		return tally(d.Targets[0].allFindings())
	}
	count := map[check.Outcome]int{}
	for _, target := range d.Targets {
		count[target.Outcome]++
	}
	var parts []string
	for _, outcome := range []check.Outcome{check.Incompatible, check.ReviewNeeded, check.Compatible, check.Skipped} {
		if n := count[outcome]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.ToLower(outcomeLooks[outcome].word)))
		}
	}
	return strings.Join(parts, ", ")
}

func (d Document) verdict() look {
	if d.Interrupted {
		return look{"!", yellow, "Interrupted"}
	}
	return outcomeLooks[d.Outcome]
}

// Count words a number of things, for a noun whose plural ends in "s".
func Count(n int, noun string) check.Text {
	if n == 1 {
		return check.Textf("1 %s", noun)
	}
	return check.Textf("%d %ss", n, noun)
}
