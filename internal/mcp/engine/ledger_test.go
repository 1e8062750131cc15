package engine

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
)

// oddTools holds tools that harm different clients in different ways. %d makes a name unique.
var oddTools = []string{
	`{"name":"plain%d","description":"A.","inputSchema":{"type":"object","properties":{}}}`,
	`{"name":"odd name%d","description":"A.","inputSchema":{"type":"object"}}`,
	`{"name":"loose%d","description":"A.","inputSchema":{"type":"object","properties":{"p":true}}}`,
	`{"name":"pair%d","description":"A.","inputSchema":{"type":"object","properties":{"p":{"type":"array","items":[{},{}]}}}}`,
	`{"name":"null%d","description":null,"inputSchema":{"type":"object"}}`,
	`{"name":"task%d","description":"A.","inputSchema":{"type":"object"},"execution":{"taskSupport":"required"}}`,
	`{"name":"long%d","description":"` + strings.Repeat("word ", 900) + `","inputSchema":{"type":"object"}}`,
}

// randomServer serves a few odd tools. Some lists bury them behind more faults than the cap keeps.
func randomServer(t *testing.T, random *rand.Rand, isLong bool) Target {
	t.Helper()
	var tools []any
	add := func(form string) { tools = append(tools, json.RawMessage(fmt.Sprintf(form, len(tools)))) }
	for isLong && len(tools) <= result.MaxPerRule {
		add(oddTools[1])
	}
	for range 1 + random.IntN(3) {
		add(oddTools[random.IntN(len(oddTools))])
	}
	hasBadHello := random.IntN(4) == 0
	return urlTarget(t, serve(t, func(b *sample.Board) {
		b.AddTools(tools...)
		if hasBadHello {
			b.Initialize["serverInfo"] = nil
		}
	}))
}

func runWith(t *testing.T, target Target, opts Options) *result.Run {
	t.Helper()
	run := new(result.Run)
	if err := Check(t.Context(), run, []Target{target}, opts); err != nil {
		t.Fatal(err)
	}
	return run
}

func inFormat(t *testing.T, run *result.Run, format string) string {
	t.Helper()
	var page strings.Builder
	if err := render.Write(&page, format, run, render.Style{}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// reported returns the one target as a reader of the JSON gets it.
func reported(t *testing.T, run *result.Run) (target struct {
	Clients []struct {
		Name, Evidence string
		Effect         check.Effect
		LostTools      []string
	}
	Findings []struct{ Clients []check.Harm }
}) {
	t.Helper()
	var report struct{ Targets []json.RawMessage }
	if err := json.Unmarshal([]byte(inFormat(t, run, "json")), &report); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(report.Targets[0], &target); err != nil {
		t.Fatal(err)
	}
	return target
}

var (
	marks = map[check.Effect]string{
		check.ServerLost: "✗", check.ToolLost: "✗", check.CallFails: "!", check.Unknown: "?", check.Changed: "~", check.Works: "✓",
	}
	htmlGroup = regexp.MustCompile(`(?s)<dt class="\w+"><span class="mark" aria-hidden="true">(.)</span>.*?</dd>`)
	textGroup = regexp.MustCompile(`(?m)^(?:  clients| {9}) +([✗!?~✓]) [^:\n]+`)
)

// markOf returns the mark of the group that names a client, or else of the one that counts the rest.
func markOf(groups *regexp.Regexp, page, client string) string {
	rest := ""
	for _, group := range groups.FindAllStringSubmatch(page, -1) {
		words := strings.FieldsFunc(group[0], func(r rune) bool { return strings.ContainsRune(" ,:<>", r) })
		if slices.Contains(words, client) {
			return group[1]
		}
		if slices.Contains(words, "all") || slices.Contains(words, "other") {
			rest = group[1]
		}
	}
	return rest
}

func requireAgreement(t *testing.T, run *result.Run) {
	t.Helper()
	target := reported(t, run)
	text, markdown, html := inFormat(t, run, "text"), inFormat(t, run, "markdown"), inFormat(t, run, "html")
	effects := map[string]check.Effect{}
	for _, client := range target.Clients {
		effects[client.Name] = client.Effect
		if client.Evidence == result.Read {
			continue
		}
		row := regexp.MustCompile(`(?m)^\| ` + client.Name + ` \|.*\| measured \| (.)`).FindStringSubmatch(markdown)
		got := []string{markOf(textGroup, text, client.Name), row[1], markOf(htmlGroup, html, client.Name)}
		if want := slices.Repeat([]string{marks[client.Effect]}, len(got)); !slices.Equal(got, want) {
			t.Errorf("%s is %s in JSON, and %v in text, Markdown and HTML:\n%s", client.Name, client.Effect, got, text)
		}
	}
	for _, finding := range target.Findings {
		for _, harm := range finding.Clients {
			if effects[harm.Client].Worse(harm.Effect) != effects[harm.Client] {
				t.Errorf("a finding says %v, and that client's entry says %s", harm, effects[harm.Client])
			}
		}
	}
	failsJUnit := strings.Contains(inFormat(t, run, "junit"), "<failure")
	sarif := inFormat(t, run, "sarif")
	failsSARIF := regexp.MustCompile(`"ruleIndex": \d+,\s+"level": "(error|warning)"`).MatchString(sarif)
	if failsJUnit != run.Fails() || failsSARIF != run.Fails() {
		t.Errorf("the run fails: %t; in JUnit: %t; in SARIF: %t", run.Fails(), failsJUnit, failsSARIF)
	}
}

func TestFormatsAgreeAndNoWaiverOrCapChangesAnEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	for round := range 20 {
		isLong := round == 0
		server := randomServer(t, random, isLong)
		plain := runWith(t, server, Options{})
		requireAgreement(t, plain)

		var waivers []string
		for _, finding := range plain.Targets[0].Findings {
			if random.IntN(3) > 0 && !slices.Contains(waivers, finding.Rule) {
				waivers = append(waivers, finding.Rule)
			}
		}
		waived := runWith(t, server, Options{Ignore: waivers})
		requireAgreement(t, waived)
		if diff := cmp.Diff(reported(t, plain).Clients, reported(t, waived).Clients); diff != "" {
			t.Errorf("round %d: waiving %v changes an effect: %s", round, waivers, diff)
		}
		if lost := plain.Targets[0].Client("openai").Tools; isLong && len(lost) <= result.MaxPerRule {
			t.Errorf("round %d: the cap left %d tools in the ledger", round, len(lost))
		}
	}
}
