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
	// Columns are the clients, and Rows the tools, that something happens to.
	Columns []result.Client
	Rows    []matrixRow
	Left    int
	// AnyRead means that some client's rules were read and not measured.
	AnyRead bool
}

type clientGroup struct {
	Verdict verdict
	Clients []result.Client
}

type matrixRow struct {
	Tool check.Text
	// Cells has a zero verdict where nothing happens.
	Cells []verdict
}

// maxMatrixRows keeps the matrix a picture. The findings below it name every tool.
const maxMatrixRows = 30

// effectViews words each effect for a group of clients and for one tool, worst first.
var effectViews = []struct {
	effect            check.Effect
	mark, tone        string
	forGroup, forTool string
}{
	{check.ServerLost, "✗", "bad", "Lose the server", "breaks"},
	{check.ToolLost, "✗", "bad", "Lose tools", "lost"},
	{check.CallFails, "!", "warn", "Calls fail", "fails"},
	{check.Changed, "~", "warn", "Get less", "changed"},
	{check.Works, "✓", "good", "Work", ""},
}

func clientsViewOf(clients []result.Client) *clientsView {
	if len(clients) == 0 {
		return nil
	}
	view := new(clientsView)
	for _, e := range effectViews {
		group := clientGroup{Verdict: verdict{e.mark, e.forGroup, e.tone}}
		for _, client := range clients {
			if client.Effect != e.effect {
				continue
			}
			group.Clients = append(group.Clients, client)
			view.AnyRead = view.AnyRead || client.Evidence == result.Read
			if len(client.Tools) > 0 {
				view.Columns = append(view.Columns, client)
			}
		}
		if len(group.Clients) > 0 {
			view.Groups = append(view.Groups, group)
		}
	}
	rows := matrixOf(view.Columns)
	view.Rows, view.Left = rows[:min(len(rows), maxMatrixRows)], max(0, len(rows)-maxMatrixRows)
	return view
}

// matrixOf returns a row for each affected tool, those with the worst effect first.
func matrixOf(columns []result.Client) []matrixRow {
	var rows []matrixRow
	rowOf := map[check.Text]int{}
	for _, e := range effectViews {
		for column, client := range columns {
			for _, tool := range client.ToolsWith(e.effect) {
				if _, listed := rowOf[tool]; !listed {
					rowOf[tool] = len(rows)
					rows = append(rows, matrixRow{tool, make([]verdict, len(columns))})
				}
				rows[rowOf[tool]].Cells[column] = verdict{e.mark, e.forTool, e.tone}
			}
		}
	}
	return rows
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
