package kit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
	"github.com/dryfit/dryfit/internal/testenv"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

func manifest(t *testing.T, id string) string {
	t.Helper()
	return write(t, filepath.Join(testenv.TempDir(t), id+".json"), `{"contractVersion": 1, "id": "`+id+`", "command": "my", "session": {"args": []}}`)
}

// isolate gives the test its own configuration file, and returns the path.
func isolate(t *testing.T) string {
	t.Helper()
	testenv.IsolateHome(t)
	config, err := ReadConfig()
	if err != nil {
		t.Fatal(err)
	}
	return config.Path
}

func register(t *testing.T, path string) {
	t.Helper()
	if _, _, err := Register(t.Context(), path, false); err != nil {
		t.Fatal(err)
	}
}

type refusal struct {
	code result.Code
	says string
}

func requireError(t *testing.T, err error, code result.Code, says string) {
	t.Helper()
	var coded interface{ ErrorCode() string }
	if !errors.As(err, &coded) || coded.ErrorCode() != string(code) || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %s with %q", err, code, says)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	file, taken, dir := isolate(t), manifest(t, "taken"), testenv.TempDir(t)
	register(t, taken)
	before, _ := os.ReadFile(file)
	linked, hard := manifest(t, "linked"), filepath.Join(dir, "hard.json")
	if err := os.Link(manifest(t, "hard"), hard); err != nil {
		t.Fatal(err)
	}
	refusals := map[string]refusal{
		hard:                                     {result.UntrustedPath, "hard link"},
		dir:                                      {result.UntrustedPath, "folder"},
		"https://example.com/a.mjs":              {result.UntrustedPath, "URL"},
		"file://" + linked:                       {result.UntrustedPath, "URL"},
		write(t, filepath.Join(dir, "a.ts"), ""): {result.UntrustedPath, "--exec"},
		filepath.Join(dir, "none.json"):          {result.AdapterNotFound, "does not exist"},
		taken:                                    {result.AlreadyRegistered, taken},
		manifest(t, "taken"):                     {"INVALID_ADAPTER_CONFIG", "already registered"},
		manifest(t, "codex-cli"):                 {"INVALID_ADAPTER_CONFIG", "reserved"},
	}
	if errors.Join(os.Symlink(linked, filepath.Join(dir, "link.json")), os.Symlink(filepath.Dir(linked), filepath.Join(dir, "parent"))) == nil {
		refusals[filepath.Join(dir, "link.json")] = refusal{result.UntrustedPath, "use the real path: " + linked}
		refusals[filepath.Join(dir, "parent", "linked.json")] = refusal{result.UntrustedPath, "use the real path: " + linked}
	}
	for path, want := range refusals {
		_, _, err := Register(t.Context(), path, false)
		requireError(t, err, want.code, want.says)
	}
	_, _, err := Remove(t.Context(), linked)
	requireError(t, err, result.AdapterNotFound, "not a registered path")
	if after, _ := os.ReadFile(file); string(after) != string(before) {
		t.Errorf("the file became %s", after)
	}
}

func TestABrokenAdapterBlocksNoOther(t *testing.T) {
	isolate(t)
	deleted, relinked, good, renamed := manifest(t, "deleted"), manifest(t, "relinked"), manifest(t, "good"), manifest(t, "renamed")
	for _, path := range []string{deleted, relinked, good, renamed} {
		register(t, path)
	}
	text, _ := os.ReadFile(good)
	if err := errors.Join(os.Remove(deleted), os.Link(relinked, relinked+".other"), os.WriteFile(renamed, text, 0o600)); err != nil {
		t.Fatal(err)
	}
	config, _ := ReadConfig()
	listings := Describe(t.Context(), config.Adapters)
	requireError(t, listings[0].Err, result.AdapterNotFound, "does not exist")
	requireError(t, listings[1].Err, result.UntrustedPath, "hard link")
	requireError(t, listings[3].Err, "INVALID_ADAPTER_CONFIG", "already registered")
	_, err := Load(t.Context(), "relinked", 0)
	requireError(t, err, result.AdapterNotFound, "hard link")
	if loaded, err := Load(t.Context(), "good", 0); err != nil || loaded.Path != good || listings[2].Definition.ID != "good" {
		t.Errorf("got %+v, %v", loaded, err)
	}
	register(t, manifest(t, "another"))
	t.Chdir(filepath.Dir(deleted))
	if removed, config, err := Remove(t.Context(), "deleted.json"); err != nil || removed != deleted || len(config.Adapters) != 4 {
		t.Errorf("removed %s: %v", removed, err)
	}
}

func TestLoadDoesNotWaitForAHungAdapter(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the hung adapter is a shell script")
	}
	hung := write(t, filepath.Join(testenv.TempDir(t), "hung"), "#!/bin/sh\nexec sleep 7200\n")
	write(t, isolate(t), fmt.Sprintf(`{"version": 1, "adapters": [{"path": %q, "exec": true}, %q]}`, hung, manifest(t, "good")))
	if _, err := Load(t.Context(), "good", time.Hour); err != nil {
		t.Error(err)
	}
}

func TestConcurrentRegistrations(t *testing.T) {
	isolate(t)
	var running sync.WaitGroup
	for i := range 16 {
		path := manifest(t, fmt.Sprint("cli-", i/2))
		running.Go(func() { _, _, _ = Register(t.Context(), path, false) }) // one of each pair must lose
	}
	running.Wait()
	config, err := ReadConfig()
	if err != nil {
		t.Fatal(err)
	}
	listings := Describe(t.Context(), config.Adapters)
	if len(listings) != 8 || slices.ContainsFunc(listings, func(l Listing) bool { return l.Err != nil }) {
		t.Errorf("got %+v", listings)
	}
}

var damaged = map[string]string{
	``:                                        "empty",
	`[]`:                                      "must be an object",
	`{"version": 1, "adapters": [`:            "line",
	`{"version": 2, "adapters": {}}`:          "newer dryfit",
	`{"adapters": []}`:                        "version: is missing",
	`{"version": 1, "adapters": "a.json"}`:    "must be an array",
	`{"version": 1, "adapters": [7]}`:         "adapters[0]: is a number",
	`{"version": 1, "a": 1, "a": 2}`:          "twice",
	`{"version": 1, "agents": {"dev": "my"}}`: "agents.dev: is a string",
	`{"version": 1, "agents": {"dev": {"args": "-x"}}}`: "agents.dev.args",
}

func TestADamagedFileIsNamedAndKept(t *testing.T) {
	file := isolate(t)
	for text, says := range damaged {
		write(t, file, text)
		_, _, err := Register(t.Context(), manifest(t, "good"), false)
		requireError(t, err, result.BadUserConfig, says)
		requireError(t, err, result.BadUserConfig, file)
		if after, _ := os.ReadFile(file); string(after) != text {
			t.Errorf("%s became %s", text, after)
		}
		if _, err := Load(t.Context(), "codex-cli", 0); err != nil {
			t.Errorf("a built-in needs the file: %v", err)
		}
	}
}

const handWritten = "\ufeff// mine\r\n" + `{"version": 1, "big": 12345678901234567890, "adapters": null,
  "agents": {"dev": {"command": "old", "args": ["x"], "note": "<keep>"}, /* more to come */},} // end`

func TestUpdateKeepsWhatItDoesNotKnow(t *testing.T) {
	file := write(t, isolate(t), handWritten)
	register(t, manifest(t, "good"))
	config, err := UpdateConfig(t.Context(), func(c *Config) error {
		return errors.Join(c.SetAgent("dev", Agent{Command: "new"}), c.SetAgent("a/b", Agent{Args: []string{}}))
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if dev := config.Agents["dev"]; dev.Command != "new" || dev.Args != nil || config.Agents["a/b"].Args == nil || len(config.Adapters) != 1 {
		t.Errorf("got %+v", config)
	}
	text, _ := os.ReadFile(file)
	for _, kept := range []string{"// mine", "12345678901234567890", `"<keep>"`, "more to come", "// end", `"new"`} {
		if !strings.Contains(string(text), kept) {
			t.Errorf("%s is not in %s", kept, text)
		}
	}
}

func TestAFailedCommitRollsBack(t *testing.T) {
	file, failure := isolate(t), errors.New("the project cannot be written")
	for _, before := range []string{"", handWritten} {
		if before != "" {
			write(t, file, before)
		}
		_, err := UpdateConfig(t.Context(), func(c *Config) error { return c.SetAgent("dev", Agent{Command: "new"}) }, func() error {
			if config, _ := ReadConfig(); config.Agents["dev"].Command != "new" {
				t.Error("commit ran before the write")
			}
			return failure
		})
		if after, readErr := os.ReadFile(file); !errors.Is(err, failure) || string(after) != before || (readErr == nil) != (before != "") {
			t.Errorf("got %v, and the file %q", err, after)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for text := range damaged {
		f.Add(text)
	}
	f.Add(emptyConfig)
	f.Add(strings.TrimPrefix(handWritten, "\ufeff"))
	f.Fuzz(func(t *testing.T, text string) {
		var config Config
		if config.parse(sys.WithLineFeeds([]byte(text))) != nil {
			return
		}
		before := slices.Clone(config.Adapters)
		added := Entry{"/a", true}
		err := errors.Join(config.addEntry(added), config.SetAgent("dev", Agent{Command: "new"}))
		if err == nil && (!slices.Equal(config.Adapters, append(before, added)) || config.Agents["dev"].Command != "new") {
			t.Errorf("got %s", config.text)
		}
	})
}
