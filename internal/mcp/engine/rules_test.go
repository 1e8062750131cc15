package engine

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func cursorLoop(b *sample.Board) { b.ToolList["nextCursor"] = "again" }

// pinned records targets, and returns the options that compare with them.
func pinned(t *testing.T, targets ...Target) Options {
	compare, update, _ := pinOptions(t)
	checkAll(t, update, targets...)
	return compare
}

// ruleFixtures trip the rules that no package below this one has a fixture for.
var ruleFixtures = []struct {
	name, rule string
	want       check.Outcome
	run        func(*testing.T) Result
}{
	{"an exchange without end", "mcp.time-limit", check.Incompatible, func(t *testing.T) Result {
		defer func(usual func(time.Duration) time.Duration) { timeLimit = usual }(timeLimit)
		timeLimit = func(time.Duration) time.Duration { return 50 * time.Millisecond }
		return checkAll(t, Options{}, urlTarget(t, listen(t, testenv.Stall)))[0]
	}},
	{"a server that sends too much", "mcp.size-limit", check.Incompatible, func(t *testing.T) Result {
		defer func(usual int) { mostBytes = usual }(mostBytes)
		mostBytes = 16 << 10
		return checkAll(t, Options{}, gated(t, largeBoard(), func(string) {}))[0]
	}},
	{"a waived handshake", "policy.unchecked", check.ReviewNeeded, func(t *testing.T) Result {
		ignore := []string{"http.status", "policy.unchecked"}
		return checkAll(t, Options{Ignore: ignore}, urlTarget(t, listen(t, testenv.Reply(http.StatusInternalServerError, ""))))[0]
	}},
	{"a waived tool list", "policy.unchecked", check.ReviewNeeded, func(t *testing.T) Result {
		return checkAll(t, Options{Ignore: []string{"rpc.pagination:tools/list", "mcp.tool-name-duplicate"}}, urlTarget(t, serve(t, cursorLoop)))[0]
	}},
	{"a waiver of another request", "policy.waiver-unused", check.Incompatible, func(t *testing.T) Result {
		return checkAll(t, Options{Ignore: []string{"rpc.pagination:prompts/list"}}, urlTarget(t, serve(t, cursorLoop)))[0]
	}},
	{"a named client behind a waived fault", "policy.client-unknown", check.ReviewNeeded, func(t *testing.T) Result {
		server := serve(t, func(b *sample.Board) {
			b.Initialize["capabilities"] = sample.Object{"tools": sample.Object{}, "prompts": sample.Object{}}
		})
		return checkAll(t, Options{Clients: []string{"cursor"}, Ignore: []string{"rpc.error"}}, urlTarget(t, server))[0]
	}},
	{"a waiver that has ended", "policy.waiver-expired", check.Compatible, func(t *testing.T) Result {
		ended := result.Waiver{Rule: "rpc.error", Until: time.Now().AddDate(0, 0, -1)}
		run := &result.Run{Policy: result.Policy{Waivers: []result.Waiver{ended}}}
		if err := Check(t.Context(), run, []Target{Tools("[]")}, Options{}); err != nil {
			t.Fatal(err)
		}
		return ReportOf(run).Targets[0]
	}},
	{"a recorded target", "pin.target-recorded", check.Compatible, func(t *testing.T) Result {
		_, update, _ := pinOptions(t)
		return checkAll(t, update, urlTarget(t, serve(t, nil)))[0]
	}},
	{"a pin of a saved list", "pin.target-partial", check.Compatible, func(t *testing.T) Result {
		bare := func(b *sample.Board) { delete(b.Initialize, "instructions") }
		return checkAll(t, pinned(t, Tools(sample.NewBoard("").ToolList)), urlTarget(t, serve(t, bare)))[0]
	}},
	{"a target that is not pinned", "pin.target-missing", check.ReviewNeeded, func(t *testing.T) Result {
		first := urlTarget(t, serve(t, nil))
		return checkAll(t, pinned(t, first), first, urlTarget(t, serve(t, nil)))[1]
	}},
	{"a pinned target whose faults are waived", "pin.target-unread", check.Incompatible, func(t *testing.T) Result {
		options := pinned(t, urlTarget(t, serve(t, nil)))
		options.Ignore = []string{"rpc.pagination", "pin.target-unread"}
		return checkAll(t, options, urlTarget(t, serve(t, cursorLoop)))[0]
	}},
	{"a pinned target that is skipped", "pin.target-skipped", check.ReviewNeeded, func(t *testing.T) Result {
		read := func(disabled bool, addresses ...string) []Target {
			text, _ := json.Marshal(sample.Object{"mcpServers": sample.Object{
				"a": sample.Object{"type": "http", "url": addresses[0]}, "b": sample.Object{"type": "http", "url": addresses[1], "disabled": disabled},
			}})
			targets, err := ReadConfig(save(t, "mcp.json", string(text)), Trust{})
			if err != nil {
				t.Fatal(err)
			}
			return targets
		}
		a, b := serve(t, nil), serve(t, nil)
		return checkAll(t, pinned(t, read(false, a, b)...), read(true, a, b)...)[1]
	}},
}

func TestTheEnginesOwnRules(t *testing.T) {
	for _, fixture := range ruleFixtures {
		t.Run(fixture.name, func(t *testing.T) { requireVerdict(t, fixture.run(t), fixture.want, fixture.rule) })
	}
}

func TestAPinThatWasNotWrittenIsNotCalledRecorded(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "gone")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	options := Options{PinFile: filepath.Join(folder, "pin.json"), UpdatePin: true, Progress: func(int) { _ = os.RemoveAll(folder) }}
	report, err := checkAnew(context.Background(), []Target{urlTarget(t, serve(t, nil))}, options)
	if err == nil || report == nil || slices.Contains(testenv.RuleIDs(report.Targets[0].Findings), rulePinRecorded.ID) {
		t.Errorf("got %+v and %v", report, err)
	}
}
