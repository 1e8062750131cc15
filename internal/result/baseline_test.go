package result

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

var ruleOdd = check.Rule{ID: "a.odd", Level: check.Review}

// oddAt returns a finding in an entry, which is a prompt if label says so.
func oddAt(label, name, pointer string) check.Finding {
	finding := ruleOdd.At(check.Textf("%s%s: %s", label, name, pointer), "it is odd")
	finding.Entry, finding.Pointer = check.Name(name), check.Name(pointer)
	return finding
}

// gate adds each of the named targets with the findings.
func gate(policy Policy, names []string, findings ...check.Finding) *Run {
	run := &Run{Policy: policy, Rules: []check.Rule{ruleOdd}}
	for _, name := range names {
		run.Add(&Target{Name: check.Name(name), Findings: slices.Clone(findings)})
	}
	return run
}

func TestARecordedWaiverCoversNothingNew(t *testing.T) {
	says := func(message string) check.Finding { return ruleOdd.At(check.Text{}, "%s", message) }
	known := []check.Finding{oddAt("", "find*", "/a"), says(`"type" is repeated`), says("took 31.5 s")}
	both := []string{"red", "green"}
	policy := Policy{Waivers: gate(Policy{Record: true}, both, known...).Recorded()}
	if gate(policy, both, append(known, says("took 40 s"))...).Fails() {
		t.Errorf("the findings that were recorded fail under %v", policy.Waivers)
	}
	for _, fresh := range []check.Finding{
		oddAt("", "find*", "/b"), oddAt("", "finder", "/a"), oddAt("prompt ", "find*", "/a"), says(`"url" is repeated`),
	} {
		if !gate(policy, both, fresh).Fails() {
			t.Errorf("%s is covered", fresh)
		}
	}
	if !gate(policy, []string{"blue"}, known[0]).Fails() {
		t.Error("another target is covered")
	}
}

func TestFindingsPastTheCapAreRecordedToo(t *testing.T) {
	collect := func(policy Policy, count int) *Run {
		run, target := &Run{Policy: policy, Rules: []check.Rule{ruleOdd}}, new(Target)
		found := run.Collector(target)
		found.Enter(func() (label, name check.Text) { return check.Name("a"), check.Name("a") })
		for i := range count {
			found.At(&ruleOdd, func() string { return "/" + strconv.Itoa(i) }, check.Textf("it is odd"))
		}
		target.Findings = found.Findings()
		run.Add(target)
		return run
	}
	const count = 3 * MaxPerEntry
	first := collect(Policy{Record: true}, count)
	policy := Policy{Waivers: first.Recorded()}
	if first.Fails() || collect(policy, count).Fails() || !collect(policy, count+1).Fails() {
		t.Errorf("the waivers are %v", policy.Waivers)
	}
}

func TestAWaiverNamesItsTargetOnlyAmongSeveral(t *testing.T) {
	for other, want := range map[Glob]Glob{"": "", "*": "", "blue": "", "red": "blue"} {
		policy := Policy{Record: true, Waivers: []Waiver{{Rule: ruleOdd.ID, Subject: "other", Target: other}}}
		if got := gate(policy, []string{"blue"}, oddAt("", "a", "/a")).Recorded(); got[0].Target != want {
			t.Errorf("beside a waiver for %q: got %v", other, got)
		}
	}
}

func TestTheIndexMissesNoWaiver(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		glob, name := rapid.StringMatching(`(a|b|é|\*|\?|\\\*|\\a){0,3}`), rapid.StringMatching(`[abé*]{1,3}`)
		waiver := rapid.Custom(func(t *rapid.T) Waiver {
			draw := func() Glob { return Glob(glob.Draw(t, "glob")) }
			return Waiver{Rule: ruleOdd.ID, Subject: draw(), Place: draw(), Target: draw()}
		})
		run := &Run{Policy: Policy{Waivers: rapid.SliceOfN(waiver, 20, 40).Draw(t, "waivers")}}
		target := &Target{Name: check.Name(name.Draw(t, "name")), Key: check.Name(name.Draw(t, "key"))}
		finding := oddAt("", name.Draw(t, "tool"), name.Draw(t, "pointer"))
		candidates := run.candidates(target, finding)
		for i, waiver := range run.Policy.Waivers {
			if waiver.matches(target, finding) && !slices.Contains(candidates, i) {
				t.Fatalf("%v is missed", waiver)
			}
		}
	})
}
