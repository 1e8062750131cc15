package testenv

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dryfit/dryfit/check"
)

var (
	// seen holds the id of each rule whose finding a test of this package has looked at.
	seen sync.Map
	// skippedForAProgram means that some test did not get to look.
	skippedForAProgram atomic.Bool
)

// RuleIDs returns the distinct rule ids of findings, sorted, for a test to compare.
// It counts each of those rules as seen: see [RunProvingRules].
func RuleIDs(findings []check.Finding) []string {
	ids := []string{}
	for _, finding := range findings {
		ids = append(ids, finding.Rule)
	}
	Saw(findings...)
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Saw counts the rules of findings that the product made, and that the test compares
// with what it expects.
func Saw(findings ...check.Finding) {
	for _, finding := range findings {
		seen.Store(finding.Rule, true)
	}
}

// RunProvingRules runs a package's tests, for its TestMain, and returns the exit code.
// A whole run fails for each of the rules whose finding no test saw. elsewhere lists
// rules among them that the TestMain of another package proves.
func RunProvingRules(m *testing.M, rules []check.Rule, elsewhere ...[]check.Rule) int {
	code := m.Run()
	if code != 0 || !ranEveryTest() {
		return code
	}
	for _, id := range unseen(rules, slices.Concat(elsewhere...)) {
		fmt.Printf("--- FAIL: no test saw a finding of %s\n", id)
		code = 1
	}
	return code
}

func unseen(rules, excused []check.Rule) (ids []string) {
	for _, rule := range rules {
		isExcused := slices.ContainsFunc(excused, func(other check.Rule) bool { return other.ID == rule.ID })
		if _, wasSeen := seen.Load(rule.ID); !wasSeen && !isExcused {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// ranEveryTest is false off Linux too, where some fixtures are skipped.
func ranEveryTest() bool {
	for _, filter := range []string{"test.run", "test.skip", "test.list", "test.fuzz"} {
		if flag.Lookup(filter).Value.String() != "" {
			return false
		}
	}
	return runtime.GOOS == "linux" && !skippedForAProgram.Load()
}
