package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

var names = policyFileNames{Rules: []check.Rule{{ID: "a.b"}}, Clients: []string{"codex-cli"}, Directories: []string{"claude"}}

func save(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "policy.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const everyKey = `{"$schema": "s.json", "version": 1, "clients": ["codex-cli"], "directories": ["claude"], "failOn": "incompatible",
	"maxTokens": 20000, "waivers": [{"rule": "a.b", "subject": "old_*", "place": "/name", "target": "*", "reason": "Renamed", "until": "2027-03-01"}]}`

// The schema for editors must take and refuse the same files as the reader.
func TestReadAgreesWithTheSchema(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile("policy.schema.json")
	for content, want := range map[string]string{
		everyKey:                               "",
		`{"version": 1.0}`:                     "",
		`[]`:                                   "it is an array",
		`{}`:                                   `"version" is missing`,
		`{"version": 2, "later": true}`:        "upgrade dryfit",
		`{"version": 1, "maxToken": 5}`:        `"maxToken" is unknown`,
		`{"version": 1, "Waivers": []}`:        `"Waivers" is unknown`,
		`{"version": 1, "maxTokens": "20k"}`:   "a whole number",
		`{"version": 1, "clients": "a"}`:       "must be an array",
		`{"version": 1, "directories": ["x"]}`: `directories[0] is "x", and must be one of claude`,
		`{"version": 1, "failOn": null}`:       "must be one of",
		`{"version": 1, "waivers": [{}]}`:      `"waivers[0].rule" is missing`,
		`{"version": 1, "waivers": [{"rule": "a.b", "tool": "x"}]}`:           `"waivers[0].tool" is unknown`,
		`{"version": 1, "waivers": [{"rule": "a.b", "subject": ""}]}`:         "not empty",
		`{"version": 1, "waivers": [{"rule": "a.b", "until": "01/03/2027"}]}`: "YYYY-MM-DD",
	} {
		_, err := readPolicyFile(save(t, content), names)
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
		instance, _ := jsonschema.UnmarshalJSON(strings.NewReader(content))
		if err := schema.Validate(instance); (err == nil) != (want == "") {
			t.Errorf("%s: the schema says %v", content, err)
		}
	}
}

func TestReadRefusesWhatASchemaCannot(t *testing.T) {
	for content, want := range map[string]string{
		`{"version": 1, "waivers": [], "waivers": []}`: "given twice",
		`{"version": 1, "maxTokens": 20.000}`:          "separators",
		`{"version": 1, "waivers": [{"rule": "a.c"}]}`: "no rule's id",
	} {
		if _, err := readPolicyFile(save(t, content), names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestRecordKeepsWhatThereIs(t *testing.T) {
	const added = `{"rule": "a.b", "subject": "x\\*", "reason": "R"}`
	for before, want := range map[string]string{
		"// ours\n{\"version\": 1, \"waivers\": []} // end": "// ours\n{\"version\": 1, \"waivers\": [\n    " + added + "\n  ]} // end\n",
		"{\r\n  \"version\": 1 // one\r\n}\r\n":             "{\r\n  \"version\": 1, // one\r\n  \"waivers\": [\r\n    " + added + "\r\n  ]\r\n}\r\n",
		"{\"waivers\": [\n    {\"rule\": \"a.b\"}, // why\n  ], \"version\": 1}\n": "{\"waivers\": [\n    {\"rule\": \"a.b\"}, // why\n    " + added +
			"\n  ], \"version\": 1}\n",
	} {
		path := save(t, before)
		if err := recordWaivers(path, []result.Waiver{{Rule: "a.b", Subject: result.Literally(check.Name("x*"))}}); err != nil {
			t.Fatal(err)
		}
		after, _ := os.ReadFile(path)
		if got := regexp.MustCompile(`Already there on [\d-]+`).ReplaceAllString(string(after), "R"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if file, err := readPolicyFile(path, names); err != nil || file.Waivers[len(file.Waivers)-1].Subject != `x\*` {
			t.Errorf("it reads back as %+v, %v", file, err)
		}
	}
}
