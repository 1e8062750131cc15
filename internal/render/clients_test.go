package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// runWithClients has two measured clients and a read one that lose a tool.
func runWithClients(named []string, change func(*result.Target)) *result.Run {
	target := &result.Target{Name: check.Name("file:tools.json"), Caveat: check.Textf("No tool was called.")}
	target.Server.ToolNames = []check.Text{check.Name("a|b"), check.Name("c")}
	roster := []result.Client{
		{Name: "one", Version: "1.0", Evidence: result.Measured},
		{Name: "two", Version: "2.0", Evidence: result.Measured},
		{Name: "three", Version: "3.0", Evidence: result.Measured},
		{Name: "api", Version: "2026-12-25", Evidence: result.Read},
		{Name: "editor", Version: "2026-12-25", Evidence: result.Read},
	}
	target.Ledger.Open(roster, check.Text{})
	for _, client := range roster {
		target.Ledger.Vouch(client.Name)
	}
	var harms []check.Harm
	for _, client := range []string{"one", "two", "api"} {
		target.Ledger.Enter(result.Loss{Client: client, Tool: check.Name("a|b"), Effect: check.ToolLost})
		harms = append(harms, check.Harm{Client: client, Effect: check.ToolLost})
	}
	target.Findings = []check.Finding{{
		Rule: "client.any", Level: check.Note, Message: check.Textf("is odd"), Fix: "Mend it.", Clients: check.HarmsOf(harms...),
	}}
	change(target)
	run := &result.Run{Check: "mcp", Policy: result.Policy{Clients: named}}
	run.Add(target)
	return run
}

func requireParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, want := range parts {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func textAndMarkdown(run *result.Run) string {
	var out strings.Builder
	writeText(&out, run, Style{})
	writeMarkdown(&out, run)
	return out.String()
}

func TestClientsAreGroupedAndCounted(t *testing.T) {
	requireParts(t, textAndMarkdown(runWithClients(nil, func(*result.Target) {})),
		"           tool lost in one, two; tool lost in api (untested)\n",
		"  fix      Mend it. [client.any]\n           "+result.OtherWayOut+"\n",
		"  clients  ✗ one, two: a|b not offered\n           ✓ works in three\n",
		"           ? api (untested, from public sources): a|b not offered\n",
		"! Review needed: 1 to review\n  three gets all 2 tools; 2 clients lose something. No tool was called.\n",
		"| three | `3.0` | measured | ✓ works |\n",
		"| editor | `2026-12-25` | read | - no known fault |\n",
		"| Tool | one | two | api |\n|---|---|---|---|\n| `a¦b` | tool lost | tool lost | tool lost? |\n",
		"| api | `2026-12-25` | read | ? tool lost |\n",
	)
}

func TestTheTextLeadsWithTheNamedClients(t *testing.T) {
	requireParts(t, textAndMarkdown(runWithClients([]string{"three"}, func(*result.Target) {})),
		"  clients  ✓ works in three\n           ✗ one, two (not named): a|b not offered\n",
		"✓ Compatible\n  three gets all 2 tools. No tool was called.\n",
	)
}

func TestAnUnknownClientGetsAReasonAndNoTick(t *testing.T) {
	got := textAndMarkdown(runWithClients(nil, func(target *result.Target) {
		target.Ledger.Suspect(check.Finding{Rule: "rpc.any", Level: check.Fail})
	}))
	if strings.Contains(got, "✓") {
		t.Errorf("got:\n%s", got)
	}
	requireParts(t, got, "? three: unknown, since the effect of rpc.any was not measured", "three is unknown.")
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
