package clients

import (
	"maps"
	"slices"
	"strings"
)

// MadeUpKey is the API key that every CLI gets.
const MadeUpKey = "dryfit-made-up-key"

// Recipe points an agent CLI at the stand-in model.
// It is the "offline" object of a manifest. In each of its values, {modelUrl}
// stands for the stand-in's origin, {home} for the empty home, and {root} for the repository.
type Recipe struct {
	// Env adds to the CLI's environment, and wins over the stage's own variables.
	Env map[string]string
	// Files holds the text of each file, by its path from the home, with slashes.
	Files map[string]string
	// Args go before the other arguments.
	Args []string
}

// With returns r with more added. A variable or a file in more replaces one of the same name.
func (r Recipe) With(more Recipe) Recipe {
	return Recipe{Env: merged(r.Env, more.Env), Files: merged(r.Files, more.Files), Args: slices.Concat(r.Args, more.Args)}
}

// Expand returns r with its placeholders filled in, in one pass.
func (r Recipe) Expand(modelURL, home, root string) Recipe {
	replacer := strings.NewReplacer("{modelUrl}", modelURL, "{home}", home, "{root}", root)
	expanded := r.With(Recipe{})
	for _, values := range []map[string]string{expanded.Env, expanded.Files} {
		for name, value := range values {
			values[name] = replacer.Replace(value)
		}
	}
	for i, arg := range expanded.Args {
		expanded.Args[i] = replacer.Replace(arg)
	}
	return expanded
}

func merged(base, more map[string]string) map[string]string {
	all := make(map[string]string, len(base)+len(more))
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}
