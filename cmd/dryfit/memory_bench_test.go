//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// benchmarkCheck runs `check mcp`, which must exit with the code, and reports its
// highest peak of resident memory and its mean CPU time.
func benchmarkCheck(b *testing.B, code int, args ...string) {
	dryfit, usageFile := testenv.Build(b, "./cmd/dryfit"), filepath.Join(b.TempDir(), "usage")
	args = append([]string{"--quiet", "-f", "%M %U %S", "-o", usageFile, dryfit, "check", "mcp"}, args...)
	var peakKiB, seconds float64
	for b.Loop() {
		cmd := exec.Command(testenv.Program(b, "time"), args...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
		output, _ := cmd.CombinedOutput()
		if got := cmd.ProcessState.ExitCode(); got != code {
			b.Fatalf("exit code %d, want %d:\n%.2000s", got, code, output)
		}
		usage, _ := os.ReadFile(usageFile)
		var kib, user, system float64
		if _, err := fmt.Sscan(string(usage), &kib, &user, &system); err != nil {
			b.Fatal(err)
		}
		peakKiB, seconds = max(peakKiB, kib), seconds+user+system
	}
	b.ReportMetric(peakKiB/1024, "peak-MiB")
	b.ReportMetric(seconds/float64(b.N), "cpu-s")
}

// bulkServer sends lists that were encoded before, so that it takes little time.
type bulkServer struct {
	// pages holds the array of each page, by the name of the list.
	pages map[string][][]byte
	// These choose how a reply travels.
	events, sized, zipped bool
	// bothEras adds revision 2026-07-28, so that each list is read twice.
	bothEras bool
}

// bulkPages returns the pages of a sound list of tools or prompts.
func bulkPages(mebibytes float64, pages int) [][]byte {
	const entryBytes = 4 << 10
	description := strings.Repeat("Finds notes. ", (entryBytes-100)/13)
	perPage := int(mebibytes*(1<<20)) / entryBytes / pages
	all := make([][]byte, pages)
	for page := range all {
		entries := make([]any, perPage)
		for i := range entries {
			entries[i] = sample.Tool(fmt.Sprintf("tool_%d_%d", page, i), description, sample.Object{})
		}
		all[page], _ = json.Marshal(entries)
	}
	return all
}

// answer returns the member of a response that follows its id, in parts.
func (s bulkServer) answer(method, cursor string) (start string, list []byte, end string) {
	const modern = `"resultType":"complete","ttlMs":0,"cacheScope":"public"`
	const info = `{"name":"bulk","version":"1"}`
	capabilities := `"capabilities":{"tools":{}}`
	if s.pages["prompts"] != nil {
		capabilities = `"capabilities":{"tools":{},"prompts":{}}`
	}
	name, isList := strings.CutSuffix(method, "/list")
	switch {
	case isList:
		page, _ := strconv.Atoi(cursor)
		if page+1 < len(s.pages[name]) {
			end = fmt.Sprintf(`,"nextCursor":"%d"`, page+1)
		}
		return `"result":{` + modern + `,"` + name + `":`, s.pages[name][page], end + "}"
	case method == "initialize":
		start = `"result":{"protocolVersion":"2025-06-18","serverInfo":` + info + `,` + capabilities + `}`
	case method == "server/discover" && s.bothEras:
		start = `"result":{"supportedVersions":["2026-07-28","2025-06-18"],"_meta":{"io.modelcontextprotocol/serverInfo":` + info + `},` +
			modern + `,` + capabilities + `}`
	case method == "ping":
		start = `"result":{}`
	default:
		start = `"error":{"code":-32601,"message":"Method not found"}`
	}
	return start, nil, ""
}

func (s bulkServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ Cursor string }
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if request.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	start, list, end := s.answer(request.Method, request.Params.Cursor)
	start, end = fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s`, request.ID, start), end+"}"
	w.Header().Set("Content-Type", "application/json")
	if s.events {
		w.Header().Set("Content-Type", "text/event-stream")
		start, end = "data: "+start, end+"\n\n"
	}
	if s.sized {
		w.Header().Set("Content-Length", strconv.Itoa(len(start)+len(list)+len(end)))
	}
	var body io.Writer = w
	if s.zipped {
		w.Header().Set("Content-Encoding", "gzip")
		zipper, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer zipper.Close()
		body = zipper
	}
	_, _ = io.Copy(body, io.MultiReader(strings.NewReader(start), bytes.NewReader(list), strings.NewReader(end))) // dryfit may hang up
}

// serveOrigins returns the URLs of as many origins, since one gets only four jobs.
func serveOrigins(b *testing.B, count int, handler http.Handler) []string {
	urls := make([]string, count)
	for i := range urls {
		server := httptest.NewServer(handler)
		b.Cleanup(server.Close)
		urls[i] = server.URL + "/mcp"
	}
	return urls
}

// bulkScript is a stdio server whose tools are in the file $1.
const bulkScript = `while read -r line; do
	case $line in *'"id":'*) ;; *) continue ;; esac
	id=${line#*'"id":'}
	printf '{"jsonrpc":"2.0","id":%s,' "${id%%,*}"
	case $line in
	*'"initialize"'*) echo '"result":{"protocolVersion":"2025-06-18","serverInfo":{"name":"bulk","version":"1"},"capabilities":{"tools":{}}}}' ;;
	*'"tools/list"'*) printf '"result":{"tools":'; cat "$1"; echo '}}' ;;
	*'"ping"'*) echo '"result":{}}' ;;
	*) echo '"error":{"code":-32601,"message":"Method not found"}}' ;;
	esac
done`

// BenchmarkLargeReplies checks 32 targets at once, each of which lists 15 MiB.
// That many tokens need review.
func BenchmarkLargeReplies(b *testing.B) {
	const targets, size = 32, 15
	tools := map[string][][]byte{"tools": bulkPages(size, 1)}
	half := bulkPages(size/2.0, 1)
	for _, c := range []struct {
		name   string
		server bulkServer
	}{
		{"json", bulkServer{pages: tools, sized: true}},
		{"gzip", bulkServer{pages: tools, zipped: true}},
		{"events", bulkServer{pages: tools, events: true}},
		{"pages", bulkServer{pages: map[string][][]byte{"tools": bulkPages(size, 15)}}},
		{"two-lists-in-both-eras", bulkServer{pages: map[string][][]byte{"tools": half, "prompts": half}, bothEras: true}},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkCheck(b, exitReview, serveOrigins(b, targets, c.server)...) })
	}
	b.Run("stdio", func(b *testing.B) {
		entry := sample.Object{"command": "sh", "args": []string{benchmarkFile(b, []byte(bulkScript)), benchmarkFile(b, tools["tools"][0])}}
		servers := sample.Object{}
		for i := range targets {
			servers[fmt.Sprint("bulk", i)] = entry
		}
		config, _ := json.Marshal(sample.Object{"mcpServers": servers})
		benchmarkCheck(b, exitReview, "--config", benchmarkFile(b, config), "--run-commands")
	})
}

// BenchmarkFaultyTools checks ten targets in turn, each with 10,000 tools that
// break several rules and harm most clients.
func BenchmarkFaultyTools(b *testing.B) {
	tools := make([]any, 10_000)
	for i := range tools {
		tools[i] = sample.Object{"name": fmt.Sprint("find notes.", i), "inputSchema": sample.Object{
			"type": "object", "required": []string{"absent"}, "anyOf": []any{sample.Object{"required": []string{"tags"}}},
			"properties": sample.Object{"tags": sample.Object{"type": "array"}, "a b": sample.Object{"type": "text"}, "c": sample.Object{"$ref": "#/none"}},
		}}
	}
	page, _ := json.Marshal(tools)
	args := append(serveOrigins(b, 10, bulkServer{pages: map[string][][]byte{"tools": {page}}}), "--jobs", "1")
	b.Run("text", func(b *testing.B) { benchmarkCheck(b, exitIncompatible, args...) })
	b.Run("report", func(b *testing.B) {
		benchmarkCheck(b, exitIncompatible, append(args, "--report", filepath.Join(b.TempDir(), "report.json"))...)
	})
}

// BenchmarkTargetCount checks small, sound targets on one origin.
func BenchmarkTargetCount(b *testing.B) {
	origin := servePlain(b, sample.NewBoard(""))
	for _, count := range []int{1000, 10000} {
		var urls []byte
		for i := range count {
			urls = fmt.Appendf(urls, "%s/%d\n", origin, i)
		}
		targets, report := benchmarkFile(b, urls), filepath.Join(b.TempDir(), "report.json")
		b.Run(strconv.Itoa(count), func(b *testing.B) { benchmarkCheck(b, 0, "--targets", targets, "--report", report) })
	}
}
