package result

import "github.com/dryfit/dryfit/check"

// Test is the part of testing.TB that [Tell] uses.
type Test interface {
	Helper()
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Tell logs each note in a user's test, and fails the test for any other finding.
func Tell(t Test, findings []check.Finding) {
	t.Helper()
	for _, finding := range findings {
		if finding.Level == check.Note {
			t.Logf("note: %s [%s]", finding, finding.Rule)
		} else {
			t.Errorf("%s: %s [%s]\nfix: %s", finding.Level, finding, finding.Rule, finding.Fix)
		}
	}
}
