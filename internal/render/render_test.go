package render

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

var (
	failing  = check.Rule{ID: "a.broken", Level: check.Fail, Requirement: "It is whole.", Source: "A, section 1", Fix: "Mend <it> with $ref_1."}
	doubtful = check.Rule{ID: "a.odd", Level: check.Review, Requirement: "It is usual.", Source: "A", Revisions: []string{"1", "2", "3"}, Fix: "Look at it."}
	notable  = check.Rule{ID: "b.size", Level: check.Note, Requirement: "It is small.", Source: "B", Fix: "Nothing."}
)

func document(hostileName string) *result.Run {
	name := check.Name(hostileName)
	var repeated []check.Finding
	for i := range 22 {
		finding := doubtful.At(check.Textf("tool%d: /p%d", i, i), "is odd")
		finding.Entry, finding.Pointer = check.Textf("tool%d", i), check.Textf("/p%d", i)
		repeated = append(repeated, finding)
	}
	waived := failing.At(check.Textf("old"), "is broken")
	waived.Level, waived.Waived = check.Note, true
	return &result.Run{Check: "mcp", Version: "1.2.3", Outcome: check.Incompatible, Rules: []check.Rule{failing, doubtful, notable}, Targets: []*result.Target{
		{Name: check.Textf("https://a.example:8443/%s", name), Outcome: check.Incompatible, ElapsedMs: 1200, Facts: []check.Text{name, {}, result.Count(22, "tool")},
			Findings: append(repeated, notable.At(check.Text{}, "is large"), notable.At(name, "is large"), notable.At(name, "is larger"),
				failing.At(name, "is broken by %s", name), waived),
			Rows: []result.Row{{Label: "clients", Value: check.Textf("only on the console")}}},
		{Name: check.Textf("stepped"), Outcome: check.Incompatible, Steps: []result.Step{
			{Name: "first", Status: check.StatusPassed, Detail: name, ElapsedMs: 100},
			{Name: "the-second", Status: check.StatusFailed, Findings: []check.Finding{
				failing.At(check.Textf("items[2].id"), "is broken in a way that takes a good many words to explain to anyone")}},
			{Name: "third", Status: check.StatusSkipped, Detail: check.Textf("the second failed")},
		}},
		{Name: check.Textf("stdio:fine"), Outcome: check.Compatible, Facts: []check.Text{name}},
		{Name: check.Textf("stdio:off"), Outcome: check.Skipped, Facts: []check.Text{check.Textf("it is disabled")}},
	}}
}

func rendered(t interface{ Fatal(...any) }, write func(io.Writer, *result.Run) error, doc *result.Run) string {
	var out bytes.Buffer
	if err := write(&out, doc); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func textIn(style Style) func(io.Writer, *result.Run) error {
	return func(w io.Writer, doc *result.Run) error { return Write(w, "text", doc, style) }
}

func in(format string) func(io.Writer, *result.Run) error {
	return func(w io.Writer, doc *result.Run) error { return Write(w, format, doc, Style{}) }
}

func TestFormats(t *testing.T) {
	for file, write := range map[string]func(io.Writer, *result.Run) error{
		"plain.txt": textIn(Style{}), "terminal.txt": textIn(Style{Color: true, Width: 60}),
		"junit.xml": in("junit"), "summary.md": in("markdown"),
		"sarif.json": func(w io.Writer, doc *result.Run) error {
			doc.Targets[0].Findings = doc.Targets[0].Findings[21:] // SARIF groups nothing
			return in("sarif")(w, doc)
		},
		"rules.txt": func(w io.Writer, doc *result.Run) error { return RulesText(w, doc.Rules, Style{}) },
		"rules.md":  func(w io.Writer, doc *result.Run) error { return RulesMarkdown(w, doc.Rules) },
	} {
		got := rendered(t, write, document("<img src=x>]]>|`[a](b)\x00"))
		testenv.Golden(t, "testdata/"+file, strings.ReplaceAll(got, "\x1b", "␛"))
	}
}

// outsideCode returns Markdown without its code spans, by the CommonMark rule that
// a span ends at the next run of as many backticks.
func outsideCode(markdown string) string {
	var outside strings.Builder
	for line := range strings.Lines(markdown) {
		fence := ""
		for _, token := range regexp.MustCompile("`+|[^`]+").FindAllString(line, -1) {
			switch {
			case fence == "" && token[0] == '`':
				fence = token
			case fence == "":
				outside.WriteString(token)
			case token == fence:
				fence = ""
			}
		}
	}
	return outside.String()
}

func TestANameStaysTextInEveryFormat(t *testing.T) {
	plain := document("name")
	testenv.Property(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"`", "``", "|", `\`, "<b>", "]]>", "&", `"`, "[a](b)", "\n# ", "\x1b[2J", "\x00", "\uffff", "@me", " ", "é"})
		doc := document("x" + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "name"), ""))

		markdown, plainMarkdown := rendered(t, in("markdown"), doc), rendered(t, in("markdown"), plain)
		if outsideCode(markdown) != outsideCode(plainMarkdown) {
			t.Fatalf("the name left its code span:\n%s", markdown)
		}
		if err := xml.Unmarshal([]byte(rendered(t, in("junit"), doc)), new(junitSuites)); err != nil {
			t.Fatal(err)
		}
		if sarif := rendered(t, in("sarif"), doc); !json.Valid([]byte(sarif)) || regexp.MustCompile(`"text": ".*[^\\]\]\(`).MatchString(sarif) {
			t.Fatalf("the name became a link:\n%s", sarif)
		}
		if text := rendered(t, textIn(Style{}), doc); strings.Contains(text, "\x1b") || strings.Count(text, "\n") != strings.Count(rendered(t, textIn(Style{}), plain), "\n") {
			t.Fatalf("the name changed the terminal's lines:\n%s", text)
		}
	})
}

func TestNoOutputIsACICommand(t *testing.T) {
	command := regexp.MustCompile(`(?mi)^\s*::|##(vso)?\[`)
	testenv.Property(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"::", ":", "#", "##", "[", "vso", "error", " ", strings.Repeat("x", 30)})
		name := strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "name"), "")
		doc := document(name)
		doc.Reports = []any{doc.Targets[0].Facts[0]}
		for _, format := range Formats() {
			var out bytes.Buffer
			if err := Write(&out, format, doc, Style{Width: 45}); err != nil || command.Match(out.Bytes()) {
				t.Fatalf("%s: %v\n%s", format, err, &out)
			}
		}
		var readBack string
		if err := json.Unmarshal([]byte(rendered(t, in("json"), doc)), &readBack); err != nil || readBack != check.Name(name).String() {
			t.Fatalf("JSON turned %q into %q: %v", name, readBack, err)
		}
	})
}

func TestBadges(t *testing.T) {
	passed := time.Date(2026, 12, 31, 23, 0, 0, 0, time.FixedZone("", -3600))
	for name := range badges {
		file, svg := name+".svg", Badge(&result.Run{Check: name, CheckedAt: passed})
		testenv.Golden(t, "testdata/"+file, string(svg))
		rest := strings.Replace(string(svg), "http://www.w3.org/2000/svg", "", 1)
		if found := regexp.MustCompile(`(?i)script|href|<image|url\(|@import|http|\bid=|certified|secure|official|endorsed`).FindString(rest); found != "" {
			t.Errorf("%s holds %q", file, found)
		}
		if err := xml.Unmarshal(svg, new(struct{})); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}
