package contract

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/sys"
)

const head = `{"contractVersion": 1, "id": "my-cli", "command": "my", `

// manifests maps a manifest to what its error says, or to "" if it is right.
var manifests = map[string]string{
	head + `"oneShot": {"args": ["{prompt}", "{\"a\": 1}"]}}`:       "",
	head + `"oneShot": {"stdinArgs": []}, "versionArgs": []}`:       "",
	head + `"session": {}, "$schema": "x"}`:                         "",
	"\ufeff// mine\r\n" + head + `"session": {"args": [],},} // ok`: "",

	`[]`:                                      "is an array, and must be an object",
	`{"contractVersion": 2, "new": true}`:     "supports only version 1",
	`{"contractVersion": "1"}`:                "contractVersion: is a string",
	`{"contractVersion": 1, "id": "my-cli"}`:  "command: is missing",
	head + `"versionArgs": []}`:               "no launch kind",
	head + `"sesion": {}}`:                    `unknown key "sesion"`,
	head + `"OneShot": {}}`:                   `unknown key "OneShot"`,
	head + `"session": {"argv": []}}`:         `manifest.session: has the unknown key "argv"`,
	head + `"session": true}`:                 "session: is a boolean",
	head + `"oneShot": {}}`:                   "oneShot.args: is missing",
	head + `"oneShot": {"args": "{prompt}"}}`: "one string for each argument",
	head + `"oneShot": {"args": ["a", 1]}}`:   "args[1]: is a number",

	offline + `{"env": {"URL": "{modelUrl}"}, "files": {".a/b.json": "{}"}, "args": ["-x"]}}`: "",

	offline + `{"environment": {}}}`:          `offline: has the unknown key "environment"`,
	offline + `{"env": ["A=1"]}}`:             "env: is an array",
	offline + `{"env": {"A": 1}}}`:            "env.A: is a number",
	offline + `{"env": {"A": null}}}`:         "env.A: is null",
	offline + `{"env": {"A=1": ""}}}`:         "not the name of a variable",
	offline + `{"files": {"a": {}}}}`:         "files.a: is an object",
	offline + `{"files": {"a/../../b": ""}}}`: "path from the empty home",
	offline + `{"files": {"/a": ""}}}`:        "path from the empty home",
	offline + `{"files": {"~/a": ""}}}`:       "path from the empty home",
	offline + `{"files": {"C:\\a": ""}}}`:     "path from the empty home",
	offline + `{"files": {".": ""}}}`:         "path from the empty home",

	head + `"oneShot": {"stdinArgs": ["{prompt}"]}}`:                                   "goes to stdin",
	`{"contractVersion": 1, "id": "My CLI", "command": "my", "session": {"args": []}}`: "kebab-case",
	`{"contractVersion": 1, "id": "my-cli", "command": " ", "session": {"args": []}}`:  "name or the path",
}

// beyondTheSchema holds faults that only dryfit can see.
var beyondTheSchema = map[string]string{
	head + `"id": "other", "session": {"args": []}}`:   "id: is there twice",
	head + `"oneShot": {"args": ["{Prompt}"]}}`:        "write {prompt}",
	head + `"session": {"args": ["{promt}"]}}`:         "write {prompt}",
	head + `"session": {"args": ["{initialPrompt}"]}}`: "write {prompt}",
	head + `"versionArgs": ["\u0000"], "session": {}}`: "versionArgs: holds a NUL",
	head + `"session": {"args": ["\u0000"]}}`:          "NUL",
	head + `"session": `:                               "line",
	strings.Repeat(" ", maxManifest+1):                 "limit",

	offline + `{"env": {"A": "{modelURL}"}}}`:    "write {modelUrl}",
	offline + `{"args": ["\u0000"]}}`:            "args: holds a NUL",
	offline + `{"files": {"a": "", "a/b": ""}}}`: "as a file and as a folder",
	offline + `{"files": {"a": "1", "a": "2"}}}`: "twice",
}

const offline = head + `"session": {}, "offline": `

func load(t *testing.T, text, says string) (descriptor adapter.Descriptor, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "my.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	descriptor, err := LoadManifest(path)
	if fault, coded := errors.AsType[*adapter.Error](err); (says == "") != (err == nil) || err != nil && (!coded || !strings.Contains(fault.Error(), says)) {
		t.Errorf("%.200s: got %v, want %q", text, err, says)
	}
	return descriptor, path
}

func TestManifestsAndTheirSchemaAgree(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../../adapter/builtin/manifest.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		document, err := sys.ParseJSON([]byte(strings.TrimPrefix(text, "\ufeff")))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document.Decode())
	}
	for text, says := range manifests {
		load(t, text, says)
		if err := validate(text); (err == nil) != (says == "") {
			t.Errorf("%s: the schema says %v", text, err)
		}
	}
	for text, says := range beyondTheSchema {
		load(t, text, says)
	}
	for _, id := range adapter.ReservedIDs() {
		if validate(strings.Replace(head, "my-cli", id, 1)+`"session": {"args": []}}`) == nil {
			t.Errorf("the schema accepts the id %s", id)
		}
	}
}

func TestARelativeCommandStartsFromTheManifest(t *testing.T) {
	descriptor, path := load(t, `{"contractVersion": 1, "id": "my-cli", "command": "./bin/my", "session": {"args": []}}`, "")
	if want := (adapter.Capabilities{Detection: true, Configuration: true, PersistentSession: true}); descriptor.Capabilities() != want {
		t.Errorf("the capabilities are %+v", descriptor.Capabilities())
	}
	instance, _ := descriptor.Definition().Create(t.Context(), adapter.Config{})
	if got, want := instance.(*templateAdapter).command, filepath.Join(filepath.Dir(path), "bin", "my"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzManifest(f *testing.F) {
	for text := range manifests {
		f.Add([]byte(text))
	}
	self, _ := os.Executable()
	f.Fuzz(func(t *testing.T, text []byte) {
		document, err := sys.ParseJSON(text)
		if err != nil {
			return
		}
		descriptor, err := defineManifest(document, "dir")
		if err != nil {
			if _, coded := errors.AsType[*adapter.Error](err); !coded {
				t.Fatalf("%v has no code", err)
			}
			return
		}
		instance, _ := descriptor.Definition().Create(t.Context(), adapter.Config{Command: self, Args: []string{"--extra"}})
		plan, err := instance.(*templateAdapter).ResolveSessionLaunch(t.Context(), adapter.LaunchRequest{Root: "/", Agent: "x", Language: "y"})
		if err != nil || plan.InitialInputConsumed || template(plan.Args).hasPrompt() {
			t.Fatalf("without a prompt, got %+v, %v", plan, err)
		}
	})
}
