package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

const (
	tablePath = "internal/clients/exchange.txt"
	// anyTrait marks the steps that a client never takes.
	anyTrait = "any"
)

// place is the position of a cell in the table.
type place struct{ client, trait, step string }

// tableCell returns a cell of the table that is built in.
func tableCell(client *clients.Record, c mock.Case) byte {
	return symbolOf(clients.FindExchangeTrait(c.Trait).Effect(columnOf(client, c), c.Step))
}

func symbolOf(effect check.Effect) byte {
	return map[check.Effect]byte{check.Works: '.', check.ServerLost: 'x', check.Unknown: '?'}[effect]
}

func cellOf(c mock.Case, seen sighting) byte {
	if c.Trait == anyTrait && seen.took(c.Step) {
		return '?'
	}
	return symbolOf(seen.effect)
}

// reaches reports whether a client gets as far as a case's trait.
func reaches(client *clients.Record, c mock.Case) bool {
	switch {
	case c.Challenge != "":
		return logsIn(client)
	case c.Modern == "only", c.Step == "discover":
		return client.SpeaksModern(c.Way != mock.Line)
	case c.Way == mock.Old && c.Trait != "old-transport":
		return client.CLI == nil || cliSetups[client.Name].oldType != ""
	}
	return true
}

// writeTable measures the chosen cases and rewrites their cells. It keeps all others.
func writeTable(ctx context.Context, opts options, all, chosen []mock.Case) error {
	cells := map[place]byte{}
	for _, name := range opts.clients {
		client := clients.Find(name)
		// A row is measured whole, since its neighbours must agree.
		cases := slices.DeleteFunc(withStdioTwins(slices.Clone(all), name), func(c mock.Case) bool {
			isInRow := func(other mock.Case) bool { return other.Trait == c.Trait && other.Step == c.Step }
			return c.Trait == "" || !reaches(client, c) || !slices.ContainsFunc(chosen, isInRow)
		})
		isInTable := func(i int, _ sighting) bool { return tableCell(client, cases[i]) == 'x' }
		seen, err := sight(ctx, client, cases, opts, isInTable)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for i, c := range cases {
			at, cell := place{columnOf(client, c).Name, c.Trait, c.Step}, cellOf(c, seen[i])
			if earlier, ok := cells[at]; ok && earlier != cell && !slices.Contains(c.Varies, name) {
				fmt.Printf("  %s: %s disagrees with a neighbour: %s\n", name, c.ID, seen[i])
				cell = '?'
			}
			if slices.Contains(c.Varies, name) {
				cell = '?'
			}
			cells[at] = cell
			opts.logf("  %s %s: %s\n", name, c.ID, seen[i])
			opts.logRequests(c, seen[i].log)
		}
		if err := saveTable(all, cells); err != nil {
			return err
		}
		fmt.Printf("%s: %d exchanges are written to %s\n", name, len(cases), tablePath)
	}
	return nil
}

func measuredClients() []*clients.Record {
	return slices.DeleteFunc(clients.Judged(), func(r *clients.Record) bool { return r.Evidence != clients.Measured })
}

// saveTable writes a block for each trait, in the order of the fixtures.
func saveTable(all []mock.Case, cells map[place]byte) error {
	old, err := os.ReadFile(tablePath)
	if err != nil {
		return err
	}
	measured := tableColumns()
	preamble, _, _ := strings.Cut(string(old), "columns: ")
	var text strings.Builder
	text.WriteString(preamble + "columns: " + strings.Join(clients.Names(measured), " ") + "\n")
	written := map[string]bool{"": true}
	for _, c := range all {
		if written[c.Trait] {
			continue
		}
		written[c.Trait] = true
		_, rest, _ := strings.Cut(string(old), "\n"+c.Trait+" |")
		words, _, _ := strings.Cut(rest, "\n")
		fmt.Fprintf(&text, "\n%s |%s\n%s", c.Trait, words, rowsOf(c.Trait, all, measured, cells))
	}
	return os.WriteFile(tablePath, []byte(text.String()), 0o644)
}

// rowsOf returns the lines of one trait. Steps with the same cells share a line.
func rowsOf(trait string, all []mock.Case, measured []*clients.Record, cells map[place]byte) string {
	var order []string
	steps := map[string][]string{}
	for _, c := range all {
		if c.Trait != trait {
			continue
		}
		row := make([]byte, len(measured))
		for i, client := range measured {
			cell, isNew := cells[place{client.Name, trait, c.Step}]
			if row[i] = cell; !isNew {
				row[i] = symbolOf(clients.FindExchangeTrait(trait).Effect(client, c.Step))
			}
		}
		key := string(row)
		if steps[key] == nil {
			order = append(order, key)
		}
		if !slices.Contains(steps[key], c.Step) {
			steps[key] = append(steps[key], c.Step)
		}
	}
	var rows strings.Builder
	for _, key := range order {
		fmt.Fprintf(&rows, "  %s %s\n", key, strings.Join(steps[key], " "))
	}
	return rows.String()
}
