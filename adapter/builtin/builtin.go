// Package builtin holds the adapters that come with dryfit, and reads manifests:
// adapters that are a JSON file with no code. Both are data for one template
// engine.
//
// A template is a list of arguments in which {prompt}, {root}, {agent} and {lang}
// are replaced in one pass. The configured arguments go before the prompt.
package builtin

import (
	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

// All returns the built-in adapters, in the order of [adapter.ReservedIDs].
func All() []adapter.Descriptor { return contract.Builtins() }

// Lookup returns the built-in adapter with an id.
func Lookup(id string) (adapter.Descriptor, bool) { return contract.LookupBuiltin(id) }

// LoadManifest reads the adapter that a JSON file describes. The file may hold
// comments, trailing commas and a byte order mark. A command that is a relative
// path starts from the file's folder. An error is an [*adapter.Error].
func LoadManifest(path string) (adapter.Descriptor, error) { return contract.LoadManifest(path) }
