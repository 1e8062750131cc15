package render

import (
	"cmp"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// matrixTools is how many tools a matrix has rows for.
const matrixTools = 30

// matrix shows what happens to each affected tool in each client that it is affected in.
type matrix struct {
	Columns []result.Client
	// Rows has the tools with the worst effect first, and Left counts those past the limit.
	Rows []matrixRow
	Left int
}

type matrixRow struct {
	Tool  check.Text
	Cells []matrixCell
}

// matrixCell is zero where nothing happens.
type matrixCell struct {
	effect check.Effect
	isRead bool
}

func matrixOf(clients []result.Client) matrix {
	columns := slices.DeleteFunc(worstFirst(clients), func(client result.Client) bool { return len(client.Tools) == 0 })
	var rows []matrixRow
	rowOf := map[check.Text]int{}
	for _, effect := range losses {
		for column, client := range columns {
			for _, tool := range client.ToolsWith(effect) {
				if _, isListed := rowOf[tool]; !isListed {
					rowOf[tool] = len(rows)
					rows = append(rows, matrixRow{tool, make([]matrixCell, len(columns))})
				}
				// Tools of the same name share a cell, which keeps the worst.
				cell := &rows[rowOf[tool]].Cells[column]
				*cell = cmp.Or(*cell, matrixCell{effect, client.Evidence == result.Read})
			}
		}
	}
	shown := min(len(rows), matrixTools)
	return matrix{columns, rows[:shown], len(rows) - shown}
}

// marked adds a question mark to the word for an effect that was not measured.
func (c matrixCell) marked(word string) string {
	if c.isRead {
		return word + "?"
	}
	return word
}
