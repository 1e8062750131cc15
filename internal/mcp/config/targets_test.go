package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// canary marks text in a fixture that no error may show.
const canary = "CANARY"

func saveTargets(tb testing.TB, name, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		tb.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, content string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), canary) {
		t.Errorf("%.200q: want an error with %q and no secret, got %v", content, want, err)
	}
}

// refuseFTP is as careless with the URL as a validator could be.
func refuseFTP(url string) error {
	if strings.HasPrefix(url, "ftp:") {
		return fmt.Errorf("%s is not HTTP", url)
	}
	return nil
}

// targetFiles maps a file to its rows as "line=URL", with A and B for two URLs.
var targetFiles = map[string]string{
	"\xc9quipe,Server URL\nCaf\xe9\x00,A":      "2=A",
	"Ours;\n;\nendpoint;note\nA;x, y\nB":       "4=A 5=B",
	"Ours, in May\n\nname,endpoint\na,A":       "4=A",
	"name,type,endpoint\n\"a\nb\",url,A":       "2=A",
	"endpoint\nA?x=1,2\nB":                     "2=A?x=1,2 3=B",
	"mcp server_urls\nA":                       "2=A",
	"a\tA\nb\tB":                               "1=A 2=B",
	"docs,url\nB,A":                            "2=A",
	"A\nB":                                     "1=A 2=B",
	"\ufeff# ours\r\n\r\n  A \r\nB # b\r\n":    "3=A 4=B",
	"A\rB\r":                                   "1=A 2=B",
	"\"A\"\n,,\nB,,\n":                         "1=A 3=B",
	"A?ids=1,2;3#x\nA\nA":                      "1=A?ids=1,2;3#x 2=A 3=A",
	"a.example/mcp\nlocalhost:3000\n127.0.0.1": "1=a.example/mcp 2=localhost:3000 3=127.0.0.1",
	"Servers\nURL\nA?x=1,2\n\"B\"":             "3=A?x=1,2 4=B",
	"Our servers\r\n\r\nName;URL\r\na, b; A\r\n;\r\nb;B\u00a0\r\n": "4=A 6=B",
	"sep=,\n\" Url \" , name\n \"A\" , 5\" disk\nB":                "3=A 4=B",
	"name\turl\tnote\n\tA\t\nb\tB\tx,y":                            "2=A 3=B",
	"#,note,url\n#1,\"two\n\"\"lines\"\"\",A\n# off,,C\n2,,B,,":    "2=A 5=B",
	"name,url\na,A\nname,url\nb,B":                                 "2=A 4=B",
	"# ,name ,url\n#general,x,A\n#old\n2,y,B":                      "2=A 4=B",
	"name,url\ncaf\xe9,A":                                          "2=A",
	"\xff\xfeu\x00r\x00l\x00\n\x00a\x00.\x00i\x00o\x00":            "2=a.io",
}

var urls = strings.NewReplacer("A", "https://a.example/mcp", "B", "https://b.example/mcp")

func TestReadTargets(t *testing.T) {
	for content, want := range targetFiles {
		rows, err := ReadTargets(saveTargets(t, "targets.csv", urls.Replace(content)), refuseFTP)
		var got []string
		for _, row := range rows {
			got = append(got, fmt.Sprintf("%d=%s", row.Line, row.URL))
		}
		if err != nil || strings.Join(got, " ") != urls.Replace(want) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
}

func TestReadTargetsNamesEachUnusableRow(t *testing.T) {
	const url = "https://a.example/?key=" + canary
	for content, want := range map[string]string{
		"":                                             "no URL",
		"name,url\n":                                   "no URL",
		url + "\nTBD\nn/a\nftp://" + canary:            "line 2: it is not a URL; line 3: it is not a URL; line 4: the URL is not HTTP",
		"name,address\na,b":                            `a header with a column named "url"`,
		"docs,address\n" + url + "," + url:             "line 2: columns 1 and 2 both hold URLs",
		"name,address\na,TBD\nb," + url:                "line 2: it is not a URL",
		"a,a.example/mcp\nb," + url:                    "line 1: the header holds an address",
		"TBD\n" + url:                                  "line 1: it is not a URL; a file needs one URL a line",
		"htps//a.example\n" + url:                      "line 1: it is not a URL",
		"u\x00r\x00l\x00,\x00a\x00\n\x00":              "save the file as UTF-8",
		"name,url\na,https://caf\xe9.example":          "line 2: it is not UTF-8",
		strings.Repeat(",", maxCells):                  "limit",
		url + " " + url:                                "line 1: it is not a URL",
		"https://a.example/mcp,notes":                  "line 1: it has more than one cell",
		"https://b.example/," + url:                    "line 1: it holds more than one URL",
		"name,url\n" + canary + ",\nb":                 "line 2: the url cell is empty; line 3: the url cell is empty",
		"name,url\na," + url + ",2":                    "line 2: it has more cells",
		"url,URL\n" + url + "," + url:                  "line 1: two columns",
		url + "\nurl\n" + url:                          "line 1: it is a URL above the header on line 2",
		"url,note\n" + url + ",\"a\n" + url + ",b":     "line 2: a quote is never closed",
		"url,note\n" + url + ",\"a\n" + url + ",\"b\"": "line 2: a quote is never closed",
		"https://caf\xe9.example":                      "line 1: it is not UTF-8",
		`{"mcpServers":{}}`:                            "ReadConfig",
		"PK\x03\x04":                                   "export a spreadsheet as CSV",
		strings.Repeat("x\n", 30):                      "line 20: it is not a URL; and 10 more lines",
		strings.Repeat("a.io\n", maxTargets+1):         "limit",
	} {
		_, err := ReadTargets(saveTargets(t, "targets.csv", content), refuseFTP)
		wantError(t, content, err, want)
	}
}

func TestAMissingFileIsRecognisable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "none")
	_, targets := ReadTargets(path, refuseFTP)
	_, tools := ReadTools(path)
	for _, err := range []error{targets, tools} {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzTargets(f *testing.F) {
	for content := range targetFiles {
		f.Add(urls.Replace(content))
	}
	f.Fuzz(func(t *testing.T, content string) {
		rows, err := parseTargets(content, refuseFTP)
		if (err == nil) == (len(rows) == 0) {
			t.Fatalf("got %v and %v", rows, err)
		}
		for i, row := range rows {
			if row.URL == "" || strings.ContainsFunc(row.URL, isPadding) || i > 0 && row.Line <= rows[i-1].Line {
				t.Fatalf("got %v", rows)
			}
		}
	})
}

func BenchmarkReadTargets(b *testing.B) {
	path := saveTargets(b, "targets.csv", "name,url\n"+strings.Repeat("notes,https://mcp.example/mcp\n", 10_000))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ReadTargets(path, refuseFTP); err != nil {
			b.Fatal(err)
		}
	}
}
