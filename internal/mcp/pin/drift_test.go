package pin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// briefs compares two lists of tools, written with single quotes.
func briefs(t *testing.T, before, after string) (lines []string) {
	tools := func(list string) Snapshot { return server(t, `"tools":[`+strings.ReplaceAll(list, "'", `"`)+`]`) }
	for _, change := range Compare(tools(before), tools(after), Options{}) {
		lines = append(lines, fmt.Sprintf("%d %s: %s", change.Risk, change.Label, change.Brief))
	}
	return lines
}

func TestRisksAndRenames(t *testing.T) {
	const takesQ = `'inputSchema':{'properties':{'q':{}}}`
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"riskiest first": {
			`{'name':'a'},{'name':'b','description':'x'},{'name':'d','annotations':{'readOnlyHint':true}},{'name':'e',` + takesQ + `}`,
			`{'name':'a','title':'A'},{'name':'b','description':'y'},{'name':'c'},{'name':'d'},{'name':'e','title':'E','inputSchema':{}}`,
			[]string{
				"4 e: q was removed", "0 e: the title was added", "3 d: now allows writing: readOnlyHint was true, and is now false",
				"2 c: was added, and is not read-only", "1 b: the description changed", "0 a: the title was added",
			},
		},
		"defaults spelt out": {
			`{'name':'a'}`, `{'name':'a','execution':{'taskSupport':'forbidden'},` +
				`'annotations':{'readOnlyHint':false,'destructiveHint':true,'idempotentHint':false,'openWorldHint':true}}`, nil,
		},
		"now destructive": {
			`{'name':'a','annotations':{'destructiveHint':false}}`, `{'name':'a'}`,
			[]string{"3 a: now allows writing: destructiveHint was false, and is now true"},
		},
		"destructive, but read-only": {
			`{'name':'a','annotations':{'readOnlyHint':true,'destructiveHint':false}}`, `{'name':'a','annotations':{'readOnlyHint':true}}`,
			[]string{"0 a: destructiveHint was false, and is now true"},
		},
		"an optional task": {
			`{'name':'a'}`, `{'name':'a','execution':{'taskSupport':'optional'}}`, []string{"0 a: taskSupport was forbidden, and is now optional"},
		},
		"no output schema": {`{'name':'a','outputSchema':{}}`, `{'name':'a'}`, []string{"4 a: the outputSchema was removed"}},
		"renamed, and no longer read-only": {
			`{'name':'a','description':'x','annotations':{'readOnlyHint':true}}`, `{'name':'b','description':'x'}`,
			[]string{"4 a: was renamed to b", "3 a: now allows writing: readOnlyHint was true, and is now false"},
		},
		"renamed in its description too": {
			`{'name':'get_a','description':'Use get_a.'}`, `{'name':'get_b','description':'Use get_b.'}`,
			[]string{"4 get_a: was renamed to get_b", "1 get_a: the description changed"},
		},
		"another description": {
			`{'name':'get','description':'get one',` + takesQ + `}`, `{'name':'drop','description':'drop one',` + takesQ + `}`,
			[]string{"4 get: was removed", "2 drop: was added, and is not read-only"},
		},
		"other parameters": {
			`{'name':'a','description':'x',` + takesQ + `}`, `{'name':'b','description':'x'}`,
			[]string{"4 a: was removed", "2 b: was added, and is not read-only"},
		},
		"two candidates": {
			`{'name':'a','description':'x'}`, `{'name':'b','description':'x'},{'name':'c','description':'x'}`,
			[]string{"4 a: was removed", "2 b: was added, and is not read-only", "2 c: was added, and is not read-only"},
		},
	} {
		if diff := cmp.Diff(c.want, briefs(t, c.before, c.after)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestChangesPastTheCapKeepTheirRisk(t *testing.T) {
	var properties []string
	for i := range result.MaxPerEntry + 2 {
		properties = append(properties, fmt.Sprintf("'p%d':{}", i))
	}
	got := briefs(t, `{'name':'a','inputSchema':{'properties':{`+strings.Join(properties, ",")+`}}}`, `{'name':'a','inputSchema':{}}`)
	if want := "4 a: parameter removed: 2 more like this, past the limit of 10 for one entry"; got[len(got)-1] != want {
		t.Errorf("got %q", got)
	}
}

func marked(passages []result.Passage) string {
	marks := map[result.Edit]string{result.Kept: "%s", result.Removed: "-(%s)", result.Added: "+(%s)"}
	var parts []string
	for _, passage := range passages {
		parts = append(parts, fmt.Sprintf(marks[passage.Edit], passage.Text))
	}
	return strings.Join(parts, " ")
}

func TestWords(t *testing.T) {
	secrets := secret.Set{}.With("planted9f2c4")
	for _, c := range []struct{ before, after, want string }{
		{"Finds notes.", "Finds all\nnotes.", "Finds +(all) notes."},
		{"", "New text", "+(New text)"},
		{"a b c d e f g h i j k", "a b c d e X g h i j k", "… c d e -(f) +(X) g h i …"},
		{"a b", "a  b", "(only spacing, hidden characters, a secret or text past the limit differs)"},
		{"a", "a\U000e0041\x1b", "a +((2 hidden characters))"},
		{"Use it", "Use planted\u200b9f2c4", "Use -(it) +([redacted] (1 hidden character))"},
		{"Send Bearer oldvalue1 now", "Send Bearer newvalue2 later", "Send Bearer [redacted] -(now) +(later)"},
	} {
		if got := marked(wordsOf(c.before, c.after, secrets)); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
	got := marked(wordsOf(strings.Repeat("old ", 50_000), "new", secrets))
	if len(got) > 2*maxShownBytes || !strings.Contains(got, "+(new)") || !strings.Contains(got, "limit") {
		t.Errorf("a long removal gave %q", got)
	}
}

func TestWordsAreShownOnlyOnRequest(t *testing.T) {
	listing := func(word string) Snapshot {
		described := `"description":"` + word + `"`
		return server(t, `"instructions":"`+word+`","prompts":[{"name":"q","arguments":[{"name":"a",`+described+`}]}],`+
			tool(described+`,"inputSchema":{"properties":{"p":{`+described+`}}},"outputSchema":{`+described+`}`))
	}
	for showWords, want := range map[bool]string{true: "-(old) +(new)", false: ""} {
		changes := Compare(listing("old"), listing("new"), Options{ShowWords: showWords})
		for _, change := range changes {
			if got := marked(change.Words); got != want || len(changes) != 5 {
				t.Errorf("%s, one of %d: got %q, want %q", change.Subject, len(changes), got, want)
			}
		}
	}
}
