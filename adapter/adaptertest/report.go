package adaptertest

import (
	"slices"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

const maxDiagnostics = 32

// Report is the result of one run. It is bounded and safe to publish: it holds no
// secret in a common form, no temporary or home path and no process output.
type Report struct {
	// OK means that there is no failure. There may be warnings.
	OK              bool          `json:"ok"`
	Outcome         check.Outcome `json:"outcome"`
	KitVersion      int           `json:"kitVersion"`
	ContractVersion int           `json:"contractVersion"`
	// AdapterID is empty for an adapter that did not load.
	AdapterID check.Text `json:"adapterId"`
	// Checks lists every check, in the same order for every run.
	Checks   []Check   `json:"checks"`
	Failures []Problem `json:"failures"`
	Warnings []Problem `json:"warnings"`
	// Notes are worth knowing, or are waived, and do not change the outcome.
	Notes []Problem `json:"notes,omitempty"`
	// Diagnostics words the first 32 failures and warnings, one line each.
	Diagnostics  []check.Text `json:"diagnostics"`
	Observations Observations `json:"observations"`
	Fixture      FixtureFacts `json:"fixture"`
	Summary      Summary      `json:"summary"`
}

// Check is the result of one check.
type Check struct {
	Name string `json:"name"`
	// Status is passed, failed or skipped. A check with only warnings has passed.
	Status check.Status `json:"status"`
	// Code and Path are those of the first failure.
	Code adapter.Code `json:"code,omitempty"`
	Path check.Text   `json:"path,omitzero"`
	// Reason says why the check was skipped.
	Reason string `json:"reason,omitempty"`
}

// Problem is a failure, a warning or a note.
type Problem struct {
	// Check is the name of the check that found it.
	Check   string       `json:"check"`
	Code    adapter.Code `json:"code"`
	Path    check.Text   `json:"path"`
	Message check.Text   `json:"message"`
	// Rule is the id of one of the [Rules], and Fix is that rule's.
	Rule string `json:"rule"`
	Fix  string `json:"fix"`
	// Waived marks a problem that the user chose to accept.
	Waived bool `json:"waived,omitempty"`
}

// String returns the code, the path and the message on one line.
func (p Problem) String() string { return p.text().String() }

func (p Problem) text() check.Text {
	return check.Join([]check.Text{check.Name(string(p.Code)), p.Path, p.Message}, ": ")
}

// Observations is what the adapter returned. A member is nil if its method was not
// called or its result was malformed.
type Observations struct {
	Capabilities      *adapter.Capabilities     `json:"capabilities,omitempty"`
	Detection         *DetectionObservation     `json:"detection,omitempty"`
	Configuration     *ConfigurationObservation `json:"configuration,omitempty"`
	LaunchPolicy      *adapter.LaunchPolicy     `json:"launchPolicy,omitempty"`
	OneShotLaunch     *LaunchObservation        `json:"oneShotLaunch,omitempty"`
	PersistentSession *LaunchObservation        `json:"persistentSession,omitempty"`
	// RuntimeCapabilities is the start of the legacy metadata.
	RuntimeCapabilities map[string]any `json:"runtimeCapabilities,omitzero"`
}

// DetectionObservation is the part of a detection that may be published.
type DetectionObservation struct {
	Available bool       `json:"available"`
	Version   check.Text `json:"version,omitzero"`
	Code      check.Text `json:"code,omitzero"`
}

// ConfigurationObservation is the adapter's verdict on the configuration.
type ConfigurationObservation struct {
	Compatible bool       `json:"compatible"`
	Code       check.Text `json:"code,omitzero"`
}

// LaunchObservation describes the plan for the fixture's prompt.
type LaunchObservation struct {
	ArgumentCount int `json:"argumentCount"`
	// PromptDelivery is what the plan claims: "argument", "stdin" or "typed".
	PromptDelivery string `json:"promptDelivery"`
	// InitialInputConsumed is set only for a session.
	InitialInputConsumed *bool `json:"initialInputConsumed,omitempty"`
	Executed             bool  `json:"executed"`
	// ProcessSucceeded says that the fake agent ran, and InitialInputVerified that it got
	// the prompt as planned. Both are nil unless the plan was executed.
	ProcessSucceeded     *bool `json:"processSucceeded"`
	InitialInputVerified *bool `json:"initialInputVerified"`
	// Arguments is the plan's args as a JSON array, redacted and cut. It is for
	// the console, and no part of the report's JSON.
	Arguments check.Text `json:"-"`
}

// FixtureFacts describes the fixture without its paths.
type FixtureFacts struct {
	Isolated                        bool `json:"isolated"`
	Repository                      bool `json:"repository"`
	PathContainsSpaces              bool `json:"pathContainsSpaces"`
	PathContainsShellMetacharacters bool `json:"pathContainsShellMetacharacters"`
	// Spawned counts the plans that the kit started.
	Spawned int `json:"spawned"`
	// Cleaned means that nothing of the fixture is left.
	Cleaned bool `json:"cleaned"`
}

// Summary counts the checks by status.
type Summary struct {
	Passed  int `json:"passed"`
	Skipped int `json:"skipped"`
	Failed  int `json:"failed"`
}

// project fills in all that follows from the target's findings.
func (r *Report) project(target *result.Target) {
	r.Outcome, r.OK = target.Outcome, target.Outcome != check.Incompatible
	for _, step := range target.Steps {
		r.addProblems(step.Name, step.Findings)
		r.addCheck(step)
	}
	r.addProblems("policy", target.Findings)

	for _, failure := range r.Failures {
		r.Diagnostics = append(r.Diagnostics, check.Textf("%s: %s", failure.Check, failure.text()))
	}
	for _, warning := range r.Warnings {
		r.Diagnostics = append(r.Diagnostics, check.Textf("%s: warning: %s", warning.Check, warning.text()))
	}
	r.Diagnostics = r.Diagnostics[:min(len(r.Diagnostics), maxDiagnostics)]
}

func (r *Report) addProblems(checkName string, findings []check.Finding) {
	lists := map[check.Level]*[]Problem{check.Fail: &r.Failures, check.Review: &r.Warnings, check.Note: &r.Notes}
	for _, f := range findings {
		*lists[f.Level] = append(*lists[f.Level], Problem{
			Check: checkName, Code: adapter.Code(f.Code), Path: f.Subject, Message: f.Message, Rule: f.Rule, Fix: f.Fix, Waived: f.Waived,
		})
	}
}

func (r *Report) addCheck(step result.Step) {
	c := Check{Name: step.Name, Status: step.Status}
	switch step.Status {
	case check.StatusFailed:
		first := step.Findings[slices.IndexFunc(step.Findings, isFailure)]
		c.Code, c.Path = adapter.Code(first.Code), first.Subject
		r.Summary.Failed++
	case check.StatusSkipped:
		c.Reason = step.Detail.String()
		r.Summary.Skipped++
	default:
		c.Status = check.StatusPassed
		r.Summary.Passed++
	}
	r.Checks = append(r.Checks, c)
}

func isFailure(finding check.Finding) bool { return finding.Level == check.Fail }
