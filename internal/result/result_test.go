package result

import (
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
)

var (
	failing = check.Rule{ID: "a.fail", Level: check.Fail}
	odd     = check.Rule{ID: "a.review", Level: check.Review}
	notable = check.Rule{ID: "a.note", Level: check.Note}
)

// about returns a finding about the entry "a", which harms the client "hurt".
func about(rule check.Rule) []check.Finding {
	const entry = "a"
	finding := rule.At(check.Name(entry), "is so")
	finding.Entry = check.Name(entry)
	finding.Clients = check.HarmsOf(check.Harm{Client: "hurt", Effect: check.ToolLost})
	return []check.Finding{finding}
}

func TestPolicy(t *testing.T) {
	waive := func(rule check.Rule, subject string) []Waiver {
		return []Waiver{{Rule: rule.ID, Subject: Glob(subject)}}
	}
	for name, c := range map[string]struct {
		policy Policy
		target Target
		want   check.Outcome
		fails  bool
	}{
		"a note":                 {Policy{}, Target{Findings: about(notable)}, check.Compatible, false},
		"its client is named":    {Policy{Clients: []string{"hurt"}}, Target{Findings: about(notable)}, check.ReviewNeeded, true},
		"strict":                 {Policy{Strict: true}, Target{Steps: []Step{{Findings: about(odd)}}}, check.Incompatible, true},
		"a review may pass":      {Policy{FailOn: check.Incompatible}, Target{Findings: about(odd)}, check.ReviewNeeded, false},
		"a failure may not":      {Policy{FailOn: check.Incompatible}, Target{Findings: about(failing)}, check.Incompatible, true},
		"its subject is waived":  {Policy{Waivers: waive(failing, "a")}, Target{Findings: about(failing)}, check.Compatible, false},
		"another subject":        {Policy{Waivers: waive(failing, "b")}, Target{Findings: about(failing)}, check.Incompatible, true},
		"a binding finding":      {Policy{Waivers: waive(failing, "")}, Target{Binding: about(failing)}, check.Incompatible, true},
		"something is unchecked": {Policy{}, Target{Unchecked: check.Textf("a list")}, check.ReviewNeeded, true},
		"a skipped target":       {Policy{}, Target{Skipped: true}, check.Skipped, false},
	} {
		run := Run{Policy: c.policy}
		run.Add(&c.target)
		if run.Outcome != c.want || run.Fails() != c.fails {
			t.Errorf("%s: got %s and fails %t, want %s and %t", name, run.Outcome, run.Fails(), c.want, c.fails)
		}
	}
}

func TestTheCapCountsWhatItDropsAndSparesOtherRules(t *testing.T) {
	var c Collector
	for range 2 * MaxOutsideEntries {
		c.Add(about(odd)...)
	}
	for range MaxPerRule {
		c.Enter(func() (label, name check.Text) { return check.Textf("tool t"), check.Textf("t") })
		for range MaxPerEntry + 3 {
			c.At(&notable, func() string { return "/name" }, check.Textf("is so"))
		}
	}
	c.At(&failing, func() string { return "/title" }, check.Textf("is so"))

	findings := c.Findings()
	for _, want := range []string{"100 more like this, past the limit for one rule", "tool t: 3 more like this", "tool t: /title: is so"} {
		if !slices.ContainsFunc(findings, func(f check.Finding) bool { return strings.HasPrefix(f.String(), want) }) {
			t.Errorf("no finding says %q", want)
		}
	}
	if first := findings[MaxOutsideEntries]; first.Entry.String() != "t" || first.Pointer.String() != "/name" {
		t.Errorf("the first finding of an entry is %+v", first)
	}
	if most := MaxOutsideEntries + MaxPerRule + MaxPerRule/MaxPerEntry + 3; len(findings) > most {
		t.Errorf("got %d findings, want at most %d", len(findings), most)
	}
}
