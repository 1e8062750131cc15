package result

import (
	"slices"
	"unique"

	"github.com/dryfit/dryfit/check"
)

// Policy is what the user has decided about findings. The zero Policy leaves each
// at its rule's level.
type Policy struct {
	// Clients are the MCP clients that matter: a note that harms one is a review, and so
	// is one of them being unknown. With none, a loss in any measured client is a review.
	Clients []string
	// AskedFor holds the rules whose losses a server asks for. They count only in a named client.
	AskedFor []string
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
	ruleClientUnknown = check.Rule{
		ID: "policy.client-unknown", Level: check.Review, Source: "dryfit: docs/mcp-clients.md",
		Requirement: "A pass vouches for each client that was named, so what that client gets must be known.",
		Fix:         "Remove the cause, or try the server in that client yourself and waive this for it.",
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
func Rules() []check.Rule {
	return []check.Rule{ruleUnchecked, ruleClientUnknown, ruleWaiverUnused, ruleWaiverExpired}
}

// OtherWayOut ends the fix of a finding that needs review only because no client was named.
const OtherWayOut = "If those clients do not matter to you, name the ones that do with --client."

// Add applies the policy to a target whose findings are complete, gives it and its
// steps their verdicts, and appends it to the run.
func (r *Run) Add(target *Target) {
	target.hideSecrets()
	target.named = r.Policy.Clients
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
	default:
		gaps := r.gapsIn(target)
		target.Findings = append(target.Findings, gaps...)
		target.Outcome = check.OutcomeOf(gaps)
	}
	r.Targets = append(r.Targets, target)
	r.Outcome = r.Outcome.Worse(target.Outcome)
}

// gapsIn returns a finding for each thing that a pass would vouch for without proof.
func (r *Run) gapsIn(target *Target) []check.Finding {
	if !target.Unchecked.IsZero() {
		return []check.Finding{ruleUnchecked.At(check.Text{}, "%s went unchecked", target.Unchecked)}
	}
	var gaps []check.Finding
	for _, name := range r.Policy.Clients {
		if client := target.Client(name); client.Effect == check.Unknown {
			gaps = append(gaps, ruleClientUnknown.At(check.Name(name), "what it gets is unknown: %s", client.Why))
		}
	}
	r.weigh(target, gaps)
	return gaps
}

// weigh enters the findings' losses in the ledger, and only then gives each finding the
// level that the policy decides.
func (r *Run) weigh(target *Target, findings []check.Finding) {
	target.Ledger.book(findings)
	for i := range findings {
		finding := &findings[i]
		level := r.Policy.levelOf(target, *finding)
		if finding.Level == check.Note && level != check.Note && len(r.Policy.Clients) == 0 {
			finding.Fix = unique.Make(finding.Fix + " " + OtherWayOut).Value() // thousands share it
		}
		finding.Level = level
		waived, expired := r.waiversOf(target, *finding)
		if r.Policy.Record && !waived && !expired && finding.Level != check.Note {
			waived = r.record(target, *finding)
		}
		if waived {
			finding.Level, finding.Waived = check.Note, true
		}
	}
}

// levelOf returns a finding's level before any waiver.
func (p Policy) levelOf(target *Target, finding check.Finding) check.Level {
	level := finding.Level
	if level == check.Note && !finding.Waived && p.countsHarmsOf(target, finding) {
		level = check.Review
	}
	if level == check.Review && p.Strict {
		return check.Fail
	}
	return level
}

func (p Policy) countsHarmsOf(target *Target, finding check.Finding) bool {
	counts := func(harm check.Harm) bool {
		if len(p.Clients) > 0 {
			return harm.Effect != check.Works && slices.Contains(p.Clients, harm.Client)
		}
		return harm.Effect.IsLoss() && target.Ledger.isMeasured(harm.Client) && !slices.Contains(p.AskedFor, finding.Rule)
	}
	return slices.ContainsFunc(finding.Clients.List(), counts)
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
