package engine

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

func pinOptions(t *testing.T) (compare, update Options, content func() string) {
	path := filepath.Join(t.TempDir(), "mcp.pin.json")
	return Options{PinFile: path}, Options{PinFile: path, UpdatePin: true}, func() string {
		text, _ := os.ReadFile(path)
		return string(text)
	}
}

func dropATool(b *sample.Board) { b.ToolList["tools"] = b.ToolList["tools"].([]any)[1:] }

func TestOnePinServesTwoAddresses(t *testing.T) {
	compare, update, content := pinOptions(t)
	staging, production := urlTarget(t, serve(t, nil)), urlTarget(t, serve(t, nil))
	requireVerdict(t, checkAll(t, update, staging)[0], check.Compatible, rulePinRecorded.ID)
	pinned := content()

	requireVerdict(t, checkAll(t, compare, production)[0], check.Compatible, "")
	requireVerdict(t, checkAll(t, compare, urlTarget(t, serve(t, dropATool)))[0], check.Incompatible, "pin.tool-removed")
	skipped := Target{shown: check.Textf("stdio:local"), skip: check.Textf("it is off")}
	requireVerdict(t, checkAll(t, compare, skipped, production)[1], check.Compatible, "")
	if checkAll(t, update, production); content() != strings.Replace(pinned, staging.shown.String(), production.shown.String(), 1) {
		t.Errorf("the same tools changed the pin to:\n%s", content())
	}
}

func TestSeveralTargetsArePinnedByName(t *testing.T) {
	compare, update, _ := pinOptions(t)
	first, second := urlTarget(t, serve(t, nil)), urlTarget(t, serve(t, dropATool))
	checkAll(t, update, first, second)
	checkAll(t, update, second) // this must keep the first
	results := checkAll(t, compare, second, first, urlTarget(t, serve(t, nil)))
	requireVerdict(t, results[0], check.Compatible, "")
	requireVerdict(t, results[1], check.Compatible, "")
	requireVerdict(t, results[2], check.ReviewNeeded, rulePinMissing.ID)
}

func TestAnUnreadTargetLeavesItsPin(t *testing.T) {
	compare, update, content := pinOptions(t)
	down := urlTarget(t, listen(t, testenv.Reply(500, "")))
	halfRead := urlTarget(t, serve(t, func(b *sample.Board) { b.ToolList["nextCursor"] = "again" }))
	if checkAll(t, update, down); content() != "" {
		t.Error("a pin was made of nothing")
	}
	checkAll(t, update, urlTarget(t, serve(t, dropATool)))
	pinned := content()
	for _, target := range []Target{down, halfRead} {
		requireVerdict(t, checkAll(t, update, target)[0], check.Incompatible, rulePinUnread.ID)
		requireVerdict(t, checkAll(t, compare, target)[0], check.Incompatible, rulePinUnread.ID)
	}
	if content() != pinned {
		t.Errorf("the pin became:\n%s", content())
	}
}

func TestASavedListSpeaksForToolsAlone(t *testing.T) {
	compare, update, content := pinOptions(t)
	checkAll(t, update, urlTarget(t, serve(t, nil))) // with instructions
	list, _ := json.Marshal(sample.NewBoard("").ToolList)
	saved, err := ReadTools(save(t, "tools.json", string(list)))
	if err != nil {
		t.Fatal(err)
	}
	requireVerdict(t, checkAll(t, compare, saved)[0], check.Compatible, "")
	if checkAll(t, update, saved); !strings.Contains(content(), `"instructions": "`+testenv.Secret) {
		t.Errorf("the pin became:\n%s", content())
	}
}

func TestTargetsThatDifferOnlyInTheirQueryKeepTheirPins(t *testing.T) {
	compare, update, _ := pinOptions(t)
	boards := map[string]*sample.Board{"a": sample.NewBoard(""), "b": sample.NewBoard("")}
	dropATool(boards["b"])
	origin := listen(t, func(w http.ResponseWriter, r *http.Request) { boards[r.URL.RawQuery].ServeHTTP(w, r) })
	a, b := urlTarget(t, origin+"/mcp?a"), urlTarget(t, origin+"/mcp?b")
	checkAll(t, update, a, b)
	for _, result := range checkAll(t, compare, b, a) {
		requireVerdict(t, result, check.Compatible, "")
	}
}

func TestAFaultySavedListFails(t *testing.T) {
	for content, rule := range map[string]string{
		`{"tools": null}`: "rpc.pagination", `{"tools": [], "nextCursor": null}`: "rpc.pagination", "[" + strings.Repeat("0,", 10000) + "0]": "rpc.limit",
	} {
		saved, err := ReadTools(save(t, "tools.json", content))
		if err != nil {
			t.Fatal(err)
		}
		requireVerdict(t, checkAll(t, Options{}, saved)[0], check.Incompatible, rule)
	}
}
