package check_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
)

func TestTheHeaviestFindingDecides(t *testing.T) {
	note, review, fail := check.Finding{Level: check.Note}, check.Finding{Level: check.Review}, check.Finding{Level: check.Fail}
	for _, c := range []struct {
		findings []check.Finding
		outcome  check.Outcome
		status   check.Status
	}{
		{nil, check.Compatible, check.StatusPassed},
		{[]check.Finding{note}, check.Compatible, check.StatusPassed},
		{[]check.Finding{review, note}, check.ReviewNeeded, check.StatusReview},
		{[]check.Finding{note, fail, review}, check.Incompatible, check.StatusFailed},
	} {
		if outcome, status := check.OutcomeOf(c.findings), check.StatusOf(c.findings); outcome != c.outcome || status != c.status {
			t.Errorf("%v gave %s and %s, want %s and %s", c.findings, outcome, status, c.outcome, c.status)
		}
	}
}

func TestWorse(t *testing.T) {
	order := []check.Outcome{"", check.Skipped, check.Compatible, check.ReviewNeeded, check.Incompatible}
	for i, a := range order {
		for j, b := range order {
			if got := a.Worse(b); got != order[max(i, j)] {
				t.Errorf("%q.Worse(%q) = %q", a, b, got)
			}
		}
	}
}

func ExampleRoundTime() {
	india := time.FixedZone("", 5*3600+1800)
	fmt.Println(check.RoundTime(time.Date(2026, 12, 31, 23, 30, 0, 0, time.UTC)).Format(time.RFC3339))
	fmt.Println(check.RoundTime(time.Date(2026, 12, 31, 10, 59, 0, 0, india)).Format(time.RFC3339))
	fmt.Println(check.RoundElapsed(149*time.Millisecond), check.RoundElapsed(150*time.Millisecond))
	// Output:
	// 2027-01-01T00:00:00Z
	// 2026-12-31T05:00:00Z
	// 100 200
}

func ExampleRule_At() {
	rule := check.Rule{ID: "example.name", Level: check.Review}
	fromServer := "notes\x07 token=abc123"
	fmt.Println(rule.At(check.Textf("tools[%d]", 2), "the name is %s", fromServer))
	// Output: tools[2]: the name is notes token=[redacted]
}
