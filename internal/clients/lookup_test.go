package clients

import (
	"slices"
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	for names, want := range map[string]string{
		"qwen codex codex-cli": "codex-cli qwen-code",
		"cursor copilot":       "copilot-cli cursor",
		"claude gemini":        "claude-code gemini",
	} {
		chosen, err := Select(strings.Fields(names))
		if got := strings.Join(Names(chosen), " "); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", names, got, err, want)
		}
	}
	chosen, _ := Select([]string{"all"})
	for _, r := range All() {
		if slices.Contains(chosen, r) != (r.Evidence == Measured) {
			t.Errorf("all is wrong about %s", r.Name)
		}
	}
	for _, name := range []string{"", "Codex", "zed"} {
		if _, err := Select([]string{name}); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
}

func TestRecordsAreComplete(t *testing.T) {
	traits := map[string]Trait{}
	for _, r := range All() {
		if Find(r.Name) != r || (r.Short != "" && Find(r.Short) != r) {
			t.Errorf("%s: another client has its name or its short name", r.Name)
		}
		if r.Title == "" || (r.Evidence != "" && r.Date == "") {
			t.Errorf("%s needs a Title and a Date", r.Name)
		}
		if r.Evidence == Measured && (r.Version == "" || r.Package.Name == "") {
			t.Errorf("%s is measured, so it needs a Version and a Package", r.Name)
		}
		for _, reaction := range slices.Concat(r.List, r.exchangeLosses(), r.Result) {
			trait := reaction.Trait
			if known, isKnown := traits[trait.ID]; isKnown && known != trait {
				t.Errorf("two traits have the id %s", trait.ID)
			}
			traits[trait.ID] = trait
			if reaction.Effect == "" || trait.Summary == "" || reaction.FixtureName() == "" {
				t.Errorf("%s: %s needs an Effect, a Summary and a Fixture", r.Name, trait.ID)
			}
		}
	}
}
