package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

func inTool(rule, tool, pointer, fix string, harms ...check.Harm) check.Finding {
	return check.Finding{
		Rule: rule, Level: check.Note, Fix: fix, Clients: check.HarmsOf(harms...),
		Entry: check.Name(tool), Pointer: check.Name(pointer), Subject: check.Name(tool + ": " + pointer),
		Message: check.Textf("breaks %s", rule),
	}
}

func TestOneCauseIsShownOnce(t *testing.T) {
	const fix = "Write `list[T_1]` for a_b."
	run := runWithClients(nil, func(target *result.Target) {
		target.Findings = nil
		for i := range 12 {
			tool := fmt.Sprint("t", i)
			target.Findings = append(target.Findings,
				inTool("client.read", tool, "/span", fix, check.Harm{Client: "api", Effect: check.ServerLost}),
				inTool("client.mild", tool, "/span/items", fix, check.Harm{Client: "two", Effect: check.CallFails}),
				inTool("client.grave", tool, "/span/items", fix, check.Harm{Client: "one", Effect: check.ToolLost}))
		}
		target.Findings = append(target.Findings,
			inTool("client.grave", "odd", "/pair/items", fix, check.Harm{Client: "one", Effect: check.ToolLost}))
	})
	for format, code := range map[string]string{
		"text": fix, "markdown": "Write `list[T_1]` for a\\_b.", "html": "Write <code>list[T_1]</code> for a_b.",
	} {
		got := rendered(t, in(format), run)
		for _, once := range []string{
			code, "breaks client.", ": /span", "odd: /pair/items",
			"t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11: /span/items",
			"tool lost in one; call fails in two; server lost in api (untested)",
		} {
			if count := strings.Count(got, once); count != 1 {
				t.Errorf("%s has %q %d times:\n%s", format, once, count, got)
			}
		}
		requireParts(t, got, "1 to review", "client.grave", "client.mild", "client.read")
	}
}

func TestEachCauseUnderOneRuleHasItsOwnFix(t *testing.T) {
	lost := check.Harm{Client: "one", Effect: check.ToolLost}
	run := runWithClients(nil, func(target *result.Target) {
		target.Findings = []check.Finding{
			inTool("client.any", "a", "/p", "Do this.", lost), inTool("client.any", "a", "/q", "Do that.", lost),
		}
	})
	for _, format := range []string{"text", "markdown", "html", "junit"} {
		requireParts(t, rendered(t, in(format), run), "Do this.", "Do that.")
	}
}

func TestRecordedChangesLeaveNothingToReview(t *testing.T) {
	target := &result.Target{}
	target.Drift.Changes = []result.Change{{Finding: check.Finding{Level: check.Review}}}
	before := tally(target)
	target.Drift.Recorded = true
	if after := tally(target); before != "1 to review" || after != "" {
		t.Errorf("the tally is %q, and %q once recorded", before, after)
	}
}

func TestCodeIsNeverWrapped(t *testing.T) {
	const code = "`z.tuple([z.number(), z.number(), z.number()])`."
	if lines := wrap("Some words come before the code "+code, 40); lines[len(lines)-1] != code {
		t.Errorf("got %q", lines)
	}
}
