package contract

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

const maxManifest = 1 << 20

// LoadManifest reads the adapter that a JSON file describes.
func LoadManifest(path string) (adapter.Descriptor, error) {
	document, err := sys.ReadJSON(path, maxManifest)
	if err != nil {
		return adapter.Descriptor{}, adapter.Errorf(adapter.CodeInvalidConfig, "", "%w", err)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return adapter.Descriptor{}, adapter.Errorf(adapter.CodeInvalidConfig, "", "%w", err)
	}
	return defineManifest(document, dir)
}

func defineManifest(document jsondoc.Value, dir string) (adapter.Descriptor, error) {
	manifest := ReadObject(document, "manifest")
	// A later contract may have other keys, so its number is what to report.
	if version := manifest.Positive("contractVersion"); version > adapter.ContractVersion {
		return adapter.Define(adapter.Definition{ContractVersion: version})
	}
	manifest.Only("$schema", "contractVersion", "id", "command", "versionArgs", "oneShot", "session", "offline")
	manifest.Require("contractVersion", "id", "command")
	c := cli{id: manifest.String("id"), command: manifest.String("command"), versionArgs: manifest.Strings("versionArgs")}
	switch slashed := filepath.ToSlash(c.command); {
	case strings.TrimSpace(c.command) == "" || strings.Contains(c.command, "\x00"):
		manifest.Fail("command", "must be the name or the path of the program to start")
	case strings.Contains(slashed, "/") && !strings.HasPrefix(slashed, "~/") && !filepath.IsAbs(c.command):
		c.command = filepath.Join(dir, c.command)
	}
	if strings.Contains(strings.Join(c.versionArgs, ""), "\x00") {
		manifest.Fail("versionArgs", "holds a NUL character, which no process can receive")
	}
	if manifest.Has("oneShot") {
		oneShot := manifest.Object("oneShot")
		oneShot.Only("args", "stdinArgs")
		c.oneShot, c.stdin = readTemplate(oneShot, "args"), readTemplate(oneShot, "stdinArgs")
		if c.stdin == nil {
			oneShot.Require("args")
		} else if c.stdin.hasPrompt() {
			oneShot.Fail("stdinArgs", "holds {prompt}, but with these arguments the prompt goes to stdin")
		}
	}
	if manifest.Has("session") {
		session := manifest.Object("session")
		session.Only("args", "dialogs", "ready", "echo")
		_, _, err := ReadSigns(session).Compile() // only the runtime uses them
		if bad, ok := errors.AsType[*SignError](err); ok {
			session.Fail(bad.Key, "%s", bad.Problem)
		}
		c.session = append(template{}, readTemplate(session, "args")...)
	}
	if manifest.Has("offline") {
		c.offline = ReadOffline(manifest.Object("offline"))
	}
	if err := manifest.Err(); err != nil {
		return adapter.Descriptor{}, err
	}
	if c.oneShot == nil && c.stdin == nil && c.session == nil {
		return adapter.Descriptor{}, adapter.Errorf(adapter.CodeUnsupportedCapability, "manifest",
			"has no launch kind: oneShot or session is required")
	}
	return adapter.Define(c.definition())
}

func readTemplate(object Object, key string) template {
	t := template(object.Strings(key))
	if err := t.check(); err != nil {
		object.Fail(key, "%v", err)
	}
	return t
}
