// Package starter holds the adapters that `dryfit adapter init` writes.
package starter

import (
	_ "embed"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/builtin"
)

const placeholderID = "my-cli"

var (
	//go:embed starter.json
	manifest string
	//go:embed starter.mjs
	module string
)

// For returns the starter for a file, and its id, which comes from the file's
// name where that makes a good one. ok is false for an unknown extension.
func For(path string) (text, id string, ok bool) {
	extension := filepath.Ext(path)
	switch strings.ToLower(extension) {
	case ".json":
		text = manifest
	case ".mjs", ".js": // the host takes a .js file for an ES module by its syntax
		text = module
	case ".cjs":
		text = strings.NewReplacer(
			"import { spawnSync } from 'node:child_process';", "const { spawnSync } = require('node:child_process');",
			"export default", "module.exports =",
		).Replace(module)
	default:
		return "", "", false
	}
	id = idFrom(strings.TrimSuffix(filepath.Base(path), extension))
	return strings.ReplaceAll(text, placeholderID, id), id, true
}

func idFrom(name string) string {
	id := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(name), "-"), "-")
	definition := builtin.All()[0].Definition() // any valid one serves to try the id
	definition.ID = id
	if descriptor, err := adapter.Define(definition); err != nil || descriptor.CheckIdentity([]string{"adapter", "index"}, false) != nil {
		return placeholderID
	}
	return id
}
