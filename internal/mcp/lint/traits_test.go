package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// listed returns a server with one page of tools.
func listed(tb testing.TB, tools ...string) Server {
	return serverOf(parseJSON(tb, `{"pages":[{"tools":[`+strings.Join(tools, ",")+`]}]}`))
}

func withParameter(name, schema string) string {
	return `{"name":"` + name + `","description":"CANARY","inputSchema":{"type":"object","properties":{"p":` + schema + `}}}`
}

func effectIn(verdict Verdict, client string) check.Effect {
	return verdict.Clients[slices.Index(clients.Names(clients.Judged()), client)].Effect
}

// The golden file holds the findings and the losses of every fixture. The real clients
// are the judge of the losses, so run .ci/measure after updating it.
func TestFixtures(t *testing.T) {
	var got strings.Builder
	for _, f := range readSamples(t) {
		verdict := Judge(t.Context(), f.server)
		fmt.Fprintln(&got, f.name)
		for _, finding := range verdict.Findings {
			if finding.Clients != (check.Harms{}) || strings.HasPrefix(finding.Rule, "client.") {
				fmt.Fprintf(&got, "  %s %s %.60s\n", finding.Level, finding.Rule, finding.Subject)
			}
		}
		for _, effect := range []check.Effect{check.ServerLost, check.ToolLost, check.CallFails, check.Unknown, check.Changed} {
			var names []string
			for _, client := range verdict.Clients {
				if client.Effect == effect {
					names = append(names, client.Name)
				}
			}
			if len(names) > 0 {
				fmt.Fprintf(&got, "  => %s: %s\n", effect, strings.Join(names, " "))
			}
		}
	}
	testenv.Golden(t, "testdata/verdicts.txt", got.String())
}

func TestEveryReactionHasAFixtureThatShowsIt(t *testing.T) {
	servers := map[string]Server{}
	for _, sample := range readSamples(t) {
		servers[sample.name] = sample.server
	}
	for _, record := range clients.All() {
		for _, reaction := range record.List {
			name := reaction.FixtureName()
			server, exists := servers[name]
			if !exists {
				t.Errorf("%s: %s needs the fixture %q, which is FILE/CASE in testdata/fixtures/FILE.json",
					record.Name, reaction.Trait.ID, name)
				continue
			}
			alone := *record
			reaction.Effect = check.Changed
			alone.List = []clients.Reaction{reaction}
			server.HTTP = reaction.Over == clients.OverHTTP
			if judge(t.Context(), server, []*clients.Record{&alone}).Clients[0].Effect != check.Changed {
				t.Errorf("%s: the fixture %s does not show %s", record.Name, name, reaction.Trait.ID)
			}
		}
	}
}

func TestEveryAnalyzerHasAClient(t *testing.T) {
	unused := TraitRules()
	for _, record := range clients.All() {
		for _, reaction := range record.List {
			delete(unused, reaction.Trait.ID)
		}
	}
	if len(unused) > 0 {
		t.Errorf("no client has these traits: %v", unused)
	}
}

// Whatever comes first in a tool, a later fault costs the clients what it would alone.
func TestAFloodOfFaultsHidesNoLoss(t *testing.T) {
	for _, icons := range []int{0, maxWaiting - 1, maxWaiting, 2*maxWaiting + 1} {
		flood := `{"icons":[` + strings.TrimSuffix(strings.Repeat("1,", icons), ",") + `],`
		tool := flood + withParameter("t", `{"type":"int"}`)[1:]
		verdict := Judge(t.Context(), listed(t, withParameter("sound", `{}`), tool))
		if got := effectIn(verdict, "cursor"); got != check.ToolLost {
			t.Errorf("after %d faults, the effect is %s", icons, got)
		}
		if len(verdict.Findings) > 40 {
			t.Errorf("%d faults give %d findings", icons, len(verdict.Findings))
		}
	}
}

func TestEveryLossHasAFindingThatNamesTheClient(t *testing.T) {
	for _, f := range readSamples(t) {
		verdict := Judge(t.Context(), f.server)
		findings := verdict.Findings
		harmed := map[string]bool{}
		for _, finding := range findings {
			for _, harm := range finding.Clients.List() {
				harmed[harm.Client] = true
			}
		}
		for i, client := range verdict.Clients {
			if harmed[client.Name] != (client.Effect != check.Works) {
				t.Errorf("%s: %s is %s, but the findings say otherwise", f.name, client.Name, client.Effect)
			}
			losesAnSDK := clients.Judged()[i].OfficialSDK && client.Effect == check.ServerLost && f.server.NoHandshake.IsZero()
			if losesAnSDK && check.OutcomeOf(findings) == check.Compatible {
				t.Errorf("%s is compatible, though %s loses the server", f.name, client.Name)
			}
		}
	}
}

func TestTheTransportMatters(t *testing.T) {
	server := listed(t, withParameter("sound", `{}`), withParameter("bad", `{"type":"string","x-mcp-header":""}`))
	server.Newest.Revision, server.NoHandshake = mcp.V20260728, check.Textf("only 2026-07-28")
	for overHTTP, want := range map[bool][2]check.Effect{false: {check.Works, check.Works}, true: {check.ServerLost, check.ToolLost}} {
		server.HTTP = overHTTP
		verdict := Judge(t.Context(), server)
		if got := [2]check.Effect{effectIn(verdict, "codex-cli"), effectIn(verdict, "typescript-sdk-2")}; got != want {
			t.Errorf("with HTTP %t: got %v, want %v", overHTTP, got, want)
		}
	}
}

func TestRefusers(t *testing.T) {
	for tool, want := range map[string][]string{
		withParameter("t", `{"type":"array"}`):               {"openai", "gemini", "vscode"},
		withParameter("t", `{"type":["array","null"]}`):      {"openai", "gemini"},
		withParameter("t", `{"type":"array","items":false}`): {"vscode"},
		withParameter("t", `{"type":"int"}`):                 {"openai", "anthropic", "gemini", "vscode", "cursor"},
		withParameter("t", `true`):                           nil,
		withParameter("a: /inputSchema", `{}`):               {"openai", "anthropic", "gemini"},
		withParameter(strings.Repeat("a", 56), `{}`):         nil,
		withParameter(strings.Repeat("a", 57), `{}`):         {"cursor"},
	} {
		findings := Judge(t.Context(), listed(t, tool)).Findings
		if got := Refusers(findings); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", tool, got, want)
		}
		for i := range findings {
			if strings.Contains(findings[i].String(), "CANARY") {
				t.Errorf("%q shows the server's text", findings[i])
			}
			findings[i].Waived = true
		}
		if got := Refusers(findings); len(got) > 0 {
			t.Errorf("%s: waived, but got %v", tool, got)
		}
	}
}

func TestTheCapOnFindingsHidesNoLoss(t *testing.T) {
	tools := []string{withParameter("sound", `{}`)}
	for i := range result.MaxPerRule + 5 {
		tools = append(tools, withParameter(fmt.Sprint("t", i), `{"type":"array","items":[{}]}`))
	}
	verdict := Judge(t.Context(), listed(t, tools...))
	codex := verdict.Clients[slices.Index(clients.Names(clients.Judged()), "codex-cli")]
	if lost := len(codex.ToolsWith(check.ToolLost)); lost != len(tools)-1 {
		t.Errorf("%d tools are lost", lost)
	}
	rest := slices.IndexFunc(verdict.Findings, func(f check.Finding) bool { return strings.Contains(f.String(), "5 more like this") })
	if rest < 0 || verdict.Findings[rest].Clients == (check.Harms{}) {
		t.Error("the finding that counts the rest harms nobody")
	}
}

func TestPythonPatterns(t *testing.T) {
	for _, pattern := range []string{`(?P<a>x)(?P=a)`, `(?i)a`, `a++`, `[]a]`, `[\w.-]`, `[a-z-\d]`, `\Aa\Z`, `(?<!a)b`, `\_`, `a{,3}`} {
		if !isPythonPattern(pattern) {
			t.Errorf("%s was refused", pattern)
		}
	}
	for _, pattern := range []string{`(?<a>x)`, `\p{L}`, `[\w-.]`, `[.-\w]`, `[^]`, `\u{41}`, `(`, `[z-a]`, `\cA`, `a\`} {
		if isPythonPattern(pattern) {
			t.Errorf("%s was accepted", pattern)
		}
	}
}

func FuzzTraits(f *testing.F) {
	f.Add(withParameter("t", `{"$ref":"#/properties/p","anyOf":[true],"minItems":1,"nullable":true}`))
	f.Add(`{"name":"\ud83d","icons":[{"sizes":[1]}],"outputSchema":{"enum":[],"properties":{"a":{"pattern":"[\\w-.](?P<"}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		entry, err := jsondoc.Parse([]byte(text))
		if err != nil {
			return
		}
		server := Server{Newest: mcp.Listing{Revision: mcp.V20251125, Tools: []jsondoc.Value{entry, entry}}}
		if got := len(Judge(t.Context(), server).Clients); got != len(clients.Judged()) {
			t.Errorf("%d entries", got)
		}
	})
}

// The difference of the two is what all profiles add to reading and judging 5,000 tools.
func BenchmarkProfiles(b *testing.B) {
	tools := make([]string, 5000)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"find_%d","description":"Finds the notes that match.","annotations":{"readOnlyHint":true},
			"inputSchema":{"type":"object","required":["q"],"properties":{
			"q":{"type":"string","description":"Words to find","maxLength":%d},"sort":{"type":"string","enum":["new","top"]},
			"tags":{"type":"array","items":{"type":"string","pattern":"^[a-z]+$"}}}}}`, i, i)
	}
	b.Run("without", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			byProtocol(b.Context(), listed(b, tools...).Newest)
		}
	})
	b.Run("with", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			Judge(b.Context(), listed(b, tools...))
		}
	})
}
