package mcpcheck

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/sample"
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
	if checkAll(t, update, production); content() != pinned {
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
	pinned := content()
	list, _ := json.Marshal(sample.NewBoard("").ToolList)
	saved, err := ReadTools(save(t, "tools.json", string(list)))
	if err != nil {
		t.Fatal(err)
	}
	requireVerdict(t, checkAll(t, compare, saved)[0], check.Compatible, "")
	if checkAll(t, update, saved); content() != pinned {
		t.Errorf("the pin became:\n%s", content())
	}
}
