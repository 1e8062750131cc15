package render

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

func TestJUnitFailsExactlyWhenTheRunDoes(t *testing.T) {
	for _, failOn := range []check.Outcome{"", check.Incompatible} {
		for _, rule := range []check.Rule{notable, doubtful, failing} {
			run := &result.Run{Policy: result.Policy{FailOn: failOn}}
			for range 2 {
				run.Add(&result.Target{Name: check.Textf("stdio:node"), Findings: []check.Finding{rule.At(check.Text{}, "is so")}})
			}
			var report junitSuites
			if err := xml.Unmarshal([]byte(rendered(t, in("junit"), run)), &report); err != nil {
				t.Fatal(err)
			}
			if (report.Failures > 0) != run.Fails() {
				t.Errorf("%s under %q: %d failures, though fails is %t", rule.Level, failOn, report.Failures, run.Fails())
			}
			if first, second := report.Suites[0], report.Suites[1]; first.Name == second.Name || first.Cases[0].Name == second.Cases[0].Name {
				t.Errorf("two targets share a name: %+v", report.Suites)
			}
		}
	}
}

func TestSARIFPointsIntoTheRepository(t *testing.T) {
	root := t.TempDir()
	for _, folder := range []string{".git", "api"} {
		if err := os.Mkdir(filepath.Join(root, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(root, "api"))
	finding := doubtful.At(check.Textf("search: /name"), "is odd")
	finding.Entry = check.Textf("search")
	fingerprints := map[string]bool{}
	for _, c := range []struct {
		target result.Target
		files  []string
		uri    string
		line   int
	}{
		{result.Target{Source: result.Source{Path: "my tools.json"}, ToolLines: map[check.Text]int{finding.Entry: 7}}, nil, "api/my%20tools.json", 7},
		{result.Target{Source: result.Source{Path: filepath.Join(root, ".mcp.json"), Line: 3}}, []string{"pin.json"}, ".mcp.json", 3},
		{result.Target{}, []string{"", "../policy.json"}, "policy.json", 1},
		{result.Target{Source: result.Source{Path: "../../private/mcp.json", Line: 2}}, nil, "mcp.json", 2},
		{result.Target{Name: check.Textf("https://a.example:8443/mcp")}, nil, "a.example%3A8443/mcp", 1},
	} {
		c.target.Findings = []check.Finding{finding}
		got := sarifOf(&result.Run{Files: c.files, Targets: []*result.Target{&c.target}}).Runs[0].Results[0]
		if place := got.Locations[0].Physical; place.Artifact.URI != c.uri || place.Region.StartLine != c.line {
			t.Errorf("got %+v, want %s:%d", place, c.uri, c.line)
		}
		fingerprints[got.Fingerprints["primaryLocationLineHash"]] = true
	}
	if len(fingerprints) != 1 {
		t.Errorf("one finding has the fingerprints %v", fingerprints)
	}
}
