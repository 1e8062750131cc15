package main

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/testenv"
)

// manualPages returns the text of each page, by its path from the root.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	root := testenv.Root(t)
	names := []string{"README.md", "SECURITY.md", "examples/README.md"}
	docs, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(docs) == 0 {
		t.Fatalf("no page in docs: %v", err)
	}
	for _, doc := range docs {
		names = append(names, "docs/"+filepath.Base(doc))
	}
	pages := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	localLink := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	pages := manualPages(t)
	for name, text := range pages {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			file, anchor := name, link[2]
			if link[1] != "" {
				file = path.Join(path.Dir(name), link[1])
			}
			if _, err := os.Stat(filepath.Join(testenv.Root(t), file)); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, file)
			} else if anchor != "" && !hasHeading(pages[file], anchor) {
				t.Errorf("%s links to #%s, which is no heading in %s", name, anchor, file)
			}
		}
	}
}

// hasHeading reports whether GitHub gives one of a page's headings that anchor.
func hasHeading(page, anchor string) bool {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestManualNamesEveryCheckOfTheKit(t *testing.T) {
	page := manualPages(t)["docs/adapter-kit.md"]
	for _, result := range adaptertest.LoadFailure(errors.New("any")).Checks {
		if !strings.Contains(page, "`"+result.Name+"`") {
			t.Errorf("the page does not name %s", result.Name)
		}
	}
}
