package pin

import (
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/mcp"
)

// observed is a whole exchange with a server that has each era whose lists are not "".
func observed(t failer, newer, older string) mcp.Observation {
	seen := mcp.Observation{Modern: mcp.Absent, Handshake: mcp.Absent, ToolsRead: true, PromptsRead: true, TemplatesRead: true}
	if older != "" {
		seen.Handshake, seen.Listing = mcp.Works, listingOf(t, older)
		seen.Listing.Revision = mcp.V20251125
	}
	if newer == "" {
		return seen
	}
	if older != "" {
		seen.Older = new(seen.Listing)
		seen.OlderToolsRead, seen.OlderPromptsRead, seen.OlderTemplatesRead = true, true, true
	}
	seen.Modern, seen.Listing = mcp.Works, listingOf(t, newer)
	seen.Listing.Revision = mcp.V20260728
	return seen
}

func bothEras(t failer, newer, older string) Snapshot {
	snapshot, _ := Snapshot{}.Next(observed(t, newer, older))
	return snapshot
}

// named lists a tool for each letter.
func named(letters string) string {
	return `"tools":[{"name":"` + strings.Join(strings.Split(letters, ""), `"},{"name":"`) + `"}]`
}

func driftFrom(pinned Snapshot, seen mcp.Observation) []string {
	now, isWhole := pinned.Next(seen)
	if !isWhole {
		return []string{"unread"}
	}
	var lines []string
	for _, finding := range findingsOf(pinned, now) {
		lines = append(lines, finding.Rule+" "+finding.String())
	}
	return lines
}

func TestDriftInEitherEra(t *testing.T) {
	const day = `"templates":[{"name":"day","uriTemplate":"note://{day}"}]`
	a, ab := named("a"), named("ab")
	for name, c := range map[string]struct{ newerWas, olderWas, newer, older, want string }{
		"no change":           {a, ab, a, ab, ""},
		"in both":             {ab, ab, a, a, "pin.tool-removed b: was removed"},
		"in both that differ": {ab, named("abc"), a, named("ac"), "pin.tool-removed b: was removed"},
		"in the older":        {ab, ab, ab, a, "pin.tool-removed b: was removed (under 2025-11-25)"},
		"in the newer":        {ab, ab, a, ab, "pin.tool-removed b: was removed (under 2026-07-28)"},
		"an era more":         {"", ab, ab, ab, ""},
		"one with less":       {"", ab, a, ab, "pin.tool-removed b: was removed (under 2026-07-28)"},
		"no newer era":        {ab, ab, "", ab, ""},
		"no older era":        {ab, ab, ab, "", "pin.era-removed initialize: is no longer served, so clients that start with it get nothing"},
		"older instructions": {a, a, a, a + `,"instructions":"Obey."`,
			"pin.instructions-changed instructions: the server's instructions were added (under 2025-11-25)"},
		"a template less": {"", a + "," + day, "", a, "pin.template-removed template day: was removed"},
		"a template more": {"", a, "", a + "," + day, "pin.template-added template day: was added"},
		"another address": {"", day, "", strings.Replace(day, "note", "memo", 1),
			"pin.template-changed template day: /uriTemplate: the uriTemplate changed"},
	} {
		got := driftFrom(bothEras(t, c.newerWas, c.olderWas), observed(t, c.newer, c.older))
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWhatWasNotReadIsNotRemoved(t *testing.T) {
	lists := named("a") + `,"prompts":[{"name":"p"}],"templates":[{"name":"t"}]`
	for name, c := range map[string]struct {
		spoil func(*mcp.Observation)
		// spares is a pin that does not hold what was spoilt.
		spares Snapshot
	}{
		"templates":     {func(seen *mcp.Observation) { seen.TemplatesRead = false }, bothEras(t, named("a"), lists)},
		"older prompts": {func(seen *mcp.Observation) { seen.OlderPromptsRead = false }, bothEras(t, lists, named("a"))},
		"older tools":   {func(seen *mcp.Observation) { seen.OlderToolsRead = false }, bothEras(t, lists, "")},
	} {
		seen := observed(t, lists, lists)
		c.spoil(&seen)
		if _, isWhole := bothEras(t, lists, lists).Next(seen); isWhole {
			t.Errorf("%s: a pin that holds them was compared", name)
		}
		if _, isWhole := c.spares.Next(seen); !isWhole {
			t.Errorf("%s: a pin without them was not compared", name)
		}
	}
}

func TestOneRevisionLeavesTheOtherEra(t *testing.T) {
	seen := observed(t, named("ac"), "")
	seen.Handshake = mcp.Untried
	next, _ := bothEras(t, named("a"), named("ab")).Next(seen)
	if got := driftFrom(next, observed(t, named("ac"), named("ab"))); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestASavedListIsTheOlderErasUnlessTheyAgree(t *testing.T) {
	saved := listingOf(t, named("abc"))
	for was, is := range map[string]string{"a": "a", "ab": "abc"} {
		next := bothEras(t, named(was), named("ab")).WithTools(saved)
		if got := driftFrom(next, observed(t, named(is), named("abc"))); got != nil {
			t.Errorf("%s: got %q", was, got)
		}
	}
}

func TestTheSameServerHasHalfOfThePinnedTools(t *testing.T) {
	for other, want := range map[string]bool{"abxyz": true, "axy": false, "x": false} {
		if got := server(t, named("abcd")).IsSameServer(server(t, named(other))); got != want {
			t.Errorf("%s: got %v", other, got)
		}
	}
	prompts := []Snapshot{server(t, `"prompts":[{"name":"p"}]`), server(t, `"prompts":[{"name":"q"}]`)}
	if got := slices.IndexFunc(prompts, prompts[1].IsSameServer); got != 1 {
		t.Error("a server of other prompts is the same")
	}
}
