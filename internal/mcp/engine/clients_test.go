package engine

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
)

func effectOn(target Result, client string) check.Effect {
	return target.Clients[slices.Index(Clients(), client)].Effect
}

func TestALossIsAReviewUnlessOnlyOtherClientsAreNamed(t *testing.T) {
	tools := Tools(`[{"name":"plain","description":"A.","inputSchema":{"type":"object"}},
		{"name":"pair","description":"B.","inputSchema":{"$schema":"http://json-schema.org/draft-07/schema#",
		"type":"object","properties":{"p":{"type":"array","items":[{},{}]}}}}]`)
	for client, want := range map[string]check.Outcome{
		"": check.ReviewNeeded, "all": check.ReviewNeeded, "Codex": check.ReviewNeeded, "gemini-cli": check.Compatible,
	} {
		got := checkAll(t, Options{Clients: strings.Fields(client)}, tools)[0]
		if got.Outcome != want {
			t.Errorf("with %s it is %s, not %s", client, got.Outcome, want)
		}
		text, _ := json.Marshal(got)
		for _, part := range []string{
			`"evidence":"measured","effect":"tool-lost","lostTools":["pair"]}`, `"clients":[{"name":"codex-cli","effect":"tool-lost"}]`,
		} {
			if !strings.Contains(string(text), part) {
				t.Errorf("%s is not in %s", part, text)
			}
		}
	}
}

func TestOneWaiverCoversAFaultAndItsHarms(t *testing.T) {
	tools := Tools(`[{"name":"loose","description":"A.","inputSchema":{"type":"object","properties":{"p":true}}}]`)
	got := checkAll(t, Options{Ignore: []string{"mcp.schema-boolean-property"}}, tools)[0]
	if got.Outcome != check.Compatible || effectOn(got, "typescript-sdk-1") != check.ServerLost {
		t.Errorf("got %+v", got)
	}
}

func TestAConfiguredServerIsKnownByItsKey(t *testing.T) {
	address := serve(t, func(b *sample.Board) {
		b.AddTools(sample.Tool(strings.Repeat("k", 100), "Has a long name.", sample.Object{}))
	})
	for length, want := range map[int]check.Effect{21: check.Works, 22: check.ToolLost} {
		text, _ := json.Marshal(sample.Object{"mcpServers": sample.Object{strings.Repeat("s", length): sample.Object{"type": "http", "url": address}}})
		targets, err := ReadConfig(save(t, "mcp.json", string(text)), Trust{})
		if err != nil {
			t.Fatal(err)
		}
		if got := effectOn(checkAll(t, Options{}, targets...)[0], "claude-code"); got != want {
			t.Errorf("under a key of %d characters: got %s, want %s", length, got, want)
		}
	}
}
