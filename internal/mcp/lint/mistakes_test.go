package lint

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestTheZodExamplesHoldOnTheRealSDKs(t *testing.T) {
	t.Parallel()
	testenv.NPMFile(t, ".ci", "@modelcontextprotocol/server/package.json")
	proveExamples(t, zod, testenv.Node(t, "22"), "examples.mjs")
}

func TestThePydanticExamplesHoldOnTheRealSDKs(t *testing.T) {
	t.Parallel()
	python := filepath.Join(testenv.Root(t), ".tools", "fastmcp", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		testenv.Missing(t, "FastMCP, which .ci/install provides")
	}
	proveExamples(t, pydantic, python, "examples.py")
}

// proveExamples holds each example of a library to every stack of library and SDK that
// can build it. The first line breaks just the rules that it names, with the example in
// their fix. The second harms no client, and has no finding.
func proveExamples(t *testing.T, library, program, script string) {
	var examples []example
	var lines []string
	for _, m := range mistakes {
		for _, e := range m.examples {
			if e.Library == library {
				examples, lines = append(examples, e), append(lines, e.Causes, e.Write)
			}
		}
	}
	stacks := buildTools(t, program, script, lines)
	for i, e := range examples {
		var withExample []check.Finding
		for stack, tools := range stacks {
			faulty, mended := tools[2*i], tools[2*i+1]
			if parseJSON(t, string(faulty)).Get("error").Exists() {
				continue // zod 3 has no meta, for one
			}
			for _, finding := range findingsOf(t, string(faulty)) {
				if strings.HasSuffix(finding.Fix, e.String()) {
					withExample = append(withExample, finding)
				}
			}
			if findings := findingsOf(t, string(mended)); len(findings) > 0 {
				t.Errorf("%s: %s gives %s, with %v", stack, e.Write, mended, findings)
			}
		}
		var want []string
		for _, rule := range e.breaks {
			want = append(want, rule.ID)
		}
		slices.Sort(want)
		if got := testenv.RuleIDs(withExample); !slices.Equal(got, want) {
			t.Errorf("%s is the cause of %v, and not of %v", e.Causes, got, want)
		}
	}
}

func buildTools(t *testing.T, program, script string, lines []string) map[string][]json.RawMessage {
	input, _ := json.Marshal(lines)
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, filepath.Join(testenv.Root(t), ".ci", "servers", script))
	cmd.Env = []string{"HOME=" + t.TempDir()}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &complaints)
	}
	var stacks map[string][]json.RawMessage
	if err := json.Unmarshal(output, &stacks); err != nil {
		t.Fatal(err)
	}
	return stacks
}

// findingsOf judges a tool under both 2025-11-25 and 2026-07-28. Every loss has a finding.
func findingsOf(t *testing.T, tools ...string) []check.Finding {
	page := `{"revision":"both","pages":[{"tools":[` + strings.Join(tools, ",") + `]}]}`
	findings := Judge(t.Context(), serverOf(parseJSON(t, page))).Findings
	return slices.DeleteFunc(findings, result.IsListSize)
}

func TestOneCauseHasOneFix(t *testing.T) {
	for cause, tool := range map[string]string{
		"a tuple":       withParameter("t", `{"type":"array","items":[{"type":"number"}]}`),
		"an open tuple": withParameter("t", `{"type":"array","prefixItems":[{"type":"number"}]}`),
		"a bound":       withParameter("t", `{"type":"number","minimum":0,"exclusiveMinimum":true}`),
		"an empty enum": withParameter("t", `{"type":"string","enum":[]}`),
		"a name":        withParameter("1 "+strings.Repeat("long ", 30), `{"type":"string"}`),
		"a root union":  `{"name":"t","description":"d","inputSchema":{"type":"object","oneOf":[{},{}]}}`,
	} {
		server := listed(t, tool)
		server.Newest.Revision = mcp.V20250618 // it allows the forms of every draft
		findings := slices.DeleteFunc(Judge(t.Context(), server).Findings, result.IsListSize)
		differs := func(f check.Finding) bool { return f.Fix != findings[0].Fix }
		if len(findings) < 2 || slices.ContainsFunc(findings, differs) {
			t.Errorf("%s gives %+v", cause, findings)
		}
	}
}

func TestAFixNamesNoLibraryWithoutASign(t *testing.T) {
	const tuple = `{"type":"array","items":[{"type":"number"}]}`
	byZod := `{"name":"z","description":"d","inputSchema":{"type":"object","properties":{},` +
		`"$schema":"http://json-schema.org/draft-07/schema#"}}`
	byPydantic := `{"name":"p","description":"d","inputSchema":{"type":"object","title":"Search",` +
		`"properties":{"max_hits":{"type":"integer","title":"Max Hits"}}}}`
	for _, test := range []struct {
		others []string
		want   string
	}{{nil, ""}, {[]string{byZod}, zod}, {[]string{byPydantic}, pydantic}, {[]string{byZod, byPydantic}, ""}} {
		fix := findingsOf(t, append(test.others, withParameter("t", tuple))...)[0].Fix
		for _, library := range []string{zod, pydantic} {
			if strings.Contains(fix, library) != (library == test.want) {
				t.Errorf("beside %v, the fix is %q", test.others, fix)
			}
		}
	}
}

func TestAnEmptySchemaIsNotedOnlyWithAClearSign(t *testing.T) {
	for description, isNoted := range map[string]bool{
		"Searches.\n\nArgs:\n    query: The words.":        true,
		"Searches.\n**Parameters:**\n- `query` (string)":   true,
		"Looks up. Parameters: id or url":                  true,
		"Searches. Parameters: query, limit":               true,
		"Searches.\n@param {string} query The words":       true,
		"Searches. Requires a `query` parameter.":          true,
		"Lists all. Takes no parameters.":                  false,
		"Lists all.\n\nArgs:\n    None":                    false,
		"Lists all.\n\nArgs:\n    ctx: The context.":       false,
		"Lists all.\nParameters: none required":            false,
		"Lists all.\nArgs:\n\nReturns:\n    A list.":       false,
		"Lists ids, for the `id` parameter of get_thing.":  false,
		"Returns the model's parameters: weights, biases.": false,
	} {
		text, _ := json.Marshal(description)
		tool := `{"name":"t","description":` + string(text) + `,"inputSchema":{"type":"object","properties":{}}}`
		got := testenv.RuleIDs(findingsOf(t, tool))
		if slices.Contains(got, parametersMissing.ID) != isNoted {
			t.Errorf("%q gives %v", description, got)
		}
	}
}
