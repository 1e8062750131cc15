package result

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
)

// Waiver accepts findings of one rule.
type Waiver struct {
	Rule string
	// Subject matches the name of a tool, a prompt or a request, or else the subject of a
	// finding. Place matches the place within that, and Target a target's name or key.
	// An empty one matches all.
	Subject, Place, Target Glob
	// Until is the last day, in UTC, on which the waiver holds. It may be zero.
	Until time.Time
}

// Glob is a pattern in which * stands for any text, ? for one character, and a
// backslash makes the next character plain.
type Glob string

// Literally returns the glob that matches only the text.
func Literally(text check.Text) Glob {
	return Glob(globEscapes.Replace(text.String()))
}

var (
	globEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)
	// path.Match gives a meaning to slashes and brackets, which names and URLs hold.
	// They are swapped for control characters, which no check.Text holds.
	pathDisguise = strings.NewReplacer("/", "\x01", "[", "\x02")
)

func (g Glob) matches(text check.Text) bool {
	if !strings.ContainsAny(string(g), `*?\`) {
		return g == "" || string(g) == text.String()
	}
	matched, _ := path.Match(pathDisguise.Replace(string(g)), pathDisguise.Replace(text.String())) // a malformed one matches nothing
	return matched
}

// ParseWaiver reads "RULE" or "RULE:SUBJECT", for one of the rules. The subject is no glob.
func ParseWaiver(text string, rules []check.Rule) (Waiver, error) {
	id, subject, hasSubject := strings.Cut(text, ":")
	waiver := Waiver{Rule: id, Subject: Literally(check.Name(subject))}
	switch {
	case !HasRule(rules, id):
		return Waiver{}, fmt.Errorf("cannot waive %q: this check has no rule with that id; `dryfit rules` lists them", check.Name(id))
	case hasSubject && waiver.Subject == "":
		return Waiver{}, fmt.Errorf("cannot waive %s: the name of a tool, a prompt or a request must follow the colon", id)
	case check.Redact(subject) != subject:
		// Findings show every such name as [redacted], so the waiver would match them all.
		return Waiver{}, fmt.Errorf("cannot waive %s for that subject: its name looks like a secret", id)
	}
	return waiver, nil
}

// HasRule reports whether one of the rules has the id.
func HasRule(rules []check.Rule, id string) bool {
	return slices.ContainsFunc(rules, func(rule check.Rule) bool { return rule.ID == id })
}

// subjectOf returns what a waiver's subject is matched against.
func subjectOf(finding check.Finding) check.Text { return cmp.Or(finding.Entry, finding.Subject) }

// placeOf returns what a waiver's place is matched against: what a report shows after the
// name. Findings without a pointer can be told apart only by their messages.
func placeOf(finding check.Finding) check.Text {
	switch {
	case finding.Pointer.IsZero():
		return finding.Message
	case finding.Subject.String() == finding.Entry.String()+": "+finding.Pointer.String():
		return finding.Pointer
	}
	return finding.Subject // its label tells a prompt from a tool of the same name
}

func (w Waiver) matches(target *Target, finding check.Finding) bool {
	isSamePlace := w.Subject.matches(subjectOf(finding)) && w.Place.matches(placeOf(finding))
	return w.Rule == finding.Rule && isSamePlace && w.isFor(target)
}

func (w Waiver) isFor(target *Target) bool {
	return w.Target.matches(target.Name) || w.Target.matches(target.Key) || w.Target.matches(target.Title())
}

func (w Waiver) hasExpired() bool {
	return !w.Until.IsZero() && !time.Now().Before(w.Until.AddDate(0, 0, 1))
}

func (w Waiver) text() check.Text {
	text := check.Join([]check.Text{check.Name(w.Rule), check.Name(string(w.Subject))}, ":")
	text = check.Join([]check.Text{text, check.Name(string(w.Place))}, " at ")
	return check.Join([]check.Text{text, check.Name(string(w.Target))}, " on ")
}

// waiversOf reports whether a waiver lifts the finding, and whether one that has
// expired would. It remembers all that match.
func (r *Run) waiversOf(target *Target, finding check.Finding) (lifts, expired bool) {
	for _, i := range r.candidates(target, finding) {
		waiver := r.Policy.Waivers[i]
		if !waiver.matches(target, finding) {
			continue
		}
		r.markMatched(i)
		if waiver.hasExpired() {
			expired = true
		} else {
			lifts = true
		}
	}
	return lifts, expired
}

func (r *Run) markMatched(index int) {
	r.matching.Lock()
	defer r.matching.Unlock()
	if r.matched == nil {
		r.matched = map[int]bool{}
	}
	r.matched[index] = true
}

// NoteIdleWaivers makes a note of each waiver that has expired or matched nothing,
// and returns the notes. Reports have findings only under targets, so the first
// target gets them. A waiver of another check's rule is left alone.
func (r *Run) NoteIdleWaivers() []check.Finding {
	if r.Interrupted || len(r.Targets) == 0 {
		return nil
	}
	var idle Collector
	for i, waiver := range r.Policy.Waivers {
		switch {
		case !HasRule(r.Rules, waiver.Rule):
		case waiver.hasExpired():
			lastDay := waiver.Until.Format(time.DateOnly)
			idle.Add(ruleWaiverExpired.At(check.Text{}, "the waiver %s ended on %s, and waives nothing", waiver.text(), lastDay))
		case !r.matched[i]:
			idle.Add(ruleWaiverUnused.At(check.Text{}, "the waiver %s matched nothing", waiver.text()))
		}
	}
	notes := idle.Findings()
	r.Targets[0].Findings = append(r.Targets[0].Findings, notes...)
	return notes
}

// IsAboutWaiver reports whether a finding is one of [Run.NoteIdleWaivers].
func IsAboutWaiver(finding check.Finding) bool {
	return finding.Rule == ruleWaiverUnused.ID || finding.Rule == ruleWaiverExpired.ID
}
