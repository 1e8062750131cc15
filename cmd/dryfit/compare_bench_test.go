//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/internal/testenv"
)

// contender is a command that [compare] runs so many times in each round.
type contender struct {
	name    string
	runs    int
	command []string
}

// compare has commands take turns, so that a busy moment slows all of them. It
// reports the peak memory and the median time of each, and returns those times.
func compare(b *testing.B, contenders ...contender) (medianMs map[string]float64) {
	return compareIn(b, b.TempDir(), contenders...)
}

func compareIn(b *testing.B, home string, contenders ...contender) (medianMs map[string]float64) {
	const rounds = 5 // so that the shortest run has a median
	times := map[string][]float64{}
	for b.Loop() {
		for _, c := range slices.Repeat(contenders, rounds) {
			for range c.runs {
				times[c.name] = append(times[c.name], timeCommand(b, home, c.command).Seconds()*1000)
			}
		}
	}
	b.ReportMetric(0, "ns/op") // leaves out the time of the loop
	medianMs = map[string]float64{}
	for _, c := range contenders {
		slices.Sort(times[c.name])
		medianMs[c.name] = times[c.name][len(times[c.name])/2]
		b.ReportMetric(medianMs[c.name], c.name+"-ms")
		b.ReportMetric(peakMiB(b, home, c.command), c.name+"-MiB")
	}
	return medianMs
}

// BenchmarkStartUp compares dryfit --version with a bare Go program that links net/http.
func BenchmarkStartUp(b *testing.B) {
	ms := compare(b,
		contender{"dryfit", 1, []string{testenv.Build(b, "./cmd/dryfit"), "--version"}},
		contender{"bare", 1, []string{testenv.Build(b, "./cmd/dryfit/testdata/bare")}})
	b.ReportMetric(ms["dryfit"]/ms["bare"], "times-bare")
}

// BenchmarkSideBySide has three programs read one server, on each of two SDKs.
// curl sends a single tools/list and checks nothing, so it is the floor.
func BenchmarkSideBySide(b *testing.B) {
	dryfit, curl := testenv.Build(b, "./cmd/dryfit"), testenv.Program(b, "curl")
	inspector := testenv.NPMFile(b, ".ci/inspector", ".bin/mcp-inspector")
	typescript, _ := testenv.TypeScriptServer(b, "v1", "stateless")
	for _, server := range [][2]string{{"go-sdk", serveGoSDK(b)}, {"typescript-sdk", typescript}} {
		name, address := server[0], server[1]
		b.Run(name, func(b *testing.B) {
			ms := compare(b,
				contender{"inspector", 1, []string{inspector, "--cli", address, "--transport", "http", "--method", "tools/list"}},
				contender{"dryfit", 20, []string{dryfit, "check", "mcp", address}},
				contender{"curl", 20, []string{
					curl, "--fail", "--silent", "--header", "Content-Type: application/json",
					"--header", "Accept: application/json, text/event-stream", "--data", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, address,
				}})
			b.ReportMetric(ms["inspector"]/ms["dryfit"], "times-faster")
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
