package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// sample is one case of testdata/fixtures, which .ci/measure gives to the real clients.
type sample struct {
	name   string
	server Server
}

func parseJSON(tb testing.TB, text string) jsondoc.Value {
	tb.Helper()
	value, err := jsondoc.Parse([]byte(text))
	if err != nil {
		tb.Fatalf("%.80s: %v", text, err)
	}
	return value
}

func readSamples(t *testing.T) (fixtures []sample) {
	const pattern = "testdata/fixtures/*.json"
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for name, value := range parseJSON(t, string(text)).Members() {
			fixtures = append(fixtures, sample{strings.TrimSuffix(filepath.Base(path), ".json") + "/" + name, serverOf(value)})
		}
	}
	if len(fixtures) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return fixtures
}

func serverOf(sample jsondoc.Value) Server {
	server := Server{Name: "srv", Newest: mcp.Listing{Revision: mcp.V20251125}}
	if name := sample.Get("server"); name.Exists() {
		server.Name = name.Str()
	}
	listing := &server.Newest
	for _, page := range sample.Get("pages").Items() {
		listing.ToolPages = append(listing.ToolPages, page.Get("tools").Len())
		kinds := mcp.PageKinds(page)
		if kinds["resultType"] == "" { // as the stub does under 2026-07-28; older clients ignore them
			kinds["resultType"], kinds["ttlMs"], kinds["cacheScope"] = jsondoc.String, jsondoc.Number, jsondoc.String
		}
		listing.ToolPageKinds = append(listing.ToolPageKinds, kinds)
		for _, entry := range page.Get("tools").Items() {
			listing.Tools = append(listing.Tools, entry)
		}
	}
	switch version := sample.Get("revision").Str(); version {
	case "":
	case "both":
		server.Older = new(*listing)
		listing.Revision = mcp.V20260728
	case mcp.V20260728:
		server.NoHandshake = check.Textf("only 2026-07-28")
		listing.Revision = mcp.Revision(version)
	default:
		listing.Revision = mcp.Revision(version)
	}
	return server
}
