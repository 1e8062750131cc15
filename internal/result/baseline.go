package result

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
)

// quantity matches a number that a message counts or measures, as in "took 31.5 s".
var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^| )\d[\d.,]*( [a-zA-Z])`)
})

// record makes the narrowest waiver for a finding, and reports whether it could.
func (r *Run) record(target *Target, finding check.Finding) bool {
	switch {
	case !target.Unchecked.IsZero(): // a server that is down has no baseline
		return false
	case strings.HasPrefix(finding.Rule, "pin."): // a waiver would hide the next change too
		return false
	case strings.Contains(finding.Message.String(), "more like this, past the limit"):
		return false // it would cover findings that nobody has seen
	}
	waiver := Waiver{Rule: finding.Rule, Subject: Literally(subjectOf(finding))}
	waiver.Place = Literally(placeOf(finding))
	if finding.Pointer.IsZero() { // the same fault measures a little differently in each run
		waiver.Place = Glob(quantity().ReplaceAllString(string(waiver.Place), "$1*$2"))
	}
	waiver.Target = Literally(cmp.Or(target.Key, target.Name))
	if !target.Project.IsZero() {
		waiver.Target = Literally(target.Title())
	}
	r.baseline = append(r.baseline, waiver)
	return true
}

// Recorded returns the waivers that [Policy.Record] has made, in order. They name their
// targets, unless the run and the policy are both about one server, whose address may vary.
func (r *Run) Recorded() []Waiver {
	isForAnother := func(waiver Waiver) bool {
		return HasRule(r.Rules, waiver.Rule) && !waiver.isFor(r.Targets[0])
	}
	waivers := slices.Clone(r.baseline)
	if len(r.Targets) == 1 && !slices.ContainsFunc(r.Policy.Waivers, isForAnother) {
		for i := range waivers {
			waivers[i].Target = ""
		}
	}
	slices.SortFunc(waivers, func(a, b Waiver) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Place, b.Place))
	})
	return slices.Compact(waivers)
}
