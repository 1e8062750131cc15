package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// secret marks text in a fixture that no finding may show.
const secret = "CANARY"

func entries(tb testing.TB, list string) (values []jsondoc.Value) {
	tb.Helper()
	array, err := jsondoc.Parse([]byte("[" + list + "]"))
	if err != nil {
		tb.Fatalf("%s: %v", list, err)
	}
	for _, value := range array.Items() {
		values = append(values, value)
	}
	return values
}

// toolWith returns a correct tool named t, with fields that add to its own or
// replace them.
func toolWith(fields string) string {
	return `{"name":"t","description":"CANARY","inputSchema":{"type":"object","properties":{}},` + fields + `}`
}

func schemaWith(keywords string) string {
	return toolWith(`"inputSchema":{"type":"object","properties":{},` + keywords + `}`)
}

func parameter(schema string) string { return schemaWith(`"properties":{"p":` + schema + `}`) }

func manyTools(n int) string {
	tools := make([]string, n)
	for i := range tools {
		tools[i] = toolWith(fmt.Sprintf(`"name":"t%d"`, i))
	}
	return strings.Join(tools, ",")
}

// fixture is a listing, and each finding that it must give as "rule subject".
type fixture struct {
	name, revision, instructions         string
	tools, prompts, resources, templates string
	want                                 []string
}

func (f fixture) listing(tb testing.TB) mcp.Listing {
	l := mcp.Listing{
		Revision: mcp.V20251125, Instructions: f.instructions,
		Tools: entries(tb, f.tools), Prompts: entries(tb, f.prompts), Resources: entries(tb, f.resources), Templates: entries(tb, f.templates),
	}
	if f.revision != "" {
		l.Revision = mcp.Revision(f.revision)
	}
	return l
}

// byProtocol judges a listing for no client.
func byProtocol(ctx context.Context, l mcp.Listing) []check.Finding {
	return judge(ctx, Server{Newest: l}, nil).Findings
}

// run fails on a missing or an extra finding among the rules of an area.
func run(t *testing.T, area string, fixtures []fixture) {
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			listing := f.listing(t)
			var got []string
			for _, finding := range byProtocol(t.Context(), listing) {
				if strings.Contains(strings.ToUpper(finding.String()), secret) {
					t.Errorf("%q shows the server's text", finding)
				}
				rule := Rules()[slices.IndexFunc(Rules(), func(r check.Rule) bool { return r.ID == finding.Rule })]
				if rule.Revisions != nil && !slices.Contains(rule.Revisions, string(listing.Revision)) {
					t.Errorf("%s does not list %s", rule.ID, listing.Revision)
				}
				if id, ok := strings.CutPrefix(finding.Rule, area); ok && finding.Rule != toolListSize.ID {
					testenv.Saw(finding)
					got = append(got, id+" "+finding.Subject.String())
				}
			}
			slices.Sort(got)
			if diff := cmp.Diff(slices.Sorted(slices.Values(f.want)), got); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestEveryRuleIsCompleteAndHasAFixture(t *testing.T) {
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	seen := slices.Concat(
		byProtocol(stopped, listed(t, toolWith(`"title":"t"`)).Newest),
		byProtocol(t.Context(), listOfTokens(t, maxListTokens+1)),
		JudgeEmptiness(mcp.Listing{}, parseJSON(t, `{"tools":{}}`)),
	)
	for _, sample := range readSamples(t) {
		seen = append(seen, Judge(t.Context(), sample.server).Findings...)
	}
	testenv.Saw(seen...)
	listed := map[string]bool{}
	for _, rule := range Rules() {
		if listed[rule.ID] {
			t.Errorf("%s is listed twice", rule.ID)
		}
		listed[rule.ID] = true
		if rule.Requirement == "" || rule.Source == "" || rule.Fix == "" || strings.HasPrefix(rule.ID, "mcp.") && rule.Revisions == nil {
			t.Errorf("%s is incomplete", rule.ID)
		}
	}
}

func TestFindingsNameTheirEntry(t *testing.T) {
	l := fixture{tools: toolWith(`"name":"a","title":1`) + `,7`, prompts: `{"name":"b","description":1}`, resources: `{"name":"c"}`}.listing(t)
	var got []string
	for _, finding := range byProtocol(t.Context(), l) {
		got = append(got, finding.Entry.String()+"|"+finding.String())
	}
	want := []string{
		"a|a: /title: is a number, not a string",
		"|tools[1]: is a number, not an object",
		"b|prompt b: /description: is a number, not a string",
		"|resources[0]: /uri: is missing, and is required",
		fmt.Sprintf("|tools: about %d tokens", ApproxTokens(l)),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if names := fmt.Sprint(ToolNames(l)); names != "[a]" {
		t.Errorf("ToolNames gave %s", names)
	}
}

func TestApproxTokensIgnoresLayoutAndWhatNoModelReads(t *testing.T) {
	compact := mcp.Listing{Tools: entries(t, `{"name":"t","description":"`+strings.Repeat("word ", 80)+`","inputSchema":{"type":"object"}}`)}
	spread := mcp.Listing{Tools: entries(t, `{"name":"t","icons":[{"src":"data:`+strings.Repeat("A", 900)+`"}],"description":"`+
		strings.Repeat("word ", 80)+`","inputSchema":{      "type" :      "object"      }}`)}
	if a, b := ApproxTokens(compact), ApproxTokens(spread); a != b || a < 100 || a > 120 {
		t.Errorf("got %d and %d", a, b)
	}
}

func TestBoundsKeepEveryRule(t *testing.T) {
	var properties strings.Builder
	for i := range 50 {
		fmt.Fprintf(&properties, `"p%d":{"$ref":"#/gone"},`, i)
	}
	noisy := schemaWith(`"properties":{` + properties.String() + `"z":{"type":"int"}}`)
	count := func(tools string) map[string]int {
		counts := map[string]int{}
		for _, finding := range byProtocol(t.Context(), fixture{tools: tools}.listing(t)) {
			counts[finding.Rule]++
			if strings.Contains(finding.Message.String(), "40 more like this, past the limit") {
				counts["summary"]++
			}
		}
		return counts
	}
	if got := count(noisy); got[refDangling.ID] != result.MaxPerEntry+1 || got[schemaInvalid.ID] != 1 || got["summary"] != 1 {
		t.Errorf("one tool: %v", got)
	}
	if got := count(strings.Repeat("null,", 3000) + noisy); got[toolField.ID] != result.MaxPerRule+1 || got[schemaInvalid.ID] != 1 {
		t.Errorf("many tools: %v", got)
	}
}

func TestTheSchemasOfOneListShareALimit(t *testing.T) {
	p := newPass(t.Context(), Server{}, fixture{tools: manyTools(10)}.listing(t), nil)
	p.subschemas = maxSubschemas - 3
	findings := p.run()[1:] // the first is about the size of the list
	if len(findings) != 1 || findings[0].Rule != listUnjudged.ID || !strings.Contains(findings[0].String(), "limit of 500000 subschemas") {
		t.Errorf("got %v", findings)
	}
}

func TestAnInterruptedCheckDoesNotPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	findings := byProtocol(ctx, fixture{tools: manyTools(2)}.listing(t))
	if last := findings[len(findings)-1]; last.Rule != listUnjudged.ID || check.OutcomeOf(findings) != check.Incompatible {
		t.Errorf("got %v", findings)
	}
	if findings := byProtocol(ctx, mcp.Listing{}); len(findings) != 0 {
		t.Errorf("with nothing to judge: %v", findings)
	}
}

func TestConcurrentCallsAgree(t *testing.T) {
	var group sync.WaitGroup
	for _, f := range schemaFixtures {
		listing := f.listing(t)
		group.Go(func() {
			if diff := cmp.Diff(byProtocol(t.Context(), listing), byProtocol(t.Context(), listing)); diff != "" {
				t.Errorf("%s: %s", f.name, diff)
			}
		})
	}
	group.Wait()
}

func FuzzJudge(f *testing.F) {
	for _, fixture := range slices.Concat(shapeFixtures, schemaFixtures) {
		if text := fixture.tools + fixture.prompts + fixture.resources + fixture.templates; len(text) < 2000 {
			f.Add("[" + text + "]")
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		array, _ := jsondoc.Parse([]byte(text))
		var list []jsondoc.Value
		for _, item := range array.Items() {
			list = append(list, item)
		}
		for _, revision := range []string{mcp.V20250618, mcp.V20260728} {
			listing := mcp.Listing{Revision: mcp.Revision(revision), Instructions: text, Tools: list, Prompts: list, Resources: list, Templates: list}
			for _, finding := range byProtocol(t.Context(), listing) {
				if finding.Message.IsZero() || finding.Fix == "" {
					t.Errorf("incomplete finding %+v", finding)
				}
			}
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	for _, n := range []int{2, 500, 5000} {
		tools := make([]string, n)
		for i := range tools {
			tools[i] = toolWith(fmt.Sprintf(`"name":"t%d","inputSchema":{"type":"object","required":["q"],"properties":{
				"q":{"type":"string","description":"Words to find, %d","maxLength":%d},"sort":{"type":"string","enum":["new","top"]},
				"tags":{"type":"array","items":{"type":"string","pattern":"^[a-z]+$"}}}}`, i, i, i))
		}
		listing := fixture{tools: strings.Join(tools, ",")}.listing(b)
		b.Run(fmt.Sprintf("tools=%d", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				byProtocol(b.Context(), listing)
			}
		})
	}
}
