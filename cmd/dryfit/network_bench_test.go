//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// benchmarkCommand times a whole process, and reports its peak resident memory
// from one more run. GNU time starts that run, since a child of this process
// would be charged with this process's memory.
func benchmarkCommand(b *testing.B, program string, args ...string) {
	home, peakFile := b.TempDir(), filepath.Join(b.TempDir(), "peak")
	run := func(program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{"PATH=" + filepath.Dir(os.Getenv("DRYFIT_TEST_NODE22")) + ":" + os.Getenv("PATH"), "HOME=" + home}
		if err := cmd.Run(); err != nil {
			b.Fatalf("%s: %v", cmd, err)
		}
	}
	run(testenv.Program(b, "time"), append([]string{"-f", "%M", "-o", peakFile, program}, args...)...)
	for b.Loop() {
		run(program, args...)
	}
	peak, _ := os.ReadFile(peakFile)
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(kib/1024, "peak-MiB")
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

// BenchmarkSideBySide has three programs read one server, on each of two SDKs.
// curl sends a single tools/list and checks nothing, so it is the floor.
func BenchmarkSideBySide(b *testing.B) {
	dryfit := testenv.Build(b, "./cmd/dryfit")
	typescript, _ := testenv.TypeScriptServer(b, "v1", "stateless")
	for _, server := range [][2]string{{"go-sdk", serveGoSDK(b)}, {"typescript-sdk", typescript}} {
		name, address := server[0], server[1]
		b.Run(name+"/dryfit", func(b *testing.B) { benchmarkCommand(b, dryfit, "check", "mcp", address) })
		b.Run(name+"/inspector", func(b *testing.B) {
			benchmarkCommand(b, testenv.NPMFile(b, ".ci/inspector", ".bin/mcp-inspector"), "--cli", address, "--transport", "http", "--method", "tools/list")
		})
		b.Run(name+"/curl", func(b *testing.B) {
			benchmarkCommand(b, testenv.Program(b, "curl"), "--fail", "--silent", "--header", "Content-Type: application/json",
				"--header", "Accept: application/json, text/event-stream", "--data", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, address)
		})
	}
}

// serveGoSDK serves ten tools, stateless.
func serveGoSDK(b *testing.B) string {
	type query struct {
		Text  string `json:"text" jsonschema:"what to look for"`
		Limit int    `json:"limit,omitempty"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "go-sdk", Version: "1.0.0"}, nil)
	for i := range 10 {
		mcp.AddTool(server, &mcp.Tool{Name: fmt.Sprint("tool_", i), Description: "Finds notes."},
			func(context.Context, *mcp.CallToolRequest, query) (*mcp.CallToolResult, any, error) {
				return nil, nil, errors.ErrUnsupported
			})
	}
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	b.Cleanup(listener.Close)
	return listener.URL + "/mcp"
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
			benchmarkCommand(b, dryfit, "check", "mcp", servePlain(b, board))
		})
	}
}

func BenchmarkTargetCount(b *testing.B) {
	dryfit, origin := testenv.Build(b, "./cmd/dryfit"), servePlain(b, sample.NewBoard(""))
	for _, count := range []int{1000, 10000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			var urls []byte
			for i := range count {
				urls = fmt.Appendf(urls, "%s/%d\n", origin, i)
			}
			benchmarkCommand(b, dryfit, "check", "mcp", "--targets", benchmarkFile(b, urls), "--report", filepath.Join(b.TempDir(), "report.json"))
		})
	}
}
