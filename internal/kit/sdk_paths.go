package kit

import (
	"cmp"
	"errors"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

// dryfit names a fault after the method that showed it, as in resolveLaunch.args.
// Tests written for the JavaScript kit expect the name of the value: launch.args.
var valueNames = map[string]string{
	"detect": "detection", "validateConfiguration": "configuration", "resolveLaunch": "launch", "resolveSessionLaunch": "launch",
}

func authorsPath(path string) string {
	first, rest, nested := strings.Cut(path, ".")
	switch {
	case path == "descriptor":
		return "adapter"
	case first == "descriptor":
		return rest
	case nested:
		return cmp.Or(valueNames[first], first) + "." + rest
	}
	return path
}

// forAuthors returns err with the path that the JavaScript kit would give it.
func forAuthors(err error) *adapter.Error {
	fault := *withMember(err)
	fault.Path = authorsPath(fault.Path)
	return &fault
}

// withMember returns err with the unknown key or the missing method in its path.
func withMember(err error) *adapter.Error {
	fault := *asFault(err)
	if unknown, ok := errors.AsType[contract.UnknownKey](err); ok {
		if fault.Path == "descriptor" {
			fault.Path = "adapter"
		}
		fault.Path += "." + string(unknown)
	}
	if missing, ok := errors.AsType[*contract.MissingMethods](err); ok {
		fault.Path = "instance." + missing.Names[0]
	}
	return &fault
}
