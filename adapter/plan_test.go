package adapter_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter"
)

func TestValidatePlan(t *testing.T) {
	const (
		p        = "please fix the failing test"
		mismatch = "INITIAL_INPUT_MISMATCH "
		invalid  = "INVALID_ADAPTER_CONFIG "
		unsafe   = "UNSAFE_LAUNCH "
	)
	root := t.TempDir()
	type plan = adapter.Plan
	type want = adapter.Expectation
	args := func(args ...string) plan { return plan{Command: "agent", Args: args} }
	prompt := func(text string) want { return want{Request: adapter.LaunchRequest{Prompt: text}} }
	session := want{Request: adapter.LaunchRequest{Prompt: p}, Session: true}
	detected := func(d adapter.Detection) want { return want{Request: adapter.LaunchRequest{Prompt: p}, Detection: &d} }
	long := strings.Repeat("long ", 30_000)

	for name, c := range map[string]struct {
		plan plan
		want want
		// problem is the start of the only problem, which says also holds.
		problem, says string
	}{
		"whole argument":        {plan: args("run", p), want: prompt(p)},
		"flag value":            {plan: args("--prompt=" + p), want: prompt(p)},
		"stdin":                 {plan: plan{Command: "agent", PromptOnStdin: true}, want: prompt(p)},
		"typed":                 {plan: args("chat"), want: session},
		"dash after separator":  {plan: args("--", "x", "- "+p), want: prompt("- " + p)},
		"dash as flag value":    {plan: args("-p=- " + p), want: prompt("- " + p)},
		"short prompt by luck":  {plan: args("run", "--", "run"), want: prompt("run")},
		"root with a separator": {plan: plan{Command: "agent", Args: []string{p}, Cwd: root + string(filepath.Separator)}, want: prompt(p)},
		"runtime command":       {plan: args(p), want: detected(adapter.Detection{Command: "shim", RuntimeCommand: "agent"})},

		"missing":          {args("run"), prompt(p), mismatch + "resolveLaunch.args", "missing; pass it as one argument, or set promptOnStdin (in a manifest, use stdinArgs)"},
		"altered":          {args(strings.ToUpper(p)), prompt(p), mismatch, "altered"},
		"split":            {args(strings.Fields(p)...), prompt(p), mismatch, "split"},
		"single quotes":    {args("'" + p + "'"), prompt(p), mismatch + "resolveLaunch.args[0]", "quotes"},
		"quoted value":     {args(`--prompt="` + p + `"`), prompt(p), mismatch, "quotes"},
		"escaped quotes":   {args(`\"` + p + `\"`), prompt(p), mismatch, "quotes"},
		"two arguments":    {args(p, p), prompt(p), mismatch, "2 times"},
		"twice in one":     {args(p + p), prompt(p), mismatch, "2 times"},
		"args and stdin":   {plan{Command: "agent", Args: []string{p}, PromptOnStdin: true}, prompt(p), mismatch, "second time"},
		"args and typed":   {args(p), session, mismatch + "resolveSessionLaunch.args[0]", "second time"},
		"false claim":      {plan{Command: "agent", InitialInputConsumed: true}, session, mismatch, "missing"},
		"claim of nothing": {plan{Command: "agent", InitialInputConsumed: true}, want{Session: true}, mismatch, "no prompt"},
		"inside text":      {args("Do: " + p), prompt(p), adapter.RulePromptInsideText, ""},
		"quoted in text":   {args(`Do "` + p + `"`), prompt(p), adapter.RulePromptInsideText, ""},
		"bare dash":        {args("- "+p, "--"), prompt("- " + p), adapter.RulePromptReadAsFlag, ""},

		"no command":       {plan{Args: []string{p}}, prompt(p), invalid + "resolveLaunch.command", ""},
		"NUL":              {args(p, "a\x00"), prompt(p), invalid + "resolveLaunch.args[1]", "NUL"},
		"session on stdin": {plan{Command: "agent", PromptOnStdin: true}, session, invalid, "one-shot"},
		"other folder":     {plan{Command: "agent", Args: []string{p}, Cwd: filepath.Dir(root)}, prompt(p), unsafe + "resolveLaunch.cwd", ""},
		"relative folder":  {plan{Command: "agent", Args: []string{p}, Cwd: "."}, prompt(p), unsafe, ""},
		"too long":         {args(long), prompt(long), unsafe, "limit"},
		"other command":    {args(p), detected(adapter.Detection{Command: "other"}), invalid + "resolveLaunch.command", "detection"},
		"other prefix":     {args(p), detected(adapter.Detection{Prefix: []string{"a"}}), invalid + "resolveLaunch.prefix", ""},
		"other file":       {plan{Command: "agent", Args: []string{p}, ResolvedCommand: "a"}, detected(adapter.Detection{ResolvedCommand: "b"}), invalid, ""},
		"prefix, not none": {plan{Command: "agent", Prefix: []string{"a"}, Args: []string{p}}, detected(adapter.Detection{Prefix: []string{}}), invalid, ""},
		"unreported":       {plan{Command: "agent", Prefix: []string{"a"}, Args: []string{p}}, detected(adapter.Detection{}), adapter.RuleUndetectedPrefix, ""},
		"unsafe wins": {
			args(p), want{Detection: &adapter.Detection{Command: "fake"}, Fixture: &adapter.Fixture{Command: "fake"}}, unsafe + "resolveLaunch.command", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.Request.Root = root
			failures, warnings := adapter.ValidatePlan(c.plan, c.want)
			var got []string
			for _, failure := range failures {
				got = append(got, fmt.Sprint(failure.Code, " ", failure))
			}
			for _, warning := range warnings {
				got = append(got, warning.Rule+" "+warning.String())
			}
			if c.problem == "" && len(got) == 0 {
				return
			}
			if c.problem == "" || len(got) != 1 || !strings.HasPrefix(got[0], c.problem) || !strings.Contains(got[0], c.says) {
				t.Errorf("got %q, want only %q with %q", got, c.problem, c.says)
			}
		})
	}
}

func TestDefine(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*adapter.Definition)
		code   adapter.Code
		path   string
	}{
		"later contract": {func(d *adapter.Definition) { d.ContractVersion = 2 }, adapter.CodeInvalidConfig, "contractVersion"},
		"no id":          {func(d *adapter.Definition) { d.ID = "" }, adapter.CodeInvalidConfig, "id"},
		"capitals":       {func(d *adapter.Definition) { d.ID = "My-cli" }, adapter.CodeInvalidConfig, "id"},
		"double dash":    {func(d *adapter.Definition) { d.ID = "my--cli" }, adapter.CodeInvalidConfig, "id"},
		"line break":     {func(d *adapter.Definition) { d.ID = "my\n" }, adapter.CodeInvalidConfig, "id"},
		"65 characters":  {func(d *adapter.Definition) { d.ID = strings.Repeat("a", 65) }, adapter.CodeInvalidConfig, "id"},
		"no factory":     {func(d *adapter.Definition) { d.Create = nil }, adapter.CodeInvalidConfig, "create"},
		"no launch kind": {func(d *adapter.Definition) { d.Capabilities.OneShotLaunch = false }, adapter.CodeUnsupportedCapability, "capabilities"},
	} {
		definition := echoDefinition
		c.change(&definition)
		_, err := adapter.Define(definition)
		if fault, ok := errors.AsType[*adapter.Error](fmt.Errorf("wrapped: %w", err)); !ok || fault.Code != c.code || fault.Path != c.path {
			t.Errorf("%s: got %v, want %s at %s", name, err, c.code, c.path)
		}
	}
}

func TestADescriptorCannotChange(t *testing.T) {
	definition := echoDefinition
	definition.ID = strings.Repeat("a", 64)
	descriptor := adapter.MustDefine(definition)
	definition.Capabilities.PersistentSession = true
	if descriptor.Capabilities().PersistentSession {
		t.Error("the descriptor followed its definition")
	}
	adapter.ReservedIDs()[0] = "changed"
	if slices.Contains(adapter.ReservedIDs(), "changed") {
		t.Error("the reserved ids can be changed")
	}
}

func TestAnErrorIsSafeToPrint(t *testing.T) {
	cause := errors.New("\x1b[31mtoken=hunter22")
	err := adapter.Errorf(adapter.CodeMethodFailed, "detect", "failed: %w", cause)
	if got, want := err.Error(), "detect: failed: [31mtoken=[redacted]"; got != want || !errors.Is(err, cause) {
		t.Errorf("got %q, want %q and the cause", got, want)
	}
}
