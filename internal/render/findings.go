package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// group is findings that have something in common. It is never empty.
type group []check.Finding

// groupBy gathers the findings that have the same key, in the order seen.
func groupBy[K comparable](findings []check.Finding, keyOf func(check.Finding) K) []group {
	var groups []group
	index := map[K]int{}
	for _, finding := range findings {
		key := keyOf(finding)
		if _, seen := index[key]; !seen {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], finding)
	}
	return groups
}

// groupByRule gathers the findings of each rule at each level, heaviest level first.
func groupByRule(findings []check.Finding) []group {
	groups := groupBy(findings, func(f check.Finding) check.Finding {
		return check.Finding{Rule: f.Rule, Level: f.Level, Waived: f.Waived}
	})
	slices.SortStableFunc(groups, func(a, b group) int { return compareLevels(a[0], b[0]) })
	return groups
}

var levelsWorstFirst = []check.Level{check.Fail, check.Review, check.Note}

func compareLevels(a, b check.Finding) int {
	return slices.Index(levelsWorstFirst, a.Level) - slices.Index(levelsWorstFirst, b.Level)
}

// needsFix reports whether a group asks for action. A note does only if it harms a
// client, or says that a tool has lost its parameters.
func (g group) needsFix() bool {
	asks := func(f check.Finding) bool {
		return f.Level != check.Note || f.Clients != check.Harms{} || f.Rule == "mcp.parameters-missing"
	}
	return !g[0].Waived && slices.ContainsFunc(g, asks)
}

// describe returns a finding as one line.
func describe(finding check.Finding) string {
	return joinFilled(": ", finding.Subject.String(), messageOf(finding))
}

func messageOf(finding check.Finding) string {
	switch {
	case finding.Waived:
		return finding.Message.String() + " (waived)"
	case finding.Code != "" && finding.Level == check.Fail:
		return finding.Message.String() + " (" + finding.Code + ")"
	}
	return finding.Message.String()
}

// tally words how many causes and changes fail or need review, or returns "".
func tally(target *result.Target) string {
	count := map[check.Level]int{}
	for _, c := range causesOf(target, target.Drift.Without(target.AllFindings())) {
		count[c.First.Level]++
	}
	for _, change := range target.Drift.Changes {
		if !target.Drift.Recorded {
			count[change.Level]++
		}
	}
	var parts []string
	if n := count[check.Fail]; n > 0 {
		parts = append(parts, result.Count(n, "failure").String())
	}
	if n := count[check.Review]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d to review", n))
	}
	return strings.Join(parts, ", ")
}

var outcomesWorstFirst = []check.Outcome{check.Incompatible, check.ReviewNeeded, check.Compatible, check.Skipped}

// summaryOf words what is behind the verdict of a whole run, or returns "".
func summaryOf(run *result.Run) string {
	if len(run.Targets) == 1 {
		return tally(run.Targets[0])
	}
	count := map[check.Outcome]int{}
	for _, target := range run.Targets {
		count[target.Outcome]++
	}
	var parts []string
	for _, outcome := range outcomesWorstFirst {
		if n := count[outcome]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.ToLower(outcomeLooks[outcome].word)))
		}
	}
	return strings.Join(parts, ", ")
}

func verdictOf(run *result.Run) look {
	if run.Interrupted {
		return look{"!", yellow, "Interrupted"}
	}
	return outcomeLooks[run.Outcome]
}
