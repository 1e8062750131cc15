package kit

import (
	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
)

// rule is an entry of the catalogue, with the contract's code for its findings.
type rule struct {
	check.Rule
	code adapter.Code
}

func newRule(level check.Level, id string, code adapter.Code, requirement, fix string) rule {
	return rule{check.Rule{ID: id, Level: level, Requirement: requirement, Source: "The real CLI, " + string(code), Fix: fix}, code}
}

func (r rule) finding(message check.Text) check.Finding {
	finding := r.At(check.Text{}, "%s", message)
	finding.Code = string(r.code)
	return finding
}

var (
	rulePlan = newRule(check.Fail, "adapter.real-plan", adapter.CodeMethodFailed,
		"The adapter plans a launch of the real CLI, where there is no config.conformanceFixture.",
		"Let the adapter work without the fixture, and with a default command when config.command is not set.")
	ruleExited = newRule(check.Fail, "adapter.real-exited", adapter.CodeProcessFailed,
		"The real CLI accepts the planned arguments, and runs until it has sent the prompt.",
		"Compare the arguments (--show-plan) with the CLI's last lines and its help. "+
			"If it cannot start in an empty home at all, as a version manager's shim cannot, give the program itself with --command.")
	ruleNotSubmitted = newRule(check.Fail, "adapter.real-not-submitted", adapter.CodeInputMismatch,
		"The real CLI submits the prompt to its model.",
		"Use a form with which the CLI submits the prompt: another flag, stdin for a one-shot, or a session that leaves the typing to the host.")
	ruleChanged = newRule(check.Review, "adapter.real-prompt-changed", adapter.CodeInputMismatch,
		"The prompt reaches the model once and intact, apart from its outer white space.",
		"Try another route: --flag=PROMPT, stdin (stdinArgs in a manifest), or a session without {prompt}. "+
			"If the CLI changes the prompt on each, tell the adapter's users.")
	ruleNotVerified = newRule(check.Review, "adapter.real-not-verified", adapter.CodeProcessFailed,
		"The real CLI reaches the stand-in model with no login and no network.",
		`In the manifest's "offline", or with --offline FILE, give the env, files or args that choose a model at {modelUrl} `+
			`({modelUrl}/v1 for OpenAI's protocols), set a made-up key, and answer the questions of a first start. `+
			"A slow CLI may only need a longer --timeout.")
)

// realRules returns the entries of this check in the catalogue.
func realRules() []check.Rule {
	return []check.Rule{rulePlan.Rule, ruleExited.Rule, ruleNotSubmitted.Rule, ruleChanged.Rule, ruleNotVerified.Rule}
}
