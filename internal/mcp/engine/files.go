package engine

import (
	"github.com/dryfit/dryfit/internal/sys"
)

// Files returns the paths that the target's command may name, whether or not it is started,
// so that no output replaces one.
func (t Target) Files() []string {
	switch {
	case t.entry != nil:
		return t.entry.Files()
	case t.command != nil:
		return sys.CommandFiles(t.command.Program, t.command.Args, t.command.Dir)
	}
	return nil
}
