package render

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// clientsView shows what each client gets, and a matrix of those that lose something.
type clientsView struct {
	Groups []clientGroup
	Matrix matrix
}

type clientGroup struct {
	Verdict verdict
	Clients []result.Client
	// Why is set for clients that are unknown.
	Why string
}

// effectWords words each effect for a group of clients, and for one tool.
var effectWords = map[check.Effect]struct{ forGroup, forTool string }{
	check.ServerLost: {"Lose the server", "breaks"},
	check.ToolLost:   {"Lose tools", "lost"},
	check.CallFails:  {"Calls fail", "fails"},
	check.Unknown:    {"Unknown", "unknown"},
	check.Changed:    {"Get less", "changed"},
	check.Works:      {"Work", ""},
}

func clientsViewOf(target *result.Target) *clientsView {
	if !hasClientNews(target) {
		return nil
	}
	clients := target.Clients()
	view := &clientsView{Matrix: matrixOf(clients)}
	for _, client := range worstFirst(clients) {
		view.add(client)
	}
	return view
}

// headingFor gives a tick or a cross only to what was measured.
func headingFor(client result.Client) verdict {
	isRead := client.Evidence == result.Read
	switch {
	case isRead && client.Effect == check.Works:
		return verdict{"-", "No known fault", "quiet"}
	case isRead && client.Effect != check.Unknown:
		return verdict{"?", "May lose some", "warn"}
	}
	heading := effectLooks[client.Effect].forPage()
	heading.Word = effectWords[client.Effect].forGroup
	return heading
}

func (v *clientsView) add(client result.Client) {
	heading, why := headingFor(client), client.Why.String()
	i := slices.IndexFunc(v.Groups, func(g clientGroup) bool { return g.Verdict == heading && g.Why == why })
	if i < 0 {
		i = len(v.Groups)
		v.Groups = append(v.Groups, clientGroup{Verdict: heading, Why: why})
	}
	v.Groups[i].Clients = append(v.Groups[i].Clients, client)
}

// Verdict words a cell for the page.
func (c matrixCell) Verdict() verdict {
	look := verdict{Word: c.marked(effectWords[c.effect].forTool), Tone: tones[effectLooks[c.effect].ink]}
	if c.isRead {
		look.Tone = "quiet"
	}
	return look
}

type driftView struct {
	Recorded bool
	Entries  folded[result.DriftEntry]
	Folds    []result.Fold
}

func driftViewOf(drift result.Drift) *driftView {
	if len(drift.Changes) == 0 {
		return nil
	}
	summary := drift.Summary()
	return &driftView{drift.Recorded, fold(summary.Entries, openRows), summary.Folds}
}

func editOf(passage result.Passage) string {
	return map[result.Edit]string{result.Removed: "removed", result.Added: "added"}[passage.Edit]
}

type toolsView struct {
	Count  check.Text
	Tokens int
	Rows   folded[toolRow]
}

type toolRow struct {
	Name   check.Text
	Hints  []verdict
	Tokens int
	// Share is the percentage of all tokens, and Bar that of the heaviest tool's.
	Share, Bar float64
}

// toolsViewOf lists the tools, heaviest first.
func toolsViewOf(server result.Server) *toolsView {
	if len(server.ToolFacts) == 0 {
		return nil
	}
	view := &toolsView{Count: result.Count(len(server.ToolFacts), "tool")}
	rows := make([]toolRow, len(server.ToolFacts))
	for i, facts := range server.ToolFacts {
		rows[i] = toolRow{Name: server.ToolNames[i], Hints: hintsOf(facts.Hints), Tokens: facts.Tokens}
		view.Tokens += facts.Tokens
	}
	slices.SortStableFunc(rows, func(a, b toolRow) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for i := range rows {
		rows[i].Share = 100 * float64(rows[i].Tokens) / float64(view.Tokens)
		rows[i].Bar = 100 * float64(rows[i].Tokens) / float64(rows[0].Tokens)
	}
	view.Rows = fold(rows, openRows)
	return view
}

// hintsOf words what a tool's hints claim. MCP gives destructiveHint and
// idempotentHint no meaning on a read-only tool.
func hintsOf(hints map[string]bool) []verdict {
	if len(hints) == 0 {
		return []verdict{{Word: "no hints", Tone: "quiet"}}
	}
	var words []verdict
	switch {
	case hints["readOnlyHint"]:
		words = append(words, verdict{Word: "read-only", Tone: "good"})
	case hints["destructiveHint"]:
		words = append(words, verdict{Word: "destructive", Tone: "bad"})
	default:
		words = append(words, verdict{Word: "may write", Tone: "warn"})
	}
	if hints["idempotentHint"] && !hints["readOnlyHint"] {
		words = append(words, verdict{Word: "idempotent", Tone: "quiet"})
	}
	if hints["openWorldHint"] {
		words = append(words, verdict{Word: "open world", Tone: "quiet"})
	}
	return words
}
