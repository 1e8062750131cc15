package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/demo/sample"
)

func lowerBudget(t *testing.T, own, shared int) {
	oldOwn, oldShared := ownBytes, sharedBytes
	ownBytes, sharedBytes = own, shared
	t.Cleanup(func() { ownBytes, sharedBytes = oldOwn, oldShared })
}

func TestBudget(t *testing.T) {
	lowerBudget(t, 10, 100)
	var b budget
	first, second, small := &share{budget: &b}, &share{budget: &b}, &share{budget: &b}
	expect := func(what string, s *share, bytes int, want error) {
		t.Helper()
		if err := s.take(bytes); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", what, err, want)
		}
	}
	expect("within the budget", first, 60, nil)
	expect("up to its last byte", second, 60, nil)
	expect("one more", second, 1, errPutOff)
	expect("after a refusal", second, 0, errPutOff)
	second.release()
	expect("alone, past the budget", first, 1000, nil)
	expect("a small target beside that", small, 10, nil)
	first.release()
	expect("a late read", first, 1000, errPutOff)
	if b.used != 0 {
		t.Errorf("%d bytes were not given back", b.used)
	}
}

// largeBoard lists 32 KiB of tools.
func largeBoard() *sample.Board {
	board := sample.NewBoard("")
	for i := range 32 {
		board.AddTools(sample.Tool(fmt.Sprint("tool_", i), strings.Repeat("word ", 200), sample.Object{}))
	}
	return board
}

// gated serves a handler, and calls gate with the body of each request first.
func gated(t *testing.T, handler http.Handler, gate func(body string)) Target {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		gate(string(body))
		r.Body = io.NopCloser(bytes.NewReader(body))
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return urlTarget(t, server.URL+"/mcp")
}

// One job is stuck with the whole budget until a small target is done. The other job
// must get past a large target to reach it.
func TestALargeTargetIsPutOffAndHoldsUpNoSmallOne(t *testing.T) {
	lowerBudget(t, 4<<10, 8<<10)
	large := map[string]func(t *testing.T) Target{
		"http": func(t *testing.T) Target { return gated(t, largeBoard(), func(string) {}) },
		"stdio": func(t *testing.T) Target {
			if runtime.GOOS == "windows" {
				t.Skip("the server is a shell script")
			}
			return Command("sh", "-c", largeScript)
		},
	}
	for name, newLarge := range large {
		t.Run(name, func(t *testing.T) {
			budgetHeld, smallReached := make(chan struct{}), make(chan struct{})
			hold, reach := sync.OnceFunc(func() { close(budgetHeld) }), sync.OnceFunc(func() { close(smallReached) })
			defer hold()
			defer reach()
			stuck := gated(t, largeBoard(), func(body string) {
				if strings.Contains(body, `"ping"`) { // it follows the lists
					hold()
					<-smallReached
				}
			})
			delay := gated(t, sample.NewBoard(""), func(string) { <-budgetHeld })
			small := gated(t, sample.NewBoard(""), func(string) { reach() })

			var log strings.Builder
			done := 0
			opts := Options{Jobs: 2, Timeout: time.Minute, Verbose: &log, Progress: func(n int) { done = n }}
			results := checkAll(t, opts, stuck, delay, newLarge(t), small)
			for _, result := range results {
				requireVerdict(t, result, check.Compatible, "")
			}
			if count := strings.Count(log.String(), errPutOff.Error()); count != 1 || done != len(results) {
				t.Errorf("%d targets were put off and %d done, want 1 and %d:\n%s", count, done, len(results), &log)
			}
			if len(results[2].ToolNames) == 0 {
				t.Error("the large target's tools were not read")
			}
		})
	}
}

const largeScript = `while read -r line; do
	case $line in *'"id":'*) ;; *) continue ;; esac
	id=${line#*'"id":'}
	printf '{"jsonrpc":"2.0","id":%s,' "${id%%,*}"
	case $line in
	*'"initialize"'*) echo '"result":{"protocolVersion":"2025-06-18","serverInfo":{"name":"s","version":"1"},"capabilities":{"tools":{}}}}' ;;
	*'"tools/list"'*) printf '%300000s"result":{"tools":[{"name":"a","description":"A.","inputSchema":{"type":"object"}}]}}\n' '' ;;
	*'"ping"'*) echo '"result":{}}' ;;
	*) echo '"error":{"code":-32601,"message":"Method not found"}}' ;;
	esac
done`

func TestTargetsThatEachPassTheBudgetAreAllChecked(t *testing.T) {
	lowerBudget(t, 4<<10, 8<<10)
	var targets []Target
	for range 12 {
		targets = append(targets, gated(t, largeBoard(), func(string) {}))
	}
	for _, result := range checkAll(t, Options{}, targets...) {
		requireVerdict(t, result, check.Compatible, "")
	}
}

// The budget is given back after each target, so its result must not hold on to a reply.
func TestAResultKeepsNoReplyInMemory(t *testing.T) {
	const size = 8 << 20
	heap := func() int64 {
		runtime.GC()
		runtime.GC() // a second time, to empty the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	board := sample.NewBoard("")
	board.Initialize["padding"] = strings.Repeat("x", size)
	board.ToolList["padding"] = board.Initialize["padding"]
	target := gated(t, board, func(string) {})

	before := heap()
	results := checkAll(t, Options{Revision: "2025-06-18"}, target)
	if kept := heap() - before; kept > size/2 {
		t.Errorf("the result keeps %d bytes", kept)
	}
	requireVerdict(t, results[0], check.Compatible, "")
}
