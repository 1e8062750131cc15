package results

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/testenv"
)

func load(t *testing.T) ([]shape, table) {
	t.Helper()
	shapes, err := readShapes(filepath.Join(testenv.Root(t), fixtures), regexp.MustCompile(""))
	if err != nil {
		t.Fatal(err)
	}
	measured, err := readTable(testenv.Root(t))
	if err != nil {
		t.Fatal(err)
	}
	return shapes, measured
}

func TestDryfitSaysWhatTheRealClientsDid(t *testing.T) {
	shapes, measured := load(t)
	said, err := predict(t.Context(), shapes, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	unknown := 0
	for _, s := range shapes {
		for _, client := range clients.Judged() {
			at := cell{s.Name, client.Name}
			if s.isFor(client) && (measured[at] == "" || !agree(said[at], measured[at])) {
				t.Errorf("%s in %s: dryfit says %s, and %q was measured", s.Name, client.Name, said[at], measured[at])
			}
			if s.isFor(client) && said[at] == check.Unknown {
				unknown++
			}
		}
	}
	t.Logf("%d shapes, %d cells, %d unknown", len(shapes), len(measured), unknown)
	if unknown*20 > len(measured) { // since unknown agrees with anything
		t.Errorf("%d of %d cells are unknown", unknown, len(measured))
	}
}

func TestEachReactionShowsInItsFixture(t *testing.T) {
	shapes, measured := load(t)
	for _, client := range clients.Judged() {
		for _, reaction := range client.Result {
			name := reaction.FixtureName()
			if reaction.Only == clients.ModernEra || strings.HasPrefix(name, "eras/") {
				name += modernSuffix
			}
			if !slices.ContainsFunc(shapes, func(s shape) bool { return s.Name == name && s.isFor(client) }) {
				t.Errorf("%s is not given %s, the fixture of %s", client.Name, name, reaction.Trait.ID)
			} else if seen := measured[cell{name, client.Name}]; !agree(reaction.Effect, seen) {
				t.Errorf("%s: %s has the effect %s, and its fixture %s had %s", client.Name, reaction.Trait.ID, reaction.Effect, name, seen)
			}
		}
	}
}
