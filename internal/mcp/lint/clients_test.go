package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/testenv"
)

func named(name string, rules ...string) fixture {
	f := fixture{name: fmt.Sprintf("name %.8s of %d", name, len(name)), tools: toolWith(`"name":"` + name + `"`)}
	for _, rule := range rules {
		f.want = append(f.want, rule+" "+check.Name(name).String()+": /name")
	}
	return f
}

var clientFixtures = []fixture{
	named("notes.list", "openai-tool-name", "anthropic-tool-name"),
	named("2fa", "gemini-tool-name"),
	named("a/b", "openai-tool-name", "anthropic-tool-name", "gemini-tool-name"),
	named(strings.Repeat("a", 58)),
	named(strings.Repeat("a", 59), "cursor-name-length"),
	named(strings.Repeat("a", 64), "cursor-name-length"),
	named(strings.Repeat("a", 65), "cursor-name-length", "openai-tool-name", "anthropic-app-name-length"),
	named(strings.Repeat("a", 129), "cursor-name-length", "openai-tool-name", "anthropic-app-name-length", "anthropic-tool-name", "gemini-tool-name"),
	{name: "bare array", tools: parameter(`{"type":"array"}`), want: []string{"openai-array-items" + atP, "gemini-array-items" + atP, "vscode-array-items" + atP}},
	{
		name: "bare array in $defs", tools: schemaWith(`"$defs":{"A":{"type":"array"}}`),
		want: []string{"openai-array-items t: /inputSchema/$defs/A", "gemini-array-items t: /inputSchema/$defs/A"},
	},
	{name: "output schemas reach no model API", tools: toolWith(`"outputSchema":{"type":"object","anyOf":[{"type":["array","null"]}]}`)},
	{name: "no properties", tools: toolWith(`"inputSchema":{"type":"object"}`), want: []string{"openai-root-properties t: /inputSchema"}},
	{
		name: "root keywords", tools: schemaWith(`"oneOf":[{}],"not":{"required":["a"]},"properties":{"p":{"anyOf":[{}]}}`),
		want: []string{"openai-root-keyword t: /inputSchema/oneOf", "openai-root-keyword t: /inputSchema/not", "anthropic-root-keyword t: /inputSchema/oneOf"},
	},
	{
		name: "property names", tools: schemaWith(`"properties":{"$top":{},"a.b-c":{"properties":{"x[0]":{}}}}`),
		want: []string{"anthropic-property-name t: /inputSchema/properties/$top"},
	},
	{name: "tuple", tools: schemaWith(draft7 + "," + tuple), want: []string{"anthropic-schema-draft" + atP + "/items"}},
	{name: "empty enum", tools: parameter(`{"enum":[]}`), want: []string{"vscode-schema-draft" + atP + "/enum"}},
	{name: "a fault in every draft is no client's", tools: parameter(`{"type":"int"}`)},
	{name: "type list", tools: parameter(`{"type":["string","null"]}`), want: []string{"gemini-type-list" + atP + "/type"}},
	{name: "longest description", tools: toolWith(`"description":"` + strings.Repeat("é", 2048) + `"`)},
	{name: "long description", tools: toolWith(`"description":"` + strings.Repeat("a", 2049) + `"`), want: []string{"anthropic-description-length t: /description"}},
	{name: "80 tools", tools: manyTools(80)},
	{name: "128 tools", tools: manyTools(128), want: []string{"cursor-tool-count tools"}},
	{name: "513 tools", tools: manyTools(513), want: []string{"cursor-tool-count tools", "openai-tool-count tools", "vscode-tool-count tools", "gemini-tool-count tools"}},
}

func TestClientRules(t *testing.T) { run(t, "client.", clientFixtures) }

func TestRefusers(t *testing.T) {
	judge := func(tools string) []check.Finding {
		return Judge(t.Context(), fixture{tools: tools}.listing(t), Options{})
	}
	for tools, want := range map[string][]string{
		parameter(`{"type":"array"}`):                        {"openai", "gemini", "vscode"},
		manyTools(129):                                       {"openai"},
		parameter(`{"type":"int"}`):                          Clients(),
		toolWith(`"outputSchema":{"type":"array"}`):          nil,
		toolWith(`"name":"a: /inputSchema","description":5`): {"openai", "anthropic", "gemini"},
	} {
		findings := judge(tools)
		if got := Refusers(findings); !slices.Equal(got, want) {
			t.Errorf("%.80s: got %v, want %v", tools, got, want)
		}
		for i := range findings {
			findings[i].Waived = true
		}
		if got := Refusers(findings); len(got) > 0 {
			t.Errorf("%.80s: waived, but got %v", tools, got)
		}
	}
}

// The table is the end of the page. `go test -update` rewrites it.
func TestTheClientPageMatchesTheRules(t *testing.T) {
	const heading = "| Rule | Requirement | Effect | Source | Read |\n|---|---|---|---|---|\n"
	path := filepath.Join(testenv.Root(t), "docs", "mcp-clients.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), heading)
	var table strings.Builder
	for _, rule := range clientRules {
		if !strings.HasPrefix(rule.ID, "client."+rule.client+"-") || !slices.Contains(Clients(), rule.client) {
			t.Errorf("%s belongs to no client", rule.ID)
		}
		effect := map[bool]string{false: "refused", true: "degraded"}[rule.tolerated]
		source := strings.ReplaceAll(rule.Source, "github.com/", "https://github.com/")
		requirement := strings.NewReplacer("_", `\_`, "$", `\$`).Replace(rule.Requirement)
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s | %s |\n", rule.ID, requirement, effect, strings.ReplaceAll(source, ";", " and"), rule.confirmed)
	}
	testenv.Golden(t, path, prose+heading+table.String())
}

func TestCursorCountsTheServersName(t *testing.T) {
	listing := fixture{tools: toolWith(`"name":"` + strings.Repeat("a", 54) + `"`)}.listing(t)
	for name, refused := range map[string]bool{"notes": false, "notes2": true} {
		listing.ServerName = name
		if got := slices.Contains(Refusers(Judge(t.Context(), listing, Options{})), "cursor"); got != refused {
			t.Errorf("on the server %s, refused is %t", name, got)
		}
	}
}
