package engine

import (
	"slices"

	"github.com/dryfit/dryfit/internal/sys"
)

// Files returns the paths that the target's command may name, whether or not it is started,
// so that no output replaces one.
func (t Target) Files() []string {
	switch {
	case t.entry != nil && t.entry.Command != "":
		words := slices.Concat(t.entry.Args, t.entry.Env)
		return sys.CommandFiles(t.entry.Command, words, t.entry.Dir)
	case t.command != nil:
		return sys.CommandFiles(t.command.Program, t.command.Args, t.command.Dir)
	}
	return nil
}
