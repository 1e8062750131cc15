//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

const exitReview, exitIncompatible = 2, 3

// repeated joins count copies of a format, each with its number in place of every #.
func repeated(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

func fileOf(b *testing.B, format string, args ...any) string {
	return benchmarkFile(b, fmt.Appendf(nil, format, args...))
}

func serverOf(tools string) bulkServer {
	return bulkServer{pages: map[string][][]byte{"tools": {[]byte("[" + tools + "]")}}}
}

// recordPin returns the path of a pin of the targets.
func recordPin(b *testing.B, targets ...string) string {
	path := filepath.Join(b.TempDir(), "pin.json")
	args := append([]string{"check", "mcp", "--fail-on=incompatible", "--pin", path, "--update-pin"}, targets...)
	if output, err := exec.Command(testenv.Build(b, "./cmd/dryfit"), args...).CombinedOutput(); err != nil {
		b.Fatalf("%v:\n%.2000s", err, output)
	}
	return path
}

// BenchmarkGrowth gives the gate each input at two sizes. Compare their cpu-s.
func BenchmarkGrowth(b *testing.B) {
	const (
		sound   = `{"name":"t#","description":"Finds #.","inputSchema":{"type":"object","properties":{"p#":{"type":"string"}}}}`
		changed = `{"name":"t#","description":"Mails #.","inputSchema":{"type":"object","properties":{"q#":{"type":"string"}}}}`
		odd     = `{"name":"old # a","description":"Finds.","inputSchema":{"type":"object","properties":{"a":{"type":"array"}}}}`
	)
	waived := func(waiver string) func(*testing.B, int) {
		return func(b *testing.B, n int) {
			policy := fileOf(b, `{"version":1,"waivers":[%s]}`, repeated(n, `{"rule":"mcp.tool-name-format",`+waiver+`}`))
			benchmarkCheck(b, 0, "--tools", fileOf(b, "[%s]", repeated(n, odd)), "--policy", policy, "--fail-on=incompatible")
		}
	}
	for _, input := range []struct {
		name  string
		small int
		run   func(b *testing.B, n int)
	}{
		{"pin-changes", 1000, func(b *testing.B, n int) {
			pin := recordPin(b, "--tools", fileOf(b, "[%s]", repeated(n, sound)))
			benchmarkCheck(b, exitIncompatible, "--tools", fileOf(b, "[%s]", repeated(n, changed)), "--pin", pin, "--show-changes")
		}},
		{"waivers", 1000, waived(`"subject":"old # a"`)},
		{"glob-waivers", 1000, waived(`"subject":"*ld # *"`)},
		{"findings", 100, func(b *testing.B, n int) {
			origin := serveOrigins(b, 1, serverOf(repeated(50, odd)))[0]
			targets := fileOf(b, "%s", strings.ReplaceAll(repeated(n, origin+"/#"), ",", "\n"))
			benchmarkCheck(b, exitReview, "--targets", targets, "--report", filepath.Join(b.TempDir(), "report.json"))
		}},
		{"shared-tool-names", 50, func(b *testing.B, n int) {
			entry := fmt.Sprintf(`{"type":"http","url":"%s/#"}`, serveOrigins(b, 1, serverOf(repeated(50, sound)))[0])
			general, projects := repeated(n, `"s#":`+entry), repeated(n, `"/p#":{"mcpServers":{"own":`+entry+`}}`)
			benchmarkCheck(b, 0, "--config", fileOf(b, `{"mcpServers":{%s},"projects":{%s}}`, general, projects))
		}},
		{"skipped-pinned-entries", 1000, func(b *testing.B, n int) {
			pin := fileOf(b, `{"pinVersion":1,"targets":{%s}}`, repeated(n, `"https://mcp.example/#":{"tools":[],"prompts":[]}`))
			entries := repeated(n, `"s#":{"type":"http","url":"https://mcp.example/#","disabled":true}`)
			benchmarkCheck(b, exitReview, "--config", fileOf(b, `{"mcpServers":{%s}}`, entries), "--pin", pin)
		}},
	} {
		for _, n := range []int{input.small, 10 * input.small} {
			b.Run(fmt.Sprint(input.name, "/", n), func(b *testing.B) { input.run(b, n) })
		}
	}
}

// BenchmarkLargePin records and compares twenty lists of 8 MiB.
func BenchmarkLargePin(b *testing.B) {
	urls := serveOrigins(b, 20, bulkServer{pages: map[string][][]byte{"tools": bulkPages(8, 1)}})
	args := append([]string{"--fail-on=incompatible", "--pin", recordPin(b, urls...)}, urls...)
	b.Run("compare", func(b *testing.B) { benchmarkCheck(b, 0, args...) })
	b.Run("record", func(b *testing.B) { benchmarkCheck(b, 0, append(args, "--update-pin")...) })
}

// BenchmarkLargeSchemas checks 32 targets at once, each with a schema near the limit on values.
func BenchmarkLargeSchemas(b *testing.B) {
	schema := `{"type":"object","properties":{` + repeated(40_000, `"p#":{"type":"string"}`) + `}}`
	server := serverOf(fmt.Sprintf(`{"name":"find","description":"Finds.","inputSchema":%s}`, schema))
	benchmarkCheck(b, 0, append(serveOrigins(b, 32, server), "--fail-on=incompatible")...)
}

// BenchmarkLargestServer checks one target that sends nearly all that it may, and pins one
// whose entry is nearly as large as it may be.
func BenchmarkLargestServer(b *testing.B) {
	serve := func(mebibytes float64) string {
		pages := bulkPages(mebibytes, 2)
		server := bulkServer{pages: map[string][][]byte{"tools": pages, "prompts": pages}, bothEras: true}
		return serveOrigins(b, 1, server)[0]
	}
	b.Run("plain", func(b *testing.B) { benchmarkCheck(b, 0, serve(23), "--fail-on=incompatible") })
	b.Run("pinned", func(b *testing.B) {
		url := serve(15)
		benchmarkCheck(b, 0, url, "--fail-on=incompatible", "--pin", recordPin(b, url), "--update-pin")
	})
}
