package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

func TestMain(m *testing.M) {
	mock.RunBridge()
	os.Exit(m.Run())
}

func quickCases(t *testing.T) []mock.Case {
	t.Helper()
	cases, err := mock.Cases()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(cases, func(c mock.Case) bool { return c.Slow })
}

// The table holds what the real clients did, so this needs none of them: it shows that
// dryfit finds the trait of each fixture, and no other that matters.
func TestTheVerdictOnEachFixtureIsItsRowOfTheTable(t *testing.T) {
	cases := slices.DeleteFunc(quickCases(t), func(c mock.Case) bool {
		return c.Trait == anyTrait || (c.Trait == "" && !strings.HasPrefix(c.Name, "plain"))
	})
	said, err := predictExchange(t.Context(), cases, 5*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		var wrong []string
		for _, client := range measuredClients() {
			want, got := check.Works, said[i][client.Name]
			if c.Trait != "" {
				want = clients.FindExchangeTrait(c.Trait).Effect(columnOf(client, c), c.Step)
			}
			isUnread := got.Effect == check.Unknown && mayBeUnread(c, got, want)
			// Without a cell, the client may still be known never to take the step.
			isOpen := want == check.Unknown && got.Effect != check.ServerLost
			if reaches(client, c) && got.Effect != want && !isUnread && !isOpen {
				wrong = append(wrong, client.Name+": "+string(got.Effect)+", not "+string(want))
			}
		}
		if wrong != nil {
			t.Errorf("%s: %s", c.ID, strings.Join(wrong, "; "))
		}
	}
}

func TestEachTraitIsWorded(t *testing.T) {
	for _, c := range quickCases(t) {
		if c.Trait != "" && clients.FindExchangeTrait(c.Trait).Summary == "" {
			t.Errorf("%s has no words in %s", c.Trait, tablePath)
		}
	}
}
