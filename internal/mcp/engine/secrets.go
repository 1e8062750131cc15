package engine

import (
	"os"

	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

// Secrets returns what the target is given and no output may repeat.
func (t Target) Secrets() secret.Set {
	known := t.credential.HideIn(secret.Set{})
	switch {
	case t.address != nil:
		return known.WithURL(t.address)
	case t.command != nil:
		given := known.WithArguments(t.command.Args).WithArguments(t.command.Env)
		return given.WithInherited(os.Environ())
	}
	return known
}
