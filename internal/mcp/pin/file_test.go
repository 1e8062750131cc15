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
	file.Set("https://mcp.example/mcp", snapshot)
	return text(t, &file)
}

func text(t failer, file *File) string {
	data, err := file.Marshal()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data)
}

func load(t *testing.T, content string) (*File, error) {
	path := filepath.Join(t.TempDir(), "mcp.pin.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

const sample = `"instructions":"Search first.\nThen read.","prompts":[{"name":"summary","arguments":[{"name":"topic","required":true},{"name":"length"}]}],
	"tools":[{"name":"search","description":"Finds <notes> in a café\udb40\udc49","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object",
	"required":["sort","q"],"properties":{"sort":{"enum":["top","new"]},"q":{"type":"string","maxLength":1e2,"examples":["b\\","a\""]}}}},
	{"name":"now","inputSchema":{"type":"object","properties":{}}}]`

func TestTheFormatIsStable(t *testing.T) {
	testenv.Golden(t, filepath.Join("testdata", "v1.pin.json"), marshal(t, server(t, sample)))
}

func TestAFileReadsBackAsItWasWritten(t *testing.T) {
	var file File
	file.Set("sample", server(t, sample))
	file.Set("deep", server(t, parameter(strings.Repeat(`{"properties":{"a":`, 60)+"{}"+strings.Repeat("}}", 60))))
	for _, e := range edits {
		file.Set(e.name, server(t, e.after))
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
			if after, found := loaded.Get(name); !found || len(findingsOf(after, before)) > 0 {
				t.Errorf("%s changed", name)
			}
		}
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	if _, err := Load(filepath.Join(t.TempDir(), "none.json")); !errors.Is(err, fs.ErrNotExist) {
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

func FuzzParse(f *testing.F) {
	f.Add(marshal(f, server(f, sample)))
	f.Add(marshal(f, server(f, input(tree))))
	f.Fuzz(func(t *testing.T, content string) {
		file, err := parse([]byte(content))
		if err != nil {
			return
		}
		once := text(t, file)
		again, err := parse([]byte(once))
		if err != nil || text(t, again) != once {
			t.Errorf("%s does not read back: %v", once, err)
		}
	})
}
