package pin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

func marshal(t failer, snapshot Snapshot) string {
	var file File
	set(t, &file, "https://mcp.example/mcp", snapshot)
	return text(t, &file)
}

func set(t failer, file *File, name string, snapshot Snapshot) {
	if err := file.Set(name, snapshot); err != nil {
		t.Fatalf("%v", err)
	}
}

func text(t failer, file *File) string {
	var out strings.Builder
	if err := file.write(&out); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

func load(t *testing.T, content string) (*File, error) {
	path := filepath.Join(t.TempDir(), "mcp.pin.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	file := new(File)
	t.Cleanup(file.Close)
	return file, file.Load(path)
}

const sample = `"instructions":"Search first.\nThen read.","prompts":[{"name":"summary","arguments":[{"name":"topic","required":true},{"name":"length"}]}],
	"tools":[{"name":"search","description":"Finds <notes> in a café\udb40\udc49","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object",
	"required":["sort","q"],"properties":{"sort":{"enum":["top","new"]},"q":{"type":"string","maxLength":1e2,"examples":["b\\","a\""]}}}},
	{"name":"now","inputSchema":{"type":"object","properties":{}}}]`

func TestTheFormatIsStable(t *testing.T) {
	testenv.Golden(t, filepath.Join("testdata", "v1.pin.json"), marshal(t, Snapshot{anyEra: capture(listingOf(t, sample))}))
	both := bothEras(t, sample+`,"templates":[{"name":"day","uriTemplate":"note://{day}"}]`,
		strings.NewReplacer("Then read", "Read", `"now"`, `"poll"`).Replace(sample))
	testenv.Golden(t, filepath.Join("testdata", "eras.pin.json"), marshal(t, both))
}

// bothSizes runs a test on a file that is held in memory, and on one that is not.
func bothSizes(t *testing.T, test func(*testing.T)) {
	t.Run("small", test)
	defer func(usual int64) { maxHeld = usual }(maxHeld)
	maxHeld = 1
	t.Run("large", test)
}

func TestAFileReadsBackAsItWasWritten(t *testing.T) { bothSizes(t, readsBack) }

func readsBack(t *testing.T) {
	var file File
	defer file.Close()
	set(t, &file, "eras", bothEras(t, sample, tool(`"title":"Older"`)))
	set(t, &file, "sample", server(t, sample))
	set(t, &file, "deep", server(t, parameter(strings.Repeat(`{"properties":{"a":`, 60)+"{}"+strings.Repeat("}}", 60))))
	for _, e := range edits {
		set(t, &file, e.name, server(t, e.after))
	}
	written := text(t, &file)
	for _, saved := range []string{written, "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n")} {
		loaded, err := load(t, saved)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(loaded.Names(), file.Names()) || text(t, loaded) != written {
			t.Error("the file changed")
		}
		for _, name := range file.Names() {
			before, _ := file.Get(name)
			if after, err := loaded.Get(name); err != nil || after.marshal() != before.marshal() || len(findingsOf(after, before)) > 0 {
				t.Errorf("%s changed", name)
			}
		}
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	if err := new(File).Load(filepath.Join(t.TempDir(), "none.json")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing: got %v", err)
	}
	good := marshal(t, server(t, sample))
	const empty = `{"tools":[],"prompts":[]}`
	for content, want := range map[string]string{
		"":                   "damaged: it is empty",
		good[:len(good)/2]:   "damaged: the JSON ends early",
		`{"mcpServers":{}}`:  "not a pin file",
		`{"pinVersion":"1"}`: "not a pin file",
		`{"pinVersion":2}`:   "version 2, which is newer",
		`{"pinVersion":1}`:   `"targets" is missing`,
		"{\n<<<<<<< HEAD\n}": "merge conflict",
		strings.Replace(good, `"tools"`, `"tool"`, 1):                      `"tools" is missing`,
		strings.Replace(good, `"name": "now"`, `"id": 1`, 1):               "tools[0] has no name",
		`{"pinVersion":1,"targets":{"a":{"instructions":1}}}`:              `"instructions" is a number`,
		`{"pinVersion":1,"targets":{"a":` + empty + `,"a":` + empty + `}}`: "twice",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mcp.pin.json") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestADamagedLargeFileIsRefused(t *testing.T) {
	good := marshal(t, server(t, sample))
	bothSizes(t, func(t *testing.T) {
		for _, content := range []string{good[:len(good)/2], good[:len(good)-3], strings.Replace(good, "[", "<", 1)} {
			if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("got %v", err)
			}
		}
	})
}

func TestATargetPastTheLimitIsRefusedByName(t *testing.T) {
	err := new(File).decode(strings.NewReader(`{"pinVersion":1,"targets":{"a":"` + strings.Repeat("a", maxTarget+1<<16)))
	if err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(marshal(f, server(f, sample)))
	f.Add(marshal(f, server(f, input(tree))))
	f.Fuzz(func(t *testing.T, content string) {
		file, again := new(File), new(File)
		if file.parse([]byte(content)) != nil {
			return
		}
		once := text(t, file)
		if err := again.parse([]byte(once)); err != nil || text(t, again) != once {
			t.Errorf("%s does not read back: %v", once, err)
		}
	})
}
