package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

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

// needsFix reports whether a group asks for action. A note does only if it explains
// what a real client was seen to lose.
func (g group) needsFix(target *result.Target) bool {
	if g[0].Level != check.Note || g[0].Waived {
		return !g[0].Waived
	}
	isMeasured := func(harm check.Harm) bool {
		return harm.Effect != check.Unknown && target.Client(harm.Client).Evidence != result.Read
	}
	return slices.ContainsFunc(g, func(finding check.Finding) bool { return slices.ContainsFunc(finding.Clients.List(), isMeasured) })
}

// describe returns a finding as one line.
func describe(finding check.Finding) string {
	switch {
	case finding.Waived:
		return finding.String() + " (waived)"
	case finding.Code != "" && finding.Level == check.Fail:
		return finding.String() + " (" + finding.Code + ")"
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
		return tally(run.Targets[0].AllFindings())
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
