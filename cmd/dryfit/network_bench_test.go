//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// benchmarkCommand times a whole process, and reports its peak resident memory
// from one more run.
func benchmarkCommand(b *testing.B, program string, args ...string) {
	home, command := b.TempDir(), append([]string{program}, args...)
	peak := peakMiB(b, home, command)
	for b.Loop() {
		timeCommand(b, home, command)
	}
	b.ReportMetric(peak, "peak-MiB")
}

func timeCommand(b *testing.B, home string, command []string) time.Duration {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = []string{"PATH=" + filepath.Dir(os.Getenv("DRYFIT_TEST_NODE22")) + ":" + os.Getenv("PATH"), "HOME=" + home}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v", cmd, err)
	}
	return time.Since(start)
}

// peakMiB has GNU time start the command, since a child of this process would be
// charged with this process's memory.
func peakMiB(b *testing.B, home string, command []string) float64 {
	peakFile := filepath.Join(b.TempDir(), "peak")
	timeCommand(b, home, append([]string{testenv.Program(b, "time"), "-f", "%M", "-o", peakFile}, command...))
	peak, _ := os.ReadFile(peakFile)
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return kib / 1024
}

func benchmarkFile(b *testing.B, content []byte) string {
	path := filepath.Join(b.TempDir(), "input")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func BenchmarkCheckBoard(b *testing.B) {
	server := serveHTTPS(b, func(origin string) http.Handler { return sample.NewBoard(origin) })
	benchmarkCommand(b, testenv.Build(b, "./cmd/dryfit"), "check", "board", "--base-url", server.Origin, "--ca-file", benchmarkFile(b, server.CertPEM))
	b.ReportMetric(float64(server.Connections())/float64(b.N+1), "connections")
}

// servePlain serves the sample server on every path.
func servePlain(b *testing.B, board *sample.Board) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/mcp"
		board.ServeHTTP(w, r)
	}))
	b.Cleanup(server.Close)
	return server.URL
}

func BenchmarkToolCount(b *testing.B) {
	dryfit := testenv.Build(b, "./cmd/dryfit")
	for _, count := range []int{500, 5000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			var tools []any
			for i := range count {
				tools = append(tools, sample.Tool(fmt.Sprint("tool_", i), "Finds the notes that match a query.", sample.Object{
					fmt.Sprint("query_", i): sample.Object{"type": "string", "description": "What to look for."},
					"limit":                 sample.Object{"type": "integer", "minimum": 1, "maximum": 100},
					"tags":                  sample.Object{"type": "array", "items": sample.Object{"enum": []string{"new", "top"}}},
				}))
			}
			encoded, _ := json.Marshal(tools) // once, so that the server's time is not measured
			board := sample.NewBoard("")
			board.ToolList["tools"] = json.RawMessage(encoded)
			// Some clients take fewer tools than this, which is a review.
			benchmarkCommand(b, dryfit, "check", "mcp", "--fail-on", "incompatible", servePlain(b, board))
		})
	}
}
