package contract

import (
	"slices"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/clients"
)

// genericCLI is the one built-in adapter that belongs to no client.
var genericCLI = cli{
	id: "generic-cli", generic: true,
	oneShot: template{"--", "{prompt}"},
	session: template{},
}

// Builtins returns the built-in adapters, in the order of [adapter.ReservedIDs].
func Builtins() []adapter.Descriptor {
	var all []adapter.Descriptor
	for _, id := range adapter.ReservedIDs() {
		descriptor, _ := LookupBuiltin(id)
		all = append(all, descriptor)
	}
	return all
}

// LookupBuiltin returns the built-in adapter with an id.
func LookupBuiltin(id string) (adapter.Descriptor, bool) {
	if id == genericCLI.id {
		return adapter.MustDefine(genericCLI.definition()), true
	}
	r := builtinRecord(id)
	if r == nil {
		return adapter.Descriptor{}, false
	}
	c := cli{
		id: id, command: r.Package.Program,
		oneShot: r.Adapter.OneShot, stdin: r.Adapter.Stdin, session: r.Adapter.Session,
	}
	if r.CLI != nil {
		c.offline = r.CLI.Offline
	}
	return adapter.MustDefine(c.definition()), true
}

// builtinRecord returns the client whose built-in adapter has an id, or nil.
func builtinRecord(id string) *clients.Record {
	if r := clients.Find(id); r != nil && r.Name == id && r.Adapter != nil {
		return r
	}
	return nil
}

// BuiltinDialogs returns the patterns of a built-in adapter, by its id.
func BuiltinDialogs(id string) []string {
	if r := builtinRecord(id); r != nil {
		return slices.Clone(r.Adapter.Dialogs)
	}
	return nil
}

// Restarts reports whether a built-in's CLI starts again once its trust dialog is answered.
func Restarts(id string) bool {
	r := builtinRecord(id)
	return r != nil && r.Adapter.Restarts
}
