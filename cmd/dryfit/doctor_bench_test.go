//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/testenv"
)

// numbered joins count entries, with a number in place of each %d in the format.
func numbered(format, separator string, count int) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = strings.ReplaceAll(format, "%d", fmt.Sprint(i))
	}
	return strings.Join(entries, separator)
}

// BenchmarkDoctor reads six clients with 50 servers together, in turns with a bare start.
func BenchmarkDoctor(b *testing.B) {
	const entry = `"notes-%d": {"command": "sh", "args": ["-c", "notes-%d"], "env": {"SITE": "${SITE:-one}"}}`
	plain := `{"mcpServers": {` + numbered(entry, ",\n", 8) + `}}`
	home := b.TempDir()
	for name, text := range map[string]string{
		".claude.json": plain, ".gemini/settings.json": plain, ".qwen/settings.json": plain, ".copilot/mcp-config.json": plain,
		".codex/config.toml":             numbered("[mcp_servers.notes-%d]\ncommand = 'sh'\nargs = ['-c', 'notes-%d']", "\n", 9),
		".config/opencode/opencode.json": `{"mcp": {` + numbered(`"notes-%d": {"type": "remote", "url": "https://a.example/%d"}`, ",\n", 9) + `}}`,
		"app/.git/HEAD":                  "",
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	dryfit := testenv.Build(b, "./cmd/dryfit")
	b.Chdir(filepath.Join(home, "app"))
	ms := compareIn(b, home, contender{"doctor", 10, []string{dryfit, "doctor"}}, contender{"start", 10, []string{dryfit, "--version"}})
	b.ReportMetric(ms["doctor"]/ms["start"], "times-start")
}

// BenchmarkConfigEntries checks files of entries that are skipped, up to the limit.
func BenchmarkConfigEntries(b *testing.B) {
	const nothingChecked = 1
	for _, count := range []int{3_000, 30_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			entries := numbered(`"notes-%d": {"command": "notes", "args": ["%d"], "env": {"SITE": "one"}}`, ",\n", count)
			benchmarkCheck(b, nothingChecked, "--config", benchmarkFile(b, []byte(`{"mcpServers": {`+entries+`}}`)))
		})
	}
}
