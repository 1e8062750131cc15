package result

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// baselineKey is what one recorded waiver stands for.
type baselineKey struct {
	rule    string
	subject check.Text
}

// record makes a waiver for a finding, and reports whether it could. earlier are
// the findings that came before it in the same list.
func (r *Run) record(target *Target, finding check.Finding, earlier []check.Finding) bool {
	key := baselineKey{finding.Rule, subjectOf(finding)}
	hasSubject := func(other check.Finding) bool { return other.Rule == finding.Rule && !subjectOf(other).IsZero() }
	switch {
	case !target.Unchecked.IsZero(): // a server that is down has no baseline
		return false
	case strings.HasPrefix(finding.Rule, "pin."): // a waiver would hide the next change too
		return false
	case key.subject.IsZero() && slices.ContainsFunc(earlier, hasSubject):
		return false // it counts findings past the cap, and only a waiver of the whole rule would lift it
	}

	where := Literally(cmp.Or(target.Key, target.Name))
	if first, known := r.baseline[key]; known && first != where {
		where = ""
	}
	if r.baseline == nil {
		r.baseline = map[baselineKey]Glob{}
	}
	r.baseline[key] = where
	return true
}

// Recorded returns the waivers that [Policy.Record] has made, in order. Of several
// targets, a waiver names the only one that needs it.
func (r *Run) Recorded() []Waiver {
	keys := slices.SortedFunc(maps.Keys(r.baseline), func(a, b baselineKey) int {
		return cmp.Or(strings.Compare(a.rule, b.rule), strings.Compare(a.subject.String(), b.subject.String()))
	})
	waivers := make([]Waiver, len(keys))
	for i, key := range keys {
		waivers[i] = Waiver{Rule: key.rule, Subject: Literally(key.subject)}
		if len(r.Targets) > 1 {
			waivers[i].Target = r.baseline[key]
		}
	}
	return waivers
}
