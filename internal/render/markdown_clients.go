package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// evidenceNote explains the kinds of evidence, before a table names them.
const evidenceNote = "A *measured* client was tested at that version. " +
	"For a *read* one, dryfit goes by public sources, and has not tested it."

// markdownClients writes a row for each client, and then a matrix of the affected tools
// by the clients that they are affected in.
func markdownClients(out io.Writer, target *result.Target) {
	if !hasClientNews(target) {
		return
	}
	fmt.Fprint(out, "\n"+evidenceNote+"\n\n| Client | Version | Evidence | Effect |\n|---|---|---|---|\n")
	clients := target.Clients()
	for _, client := range clients {
		look := effectLooks[client.Effect]
		if client.Evidence == result.Read {
			look = look.withoutProof()
		}
		effect := look.mark + " " + look.word
		if client.Effect == check.Unknown {
			effect += ": " + cell(client.Why.String())
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", client.Name, cell(client.Version), client.Evidence, effect)
	}
	markdownMatrix(out, matrixOf(clients))
}

func markdownMatrix(out io.Writer, m matrix) {
	if len(m.Rows) == 0 {
		return
	}
	fmt.Fprint(out, "\n| Tool |")
	for _, client := range m.Columns {
		fmt.Fprintf(out, " %s |", client.Name)
	}
	fmt.Fprintf(out, "\n|---|%s\n", strings.Repeat("---|", len(m.Columns)))
	for _, row := range m.Rows {
		fmt.Fprintf(out, "| %s |", cell(row.Tool.String()))
		for _, c := range row.Cells {
			fmt.Fprintf(out, " %s |", c.marked(effectLooks[c.effect].word))
		}
		fmt.Fprintln(out)
	}
	if m.Left > 0 {
		fmt.Fprintf(out, "\n%d more tools are past the limit of %d rows; the JSON report has them all.\n", m.Left, matrixTools)
	}
}
