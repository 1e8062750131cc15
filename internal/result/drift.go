package result

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
)

// Drift is how a server differs from its pin.
type Drift struct {
	// Changes are in order of risk, with those of one entry together.
	Changes []Change
	// Recorded means that the pin now holds the changes, so they are no findings.
	Recorded bool
}

// Change is one difference from a pin. Waivers apply to it as to any finding.
type Change struct {
	check.Finding
	// Label names what changed: a tool, "prompt NAME" or "instructions". It is empty
	// for the change that counts those past the limit for one rule.
	Label check.Text
	// Brief is a short form of the finding without the label, such as "query is newly required".
	Brief check.Text
	Risk  Risk
	// Kind is what the change is counted under, such as "title changed".
	Kind check.Text
	// Words is the difference between two descriptions, if the user asked for it.
	// It is the server's own text, and is not for publishing.
	Words []Passage
}

// Risk ranks a change for a reviewer. A greater one comes first.
type Risk int

// The risks.
const (
	RiskMinor Risk = iota
	// RiskText is a change to what a model is told.
	RiskText
	// RiskNewWriter is a new tool that is not read-only.
	RiskNewWriter
	// RiskNowWrites is a hint that now allows writing.
	RiskNowWrites
	RiskBreak
)

// Passage is a run of words that one edit applies to. Passages are joined with spaces,
// and words that are left out are a kept "…".
type Passage struct {
	Edit Edit
	Text check.Text
}

// Edit says what became of a [Passage].
type Edit int

// The edits.
const (
	Kept Edit = iota
	Removed
	Added
)

// DriftSummary is a [Drift] as a reviewer reads it.
type DriftSummary struct {
	// Entries hold the changes that are spelt out, riskiest first.
	Entries []DriftEntry
	// Folds hold the minor and the waived changes, the most widespread first.
	Folds []Fold
}

// DriftEntry is a tool, a prompt or the instructions, with its changes, riskiest first.
type DriftEntry struct {
	Label   check.Text
	Changes []Change
}

// Fold is the changes of one kind.
type Fold struct {
	Kind    check.Text
	Waived  bool
	Changes []Change
	// Labels names each entry that has such a change.
	Labels []check.Text
}

// Summary sorts the changes by entry and risk, and folds the rest. A change that
// has words is never folded. Call it after [Run.Add], since waivers affect it.
func (d Drift) Summary() DriftSummary {
	var summary DriftSummary
	for _, change := range d.Changes {
		isMinor := change.Waived || change.Risk == RiskMinor
		if isMinor && len(change.Words) == 0 {
			summary.fold(change)
		} else {
			summary.spellOut(change)
		}
	}
	for _, entry := range summary.Entries {
		slices.SortStableFunc(entry.Changes, riskiestFirst)
	}
	slices.SortStableFunc(summary.Entries, func(a, b DriftEntry) int { return riskiestFirst(a.Changes[0], b.Changes[0]) })
	slices.SortStableFunc(summary.Folds, func(a, b Fold) int { return cmp.Compare(len(b.Labels), len(a.Labels)) })
	return summary
}

func riskiestFirst(a, b Change) int { return cmp.Compare(b.rank(), a.rank()) }

func (c Change) rank() Risk {
	if c.Waived {
		return RiskMinor - 1
	}
	return c.Risk
}

func (s *DriftSummary) spellOut(change Change) {
	if len(s.Entries) == 0 || s.Entries[len(s.Entries)-1].Label != change.Label {
		s.Entries = append(s.Entries, DriftEntry{Label: change.Label})
	}
	entry := &s.Entries[len(s.Entries)-1]
	entry.Changes = append(entry.Changes, change)
}

func (s *DriftSummary) fold(change Change) {
	i := slices.IndexFunc(s.Folds, func(f Fold) bool { return f.Kind == change.Kind && f.Waived == change.Waived })
	if i < 0 {
		i = len(s.Folds)
		s.Folds = append(s.Folds, Fold{Kind: change.Kind, Waived: change.Waived})
	}
	fold := &s.Folds[i]
	fold.Changes = append(fold.Changes, change)
	isNamed := len(fold.Labels) > 0 && fold.Labels[len(fold.Labels)-1] == change.Label
	if !isNamed && !change.Label.IsZero() {
		fold.Labels = append(fold.Labels, change.Label)
	}
}

// Without returns the findings that are none of the changes, for a format that
// shows the drift apart.
func (d Drift) Without(findings []check.Finding) []check.Finding {
	isChange := make(map[check.Finding]bool, len(d.Changes))
	for _, change := range d.Changes {
		isChange[change.Finding] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(finding check.Finding) bool { return isChange[finding] })
}

// weighDrift applies the policy to each change, and adds it to the target's findings.
func (r *Run) weighDrift(target *Target) {
	findings := make([]check.Finding, len(target.Drift.Changes))
	for i, change := range target.Drift.Changes {
		findings[i] = change.Finding
	}
	r.weigh(target, findings)
	for i, finding := range findings {
		target.Drift.Changes[i].Finding = finding
	}
	if !target.Drift.Recorded {
		target.Findings = append(target.Findings, findings...)
	}
}

// QuotesServers reports whether a change has words, so that a format which shows
// them must say that it is not for publishing.
func (r *Run) QuotesServers() bool {
	hasWords := func(change Change) bool { return len(change.Words) > 0 }
	return slices.ContainsFunc(r.Targets, func(t *Target) bool { return slices.ContainsFunc(t.Drift.Changes, hasWords) })
}
