package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const wheelMetadata = `Metadata-Version: 2.4
Name: dryfit
Version: %s
Summary: Checks MCP servers, coding-agent adapters and agent boards, with no side effects
License-Expression: MIT
License-File: LICENSE
`

// pythonVersion spells a version as PEP 440 asks, which has no snapshots and no dash.
func pythonVersion(version string) string {
	return strings.NewReplacer(
		"-snapshot.", ".dev0+", "-alpha.", "a", "-beta.", "b", "-rc.", "rc",
	).Replace(version)
}

// packWheel writes a wheel that holds no Python. An installer copies what is in its
// scripts folder to a folder on PATH.
func (r release) packWheel(stage string, target platform) error {
	version := pythonVersion(r.version)
	format := []byte("Wheel-Version: 1.0\nGenerator: dryfit\nRoot-Is-Purelib: false\n")
	for tag := range strings.FieldsSeq(platforms[target].wheelTags) {
		format = fmt.Appendf(format, "Tag: py3-none-%s\n", tag)
	}
	prefix := filepath.Join(stage, "dryfit-"+version)
	info, wheels := prefix+".dist-info", filepath.Join(r.dist, "wheels")
	err := errors.Join(
		copyInto(filepath.Join(prefix+".data", "scripts"), 0o755, r.binaries[target]...),
		copyInto(filepath.Join(info, "licenses"), 0o644, filepath.Join(r.root, "LICENSE")),
		writeFile(filepath.Join(info, "METADATA"), fmt.Appendf(nil, wheelMetadata, version), 0o644),
		writeFile(filepath.Join(info, "WHEEL"), format, 0o644),
		os.MkdirAll(wheels, 0o755))
	if err != nil {
		return err
	}
	return run(exec.Command("wheel", "pack", stage, "--dest-dir", wheels))
}
