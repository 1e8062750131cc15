package clients

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/check"
)

// exchangeTable has a column for each measured client. Its first lines explain it, and
// `.ci/measure -write` fills in its cells. A check looks up a few rows, and parses no more.
//
//go:embed exchange.txt
var exchangeTable string

// ExchangeTrait is a way in which an exchange departs from the ordinary.
type ExchangeTrait struct {
	ID string
	// Summary says what is seen, and Fix what to do about it. Either may be empty.
	Summary, Fix string
	// rows holds the trait's lines of cells.
	rows string
}

// FindExchangeTrait returns a trait. One that the table lacks is unknown for every client.
func FindExchangeTrait(id string) ExchangeTrait {
	_, rest, found := strings.Cut(exchangeTable, "\n\n"+id+" |")
	if !found {
		return ExchangeTrait{ID: id}
	}
	block, _, _ := strings.Cut(rest, "\n\n")
	head, rows, _ := strings.Cut(block, "\n")
	summary, fix, _ := strings.Cut(head, "|")
	return ExchangeTrait{id, strings.TrimSpace(summary), strings.TrimSpace(fix), rows}
}

// Effect returns what the trait does to a client when it shows at a step.
func (t ExchangeTrait) Effect(r *Record, step string) check.Effect {
	for steps, effect := range t.cells(r) {
		if slices.Contains(steps, step) {
			return effect
		}
	}
	return check.Unknown
}

// OnStdio returns the record under which the table has the client's cells for stdio.
// That is a column of its own if what was seen over HTTP says nothing of stdio.
func (r *Record) OnStdio() *Record {
	if !r.OwnStdio {
		return r
	}
	return &Record{Name: r.Name + "/stdio", Modern: r.Modern}
}

// exchangeLosses returns a reaction for each row of the table that loses a client the server.
func (r *Record) exchangeLosses() []Reaction {
	var losses []Reaction
	_, blocks, _ := strings.Cut(exchangeTable, "\ncolumns: ")
	for _, block := range strings.Split(blocks, "\n\n")[1:] {
		id, _, _ := strings.Cut(block, " |")
		trait := FindExchangeTrait(id)
		for steps, effect := range trait.cells(r) {
			if effect == check.ServerLost {
				summary := "At " + strings.Join(steps, ", ") + ": " + trait.Summary
				row := id + "@" + steps[0] // its fixture has the same name
				losses = append(losses, Reaction{Trait: Trait{row, summary, row}, Effect: effect})
			}
		}
	}
	if r.OwnStdio {
		for i := range losses {
			losses[i].Over = OverHTTP
		}
		for _, loss := range r.OnStdio().exchangeLosses() {
			loss.Over = OverStdio
			losses = append(losses, loss)
		}
	}
	return losses
}

// cellEffects reads a cell of the table. Any other cell is unknown.
var cellEffects = map[byte]check.Effect{'.': check.Works, 'x': check.ServerLost}

// cells yields the steps of each row, with the client's cell.
func (t ExchangeTrait) cells(r *Record) iter.Seq2[[]string, check.Effect] {
	return func(yield func([]string, check.Effect) bool) {
		column := slices.Index(exchangeColumns(), r.Name)
		for row := range strings.Lines(t.rows) {
			words := strings.Fields(row)
			if column < 0 || cellEffects[words[0][column]] == "" {
				continue
			}
			if !yield(words[1:], cellEffects[words[0][column]]) {
				return
			}
		}
	}
}

// exchangeColumns is asked for every client and trait of every target, so it is read once.
var exchangeColumns = sync.OnceValue(func() []string {
	_, rest, _ := strings.Cut(exchangeTable, "\ncolumns: ")
	names, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(names)
})
