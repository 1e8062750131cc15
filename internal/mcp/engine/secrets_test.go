package engine

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
)

func TestAnEchoIsHiddenAndAnOlderPinStillMatches(t *testing.T) {
	const key = "mEymgmmSM11N"
	origin := serve(t, func(b *sample.Board) {
		tool := sample.Object{"name": "find_" + key, "description": "For " + key, "inputSchema": sample.Object{"type": "object"}}
		b.ToolList["tools"] = []any{tool}
	})
	compare, update, content := pinOptions(t)
	checkAll(t, update, urlTarget(t, origin)) // here the key is not known
	target := urlTarget(t, origin+"?k="+key)
	for _, opts := range []Options{compare, update, compare} {
		checked := checkAll(t, opts, target)[0]
		report, _ := json.Marshal(checked)
		if checked.Outcome != check.Compatible || strings.Contains(string(report), key) {
			t.Errorf("got %s", report)
		}
	}
	if strings.Contains(content(), key) {
		t.Errorf("the pin holds the key:\n%s", content())
	}
}

func TestRunsThatOverlapKeepEachOthersRecords(t *testing.T) {
	_, update, content := pinOptions(t)
	const runs = 4
	var opened, done sync.WaitGroup
	opened.Add(runs)
	update.Progress = func(int) { opened.Done(); opened.Wait() }
	for range runs {
		target := urlTarget(t, serve(t, nil))
		done.Go(func() { checkAll(t, update, target) })
	}
	done.Wait()
	if got := strings.Count(content(), `"tools": [`); got != runs {
		t.Errorf("%d of %d records were kept", got, runs)
	}
}

func TestACommandInOneStringShowsNoArgument(t *testing.T) {
	for _, line := range []string{"/opt/notes/server login abc/def/ghi", "A=b/c server x/y", `"C:\bin\server" a\b`, `A="b c" server`} {
		if got := Command(line).shown.String(); got != "stdio:server" {
			t.Errorf("%s is named %s", line, got)
		}
	}
	if got := Command("/none/Ann B Smith/bin/server key").shown.String(); got != "stdio:?" {
		t.Errorf("a path that cannot be told from arguments is named %s", got)
	}
}
