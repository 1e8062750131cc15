package adaptertest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/testenv"
)

func encode(t *testing.T, report *adaptertest.Report) string {
	t.Helper()
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data) + "\n"
}

func TestReportFormat(t *testing.T) {
	c := newTrial()
	c.policy.Mode = "often"
	faults["bare dash"].change(c)
	testenv.Golden(t, "testdata/report.json", encode(t, c.run(t.Context())))
}

func TestStrictMakesWarningsFailures(t *testing.T) {
	c := newTrial()
	faults["bare dash"].change(c)
	if _, err := adaptertest.Assert(t.Context(), c.definition, c.options); err != nil {
		t.Fatal(err)
	}
	report, err := adaptertest.Assert(t.Context(), c.definition, adaptertest.Options{Strict: true})
	failure, attached := errors.AsType[*adaptertest.Error](err)
	coded, hasCode := errors.AsType[*adapter.Error](err)
	if !attached || failure.Report != report || !hasCode || coded.Code != mismatch || len(report.Warnings) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestConfigurationIsCopied(t *testing.T) {
	config := func() adapter.Config {
		return adapter.Config{Args: []string{"--fast"}, Options: map[string]any{"vendor": map[string]any{"mode": "fixture"}}}
	}
	c := newTrial()
	c.options.Config = config()
	c.detect = func(*adapter.Detection) error {
		own := c.config.Load()
		own.Args[0], own.Options["vendor"].(map[string]any)["mode"] = "changed", "changed"
		return nil
	}
	if report := c.run(t.Context()); !report.OK {
		t.Fatal(report.Diagnostics)
	}
	if diff := cmp.Diff(config(), c.options.Config); diff != "" {
		t.Error(diff)
	}
}

func TestTheFixtureCannotBeRedirected(t *testing.T) {
	c := newTrial()
	c.options.ConfigFunc = func(fixture adapter.Fixture) adapter.Config {
		fixture.Prefix[0] = "elsewhere"
		return adapter.Config{Command: fixture.Command}
	}
	if report := c.run(t.Context()); !report.OK {
		t.Fatal(report.Diagnostics)
	}
	c.detect = func(*adapter.Detection) error { c.fixture().Prefix[0] = "elsewhere"; return nil }
	if report := c.run(t.Context()); report.OK || report.Failures[0].Code != unsafe || report.Fixture.Spawned != 0 {
		t.Errorf("spawned %d: %s", report.Fixture.Spawned, report.Diagnostics)
	}
}

func TestTheReportIsSafeToPublish(t *testing.T) {
	const secret = "canary7f3a9"
	home := testenv.IsolateHome(t)
	c := newTrial()
	c.options.Config = adapter.Config{Args: []string{"--token", secret + "a"}, Options: map[string]any{"apiKey": secret + "b"}}
	leak := func() string {
		return fmt.Sprintf("\x1b[2J%s %q %s/x %sa %sb password=%s %s{\"stdin\":%q}\n%s",
			c.fixture().Root, c.fixture().Script, home, secret, secret, secret, adaptertest.Marker, secret, strings.Repeat("x ", 1<<14))
	}
	c.detect = func(found *adapter.Detection) error {
		found.Version = leak()
		c.verdict = adapter.Compatibility{Code: leak(), Details: leak()}
		c.metadata = map[string]any{"a": leak(), leak(): 1, "b": map[string]any{"token": secret}, "c": []any{"--api-key", secret}, "d": make([]int, 1e5)}
		return nil
	}
	c.oneShot = func(*adapter.Plan, string) { panic(leak()) }
	c.session = func(plan *adapter.Plan, prompt string) { plan.Cwd = prompt + leak() }
	report := c.run(t.Context())
	text := encode(t, report)
	for _, private := range []string{secret, filepath.Base(home) + "/", "dryfit-adapter-", `\u001b`, adaptertest.Marker} {
		if strings.Contains(text, private) {
			t.Errorf("the report holds %q", private)
		}
	}
	if len(report.Failures) != 3 || len(text) > 16<<10 {
		t.Errorf("%d failures in %d bytes", len(report.Failures), len(text))
	}
}

func TestAnInterruptedRunFailsAndCleansUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := newTrial()
	c.detect = func(*adapter.Detection) error { cancel(); select {} }
	report := c.run(ctx)
	if report.OK || report.Fixture.Spawned != 0 || !strings.Contains(report.Failures[0].String(), "interrupted") {
		t.Errorf("got %s", report.Diagnostics)
	}
	c.requireCleaned(t, report)
	if newTrial().run(ctx).OK {
		t.Error("a run that never started is ok")
	}
}

func TestAReadOnlyFixtureIsRemoved(t *testing.T) {
	c := newTrial()
	c.detect = func(*adapter.Detection) error { return os.Chmod(filepath.Join(c.fixture().Root, ".git"), 0) }
	c.requireCleaned(t, c.run(t.Context()))
}

func TestNoTemporaryFolder(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	report := newTrial().run(t.Context())
	saw(report.Failures...)
	if len(report.Failures) != 1 || report.Failures[0].Code != adapter.CodeFixtureFailed || report.Failures[0].Rule != "adapter.fixture" {
		t.Errorf("got %s", report.Diagnostics)
	}
}

func TestTheFixtureIsARepositoryWithAnAgent(t *testing.T) {
	git := testenv.Program(t, "git")
	testenv.IsolateHome(t)
	fixture, err := adaptertest.NewFixture()
	if err != nil {
		t.Fatal(err)
	}
	for _, argv := range [][]string{
		{git, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first"},
		{git, "fsck", "--strict"},
		{fixture.Command, fixture.Script, "--version"},
	} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir = fixture.Root
		output, err := cmd.CombinedOutput()
		if err != nil || argv[0] != git && !strings.HasPrefix(string(output), fixture.Marker+`{"argv":["--version"],"cwd":`) {
			t.Errorf("%q: %v\n%s", argv, err, output)
		}
	}
	if err := errors.Join(fixture.Cleanup(), fixture.Cleanup()); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(fixture.Root); err == nil {
		t.Error("the fixture is still there")
	}
}

// recorder stands in for *testing.T.
type recorder struct {
	name   string
	events *[]string
}

func (recorder) Helper()                  {}
func (recorder) Context() context.Context { return context.Background() }
func (r recorder) Errorf(string, ...any)  { *r.events = append(*r.events, "fail "+r.name) }
func (r recorder) Logf(string, ...any)    { *r.events = append(*r.events, "log "+r.name) }
func (r recorder) Skip(...any)            { *r.events = append(*r.events, "skip "+r.name) }

func (r recorder) Run(name string, test func(recorder)) bool {
	test(recorder{name, r.events})
	return true
}

func TestSubtests(t *testing.T) {
	c := newTrial()
	c.policy.Mode, c.definition.Capabilities.Detection = "often", false
	faults["bare dash"].change(c)
	var events []string
	adaptertest.Test(recorder{events: &events}, adapter.MustDefine(c.definition), c.options)
	want := []string{"skip detection-result", "fail launch-policy-result", "log initial-input", "log initial-input"}
	if !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
}
