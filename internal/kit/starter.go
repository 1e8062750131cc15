package kit

import (
	_ "embed"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

const placeholderID = "my-cli"

var (
	//go:embed starter.json
	starterManifest string
	//go:embed starter.mjs
	starterModule string
)

// Starter returns the starter for a file, and its id, which comes from the file's
// name where that makes a good one. ok is false for an unknown extension.
func Starter(path string) (text, id string, ok bool) {
	extension := filepath.Ext(path)
	switch strings.ToLower(extension) {
	case ".json":
		text = starterManifest
	case ".mjs", ".js": // the host takes a .js file for an ES module by its syntax
		text = starterModule
	case ".cjs":
		text = strings.NewReplacer(
			"import { spawnSync } from 'node:child_process';",
			"const { spawnSync } = require('node:child_process');",
			"export default", "module.exports =",
		).Replace(starterModule)
	default:
		return "", "", false
	}
	id = idFrom(strings.TrimSuffix(filepath.Base(path), extension))
	return strings.ReplaceAll(text, placeholderID, id), id, true
}

func idFrom(name string) string {
	id := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(name), "-"), "-")
	definition := contract.Builtins()[0].Definition() // any valid one serves to try the id
	definition.ID = id
	descriptor, err := adapter.Define(definition)
	if err != nil || descriptor.CheckIdentity([]string{"adapter", "index"}, false) != nil {
		return placeholderID
	}
	return id
}
