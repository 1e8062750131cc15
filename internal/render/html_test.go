package render

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// fullDocument has the name in every part of a page.
func fullDocument(hostileName string) *result.Run {
	run, name := document(hostileName), check.Name(hostileName)
	target := run.Targets[0]
	target.Server.ToolNames = []check.Text{check.Textf("light"), name}
	target.Server.ToolFacts = []result.ToolFacts{{Tokens: 100}, {Tokens: 300, Hints: map[string]bool{"destructiveHint": true}}}
	target.Ledger.Open([]result.Client{
		{Name: "sound-cli", Evidence: result.Measured},
		{Name: "picky-cli", Evidence: result.Ran, Version: hostileName},
		{Name: "unasked-cli", Evidence: result.Measured},
	}, name)
	target.Ledger.Vouch("sound-cli")
	target.Ledger.Enter(result.Loss{Client: "picky-cli", Tool: name, Effect: check.ToolLost})
	target.Drift.Changes = []result.Change{
		{Finding: doubtful.At(name, "changed"), Label: name, Brief: name, Risk: result.RiskText, Words: []result.Passage{{Edit: result.Added, Text: name}}},
		{Finding: doubtful.At(name, "changed a little"), Label: name, Kind: check.Textf("title changed")},
	}
	return run
}

func TestThePageShowsEachPart(t *testing.T) {
	page := rendered(t, in("html"), fullDocument("heavy"))
	for _, want := range []string{
		`Incompatible</h1>`, `Not for publishing`, `<th scope="col" class="ran">picky-cli</th>`, `<span class="tag bad">lost</span>`,
		`<b>Fix</b> Mend &lt;it&gt;`, `<ins>heavy</ins>`, `title changed: 1`, `>destructive<`, `width: 33.3%`, `75.0%`, `<summary>17 more</summary>`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if strings.Contains(page, "only on the console") || strings.Contains(rendered(t, in("html"), document("a")), "Not for publishing") {
		t.Error("a page has a row that is for the console, or a warning that it does not need")
	}
}

// browse opens a page in headless Chromium, and returns its DOM and the requests
// that the page made. Every host name leads to the test's own server.
func browse(t *testing.T, page string) (dom string, requests []string) {
	if runtime.GOOS != "linux" {
		t.Skip("the page is tested in a browser on Linux")
	}
	browser, err := exec.LookPath("google-chrome")
	if err != nil {
		browser = testenv.Program(t, "chromium")
	}
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/report.html" {
			_, _ = io.WriteString(w, page)
		} else if r.Referer() != "" { // the browser's own requests have none
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, r.URL.Path)
		}
	}))
	home := t.TempDir()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--user-data-dir=" + home, "--host-resolver-rules=MAP * " + server.Listener.Addr().String(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, browser, append(args, "--dump-dom", server.URL+"/report.html")...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	output, err := cmd.Output()
	server.Close()
	if err != nil {
		t.Fatal(err)
	}
	return string(output), requests
}

func TestThePageIsInertInABrowser(t *testing.T) {
	const image = `<img src="http://remote.test/leak">`
	if _, requests := browse(t, "<!doctype html>"+image); !slices.Contains(requests, "/leak") {
		t.Fatalf("the test would not see a request: it got %v", requests)
	}
	dom, requests := browse(t, rendered(t, in("html"), fullDocument(`"></code></title>`+image+`<script>document.write(6*7+"!")</script>`)))
	if len(requests) > 0 {
		t.Errorf("the page requested %v", requests)
	}
	outsideAttributes := regexp.MustCompile(`="[^"]*"`).ReplaceAllString(dom, "")
	if found := regexp.MustCompile(`<(img|script|link|iframe|a)\b|42!|url\(|@import`).FindString(outsideAttributes); found != "" {
		t.Errorf("the page holds %s", found)
	}
	if !strings.Contains(dom, "&lt;img src=") {
		t.Errorf("the name is not shown as text:\n%s", dom)
	}
}

func TestThePageOfAHugeRunIsBounded(t *testing.T) {
	run := &result.Run{}
	for i := range 5 * maxHTMLRows {
		run.Add(&result.Target{Name: check.Name(fmt.Sprint("server-", i))})
	}
	run.Add(&result.Target{Name: check.Textf("last"), Findings: []check.Finding{failing.At(check.Text{}, "is broken")}})
	page := rendered(t, in("html"), run)
	if len(page) > 500<<10 || !strings.Contains(page, "is broken") || !strings.Contains(page, "past this page's limit") {
		t.Errorf("the page has %d bytes, and must show the one failure and say what it leaves out", len(page))
	}
}
