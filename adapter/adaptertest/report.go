package adaptertest

import (
	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/suite"
)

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
func (p Problem) String() string { return suite.Problem(p).Line().String() }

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

func reportFrom(r *suite.Report) *Report {
	report := &Report{
		OK: r.OK, Outcome: r.Outcome, AdapterID: r.AdapterID, Diagnostics: r.Diagnostics,
		KitVersion: r.KitVersion, ContractVersion: r.ContractVersion,
		Failures: problemsFrom(r.Failures), Warnings: problemsFrom(r.Warnings), Notes: problemsFrom(r.Notes),
		Fixture: FixtureFacts(r.Fixture), Summary: Summary(r.Summary),
		Observations: Observations{
			Capabilities:        r.Observations.Capabilities,
			Detection:           (*DetectionObservation)(r.Observations.Detection),
			Configuration:       (*ConfigurationObservation)(r.Observations.Configuration),
			LaunchPolicy:        r.Observations.LaunchPolicy,
			OneShotLaunch:       (*LaunchObservation)(r.Observations.OneShotLaunch),
			PersistentSession:   (*LaunchObservation)(r.Observations.PersistentSession),
			RuntimeCapabilities: r.Observations.RuntimeCapabilities,
		},
	}
	for _, result := range r.Checks {
		report.Checks = append(report.Checks, Check(result))
	}
	return report
}

// problemsFrom keeps an empty list apart from a nil one, as the JSON does.
func problemsFrom(problems []suite.Problem) []Problem {
	if problems == nil {
		return nil
	}
	converted := make([]Problem, len(problems))
	for i, problem := range problems {
		converted[i] = Problem(problem)
	}
	return converted
}
