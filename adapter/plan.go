package adapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/sys"
)

// The rules of the warnings that [ValidatePlan] gives.
const (
	RulePromptInsideText = "adapter.prompt-inside-text"
	RulePromptReadAsFlag = "adapter.prompt-read-as-flag"
	RuleUndetectedPrefix = "adapter.undetected-prefix"
	RuleIgnoredEnv       = "adapter.ignored-env"
)

// Expectation is what a plan is validated against.
type Expectation struct {
	// Request is what the adapter was asked.
	Request LaunchRequest
	// Session tells a session's plan from a one-shot's.
	Session bool
	// Detection is the adapter's positive detection, if it has that capability.
	Detection *Detection
	// Fixture, if set, holds the only command and prefix that the plan may have.
	Fixture *Fixture
}

// ValidatePlan decides whether a host may start a plan, which it may if there is
// no failure. The kit and the runtime both use it. A plan that is malformed or
// unsafe is not examined further.
func ValidatePlan(plan Plan, want Expectation) (failures []*Error, warnings []Warning) {
	v := planValidator{plan: plan, Expectation: want, method: "resolveLaunch"}
	if want.Session {
		v.method = "resolveSessionLaunch"
	}
	if v.shape(); len(v.failures) > 0 {
		return v.failures, nil
	}
	if v.safety(); len(v.failures) > 0 {
		return v.failures, nil
	}
	v.agreement()
	v.delivery()
	if plan.HasEnv {
		v.warn(RuleIgnoredEnv, CodeInvalidConfig, "env", "is no part of the contract, so the agent starts without these variables")
	}
	if err := sys.CheckArgumentLength(plan.Argv()); err != nil && len(v.failures) == 0 {
		v.fail(CodeUnsafeLaunch, "args", "%v; send a long prompt on stdin, or let the host type it", err)
	}
	return v.failures, v.warnings
}

type planValidator struct {
	Expectation
	plan     Plan
	method   string
	failures []*Error
	warnings []Warning
}

func (v *planValidator) fail(code Code, field, format string, args ...any) {
	v.failures = append(v.failures, Errorf(code, v.method+"."+field, format, args...))
}

func (v *planValidator) warn(rule string, code Code, field, message string) {
	v.warnings = append(v.warnings, Warning{Rule: rule, Code: code, Path: v.method + "." + field, Message: message})
}

func (v *planValidator) shape() {
	if strings.TrimSpace(v.plan.Command) == "" {
		v.fail(CodeInvalidConfig, "command", "is empty, and must name the program to start")
	}
	if v.Session && v.plan.PromptOnStdin {
		v.fail(CodeInvalidConfig, "promptOnStdin", "is for one-shot plans; set initialInputConsumed to false and the host types the prompt")
	}
	if i := slices.IndexFunc(v.plan.Argv(), func(arg string) bool { return strings.Contains(arg, "\x00") }); i >= 0 {
		v.fail(CodeInvalidConfig, v.field(i), "holds a NUL character, which no process can receive")
	}
}

// field names the member of the plan that holds an element of its Argv.
func (v *planValidator) field(index int) string {
	switch {
	case index == 0:
		return "command"
	case index <= len(v.plan.Prefix):
		return fmt.Sprintf("prefix[%d]", index-1)
	}
	return fmt.Sprintf("args[%d]", index-1-len(v.plan.Prefix))
}

func (v *planValidator) safety() {
	if v.plan.Cwd != "" && !sys.SamePath(v.plan.Cwd, v.Request.Root) {
		v.fail(CodeUnsafeLaunch, "cwd", "is %q, and must be the root that the host passed, or be left out", v.plan.Cwd)
	}
	switch {
	case v.Fixture == nil:
		if sys.NeedsShell(v.plan.Command) {
			v.fail(CodeUnsafeLaunch, "command", "is a batch file, and a prompt may not pass through cmd.exe; name the program behind it")
		}
	case !sys.SamePath(v.plan.Command, v.Fixture.Command):
		v.fail(CodeUnsafeLaunch, "command", "is %q and not the fixture's command; use config.command", v.plan.Command)
	case !slices.Equal(v.plan.Prefix, v.Fixture.Prefix):
		v.fail(CodeUnsafeLaunch, "prefix", "is %q and not the fixture's prefix; use config.conformanceFixture.prefix", v.plan.Prefix)
	}
}

func (v *planValidator) agreement() {
	found := v.Detection
	if found == nil {
		return
	}
	differ := func(planned, detected string) bool {
		return planned != "" && detected != "" && !sys.SamePath(planned, detected)
	}
	if command := cmp.Or(found.RuntimeCommand, found.Command); differ(v.plan.Command, command) {
		v.fail(CodeInvalidConfig, "command", "is %q, but detection found %q; the two must agree", v.plan.Command, command)
	}
	if differ(v.plan.ResolvedCommand, found.ResolvedCommand) {
		v.fail(CodeInvalidConfig, "resolvedCommand",
			"is %q, but detection found %q; the two must agree", v.plan.ResolvedCommand, found.ResolvedCommand)
	}
	switch {
	case slices.Equal(v.plan.Prefix, found.Prefix):
	case found.Prefix == nil:
		v.warn(RuleUndetectedPrefix, CodeInvalidConfig, "prefix",
			"was not reported by detect, so the program that was detected may not be the one that starts")
	default:
		v.fail(CodeInvalidConfig, "prefix", "is %q, but detection found %q; the two must agree", v.plan.Prefix, found.Prefix)
	}
}
