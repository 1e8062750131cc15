package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
)

// upgraded pins one list of tools, checks the next version, and returns a way to format the run.
func upgraded(t *testing.T, adjust func(*Options)) (run *result.Run, format func(string) string) {
	listOf := func(dialect, more string) Target {
		for i := range 30 {
			more += fmt.Sprintf(`,{"name":"same%d","description":"d","inputSchema":{"type":"object"%s}}`, i, dialect)
		}
		target, err := ReadTools(save(t, "tools.json", "["+strings.ReplaceAll(more, "ANY", `"inputSchema":{"type":"object"}`)+"]"))
		if err != nil {
			t.Fatal(err)
		}
		return target
	}
	compare, update, _ := pinOptions(t)
	checkAll(t, update, listOf("", `{"name":"a_text","description":"Finds notes.",ANY},{"name":"z_gone","description":"g",ANY},`+
		`{"name":"m_hint","description":"h","annotations":{"readOnlyHint":true},ANY}`))
	now := listOf(`,"$schema":"http://json-schema.org/draft-07/schema#"`,
		`{"name":"a_text","description":"Finds <b>PRIVATE</b> notes.",ANY},{"name":"m_hint","description":"h",ANY}`)

	adjust(&compare)
	run = new(result.Run)
	if err := Check(t.Context(), run, []Target{now}, compare); err != nil {
		t.Fatal(err)
	}
	return run, func(name string) string {
		var out strings.Builder
		if err := render.Write(&out, name, run, render.Style{}); err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(out.String()), " ")
	}
}

func requireText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s\nwant it to hold %s", got, want)
	}
}

const upgradeSummary = "z_gone: was removed review m_hint: now allows writing: readOnlyHint was true, and is now false " +
	"review a_text: the description changed also $schema changed: 30 tools"

func TestDriftIsShownByRisk(t *testing.T) {
	_, format := upgraded(t, func(*Options) {})
	requireText(t, format("text"), "fail "+upgradeSummary+" fix")
	requireText(t, format("markdown"), "- **fail** `z_gone`: `was removed` - **review** `m_hint`")
	requireText(t, format("json"), "same29: /inputSchema")
}

func TestRecordingShowsTheDriftAndPasses(t *testing.T) {
	run, format := upgraded(t, func(o *Options) { o.UpdatePin = true })
	requireText(t, format("text"), "break "+upgradeSummary)
	if run.Fails() || strings.Contains(format("json"), "pin.tool-removed") {
		t.Errorf("the outcome is %s, with %s", run.Outcome, format("json"))
	}
}

func TestAWaivedChangeIsFolded(t *testing.T) {
	_, format := upgraded(t, func(o *Options) { o.Ignore = []string{"pin.tool-removed:z_gone"} })
	requireText(t, format("text"), "$schema changed: 30 tools z_gone: was removed (waived) fix Accept")
	requireText(t, format("text"), "Review needed")
}

func TestChangedWordsReachOnlyTheFormatsForPeople(t *testing.T) {
	for _, isAsked := range []bool{false, true} {
		_, format := upgraded(t, func(o *Options) { o.ShowChanges = isAsked })
		for _, name := range render.Formats() {
			want := isAsked && (name == "text" || name == "markdown" || name == "html")
			if out := format(name); strings.Contains(out, "PRIVATE") != want || strings.Contains(strings.ToLower(out), "not for publishing") != want {
				t.Errorf("%s, asked: %t: got %s", name, isAsked, out)
			}
		}
		if isAsked {
			requireText(t, format("text"), "│ Finds {+<b>PRIVATE</b>+} notes.")
			requireText(t, format("markdown"), "> `Finds` **`<b>PRIVATE</b>`** `notes.`")
		}
	}
}
