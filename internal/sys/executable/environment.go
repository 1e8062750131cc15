package executable

import (
	"runtime"
	"slices"
	"strings"
)

// Without returns an environment of NAME=value entries less the named variables.
func Without(env, names []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return sets(entry, name) })
	})
}

// sets reports whether an entry is that of a variable. Windows ignores the case of names.
func sets(entry, name string) bool {
	key, _, _ := strings.Cut(entry, "=")
	if runtime.GOOS == "windows" {
		return strings.EqualFold(key, name)
	}
	return key == name
}
