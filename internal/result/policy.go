package result

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

// Policy is what the user has decided about findings. The zero Policy leaves each
// at its rule's level.
type Policy struct {
	// Clients are the MCP clients that matter: a note that harms one is a review.
	Clients []string
	// Strict makes each review a failure.
	Strict bool
	// Waivers turn findings into notes, after Clients and Strict have had their say.
	Waivers []Waiver
	// Record makes a waiver for each finding that needs one; see [Run.Recorded].
	Record bool
	// FailOn is the best outcome that fails the run. The default is a review.
	FailOn check.Outcome
}

// The rules that the policy itself applies.
var (
	ruleUnchecked = check.Rule{
		ID: "policy.unchecked", Level: check.Review, Source: "dryfit: docs/checks.md",
		Requirement: "A pass means that the target was checked. Waiving the fault that stopped a check does not make up for it.",
		Fix:         "Mend the fault that was waived, so that the rest can be checked.",
	}
	ruleWaiverUnused = check.Rule{
		ID: "policy.waiver-unused", Level: check.Note, Source: "dryfit: docs/checks.md",
		Requirement: "Each waiver matches a finding. One that does not is misspelt, or no longer needed.",
		Fix:         "Correct the waiver, or remove it.",
	}
	ruleWaiverExpired = check.Rule{
		ID: "policy.waiver-expired", Level: check.Note, Source: "dryfit: docs/policy.md",
		Requirement: "A waiver holds until the end of its last day, in UTC.",
		Fix:         "Mend the finding and remove the waiver, or give it a later date.",
	}
)

// Rules returns the rules that the policy itself applies.
func Rules() []check.Rule { return []check.Rule{ruleUnchecked, ruleWaiverUnused, ruleWaiverExpired} }

// Add applies the policy to a target whose findings are complete, gives it and its
// steps their verdicts, and appends it to the run.
func (r *Run) Add(target *Target) {
	target.hideSecrets()
	for i := range target.Steps {
		step := &target.Steps[i]
		r.weigh(target, step.Findings)
		status := check.StatusOf(step.Findings)
		if step.Status != check.StatusSkipped || status != check.StatusPassed {
			step.Status = status
		}
	}
	r.weigh(target, target.Findings)
	r.weighDrift(target)
	target.Findings, target.Binding = append(target.Findings, target.Binding...), nil

	target.Outcome = check.OutcomeOf(target.AllFindings())
	switch {
	case target.Outcome != check.Compatible:
	case target.Skipped:
		target.Outcome = check.Skipped
	case !target.Unchecked.IsZero():
		target.Findings = append(target.Findings, ruleUnchecked.At(check.Text{}, "%s went unchecked", target.Unchecked))
		target.Outcome = check.ReviewNeeded
	}
	r.Targets = append(r.Targets, target)
	r.Outcome = r.Outcome.Worse(target.Outcome)
}

// weigh gives each finding the level that the policy decides.
func (r *Run) weigh(target *Target, findings []check.Finding) {
	for i := range findings {
		finding := &findings[i]
		if finding.Level == check.Note && r.Policy.caresAbout(finding.Clients) {
			finding.Level = check.Review
		}
		if finding.Level == check.Review && r.Policy.Strict {
			finding.Level = check.Fail
		}
		waived, expired := r.waiversOf(target, *finding)
		if r.Policy.Record && !waived && !expired && finding.Level != check.Note {
			waived = r.record(target, *finding)
		}
		if waived {
			finding.Level, finding.Waived = check.Note, true
		}
	}
}

func (p Policy) caresAbout(harms check.Harms) bool {
	if len(p.Clients) == 0 {
		return false
	}
	return slices.ContainsFunc(harms.List(), func(harm check.Harm) bool { return slices.Contains(p.Clients, harm.Client) })
}

// FailingOutcomes returns the values of [Policy.FailOn], the default first.
func FailingOutcomes() []string {
	return []string{string(check.ReviewNeeded), string(check.Incompatible)}
}

// FailsOn reports whether the outcome is one that the policy does not let through.
func (p Policy) FailsOn(outcome check.Outcome) bool {
	if outcome == check.ReviewNeeded {
		return p.FailOn != check.Incompatible
	}
	return outcome == check.Incompatible
}

// Fails reports whether the policy fails the run.
func (r *Run) Fails() bool { return r.Policy.FailsOn(r.Outcome) }

// CheckedNothing reports whether every target was skipped.
func (r *Run) CheckedNothing() bool {
	return !slices.ContainsFunc(r.Targets, func(target *Target) bool { return !target.Skipped })
}
