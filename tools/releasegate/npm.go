package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// npmPlatform returns a platform as npm/programs.cjs names it, such as linux-x64.
func npmPlatform(target platform) string {
	return platforms[target].npmOS + "-" + platforms[target].npmCPU
}

// packNPM writes the package dryfit, and one with the binaries of each platform.
func (r release) packNPM(stage string) error {
	folders := []string{filepath.Join(stage, "dryfit")}
	if err := r.stageMainPackage(folders[0]); err != nil {
		return err
	}
	for target, binaries := range r.binaries {
		folder := filepath.Join(stage, npmPlatform(target))
		folders = append(folders, folder)
		err := errors.Join(
			copyInto(folder, 0o755, binaries...),
			copyInto(folder, 0o644, filepath.Join(r.root, "LICENSE")),
			writeManifest(folder, map[string]any{
				"name":            "@dryfit/" + npmPlatform(target),
				"version":         r.version,
				"description":     "The binaries of dryfit for " + npmPlatform(target),
				"license":         "MIT",
				"os":              []string{platforms[target].npmOS},
				"cpu":             []string{platforms[target].npmCPU},
				"preferUnplugged": true, // Yarn would keep them in a zip file
			}))
		if err != nil {
			return err
		}
	}
	cmd := exec.Command("npm", append([]string{"pack", "--loglevel=warn"}, folders...)...)
	cmd.Dir = filepath.Join(r.dist, "npm")
	if err := os.MkdirAll(cmd.Dir, 0o755); err != nil {
		return err
	}
	return run(cmd)
}

// stageMainPackage copies the repository's own package. Its package.json cannot name
// the platforms' packages itself, or `npm ci` would ask a registry for them.
func (r release) stageMainPackage(folder string) error {
	var manifest map[string]json.RawMessage // raw, because the order within exports has a meaning
	var listed struct{ Files []string }
	path := filepath.Join(r.root, "package.json")
	if err := errors.Join(readJSON(path, &manifest), readJSON(path, &listed)); err != nil {
		return err
	}
	for _, pattern := range append(listed.Files, "LICENSE", "README.md") {
		if filepath.Ext(pattern) == ".mts" {
			continue // the types are written afresh below
		}
		files, _ := filepath.Glob(filepath.Join(r.root, pattern))
		if err := copyInto(filepath.Join(folder, filepath.Dir(pattern)), 0o644, files...); err != nil {
			return err
		}
	}
	types := exec.Command("npm", "run", "--silent", "prepack", "--", "--outDir", filepath.Join(folder, "npm", "types"))
	types.Dir = r.root
	if err := run(types); err != nil {
		return err
	}

	// npm would ask a registry for a platform that was not built, and `npm ci` would fail.
	optional := map[string]string{}
	for target := range r.binaries {
		optional["@dryfit/"+npmPlatform(target)] = r.version
	}
	manifest["optionalDependencies"], _ = json.Marshal(optional)
	manifest["version"], _ = json.Marshal(r.version)
	for _, key := range []string{"private", "scripts", "devDependencies"} {
		delete(manifest, key)
	}
	return writeManifest(folder, manifest)
}

func writeManifest(folder string, manifest any) error {
	content, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(folder, "package.json"), append(content, '\n'), 0o644)
}
