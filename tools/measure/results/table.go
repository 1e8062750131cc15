package results

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
)

type cell struct{ shape, client string }

// table holds an effect for each shape on each client.
type table map[cell]check.Effect

var letters = map[check.Effect]byte{"": '-', check.Works: '.', check.Changed: 'c', check.CallFails: 'F'}

const tableHead = `# What the real clients did, written by ".ci/measure -part results -write".
# A letter for each client: . works, c changed, F call fails, - not given to it.
`

// readTable returns an empty table if there is no file.
func readTable(root string) (table, error) {
	data, err := os.ReadFile(tablePath(root))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	cells := table{}
	var names []string
	for line := range strings.Lines(strings.TrimPrefix(string(data), tableHead)) {
		words := strings.Fields(line)
		if names == nil {
			names = words
			continue
		}
		if len(words) != 2 || len(words[0]) != len(names) {
			return nil, fmt.Errorf("%s has the faulty line %q", tablePath(root), line)
		}
		for effect, letter := range letters {
			for i, name := range names {
				if words[0][i] == letter && effect != "" {
					cells[cell{words[1], name}] = effect
				}
			}
		}
	}
	return cells, nil
}

// mergeInto replaces these cells in the file, and drops those of shapes that are gone.
func (t table) mergeInto(root string) error {
	all, err := readTable(root)
	if err != nil {
		return err
	}
	maps.Copy(all, t)
	shapes, err := readShapes(fixtures, regexp.MustCompile(""))
	if err != nil {
		return err
	}
	measured := slices.DeleteFunc(slices.Clone(clients.Judged()), func(c *clients.Record) bool { return c.Result == nil })
	text := fmt.Appendf(nil, "%s%s\n", tableHead, strings.Join(clients.Names(measured), " "))
	for _, s := range shapes {
		for _, client := range measured {
			var effect check.Effect
			if s.isFor(client) {
				effect = all[cell{s.Name, client.Name}]
			}
			text = append(text, letters[effect])
		}
		text = fmt.Appendf(text, " %s\n", s.Name)
	}
	return os.WriteFile(tablePath(root), text, 0o644)
}
