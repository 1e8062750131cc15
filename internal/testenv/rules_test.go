package testenv

import (
	"slices"
	"testing"

	"github.com/dryfit/dryfit/check"
)

func TestOnlyARuleWithAFindingCounts(t *testing.T) {
	tripped, idle, excused := check.Rule{ID: "a"}, check.Rule{ID: "b"}, check.Rule{ID: "c"}
	RuleIDs([]check.Finding{tripped.At(check.Text{}, "seen")})
	got := unseen([]check.Rule{tripped, idle, excused}, []check.Rule{excused})
	if !slices.Equal(got, []string{idle.ID}) {
		t.Errorf("got %q, want only %q", got, idle.ID)
	}
}
