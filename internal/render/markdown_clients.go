package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// matrixTools is how many tools the matrix has rows for.
const matrixTools = 30

// markdownClients writes a row for each client, and then a matrix of the affected tools
// by the clients that they are affected in.
func markdownClients(out io.Writer, target *result.Target) {
	if !hasClientNews(target) {
		return
	}
	fmt.Fprint(out, "\n| Client | Version | Evidence | Effect |\n|---|---|---|---|\n")
	for _, client := range target.Clients {
		effect := effectLooks[client.Effect].mark + " " + effectLooks[client.Effect].word
		switch {
		case client.Effect != check.Works:
		case client.Evidence == result.Read:
			effect = "no known fault"
		case !isBacked(target):
			effect = "no fault in the tool list"
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", client.Name, cell(client.Version), client.Evidence, effect)
	}
	markdownMatrix(out, slices.DeleteFunc(slices.Clone(target.Clients), func(client result.Client) bool { return len(client.Tools) == 0 }))
}

func markdownMatrix(out io.Writer, clients []result.Client) {
	if len(clients) == 0 {
		return
	}
	var tools []check.Text
	rows := map[check.Text][]check.Effect{}
	fmt.Fprint(out, "\n| Tool |")
	for column, client := range clients {
		fmt.Fprintf(out, " %s |", client.Name)
		for _, affected := range client.Tools {
			if rows[affected.Tool] == nil {
				rows[affected.Tool] = make([]check.Effect, len(clients))
				tools = append(tools, affected.Tool)
			}
			row := rows[affected.Tool]
			row[column] = row[column].Worse(affected.Effect)
		}
	}
	fmt.Fprintf(out, "\n|---|%s\n", strings.Repeat("---|", len(clients)))
	for _, tool := range tools[:min(len(tools), matrixTools)] {
		fmt.Fprintf(out, "| %s |", cell(tool.String()))
		for _, effect := range rows[tool] {
			fmt.Fprintf(out, " %s |", effectLooks[effect].word)
		}
		fmt.Fprintln(out)
	}
	if len(tools) > matrixTools {
		fmt.Fprintf(out, "\n%d more tools are past the limit of %d rows; the JSON report has them all.\n", len(tools)-matrixTools, matrixTools)
	}
}
