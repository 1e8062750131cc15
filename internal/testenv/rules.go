package testenv

import (
	"slices"
	"testing"

	"github.com/dryfit/dryfit/check"
)

// RuleIDs returns the distinct rule ids of findings, sorted.
func RuleIDs(findings []check.Finding) []string {
	ids := []string{}
	for _, finding := range findings {
		ids = append(ids, finding.Rule)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// RequireFixtures fails the test for each rule whose id is not among those that
// its fixtures trip.
func RequireFixtures(tb testing.TB, rules []check.Rule, tripped []string) {
	tb.Helper()
	for _, rule := range rules {
		if !slices.Contains(tripped, rule.ID) {
			tb.Errorf("no fixture trips %s", rule.ID)
		}
	}
}
