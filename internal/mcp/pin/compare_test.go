package pin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/testenv"
)

type failer interface{ Fatalf(string, ...any) }

// listingOf reads the members of a JSON object: instructions, tools, prompts, templates.
func listingOf(t failer, members string) mcp.Listing {
	document, err := jsondoc.Parse([]byte("{" + members + "}"))
	if err != nil {
		t.Fatalf("%s: %v", members, err)
	}
	listing := mcp.Listing{Instructions: document.Get("instructions").Str()}
	for _, tool := range document.Get("tools").Items() {
		listing.Tools = append(listing.Tools, tool)
	}
	for _, prompt := range document.Get("prompts").Items() {
		listing.Prompts = append(listing.Prompts, prompt)
	}
	for _, template := range document.Get("templates").Items() {
		listing.Templates = append(listing.Templates, template)
	}
	return listing
}

// server returns the snapshot of a server that has only the older era.
func server(t failer, members string) Snapshot {
	return Snapshot{initialize: capture(listingOf(t, members))}
}

func findingsOf(pinned, now Snapshot) []check.Finding {
	var findings []check.Finding
	for _, change := range Compare(pinned, now, Options{}) {
		findings = append(findings, change.Finding)
	}
	return findings
}

func tool(fields string) string      { return `"tools":[{"name":"t",` + fields + `}]` }
func input(keywords string) string   { return tool(`"inputSchema":{"type":"object",` + keywords + `}`) }
func parameter(schema string) string { return input(`"properties":{"p":` + schema + `}`) }

// edit is a change, and each finding that it must give as "rule subject".
type edit struct {
	name, before, after string
	want                []string
}

const (
	atRoot = " t: /inputSchema"
	atP    = atRoot + "/properties/p"
)

// of is an edit of the parameter p, with findings at or under it.
func of(before, after string, want ...string) edit {
	for i := range want {
		rule, under, _ := strings.Cut(want[i], " ")
		want[i] = rule + atP + under
	}
	return edit{before + " to " + after, parameter(before), parameter(after), want}
}

// replacing is an edit that replaces text, which must be there.
func replacing(name, before, from, to string, want ...string) edit {
	return edit{name, before, strings.Replace(before, from, to, 1), want}
}

const (
	narrowed = "parameter-narrowed"
	retyped  = "parameter-retyped"
	other    = "schema-changed"

	tree = `"properties":{"p":{"anyOf":[{"$ref":"#/$defs/Node"},{"type":"null"}]}},"$defs":{"Leaf":{"type":"integer","maximum":9},
		"Node":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/Node"}},"leaf":{"$ref":"#/$defs/Leaf"}}}}`
	cat  = `{"type":"object","description":"cat","properties":{"kind":{"const":"cat"},"lives":{"type":"integer"}}}`
	dog  = `{"type":"object","description":"dog","properties":{"kind":{"const":"dog"},"bark":{"type":"string"}}}`
	pets = `{"oneOf":[` + cat + `,` + dog + `]}`
)

var edits = []edit{
	{"templates", `"templates":[{"name":"a","uriTemplate":"a:{x}"},{"name":"b","uriTemplate":"b:{x}"}]`,
		`"templates":[{"name":"a","uriTemplate":"a:{CANARY}"},{"name":"c","uriTemplate":"c:{x}"}]`,
		[]string{"template-changed template a: /uriTemplate", "template-removed template b", "template-added template c"}},
	{"tools and prompts", `"tools":[{"name":"a"},{"name":"b"}],"prompts":[{"name":"a"}]`, `"tools":[{"name":"c"},{"name":"b"},7],"prompts":[{"name":"c"}]`,
		[]string{"tool-removed a", "tool-added c", "prompt-removed prompt a", "prompt-added prompt c"}},
	{"instructions", `"instructions":"a"`, `"instructions":"CANARY"`, []string{"instructions-changed instructions"}},
	{"texts", tool(`"description":"a","annotations":{"readOnlyHint":true}`), tool(`"title":"CANARY","description":"a\u200b","annotations":{"readOnlyHint":false,"title":"CANARY"}`),
		[]string{"title-changed t: /title", "description-changed t: /description", "annotations-changed t: /annotations/readOnlyHint", "annotations-changed t: /annotations/title"}},
	{"other annotation", tool(`"annotations":{"CANARY":1}`), tool(`"annotations":{"CANARY":2}`), []string{"annotations-changed t: /annotations"}},
	{"not pinned", tool(`"icons":[1],"_meta":{"a":1},"annotations":{}`), tool(`"title":null`), nil},
	{"output", tool(`"outputSchema":{"required":["a"]}`), tool(`"outputSchema":{"required":["a","b"]}`), []string{other + " t: /outputSchema"}},
	{"output field", tool(`"outputSchema":{"properties":{"a":{}}}`), tool(`"outputSchema":{}`), []string{"output-broken t: /outputSchema/properties/a"}},
	{"task", tool(`"title":"a"`), tool(`"title":"a","execution":{"taskSupport":"required"}`), []string{"task-required t: /execution/taskSupport"}},
	{"a second tool of one name", tool(`"title":"b"`), `"tools":[{"name":"t","title":"a"},{"name":"t","title":"b"}]`, []string{"tool-added t"}},
	{
		"arguments", `"prompts":[{"name":"q","arguments":[{"name":"a"},{"name":"b"},{"name":"c","required":true},{"name":"d"}]}]`,
		`"prompts":[{"name":"q","arguments":[{"name":"f"},{"name":"e","required":true},{"name":"d","description":"CANARY"},{"name":"c"},{"name":"b","required":true}]}]`,
		[]string{
			"parameter-removed prompt q: /arguments/a", "parameter-required prompt q: /arguments/b", other + " prompt q: /arguments/c",
			"description-changed prompt q: /arguments/d", "parameter-required prompt q: /arguments/e", "parameter-added prompt q: /arguments/f",
		},
	},
	{
		"parameters", input(`"properties":{"a":{},"b":{}},"required":["a"]`), input(`"properties":{"b":{},"c":{},"d":{}},"required":["b","d"]`),
		[]string{
			"parameter-removed" + atRoot + "/properties/a", "parameter-required" + atRoot + "/properties/b",
			"parameter-added" + atRoot + "/properties/c", "parameter-required" + atRoot + "/properties/d",
		},
	},
	{"no longer required", input(`"required":["a"]`), input(`"required":[]`), []string{other + atRoot}},
	{"closed", input(`"properties":{}`), input(`"additionalProperties":false`), []string{narrowed + atRoot + "/additionalProperties"}},
	{"opened", input(`"additionalProperties":false`), input(`"properties":{}`), []string{other + atRoot + "/additionalProperties"}},
	{"dependent", input(`"properties":{}`), input(`"dependentRequired":{"a":["p"]}`), []string{"parameter-required" + atP}},
	{"moved to $defs", parameter(`{"type":"string"}`), input(`"properties":{"p":{"$ref":"#/$defs/S"}},"$defs":{"S":{"type":"string"}}`), []string{other + atRoot}},
	replacing("through recursion", input(tree), `"maximum":9`, `"maximum":8`, narrowed+atP+"/properties/leaf"),
	replacing("widened through recursion", input(tree), `"maximum":9`, `"maximum":10`, other+atP+"/properties/leaf"),
	replacing("no longer nullable", input(tree), `,{"type":"null"}`, ``, retyped+atP),
	replacing("in a member of a union", parameter(pets), `"bark":{"type":"string"}`, `"bark":{"type":"integer"}`, retyped+atP+"/properties/bark"),
	replacing("member removed", parameter(pets), `,`+dog, ``, narrowed+atP, "description-changed"+atP),
	replacing("in a branch", input(`"if":{"required":["a"]},"then":{"properties":{"p":{"maximum":2}}}`), `2`, `1`, narrowed+atRoot+"/then/properties/p"),
	{"over the limits", parameter(`{}`), parameter(strings.Repeat(`{"items":`, 70) + "{}" + strings.Repeat("}", 70)), []string{"compare-limit" + atRoot}},

	of(`{"anyOf":[`+cat+`,`+dog+`]}`, `{"anyOf":[`+dog+`,`+cat+`]}`),
	of(`{"type":["string","null"],"enum":["a",null],"maximum":10}`, `{"maximum":1e1,"enum":[null,"a"],"type":["null","string"]}`),
	of(`{"default":{"enum":[1,2]}}`, `{"default":{"enum":[2,1]}}`, other),
	of(`{"description":"a","title":"a","CANARY":1,"maxLength":2}`, `{"description":"CANARY","title":"b","CANARY":2,"maxLength":1}`, "description-changed", "title-changed", other, narrowed),
	of(`{"type":"string"}`, `{"type":"integer"}`, retyped),
	of(`{"type":"number"}`, `{"type":"integer"}`, retyped),
	of(`{"type":"integer"}`, `{"type":"number"}`, other),
	of(`{}`, `{"type":"string"}`, retyped),
	of(`{"type":"string"}`, `true`, other),
	of(`true`, `false`, narrowed),
	of(`{"type":"string","nullable":true}`, `{"type":"string"}`, retyped),
	of(`{"type":"string","maxLength":5}`, `{"anyOf":[{"type":"string","maxLength":5},{"type":"null"}]}`, other),
	of(`{"type":["string","null"]}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, other),
	of(`{"type":["string","null"]}`, `{"anyOf":[{"type":"string","minLength":1},{"type":"null"}]}`, narrowed),
	of(`{"enum":["a","CANARY"]}`, `{"enum":["a","c"]}`, narrowed),
	of(`{"enum":["a"]}`, `{"enum":["a","CANARY"]}`, other),
	of(`{"enum":["a","b"]}`, `{"oneOf":[{"const":"b"},{"const":"a"}]}`, other),
	of(`{"enum":["a","b"]}`, `{"type":"string","maxLength":1,"pattern":"^[a-z]$"}`, other),
	of(`{"enum":["a","bb"]}`, `{"type":"string","pattern":"^[a-z]$"}`, narrowed),
	of(`{"enum":[9007199254740993,9007199254740992]}`, `{"enum":[9007199254740992]}`, narrowed),
	of(`{"type":"string"}`, `{"type":"string","enum":["CANARY"]}`, narrowed),
	of(`{"type":"boolean"}`, `{"type":"boolean","const":true}`, narrowed),
	of(`{"type":"boolean"}`, `{"enum":[true,false]}`, other),
	of(`{"type":"integer","minimum":1,"maximum":3}`, `{"enum":[1,2,3]}`, other),
	of(`{"type":"integer","minimum":1,"maximum":3}`, `{"enum":[1,2,4]}`, narrowed),
	of(`{"type":"integer","minimum":1}`, `{"type":"integer","exclusiveMinimum":0}`, other),
	of(`{"type":"number","minimum":0}`, `{"type":"number","exclusiveMinimum":0}`, narrowed),
	of(`{"type":"number","maximum":5}`, `{"type":"number","maximum":5,"exclusiveMaximum":true}`, narrowed),
	of(`{"type":"number","multipleOf":0.1}`, `{"type":"number","multipleOf":0.01}`, other),
	of(`{"type":"integer","multipleOf":2}`, `{"type":"integer","multipleOf":4}`, narrowed),
	of(`{"type":"string"}`, `{"type":"string","minLength":0,"minimum":5,"format":"uri"}`, other),
	of(`{"type":"string"}`, `{"type":"string","pattern":"CANARY"}`, narrowed),
	of(`{"type":"string","pattern":"a"}`, `{"type":"string","pattern":"CANARY"}`, narrowed),
	of(`{"type":"string","pattern":"^a$"}`, `{"type":"string","pattern":"^a|CANARY$"}`, other),
	of(`{"type":"string"}`, `{"type":"string","not":{"const":"CANARY"}}`, narrowed),
	of(`{"type":"string"}`, `{"allOf":[{"type":"string"},{"maxLength":3}]}`, narrowed),
	of(`{"type":"array"}`, `{"type":"array","uniqueItems":true,"minItems":1,"items":{"type":"string"}}`, narrowed, narrowed, retyped+" /items"),
	of(`{"items":[{"type":"string"},{}]}`, `{"prefixItems":[{"type":"string"},{"type":"string"}]}`, retyped+" /items/1"),
	of(`{"items":[{"enum":[1]}],"maxItems":1}`, `{"prefixItems":[{"enum":[1]}],"items":false}`, other),
	of(`{"additionalProperties":{"type":"number"}}`, `{"additionalProperties":{"type":"integer"}}`, retyped+" /additionalProperties"),
	of(`{"patternProperties":{"CANARY":{"maxLength":2}}}`, `{"patternProperties":{"CANARY":{"maxLength":1}}}`, narrowed+" /patternProperties/*"),
	of(`{"type":"object"}`, `{"type":"object","propertyNames":{"maxLength":3}}`, narrowed+" /propertyNames"),
	of(`{"type":"object"}`, `{"type":"object","propertyNames":{"type":"string"}}`, other+" /propertyNames"),
	of(`{"type":"object","propertyNames":{"enum":["a","b"]}}`, `{"type":"object","propertyNames":{"enum":["a"]}}`, narrowed+" /propertyNames"),
}

func TestCompare(t *testing.T) {
	for _, e := range edits {
		before, after := server(t, e.before), server(t, e.after)
		var got []string
		for _, finding := range findingsOf(before, after) {
			if strings.Contains(finding.String(), "CANARY") {
				t.Errorf("%s: %q shows the server's text", e.name, finding)
			}
			testenv.Saw(finding)
			got = append(got, strings.TrimPrefix(finding.Rule, "pin.")+" "+finding.Subject.String())
		}
		slices.Sort(got)
		if diff := cmp.Diff(slices.Sorted(slices.Values(e.want)), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", e.name, diff)
		}
		if findings := findingsOf(after, after); len(findings) > 0 {
			t.Errorf("%s differs from itself: %v", e.name, findings)
		}
	}
	both, newer := bothEras(t, named("a"), named("a")), bothEras(t, named("a"), "")
	if got := testenv.RuleIDs(findingsOf(both, newer)); len(got) != 1 {
		t.Errorf("a lost era gives %q, want one rule", got)
	}
}

func TestAFindingNamesItsToolAndTheChange(t *testing.T) {
	findings := findingsOf(server(t, parameter(`{"type":["number","null"]}`)), server(t, parameter(`{"type":"string"}`)))
	const want = "t: /inputSchema/properties/p: was retyped from number or null to string"
	if len(findings) != 1 || findings[0].String() != want || findings[0].Entry != check.Name("t") || findings[0].Level != check.Fail {
		t.Errorf("got %+v", findings)
	}
}

// doubling returns definitions of which each uses the next twice, so that the
// last has two to the power of levels ways to it.
func doubling(levels int, form, last string) string {
	var defs strings.Builder
	for i := range levels {
		ref := fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)
		fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(form, "REF", ref))
	}
	return input(fmt.Sprintf(`"properties":{"p":{"$ref":"#/$defs/d0"}},"$defs":{%s"d%d":%s}`, &defs, levels, last))
}

func TestSharedDefinitionsAreComparedOnce(t *testing.T) {
	for _, form := range []string{
		`{"properties":{"a":REF,"b":REF}}`, `{"allOf":[REF,REF]}`, `{"anyOf":[REF,REF]}`,
		`{"anyOf":[{"type":"array","items":REF},{"type":"array","items":REF,"minItems":1}]}`,
	} {
		findings := findingsOf(server(t, doubling(100, form, `{"enum":[1,2]}`)), server(t, doubling(100, form, `{"enum":[1]}`)))
		if len(findings) == 0 || len(findings) > 4 || slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Rule != parameterNarrowed.ID }) {
			t.Errorf("%s: got %v", form, findings)
		}
	}
}

func TestTooManyAlternativesReachTheLimit(t *testing.T) {
	var unions []string
	for i := range 40 {
		unions = append(unions, fmt.Sprintf(`{"anyOf":[{"required":["a%d"]},{"required":["b%d"]}]}`, i, i))
	}
	schema := `"allOf":[` + strings.Join(unions, ",") + `]`
	findings := findingsOf(server(t, input(schema)), server(t, input(schema+`,"title":"t"`)))
	if len(findings) != 1 || findings[0].Rule != compareLimit.ID || !strings.Contains(findings[0].String(), "limit") {
		t.Errorf("got %v", findings)
	}
}

func TestALargeTaggedUnionIsWithinTheLimit(t *testing.T) {
	var members []string
	for i := range 300 {
		members = append(members, fmt.Sprintf(`{"type":"object","properties":{"kind":{"const":"k%d"},"n":{"maximum":%d}}}`, i, 1000+i))
	}
	before := parameter(`{"oneOf":[` + strings.Join(members, ",") + `]}`)
	findings := findingsOf(server(t, before), server(t, strings.Replace(before, "1150", "5", 1)))
	if len(findings) != 1 || findings[0].Rule != parameterNarrowed.ID {
		t.Errorf("got %v", findings)
	}
}

func FuzzCompare(f *testing.F) {
	for _, e := range edits {
		f.Add(e.before, e.after)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		if !json.Valid([]byte("{"+before+"}")) || !json.Valid([]byte("{"+after+"}")) || !utf8.ValidString(before+" "+after) || len(before+after) > 1000 {
			return
		}
		a, b := server(t, before), server(t, after)
		if same, findings := marshal(t, a) == marshal(t, b), findingsOf(a, b); same != (len(findings) == 0) {
			t.Errorf("the pins are the same: %t, but the findings are %v", same, findings)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	for _, n := range []int{500, 5000} {
		tools := make([]string, n)
		for i := range tools {
			tools[i] = fmt.Sprintf(`{"name":"t%d","inputSchema":{"type":"object",%s}}`, i, tree)
		}
		listed := `"tools":[` + strings.Join(tools, ",") + `]`
		pinned, changed := server(b, listed), strings.ReplaceAll(listed, `"maximum":9`, `"maximum":8`)
		for name, now := range map[string]string{"same": listed, "changed": changed} {
			b.Run(fmt.Sprintf("tools=%d/%s", n, name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					findingsOf(pinned, server(b, now))
				}
			})
		}
	}
}
