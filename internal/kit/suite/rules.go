package suite

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
)

const (
	ruleStrayOutput = "adapter.stray-output"
	ruleLongPrompt  = "adapter.long-prompt"
)

// Rules returns the suite's rules.
func Rules() []check.Rule { return slices.Clone(rules) }

func rule(level check.Level, id string, code adapter.Code, requirement, fix string) check.Rule {
	source := "Adapter Contract v1, " + string(code)
	return check.Rule{ID: id, Level: level, Requirement: requirement, Source: source, Fix: fix}
}

const planFix = "Return command, prefix and args as separate strings, with the command, " +
	"prefix and resolvedCommand that detect reports."

var rules = []check.Rule{
	rule(check.Fail, "adapter.options", adapter.CodeInvalidInput,
		"The kit is called with options that it can use, and is left to finish.",
		"Correct the option that the message names."),
	rule(check.Fail, "adapter.descriptor", adapter.CodeInvalidConfig,
		"The adapter loads, and its descriptor has exactly contractVersion 1, "+
			"a free kebab-case id of at most 64 characters, capabilities and create.",
		"Correct what the message names. `dryfit adapter init` writes a starter that passes."),
	rule(check.Fail, "adapter.capabilities", adapter.CodeInvalidConfig,
		"The capabilities are exactly the four booleans detection, configuration, "+
			"oneShotLaunch and persistentSession.",
		"Set each of the four to true or false, and add no other."),
	rule(check.Fail, "adapter.unsupported-capability", adapter.CodeUnsupportedCapability,
		"An adapter has at least one launch kind, launchPolicy, "+
			"and the method of each capability that it declares.",
		"Declare a launch kind, and implement each declared capability or set it to false."),
	rule(check.Fail, "adapter.fixture", adapter.CodeFixtureFailed,
		"The kit can make its temporary repository, and remove it afterwards.",
		"Point TMPDIR (TEMP on Windows) at a folder that you can write to, "+
			"and leave no process using the fixture."),
	rule(check.Fail, "adapter.instance", adapter.CodeInvalidConfig,
		"create returns the adapter.",
		"Return an object with the adapter's methods."),
	rule(check.Fail, "adapter.method-failed", adapter.CodeMethodFailed,
		"Each method returns within the deadline, without throwing, panicking, "+
			"exiting or being asynchronous, and accepts the fixture.",
		"Make the method return its result at once. Under the kit, "+
			"use config.command and config.conformanceFixture.prefix; --config gives other settings."),
	rule(check.Fail, "adapter.detection-result", adapter.CodeInvalidConfig,
		"detect returns a boolean available, optional strings and prefix, "+
			"and code and details when it is false.",
		"Return {available: true, command, prefix}, or {available: false, code, details}."),
	rule(check.Fail, "adapter.configuration-result", adapter.CodeInvalidConfig,
		"validateConfiguration returns a boolean compatible, and code and details when it is false.",
		"Return {compatible: true}, or {compatible: false, code, details}."),
	rule(check.Fail, "adapter.launch-policy-result", adapter.CodeInvalidConfig,
		"launchPolicy returns the mode one-shot or bus-supervised, "+
			"and optionally a positive integer pollIntervalMs.",
		`Return {mode: "one-shot"} unless a supervisor must restart the agent.`),
	rule(check.Fail, "adapter.runtime-capabilities-result", adapter.CodeInvalidConfig,
		"The optional method capabilities returns a JSON object.",
		"Return an object, or leave the method out."),
	rule(check.Fail, "adapter.one-shot-launch-result", adapter.CodeInvalidConfig,
		"resolveLaunch returns a command and a list of arguments without NUL, and agrees with detection.",
		planFix),
	rule(check.Fail, "adapter.persistent-launch-result", adapter.CodeInvalidConfig,
		"resolveSessionLaunch returns the same as resolveLaunch, "+
			"with a boolean initialInputConsumed and no promptOnStdin.",
		planFix+" Add initialInputConsumed."),
	rule(check.Fail, "adapter.unsafe-launch", adapter.CodeUnsafeLaunch,
		"A plan starts the configured program in the root, without a shell, "+
			"and within the system's limit on arguments.",
		"Plan config.command, with config.conformanceFixture.prefix under the kit, and leave cwd as the root."),
	rule(check.Fail, "adapter.initial-input", adapter.CodeInputMismatch,
		"Any prompt reaches the agent exactly once, byte for byte, in the way that the plan claims.",
		"Pass the prompt untouched as one argument, in a new list for each call, "+
			"and make promptOnStdin and initialInputConsumed say where it is."),
	rule(check.Fail, "adapter.process", adapter.CodeProcessFailed,
		"Each kind of plan runs the fake agent to a clean exit.",
		"Leave the fixture's files as they are."),
	rule(check.Review, adapter.RulePromptInsideText, adapter.CodeInputMismatch,
		"The prompt is a whole argument or the value of --flag=.",
		"Pass other text in an argument of its own, unless the agent is meant to receive it with the prompt."),
	rule(check.Review, adapter.RulePromptReadAsFlag, adapter.CodeInputMismatch,
		"A prompt that begins with a dash cannot be read as a flag.",
		"Write --flag=PROMPT as one argument, send the prompt on stdin, or put -- before it. "+
			"Not every CLI takes --; check with --real."),
	rule(check.Review, adapter.RuleUndetectedPrefix, adapter.CodeInvalidConfig,
		"Detection reports the prefix that the plans have.",
		"Return the same prefix from detect."),
	rule(check.Review, adapter.RuleIgnoredEnv, adapter.CodeInvalidConfig,
		"A plan has no env, since no host applies it.",
		"Pass the setting as an argument, or tell users to set the variable before they start the host."),
	rule(check.Note, ruleLongPrompt, adapter.CodeInvalidInput,
		"A one-shot has a route for a prompt over 128 KiB, which is too long for an argument.",
		"If the CLI reads a prompt from stdin, set promptOnStdin for a long one (in a manifest, "+
			"add stdinArgs)."),
	rule(check.Review, ruleStrayOutput, adapter.CodeInvalidConfig,
		"An executable adapter writes only replies to stdout.",
		"Write logs to stderr."),
}

// ruleFor returns the rule of a failure. An adapter can throw any code from any
// method, so the code decides. A malformed value has its check's own rule.
func ruleFor(checkName string, code adapter.Code) check.Rule {
	if code == adapter.CodeInvalidInput && checkName != "options" && checkName != "instance" {
		code = adapter.CodeMethodFailed // the adapter's own error, or an interruption
	}
	return ruleByID(cmp.Or(ruleOfCode[code], "adapter."+checkName))
}

var ruleOfCode = map[adapter.Code]string{
	adapter.CodeInvalidInput:          "adapter.options",
	adapter.CodeUnsupportedCapability: "adapter.unsupported-capability",
	adapter.CodeFixtureFailed:         "adapter.fixture",
	adapter.CodeMethodFailed:          "adapter.method-failed",
	adapter.CodeUnsafeLaunch:          "adapter.unsafe-launch",
	adapter.CodeInputMismatch:         "adapter.initial-input",
	adapter.CodeProcessFailed:         "adapter.process",
}

func ruleByID(id string) check.Rule {
	return rules[slices.IndexFunc(rules, func(rule check.Rule) bool { return rule.ID == id })]
}
