package result

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dryfit/dryfit/check"
)

// vouchedTarget has a measured client "cli" and a read one "api", which both work.
func vouchedTarget() *Target {
	target := new(Target)
	target.Ledger.Open([]Client{{Name: "cli", Evidence: Measured}, {Name: "api", Evidence: Read}}, check.Textf("unread"))
	target.Ledger.Vouch("cli")
	target.Ledger.Vouch("api")
	return target
}

func harming(client string, effect check.Effect) check.Finding {
	finding := notable.At(check.Text{}, "is so")
	finding.Clients = check.HarmsOf(check.Harm{Client: client, Effect: effect})
	return finding
}

func TestWhichLossesDecideTheOutcome(t *testing.T) {
	waived := []Waiver{{Rule: notable.ID}}
	for name, c := range map[string]struct {
		policy Policy
		client string
		effect check.Effect
		want   check.Outcome
	}{
		"a measured loss":               {Policy{}, "cli", check.CallFails, check.ReviewNeeded},
		"a read loss":                   {Policy{}, "api", check.ServerLost, check.Compatible},
		"a named read loss":             {Policy{Clients: []string{"api"}}, "api", check.ToolLost, check.ReviewNeeded},
		"another is named":              {Policy{Clients: []string{"api"}}, "cli", check.ServerLost, check.Compatible},
		"a change":                      {Policy{}, "cli", check.Changed, check.Compatible},
		"a loss that was asked for":     {Policy{AskedFor: []string{notable.ID}}, "cli", check.ToolLost, check.Compatible},
		"an unknown effect":             {Policy{}, "cli", check.Unknown, check.Compatible},
		"unknown and named":             {Policy{Clients: []string{"cli"}}, "cli", check.Unknown, check.ReviewNeeded},
		"harmless and named":            {Policy{Clients: []string{"cli"}}, "cli", check.Works, check.Compatible},
		"a waived loss":                 {Policy{Waivers: waived}, "cli", check.ToolLost, check.Compatible},
		"waived, but unknown and named": {Policy{Waivers: waived, Clients: []string{"cli"}}, "cli", check.Unknown, check.ReviewNeeded},
	} {
		target, run := vouchedTarget(), &Run{Policy: c.policy}
		target.Findings = []check.Finding{harming(c.client, c.effect)}
		run.Add(target)
		if run.Outcome != c.want || target.Effect(c.client) != c.effect {
			t.Errorf("%s: got %s and %s, want %s and %s", name, run.Outcome, target.Effect(c.client), c.want, c.effect)
		}
	}
}

func TestOnlyAVouchedClientWorks(t *testing.T) {
	var target Target
	target.Ledger.Open([]Client{{Name: "cli"}, {Name: "other"}}, check.Textf("unread"))
	target.Ledger.Enter(Loss{Client: "cli", Effect: check.Changed})
	for _, client := range target.Clients() {
		if client.Effect != check.Unknown || client.Why.String() != "unread" {
			t.Errorf("got %+v", client)
		}
	}
}

func TestAFaultPutsInDoubtTheClientsThatItDoesNotName(t *testing.T) {
	target := vouchedTarget()
	target.Ledger.Suspect(harming("cli", check.Works))
	if target.Effect("cli") != check.Works || target.Effect("api") != check.Unknown {
		t.Errorf("got %+v", target.Clients())
	}
}

func TestTheCapComesAfterTheWaivers(t *testing.T) {
	for last, want := range map[string]check.Outcome{"old": check.Compatible, "new": check.ReviewNeeded} {
		run, target := &Run{Policy: Policy{Waivers: []Waiver{{Rule: odd.ID, Subject: "old*"}}}}, vouchedTarget()
		found := run.Collector(target)
		report := func(name string) {
			found.Enter(func() (_, _ check.Text) { return check.Name(name), check.Name(name) })
			found.At(&odd, func() string { return "/name" }, check.Textf("is so"))
		}
		for i := range MaxPerRule + 5 {
			report(fmt.Sprint("old", i))
		}
		report(last)
		target.Findings = found.Findings()
		run.Add(target)
		isListed := slices.ContainsFunc(target.Findings, func(f check.Finding) bool { return f.Entry.String() == "new" })
		if run.Outcome != want || isListed != (last == "new") || len(target.Findings) > MaxPerRule+2 {
			t.Errorf("with %s last: got %s and %d findings", last, run.Outcome, len(target.Findings))
		}
	}
}

func TestAFullRunKeepsOneFindingOfEachKind(t *testing.T) {
	run, target := new(Run), vouchedTarget()
	run.kept.Store(MaxPerRun)
	found := run.Collector(target)
	for range 50 {
		found.Add(notable.At(check.Text{}, "is so"), harming("cli", check.ToolLost))
	}
	target.Findings = found.Findings()
	run.Add(target)
	if len(target.Findings) != 4 || run.Outcome != check.ReviewNeeded {
		t.Errorf("got %s with %v", run.Outcome, target.Findings)
	}
}
