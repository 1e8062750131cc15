package adaptertest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/adapter/builtin"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

type fault struct {
	// change breaks a correct adapter, or the call.
	change func(*trial)
	// rules are those of every failure and warning, and code that of the first.
	rules   string
	code    adapter.Code
	says    string
	spawned int
}

func oneShot(args func(prompt string) []string) func(*trial) {
	return func(c *trial) { c.oneShot = func(plan *adapter.Plan, prompt string) { plan.Args = args(prompt) } }
}

// altering changes the prompt of a plan that is otherwise right.
func altering(change func(string) string) func(*trial) {
	return oneShot(func(prompt string) []string { return []string{"--", change(prompt)} })
}

func planning(change func(*adapter.Plan)) func(*trial) {
	return func(c *trial) { c.oneShot = func(plan *adapter.Plan, _ string) { change(plan) } }
}

func detecting(change func(*adapter.Detection) error) func(*trial) {
	return func(c *trial) { c.detect = change }
}

func creating(instance adapter.Adapter, err error) func(*trial) {
	return func(c *trial) {
		c.definition.Create = func(context.Context, adapter.Config) (adapter.Adapter, error) { return instance, err }
	}
}

const (
	invalid, unsupported = adapter.CodeInvalidConfig, adapter.CodeUnsupportedCapability
	failed, unsafe       = adapter.CodeMethodFailed, adapter.CodeUnsafeLaunch
	mismatch             = adapter.CodeInputMismatch
)

var faults = map[string]fault{
	"none":       {change: func(*trial) {}, spawned: 2},
	"no execute": {change: func(c *trial) { c.options.NoExecute = true }},
	"flag value": {change: oneShot(func(p string) []string { return []string{"--prompt=" + p} }), spawned: 2},
	"stdin":      {change: planning(func(p *adapter.Plan) { p.Args, p.PromptOnStdin = nil, true }), spawned: 2},
	"reserved id, allowed": {change: func(c *trial) {
		c.definition.ID, c.options.AllowReserved = "opencode", true
	}, spawned: 2},

	"negative timeout": {func(c *trial) { c.options.Timeout = -1 }, "options", adapter.CodeInvalidInput, "Timeout", 0},
	"config not JSON":  {func(c *trial) { c.options.Config.Options = map[string]any{"f": os.Exit} }, "options", adapter.CodeInvalidInput, "JSON", 0},
	"config panics": {func(c *trial) {
		c.options.ConfigFunc = func(adapter.Fixture) adapter.Config { panic("oops") }
	}, "options", adapter.CodeInvalidInput, "oops", 0},
	"config twice": {func(c *trial) {
		c.options.Config.Args, c.options.ConfigFunc = []string{}, func(adapter.Fixture) adapter.Config { return adapter.Config{} }
	}, "options", adapter.CodeInvalidInput, "one of the two", 0},
	"config command": {func(c *trial) { c.options.Config.Command = "other" }, "unsafe-launch", unsafe, "config.command", 0},

	"later contract": {func(c *trial) { c.definition.ContractVersion = 2 }, "descriptor", invalid, "contractVersion", 0},
	"reserved id":    {func(c *trial) { c.definition.ID = "codex-cli" }, "descriptor", invalid, "reserved", 0},
	"registered id":  {func(c *trial) { c.options.RegisteredIDs = []string{"trial-cli"} }, "descriptor", invalid, "registered", 0},
	"no launch kind": {func(c *trial) { c.definition.Capabilities = adapter.Capabilities{} }, "unsupported-capability", unsupported, "launch kind", 0},
	"missing method": {creating(struct{ adapter.Adapter }{}, nil), "unsupported-capability", unsupported, "resolveSessionLaunch", 0},
	"nil instance":   {creating(nil, nil), "instance", invalid, "nil", 0},
	"create fails":   {creating(nil, errors.New("oops")), "method-failed", failed, "oops", 0},

	"error":  {detecting(func(*adapter.Detection) error { return errors.New("oops") }), "method-failed", failed, "oops", 2},
	"panic":  {detecting(func(*adapter.Detection) error { panic("oops") }), "method-failed", failed, "panicked: oops", 2},
	"Goexit": {detecting(func(*adapter.Detection) error { runtime.Goexit(); return nil }), "method-failed", failed, "goroutine", 2},
	"hang": {func(c *trial) {
		c.options.Timeout, c.detect = time.Second, func(*adapter.Detection) error { select {} }
	}, "method-failed", failed, "limit of 1s", 0},
	"not available": {detecting(func(d *adapter.Detection) error {
		*d = adapter.Detection{Code: "GONE", Details: "not there"}
		return nil
	}), "method-failed", failed, "not there", 2},
	"unexplained":  {detecting(func(d *adapter.Detection) error { d.Available = false; return nil }), "detection-result", invalid, "detect.code", 2},
	"incompatible": {func(c *trial) { c.verdict = adapter.Compatibility{Code: "NO", Details: "never"} }, "method-failed", failed, "never", 2},
	"no details":   {func(c *trial) { c.verdict = adapter.Compatibility{Code: "NO"} }, "configuration-result", invalid, "details", 2},
	"bad mode":     {func(c *trial) { c.policy.Mode = "often" }, "launch-policy-result", invalid, "often", 2},
	"bad interval": {func(c *trial) { c.policy.PollIntervalMs = -1 }, "launch-policy-result", invalid, "positive", 2},
	"bad metadata": {func(c *trial) { c.metadata = map[string]any{"f": os.Exit} }, "runtime-capabilities-result", invalid, "JSON", 2},

	"NUL": {planning(func(p *adapter.Plan) { p.Args = append(p.Args, "\x00") }), "one-shot-launch-result", invalid, "NUL", 1},
	"detection differs": {
		detecting(func(d *adapter.Detection) error { d.Command = "other"; return nil }),
		"one-shot-launch-result persistent-launch-result", invalid, "must agree", 0,
	},
	"other command": {planning(func(p *adapter.Plan) { p.Command = "sh" }), "unsafe-launch", unsafe, "command", 0},
	"no prefix":     {planning(func(p *adapter.Plan) { p.Prefix = nil }), "unsafe-launch", unsafe, "prefix", 0},
	"other folder":  {planning(func(p *adapter.Plan) { p.Cwd = filepath.Dir(p.Cwd) }), "unsafe-launch", unsafe, "cwd", 0},
	"unsafe for one prompt": {planning(func(p *adapter.Plan) {
		if len(p.Args[1]) > 1000 {
			p.Command = "sh"
		}
	}), "unsafe-launch", unsafe, "28 KiB", 0},
	"agent deleted": {detecting(func(d *adapter.Detection) error { return os.Remove(d.Prefix[0]) }), "process process", adapter.CodeProcessFailed, "code 1", 2},

	"stray lines": {func(c *trial) {
		c.definition.Create = func(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
			c.config.Store(&config)
			return noisy{c}, nil
		}
	}, "stray-output", adapter.CodeInvalidConfig, "3 line", 2},
	"unreadable capabilities": {func(c *trial) {
		c.options.LoadError = adapter.Errorf(adapter.CodeInvalidConfig, "descriptor.capabilities.detection", "is missing")
	}, "capabilities", adapter.CodeInvalidConfig, "is missing", 0},

	"dropped":   {oneShot(func(string) []string { return []string{"run"} }), "initial-input", mismatch, "missing", 1},
	"split":     {oneShot(strings.Fields), "initial-input", mismatch, "split", 1},
	"doubled":   {oneShot(func(p string) []string { return []string{"--", p, p} }), "initial-input", mismatch, "2 times", 1},
	"quoted":    {altering(strconv.Quote), "initial-input", mismatch, "wraps", 1},
	"escaped":   {altering(strings.NewReplacer(`"`, `\"`).Replace), "initial-input", mismatch, "with quotes", 2},
	"expanded":  {altering(strings.NewReplacer("$$", "$").Replace), "initial-input", mismatch, "dollar", 2},
	"refilled":  {altering(strings.NewReplacer("{lang}", "en").Replace), "initial-input", mismatch, "placeholders", 2},
	"trimmed":   {altering(strings.TrimSpace), "initial-input", mismatch, "line breaks", 2},
	"flattened": {altering(strings.NewReplacer("\n", " ").Replace), "initial-input", mismatch, "line breaks", 2},
	"composed":  {altering(strings.NewReplacer("e\u0301", "é").Replace), "initial-input", mismatch, "non-ASCII", 2},
	"undashed":  {altering(func(p string) string { return strings.TrimLeft(p, "-") }), "initial-input", mismatch, "leading dash", 2},
	"cut":       {altering(func(p string) string { return p[:min(len(p), 16<<10)] }), "initial-input", mismatch, "28 KiB", 2},
	"left over": {func(c *trial) {
		all := []string{"--"}
		oneShot(func(p string) []string { all = append(all, p); return all })(c)
	}, "initial-input", mismatch, "left over", 2},
	"left over in a session": {func(c *trial) {
		last := ""
		c.session = func(plan *adapter.Plan, prompt string) {
			if prompt == "" {
				plan.Args = []string{last}
			}
			last = prompt
		}
	}, "initial-input", mismatch, "left over", 2},
	"claimed, not there": {func(c *trial) {
		c.session = func(plan *adapter.Plan, p string) { plan.InitialInputConsumed = p != "" }
	}, "initial-input", mismatch, "missing", 1},
	"claimed, none given": {func(c *trial) {
		c.session = func(plan *adapter.Plan, p string) { plan.Args, plan.InitialInputConsumed = []string{"--", p}, true }
	}, "initial-input", mismatch, "no prompt was given", 2},

	"inside text": {altering(func(p string) string { return "Do: " + p }), "prompt-inside-text", mismatch, "other text", 2},
	"bare dash":   {oneShot(func(p string) []string { return []string{p} }), "prompt-read-as-flag", mismatch, "flag", 2},
	"env": {func(c *trial) {
		c.session = func(plan *adapter.Plan, _ string) { plan.HasEnv = true }
	}, "ignored-env", invalid, "without these variables", 2},
	"prefix unreported": {
		detecting(func(d *adapter.Detection) error { d.Prefix = nil; return nil }),
		"undetected-prefix undetected-prefix", invalid, "not reported", 2,
	},
}

func TestFaults(t *testing.T) {
	for name, f := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newTrial()
			f.change(c)
			report := c.run(t.Context())
			problems := slices.Concat(report.Failures, report.Warnings)
			saw(problems...)
			var rules []string
			for _, problem := range problems {
				rules = append(rules, strings.TrimPrefix(problem.Rule, "adapter."))
			}
			if got := strings.Join(rules, " "); got != f.rules {
				t.Fatalf("the rules are %q, want %q: %s", got, f.rules, report.Diagnostics)
			}
			outcome := check.Compatible
			if len(problems) > 0 {
				if problems[0].Code != f.code || !strings.Contains(problems[0].String(), f.says) {
					t.Errorf("got %s, want %s with %q", problems[0], f.code, f.says)
				}
				outcome = map[check.Level]check.Outcome{check.Fail: check.Incompatible, check.Review: check.ReviewNeeded}[levelOf(problems[0].Rule)]
			}
			if report.Outcome != outcome || report.OK != (outcome != check.Incompatible) || report.Fixture.Spawned != f.spawned {
				t.Errorf("%s, ok %t, spawned %d; want %s, spawned %d", report.Outcome, report.OK, report.Fixture.Spawned, outcome, f.spawned)
			}
			c.requireCleaned(t, report)
		})
	}
}

func TestAOneShotWithNoRouteForALongPrompt(t *testing.T) {
	for id, want := range map[string]string{"antigravity-cli": "adapter.long-prompt", "codex-cli": "", "opencode": ""} {
		descriptor, _ := builtin.Lookup(id)
		report := adaptertest.Run(t.Context(), descriptor, adaptertest.Options{AllowReserved: true, Strict: true})
		saw(report.Notes...)
		var notes []string
		for _, note := range report.Notes {
			notes = append(notes, note.Rule)
		}
		got := strings.Join(notes, " ")
		if got != want || report.Outcome != check.Compatible {
			t.Errorf("%s is %s with the notes %q, want compatible with %q", id, report.Outcome, got, want)
		}
	}
}

func levelOf(id string) check.Level {
	rules := adaptertest.Rules()
	return rules[slices.IndexFunc(rules, func(rule check.Rule) bool { return rule.ID == id })].Level
}

func TestMain(m *testing.M) { os.Exit(testenv.RunProvingRules(m, adaptertest.Rules())) }

// saw counts the rules of problems that a test compares.
func saw(problems ...adaptertest.Problem) {
	for _, problem := range problems {
		testenv.Saw(check.Finding{Rule: problem.Rule})
	}
}

// noisy counts stray lines, as an adapter in another process does.
type noisy struct{ *trial }

func (noisy) StrayLines() int { return 3 }
