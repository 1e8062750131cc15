package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// notForPublishing ends any output that holds a server's own words.
const notForPublishing = "This output quotes descriptions, so it is not for publishing."

// driftLimits say how much of a drift a format spells out.
type driftLimits struct {
	// rows applies to each risk, changes to each row, and names to each list of entries.
	rows, changes, names int
}

var (
	textDriftLimits     = driftLimits{rows: 10, changes: 4, names: 8}
	markdownDriftLimits = driftLimits{rows: 50, changes: 20, names: 50}
)

const (
	// fewChanges of one kind take no more room spelt out than counted.
	fewChanges = 2
	// fewDescriptions are each named by their place.
	fewDescriptions = 5
)

// driftRow is one line of a drift: the entries that changed in the same way.
type driftRow struct {
	level  check.Level
	risk   result.Risk
	labels []check.Text
	what   string
	words  []result.Passage
}

// driftRows returns the entries of a summary as rows, riskiest first.
func driftRows(summary result.DriftSummary, limits driftLimits) []driftRow {
	descriptions := 0
	for _, entry := range summary.Entries {
		descriptions += len(slices.DeleteFunc(slices.Clone(entry.Changes), func(c result.Change) bool { return c.Risk != result.RiskText }))
	}
	var rows []driftRow
	for _, entry := range summary.Entries {
		plain := slices.DeleteFunc(slices.Clone(entry.Changes), hasWords)
		if len(plain) > 0 {
			rows = mergeRow(rows, entry.Label, plain[0], whatChanged(plain, limits, descriptions <= fewDescriptions))
		}
		for _, change := range entry.Changes {
			if hasWords(change) {
				rows = mergeRow(rows, entry.Label, change, briefOf(change))
			}
		}
	}
	return capRows(rows, limits.rows)
}

func hasWords(change result.Change) bool { return len(change.Words) > 0 }

func briefOf(change result.Change) string {
	if change.Waived {
		return change.Brief.String() + " (waived)"
	}
	return change.Brief.String()
}

// whatChanged words the changes of one entry. Where many descriptions changed, the
// places are left out, so that more entries can share a row.
func whatChanged(changes []result.Change, limits driftLimits, namesDescriptions bool) string {
	var phrases []string
	for _, change := range changes {
		phrase := briefOf(change)
		if change.Risk == result.RiskText && !change.Entry.IsZero() && !namesDescriptions {
			phrase = "a description changed"
		}
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return strings.Join(firstOf(phrases, limits.changes), "; ")
}

// firstOf returns the first few of a list, and a count of the others.
func firstOf(list []string, most int) []string {
	if len(list) <= most+1 {
		return list
	}
	return append(list[:most:most], fmt.Sprintf("and %d more", len(list)-most))
}

// mergeRow adds an entry to the row that says the same, or to a new one.
func mergeRow(rows []driftRow, label check.Text, lead result.Change, what string) []driftRow {
	i := slices.IndexFunc(rows, func(row driftRow) bool {
		return row.what == what && row.risk == lead.Risk && row.level == lead.Level && slices.Equal(row.words, lead.Words)
	})
	if i < 0 {
		i = len(rows)
		rows = append(rows, driftRow{level: lead.Level, risk: lead.Risk, what: what, words: lead.Words})
	}
	if !label.IsZero() {
		rows[i].labels = append(rows[i].labels, label)
	}
	return rows
}

var furtherChanges = map[result.Risk]string{result.RiskBreak: "further breaks", result.RiskNowWrites: "now allows writing"}

// capRows gathers the rows past the limit for their risk into one. Words that the
// user asked for are always shown.
func capRows(rows []driftRow, most int) []driftRow {
	var capped []driftRow
	total, count, restAt := map[result.Risk]int{}, map[result.Risk]int{}, map[result.Risk]int{}
	for _, row := range rows {
		total[row.risk]++
	}
	for _, row := range rows {
		if len(row.words) == 0 {
			count[row.risk]++
		}
		switch {
		case len(row.words) > 0, count[row.risk] <= most, total[row.risk] == most+1:
			capped = append(capped, row)
		case count[row.risk] == most+1:
			restAt[row.risk] = len(capped)
			row.what = cmp.Or(furtherChanges[row.risk], "further changes") + ", which the JSON report lists"
			capped = append(capped, row)
		default:
			rest := &capped[restAt[row.risk]]
			rest.labels = append(rest.labels, row.labels...)
		}
	}
	return capped
}

// namesOf lists entries, each in the form that quote gives it.
func namesOf(labels []check.Text, most int, quote func(string) string) string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = quote(label.String())
	}
	return strings.Join(firstOf(names, most), ", ")
}

// foldLine words the changes of one kind as a count, or in full if they are few.
func foldLine(fold result.Fold, mostNames int, quote func(string) string) string {
	suffix := ""
	if fold.Waived {
		suffix = " (waived)"
	}
	if len(fold.Changes) <= fewChanges {
		var phrases []string
		for _, change := range fold.Changes {
			phrases = append(phrases, quote(check.Join([]check.Text{change.Label, change.Brief}, ": ").String()))
		}
		return strings.Join(phrases, "; ") + suffix
	}
	isPrompt := func(label check.Text) bool { return strings.HasPrefix(label.String(), "prompt ") }
	noun := "tool"
	if slices.ContainsFunc(fold.Labels, isPrompt) {
		noun = "item"
	}
	line := fmt.Sprintf("%s%s: %s", quote(fold.Kind.String()), suffix, result.Count(len(fold.Labels), noun))
	if len(fold.Labels) <= mostNames {
		line += " (" + namesOf(fold.Labels, mostNames, quote) + ")"
	}
	return line
}

// driftHeading says what the drift is of.
func driftHeading(drift result.Drift) string {
	changes := result.Count(len(drift.Changes), "change").String()
	if drift.Recorded {
		return changes + " recorded in the pin, riskiest first"
	}
	return changes + " from the pin, riskiest first"
}

// driftFix says what to do about the changes that are neither recorded nor waived, and
// returns their rules.
func driftFix(drift result.Drift, quotes bool) (fix string, rules []string) {
	hasBreak, hasText := false, false
	for _, change := range drift.Changes {
		if drift.Recorded || change.Waived {
			continue
		}
		hasBreak = hasBreak || change.Risk == result.RiskBreak
		hasText = hasText || change.Risk == result.RiskText
		if !slices.Contains(rules, change.Rule) {
			rules = append(rules, change.Rule)
		}
	}
	fix = "Accept the changes with --update-pin."
	if hasBreak {
		fix = "Undo the breaks, or accept all the changes with --update-pin."
	}
	if hasText && !quotes {
		fix += " --show-changes shows the changed words."
	}
	return fix, rules
}

func quotes(drift result.Drift) bool { return slices.ContainsFunc(drift.Changes, hasWords) }
