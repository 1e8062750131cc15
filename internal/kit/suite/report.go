package suite

import (
	"slices"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

const maxDiagnostics = 32

// Report is the result of one run, and the command's JSON. Package adaptertest
// declares the same types, and documents each field.
type Report struct {
	OK              bool          `json:"ok"`
	Outcome         check.Outcome `json:"outcome"`
	KitVersion      int           `json:"kitVersion"`
	ContractVersion int           `json:"contractVersion"`
	AdapterID       check.Text    `json:"adapterId"`
	Checks          []Check       `json:"checks"`
	Failures        []Problem     `json:"failures"`
	Warnings        []Problem     `json:"warnings"`
	Notes           []Problem     `json:"notes,omitempty"`
	Diagnostics     []check.Text  `json:"diagnostics"`
	Observations    Observations  `json:"observations"`
	Fixture         FixtureFacts  `json:"fixture"`
	Summary         Summary       `json:"summary"`
}

// Check is the result of one check.
type Check struct {
	Name   string       `json:"name"`
	Status check.Status `json:"status"`
	Code   adapter.Code `json:"code,omitempty"`
	Path   check.Text   `json:"path,omitzero"`
	Reason string       `json:"reason,omitempty"`
}

// Problem is a failure, a warning or a note.
type Problem struct {
	Check   string       `json:"check"`
	Code    adapter.Code `json:"code"`
	Path    check.Text   `json:"path"`
	Message check.Text   `json:"message"`
	Rule    string       `json:"rule"`
	Fix     string       `json:"fix"`
	Waived  bool         `json:"waived,omitempty"`
}

// Line returns the code, the path and the message on one line.
func (p Problem) Line() check.Text {
	return check.Join([]check.Text{check.Name(string(p.Code)), p.Path, p.Message}, ": ")
}

// Observations is what the adapter returned.
type Observations struct {
	Capabilities        *adapter.Capabilities     `json:"capabilities,omitempty"`
	Detection           *DetectionObservation     `json:"detection,omitempty"`
	Configuration       *ConfigurationObservation `json:"configuration,omitempty"`
	LaunchPolicy        *adapter.LaunchPolicy     `json:"launchPolicy,omitempty"`
	OneShotLaunch       *LaunchObservation        `json:"oneShotLaunch,omitempty"`
	PersistentSession   *LaunchObservation        `json:"persistentSession,omitempty"`
	RuntimeCapabilities map[string]any            `json:"runtimeCapabilities,omitzero"`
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
	ArgumentCount        int        `json:"argumentCount"`
	PromptDelivery       string     `json:"promptDelivery"`
	InitialInputConsumed *bool      `json:"initialInputConsumed,omitempty"`
	Executed             bool       `json:"executed"`
	ProcessSucceeded     *bool      `json:"processSucceeded"`
	InitialInputVerified *bool      `json:"initialInputVerified"`
	Arguments            check.Text `json:"-"`
}

// FixtureFacts describes the fixture without its paths.
type FixtureFacts struct {
	Isolated                        bool `json:"isolated"`
	Repository                      bool `json:"repository"`
	PathContainsSpaces              bool `json:"pathContainsSpaces"`
	PathContainsShellMetacharacters bool `json:"pathContainsShellMetacharacters"`
	Spawned                         int  `json:"spawned"`
	Cleaned                         bool `json:"cleaned"`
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
		r.Diagnostics = append(r.Diagnostics, check.Textf("%s: %s", failure.Check, failure.Line()))
	}
	for _, warning := range r.Warnings {
		r.Diagnostics = append(r.Diagnostics, check.Textf("%s: warning: %s", warning.Check, warning.Line()))
	}
	r.Diagnostics = r.Diagnostics[:min(len(r.Diagnostics), maxDiagnostics)]
}

func (r *Report) addProblems(checkName string, findings []check.Finding) {
	lists := map[check.Level]*[]Problem{check.Fail: &r.Failures, check.Review: &r.Warnings, check.Note: &r.Notes}
	for _, f := range findings {
		*lists[f.Level] = append(*lists[f.Level], Problem{
			Check: checkName, Code: adapter.Code(f.Code), Path: f.Subject, Message: f.Message,
			Rule: f.Rule, Fix: f.Fix, Waived: f.Waived,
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
