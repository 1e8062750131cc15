package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func parse(t *testing.T, tools ...string) (values []jsondoc.Value) {
	for _, tool := range tools {
		value, err := jsondoc.Parse([]byte(tool))
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func TestRules(t *testing.T) {
	const ready = `"name": "a", "title": "A", "annotations": {"readOnlyHint": false, "destructiveHint": true, "openWorldHint": false}`
	withMethod := func(schema string) string {
		return `{` + ready + `, "inputSchema": {"properties": {"method": ` + schema + `}, "$defs": {"verb": {"enum": ["GET", "PUT"]}}}}`
	}
	for tool, want := range map[string]string{
		`{` + ready + `}`: "",
		`{"name": "a"}`:   "directory.chatgpt-hints directory.claude-hints directory.claude-title",
		`{"name": "a", "annotations": {"title": "A", "destructiveHint": false}}`:  "directory.chatgpt-hints",
		`{` + ready + `, "name": "` + strings.Repeat("n", 65) + `"}`:              "directory.claude-name-length",
		`{` + ready + `, "description": "` + strings.Repeat("word ", 200) + `"}`:  "policy.token-budget",
		`{` + strings.Replace(ready, "false", "true", 1) + `}`:                    "directory.chatgpt-hints-contradict directory.claude-hints-contradict",
		withMethod(`{"enum": ["GET", "POST"]}`):                                   "directory.claude-mixed-method",
		withMethod(`{"$ref": "#/$defs/verb"}`):                                    "directory.claude-mixed-method",
		withMethod(`{"oneOf": [{"const": "listItems"}, {"const": "add_item"}]}`):  "directory.claude-mixed-method",
		withMethod(`{"type": "string", "description": "Such as GET or DELETE."}`): "directory.claude-mixed-method",
		withMethod(`{"enum": ["GET", "HEAD"], "description": "Never POST."}`):     "",
		withMethod(`{"enum": ["get_comments", "settings", "address"]}`):           "",
		withMethod(`{"type": "string", "description": "How to get or add one."}`): "",
	} {
		got := testenv.RuleIDs(Demands{MaxTokens: 200, Directories: Directories()}.Judge(parse(t, tool), new(result.Collector)))
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%.200s: got %v, want %s", tool, got, want)
		}
		if unasked := (Demands{}).Judge(parse(t, tool), new(result.Collector)); len(unasked) > 0 {
			t.Errorf("%.200s: got %v without a demand", tool, unasked)
		}
	}
}

func TestTheBudgetNamesTheHeaviestToolFirst(t *testing.T) {
	findings := Demands{MaxTokens: 10}.Judge(parse(t, `{"name": "light"}`, `{"name": "heavy", "description": "`+strings.Repeat("x", 100)+`"}`), new(result.Collector))
	if len(findings) != 1 || !strings.Contains(findings[0].String(), "the heaviest: heavy (31), light (3)") {
		t.Errorf("got %v", findings)
	}
}
