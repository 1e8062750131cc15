package kit_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// The launch kinds of a manifest for the fake CLI.
const (
	byArgument = `"oneShot": {"args": ["--prompt={prompt}"]}`
	byBoth     = `"oneShot": {"args": ["--prompt={prompt}"], "stdinArgs": ["-"]}`
	byTyping   = `"session": {"args": ["chat"]}`
	byFirst    = `"session": {"args": ["chat", "--first={prompt}"]}`
)

const (
	// ample is a limit that a busy machine does not reach.
	ample = 2 * time.Minute
	// brief is for a session that is judged by standing still, for a time that follows from the limit.
	brief = 12 * time.Second
)

// trial is a check of one adapter's file against the fake CLI.
type trial struct {
	subject kit.Subject
	options kit.Options
	// log is where the fake CLI tells what it has seen.
	log string
}

func newTrial(tb testing.TB, name, text, habit string) trial {
	tb.Helper()
	dir := testenv.TempDir(tb)
	path, log := filepath.Join(dir, name), filepath.Join(dir, "log")
	self, err := os.Executable()
	if err := errors.Join(err, os.WriteFile(path, []byte(text), 0o600)); err != nil {
		tb.Fatal(err)
	}
	offline := clients.Recipe{Env: map[string]string{"FAKE_HABIT": habit, "FAKE_LOG": log, "GORACE": "atexit_sleep_ms=0"}}
	options := kit.Options{Real: &kit.RealOptions{Command: self, Offline: offline, Limit: ample}}
	return trial{kit.Subject{File: kit.Entry{Path: path}}, options, log}
}

func newManifestTrial(tb testing.TB, members, habit string) trial {
	tb.Helper()
	return newTrial(tb, "fake.json", `{"contractVersion": 1, "id": "fake", "command": "dryfit-no-such-cli", `+members+`}`, habit)
}

func (c trial) run(ctx context.Context, tb testing.TB) *result.Run {
	tb.Helper()
	run := new(result.Run)
	if err := kit.CheckAll(ctx, run, []kit.Subject{c.subject}, c.options); err != nil {
		tb.Fatal(err)
	}
	return run
}

func (c trial) logged() string {
	text, _ := os.ReadFile(c.log)
	return string(text)
}

// realSteps words each step after the kit's as its name, and its rule if it has a finding.
func realSteps(run *result.Run) string {
	var words []string
	for _, step := range run.Targets[0].Steps {
		if name, isReal := strings.CutPrefix(step.Name, "real-"); isReal {
			testenv.Saw(step.Findings...)
			for _, finding := range step.Findings {
				name += ":" + strings.TrimPrefix(finding.Rule, "adapter.real-")
			}
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

func rendered(tb testing.TB, format string, run *result.Run) string {
	tb.Helper()
	var out bytes.Buffer
	if err := render.Write(&out, format, run, render.Style{}); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

var verdicts = []struct {
	members, habit string
	// limit is set where the verdict waits for it.
	limit       time.Duration
	steps, says string
	outcome     check.Outcome
}{
	{byBoth + "," + byFirst, "behaves", 0, "one-shot-argument one-shot-stdin session-argument session-typed", "intact", check.Compatible},
	{`"oneShot": {"stdinArgs": ["-"]}, ` + byTyping, "behaves", 0, "one-shot-stdin session-typed", "intact", check.Compatible},
	{byArgument, "stays", 0, "one-shot-argument", "intact", check.Compatible},

	{byArgument, "quotes", 0, "one-shot-argument:prompt-changed", "quoted and escaped", check.ReviewNeeded},
	{byTyping, "quotes", brief, "session-typed:prompt-changed", "quoted and escaped", check.ReviewNeeded},
	{byBoth, "cuts long ones", 0, "one-shot-argument one-shot-stdin:prompt-changed", "model cut", check.ReviewNeeded},

	{`"oneShot": {"args": ["--", "{prompt}"]}`, "behaves", 0, "one-shot-argument:exited", "Unknown option --", check.Incompatible},
	{`"session": {"args": ["talk"]}`, "behaves", 0, "session-typed:exited", "Unknown option talk", check.Incompatible},
	{byArgument, "crashes", 0, "one-shot-argument:exited", "code 7", check.Incompatible},
	{byArgument, "drops", 0, "one-shot-argument:not-submitted", "without the prompt", check.Incompatible},
	{byTyping, "ignores Enter", 3 * brief, "session-typed:not-submitted", "input box", check.Incompatible},
	{byFirst, "only fills the box", 2 * brief, "session-argument:not-submitted session-typed", "did not submit", check.Incompatible},
	{byFirst, "ignores its argument", 2 * brief, "session-argument:not-submitted session-typed", "did not submit", check.Incompatible},

	{byArgument, "wants a login", 0, "one-shot-argument:not-verified", "asks for a login", check.ReviewNeeded},
	{byTyping, "asks", brief, "session-typed:not-verified", "never answers", check.ReviewNeeded},
	{byFirst, "does nothing", brief, "session-argument:not-verified session-typed:not-verified", "never reached", check.ReviewNeeded},
	{byArgument, "does nothing", 0, "one-shot-argument:not-verified", "never reached", check.ReviewNeeded},
	{byArgument, "calls elsewhere", 0, "one-shot-argument:not-verified", "refused model.invalid", check.ReviewNeeded},
	{byArgument, "hangs", time.Second, "one-shot-argument:not-verified", "limit of 1s", check.ReviewNeeded},
	{byTyping, "sleeps", time.Second, "session-typed:not-verified", "limit of 1s", check.ReviewNeeded},
	{byArgument, "floods", 0, "one-shot-argument:not-verified", "limit of 16 MiB", check.ReviewNeeded},
	{byTyping, "floods", 0, "session-typed:not-verified", "limit of 16 MiB", check.ReviewNeeded},

	{`"oneShot": {"args": ["run"]}`, "behaves", 0, "plan", "the kit failed", check.Incompatible},
}

func TestVerdicts(t *testing.T) {
	for _, v := range verdicts {
		t.Run(v.habit+" "+v.steps, func(t *testing.T) {
			if runtime.GOOS == "windows" && strings.Contains(v.steps, "session") {
				t.Skip("the fake session needs a Unix terminal")
			}
			t.Parallel()
			c := newManifestTrial(t, v.members, v.habit)
			if v.limit > 0 {
				c.options.Real.Limit = v.limit
			}
			run := c.run(t.Context(), t)
			text := rendered(t, "text", run)
			if got := realSteps(run); got != v.steps || run.Outcome != v.outcome || !strings.Contains(text, v.says) {
				t.Errorf("got %s, want %s, %s and %q:\n%s", got, v.steps, v.outcome, v.says, text)
			}
			if c.logged() != "" {
				t.Errorf("the CLI says that %s", c.logged())
			}
		})
	}
}

func TestTheCLIsWordsAreOnlyOnTheConsole(t *testing.T) {
	run := newManifestTrial(t, `"oneShot": {"args": ["--", "{prompt}"]}`, "behaves").run(t.Context(), t)
	for _, format := range render.Formats() {
		output := rendered(t, format, run)
		if strings.Contains(output, "Unknown option") != (format == "text") || !strings.Contains(output, "adapter.real-exited") {
			t.Errorf("%s must have the finding, and the CLI's words only if it is text:\n%s", format, output)
		}
		if strings.Contains(output, testenv.Secret) || strings.Contains(output, "[31m") {
			t.Errorf("%s has a secret or a colour:\n%s", format, output)
		}
	}
}

func TestThePolicyCoversRealFindings(t *testing.T) {
	c := newManifestTrial(t, byArgument, "quotes")
	c.options.Kit.Strict = true
	var report struct {
		OK       bool
		Failures []struct{ Check, Code string }
	}
	err := json.Unmarshal([]byte(rendered(t, "json", c.run(t.Context(), t))), &report)
	if got := fmt.Sprint(report); err != nil || got != "{false [{real-one-shot-argument INITIAL_INPUT_MISMATCH}]}" {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestTheOptionsAddToTheManifestsRecipe(t *testing.T) {
	const members = `"oneShot": {"stdinArgs": []}, "offline": {"env": {"FAKE_HABIT": "crashes"}, "args": ["%s"]}`
	for own, given := range map[string][]string{"-": nil, "--wrong": {"-"}} {
		c := newManifestTrial(t, fmt.Sprintf(members, own), "behaves")
		c.options.Real.Offline.Args = given
		if run := c.run(t.Context(), t); run.Outcome != check.Compatible {
			t.Error(rendered(t, "text", run))
		}
	}
}

func TestAMissingCLILeavesNoVerdict(t *testing.T) {
	c := newManifestTrial(t, byArgument, "behaves")
	c.options.Real.Command = ""
	for _, subjects := range [][]kit.Subject{{c.subject}, {c.subject, c.subject}, {{ID: "generic-cli"}}} {
		if err := kit.CheckAll(t.Context(), new(result.Run), subjects, c.options); !errors.Is(err, kit.ErrNotInstalled) {
			t.Errorf("got %v, want ErrNotInstalled", err)
		}
	}
}

const module = `const { spawnSync } = require('node:child_process');
module.exports = {
  contractVersion: 1, id: 'fake', capabilities: { detection: true, configuration: false, oneShotLaunch: true, persistentSession: false },
  create: ({ command, conformanceFixture: fixture }) => ({
    launchPolicy: () => ({ mode: 'one-shot' }),
    detect: () => ({ available: spawnSync(command, [...%[1]s, '--version']).status === 0, command, prefix: %[1]s }),
    resolveLaunch: ({ prompt }) => ({ command, prefix: %[1]s, args: ['--prompt=' + prompt] }),
  }),
};`

func TestTheUsersEnvironmentReachesNoStartOfTheCLI(t *testing.T) {
	testenv.Program(t, "node")
	c := newTrial(t, "fake.cjs", fmt.Sprintf(module, "fixture?.prefix ?? []"), "behaves")
	// With these, a CLI that the adapter starts in the user's environment would tell.
	t.Setenv("OPENAI_API_KEY", testenv.Secret)
	t.Setenv("FAKE_HABIT", "behaves")
	t.Setenv("FAKE_LOG", c.log)
	if run := c.run(t.Context(), t); realSteps(run) != "one-shot-argument" || c.logged() != "" {
		t.Errorf("the CLI says %q:\n%s", c.logged(), rendered(t, "text", run))
	}
}

func TestAnAdapterThatNeedsTheFixture(t *testing.T) {
	testenv.Program(t, "node")
	run := newTrial(t, "fake.cjs", fmt.Sprintf(module, "fixture.prefix"), "behaves").run(t.Context(), t)
	if realSteps(run) != "plan:plan" || run.Outcome != check.Incompatible {
		t.Error(rendered(t, "text", run))
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds a daemon that has left its process group")
	}
	for _, members := range []string{byArgument, byTyping} {
		c, temp := newManifestTrial(t, members, "forks"), t.TempDir()
		t.Setenv("TMPDIR", temp)
		run := c.run(t.Context(), t)
		daemon, err := strconv.Atoi(c.logged())
		left, _ := os.ReadDir(temp)
		if err != nil || testenv.Alive(daemon) || len(left) > 0 || run.Outcome != check.Compatible {
			t.Errorf("the daemon is %q, %v is left, and the outcome is %s", c.logged(), left, run.Outcome)
		}
	}
}

func TestAnInterruptedCheckIsNoPass(t *testing.T) {
	for _, members := range []string{byArgument, byTyping} {
		c, temp := newManifestTrial(t, members, "sleeps"), t.TempDir()
		t.Setenv("TMPDIR", temp)
		ctx, interrupt := context.WithCancel(t.Context())
		isStage := func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "dryfit-real-") }
		go func() {
			defer interrupt()
			for entries, _ := os.ReadDir(temp); !slices.ContainsFunc(entries, isStage) && ctx.Err() == nil; entries, _ = os.ReadDir(temp) {
				time.Sleep(100 * time.Millisecond)
			}
		}()
		run := c.run(ctx, t)
		left, _ := os.ReadDir(temp)
		if !run.Interrupted || run.Outcome == check.Compatible || len(left) > 0 {
			t.Errorf("interrupted: %t, outcome %s, left %v", run.Interrupted, run.Outcome, left)
		}
	}
}

// The whole check of a one-shot, the kit included, on a CLI that takes almost no time of its own.
func BenchmarkRealOneShot(b *testing.B) {
	c := newManifestTrial(b, byArgument, "behaves")
	for b.Loop() {
		if run := c.run(b.Context(), b); run.Outcome != check.Compatible {
			b.Fatal(rendered(b, "text", run))
		}
	}
}
