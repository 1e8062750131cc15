package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
)

// Waiver accepts the findings of a rule: all of them, or those about one subject.
type Waiver struct {
	Rule string
	// Subject is the name of a tool, a prompt or a request, or is empty.
	Subject check.Text
}

// ParseWaiver reads "RULE" or "RULE:SUBJECT", for one of the rules.
func ParseWaiver(text string, rules []check.Rule) (Waiver, error) {
	id, subject, hasSubject := strings.Cut(text, ":")
	waiver := Waiver{Rule: id, Subject: check.Name(subject)}
	switch {
	case !slices.ContainsFunc(rules, func(rule check.Rule) bool { return rule.ID == id }):
		return Waiver{}, fmt.Errorf("cannot waive %q: this check has no rule with that id; `dryfit rules` lists them", check.Name(id))
	case hasSubject && waiver.Subject.IsZero():
		return Waiver{}, fmt.Errorf("cannot waive %s: the name of a tool, a prompt or a request must follow the colon", id)
	case check.Redact(subject) != subject:
		// Findings show every such name as [redacted], so the waiver would match them all.
		return Waiver{}, fmt.Errorf("cannot waive %s for that subject: its name looks like a secret", id)
	}
	return waiver, nil
}

func (w Waiver) matches(finding check.Finding) bool {
	return w.Rule == finding.Rule && (w.Subject.IsZero() || w.Subject == finding.Entry)
}

// waives reports whether any waiver matches the finding, and remembers all that do.
func (r *Run) waives(finding check.Finding) bool {
	if r.matched == nil {
		r.matched = map[int]bool{}
	}
	waived := false
	for i, waiver := range r.Policy.Waivers {
		if waiver.matches(finding) {
			r.matched[i], waived = true, true
		}
	}
	return waived
}

// NoteUnusedWaivers adds a note for each waiver that matched no finding of any
// target. Reports have findings only under targets, so the first one gets them.
func (r *Run) NoteUnusedWaivers() {
	if r.Interrupted || len(r.Targets) == 0 {
		return
	}
	first := r.Targets[0]
	for i, waiver := range r.Policy.Waivers {
		if !r.matched[i] {
			shown := check.Join([]check.Text{check.Name(waiver.Rule), waiver.Subject}, ":")
			first.Findings = append(first.Findings, RuleWaiverUnused.At(check.Text{}, "the waiver %s matched nothing", shown))
		}
	}
}
