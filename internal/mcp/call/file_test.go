package call

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func readText(t *testing.T, text string) ([]Call, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "calls.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadFile(path)
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	calls, err := readText(t, "\ufeff// tides\r\n{\"version\": 1, \"calls\": [\r\n"+
		`{"tool": "gauge", "args": {"port": "Brest", /* north */ "day": 1.0,}, "expectError": true},`+
		`{"tool": "reset", "allowWrites": true},]}`)
	var got []string
	for _, c := range calls {
		got = append(got, fmt.Sprint(c.Tool, strings.Fields(string(c.Args)), c.AllowWrites, c.ExpectError))
	}
	if want := `[gauge[{"port": "Brest", "day": 1.0 }] false true reset[{}] true false]`; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestTheReaderAndTheSchemaRefuseTheSame(t *testing.T) {
	editors := jsonschema.NewCompiler().MustCompile("calls.schema.json")
	with := func(calls string) string { return `{"version": 1, "calls": [` + calls + `]}` }
	for text, want := range map[string]string{
		with(`{"tool": "a", "args": {}, "allowWrites": false, "expectError": true}`): "",
		`{"$schema": "calls.schema.json", "version": 1, "calls": [{"tool": "a"}]}`:   "",

		`[]`:                            "it is an array",
		`{"calls": [{"tool": "a"}]}`:    `"version" is missing`,
		`{"version": 2, "cases": []}`:   "upgrade dryfit",
		`{"version": 0, "calls": []}`:   "version must be 1",
		`{"version": "1", "calls": []}`: "version is a string",
		with(""):                        "no call",
		with(`"a"`):                     "call 1: it is a string",
		with(`{"args": {}}`):            `"tool" is missing`,

		with(`{"tool": "a"}, {"tool": "a", "arguments": {}}`):        `call 2: the key "arguments" is unknown; the keys there are tool, args`,
		with(`{"tool": "a", "args": "{}"}`):                          "args is a string, and must be an object",
		with(`{"tool": "a", "allowWrites": "yes"}`):                  "allowWrites is a string",
		with(strings.Repeat(`{"tool": "a"},`, 1000) + `{"tool":""}`): "over the limit of 1,000",
	} {
		_, err := readText(t, text)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
		if err := editors.Validate(asJSON(text).Decode()); (err == nil) != (want == "") {
			t.Errorf("%.80s: the schema says %v", text, err)
		}
	}
	if _, err := readText(t, with(`{"tool": "a", "tool": "b"}`)); !strings.Contains(fmt.Sprint(err), "given twice") {
		t.Error(err)
	}
}
