// Package check holds the result model that every dryfit checker shares: rules,
// findings, outcomes, and text that is safe to print and to publish.
package check

import "time"

// Level says how much a finding weighs.
type Level string

// The levels, from lightest to heaviest.
const (
	// Note is worth knowing and does not change the outcome.
	Note Level = "note"
	// Review differs from the baseline, or is likely to break real clients.
	Review Level = "review"
	// Fail is a broken requirement.
	Fail Level = "fail"
)

// Outcome is the verdict on one target or on a whole run.
type Outcome string

// The outcomes, from best to worst.
const (
	// Skipped marks a target that was not checked. It never decides a run.
	Skipped Outcome = "skipped"
	// Compatible means that nothing failed or needs review.
	Compatible Outcome = "compatible"
	// ReviewNeeded means that the heaviest finding is a [Review].
	ReviewNeeded Outcome = "review-needed"
	// Incompatible means that at least one finding is a [Fail].
	Incompatible Outcome = "incompatible"
)

// OutcomeOf returns the outcome that the heaviest of the findings decides.
func OutcomeOf(findings []Finding) Outcome {
	outcome := Compatible
	for _, finding := range findings {
		switch finding.Level {
		case Fail:
			return Incompatible
		case Review:
			outcome = ReviewNeeded
		}
	}
	return outcome
}

// Worse returns the worse of o and other.
func (o Outcome) Worse(other Outcome) Outcome {
	if other.rank() > o.rank() {
		return other
	}
	return o
}

func (o Outcome) rank() int {
	switch o {
	case Skipped:
		return 1
	case Compatible:
		return 2
	case ReviewNeeded:
		return 3
	case Incompatible:
		return 4
	}
	return 0
}

// Status is the result of one step of a check.
type Status string

// The statuses of a step.
const (
	StatusPassed  Status = "passed"
	StatusReview  Status = "review"
	StatusFailed  Status = "failed"
	StatusSkipped Status = "skipped"
)

// StatusOf returns the status of a step that ran and made these findings.
func StatusOf(findings []Finding) Status {
	switch OutcomeOf(findings) {
	case Incompatible:
		return StatusFailed
	case ReviewNeeded:
		return StatusReview
	}
	return StatusPassed
}

// RoundTime returns t in UTC at the nearest hour. Reports hold no finer time, so
// that a published one cannot be matched with a line of a server's log.
func RoundTime(t time.Time) time.Time {
	return t.UTC().Round(time.Hour)
}

// RoundElapsed returns d in milliseconds, at the nearest 100.
func RoundElapsed(d time.Duration) int64 {
	return d.Round(100 * time.Millisecond).Milliseconds()
}
