package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

func runWithClients(findings ...check.Finding) *result.Run {
	lost := []result.ToolEffect{{Tool: check.Name("a|b"), Effect: check.ToolLost}}
	run := &result.Run{Check: "mcp"}
	run.Add(&result.Target{
		Name: check.Name("file:tools.json"), Server: result.Server{ToolNames: []check.Text{check.Name("a|b"), check.Name("c")}},
		Findings: findings,
		Clients: []result.Client{
			{Name: "one", Version: "1.0", Evidence: result.Measured, Effect: check.ToolLost, Tools: lost},
			{Name: "two", Version: "2.0", Evidence: result.Measured, Effect: check.ToolLost, Tools: lost},
			{Name: "three", Version: "3.0", Evidence: result.Measured, Effect: check.Works},
			{Name: "api", Version: "2026-12-25", Evidence: result.Read, Effect: check.ToolLost, Tools: lost},
			{Name: "editor", Version: "2026-12-25", Evidence: result.Read, Effect: check.Works},
		},
	})
	return run
}

func textAndMarkdown(run *result.Run) string {
	var out strings.Builder
	writeText(&out, run, Style{})
	writeMarkdown(&out, run)
	return out.String()
}

func TestClientsAreGroupedAndCounted(t *testing.T) {
	harms := check.HarmsOf(check.Harm{Client: "one", Effect: check.ToolLost}, check.Harm{Client: "two", Effect: check.ToolLost})
	got := textAndMarkdown(runWithClients(check.Finding{Rule: "client.any", Level: check.Note, Message: check.Textf("is odd"), Clients: harms}))
	for _, want := range []string{
		"           tool lost in one, two\n",
		"  clients  ✗ one, two: a|b not offered\n",
		"           ? api (read, not measured): a|b not offered\n",
		"           ✓ works in 1 of 3 measured clients; no known fault in 1 read\n",
		"✓ Compatible: 3 clients lose something (2 measured, 1 read)\n",
		"| three | `3.0` | measured | ✓ works |\n",
		"| editor | `2026-12-25` | read | no known fault |\n",
		"| Tool | one | two | api |\n|---|---|---|---|\n| `a¦b` | tool lost | tool lost | tool lost? |\n",
		"| api | `2026-12-25` | read | ? tool lost |\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestNoClientGetsATickAboveAFailure(t *testing.T) {
	got := textAndMarkdown(runWithClients(check.Finding{Rule: "rpc.any", Level: check.Fail, Message: check.Textf("is broken")}))
	if strings.Contains(got, "✓") || !strings.Contains(got, "the tool list suits 1 of 3 measured clients") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAFullMatrixKeepsTheWorstTools(t *testing.T) {
	client := result.Client{Name: "one", Evidence: result.Measured, Effect: check.ToolLost}
	for i := range matrixTools {
		client.Tools = append(client.Tools, result.ToolEffect{Tool: check.Name(fmt.Sprint("cut", i)), Effect: check.Changed})
	}
	client.Tools = append(client.Tools, result.ToolEffect{Tool: check.Name("gone"), Effect: check.ToolLost})
	got := matrixOf([]result.Client{client})
	if got.Rows[0].Tool.String() != "gone" || got.Left != 1 {
		t.Errorf("the first row is %s, and %d are left out", got.Rows[0].Tool, got.Left)
	}
}
