//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/demo/sample"
	"github.com/dryfit/dryfit/internal/testenv"
)

// answering serves the sample server, whose tools all give these fields as their result.
func answering(b *testing.B, text string, structure any) string {
	board := sample.NewBoard("")
	row := sample.Tool("", "", sample.Object{"id": sample.Object{"type": "integer"}, "at": sample.Object{"format": "date"}})
	content, _ := json.Marshal([]sample.Object{{"type": "text", "text": text}})
	board.CallResult = sample.Object{"content": json.RawMessage(content)}
	if structure != nil {
		board.CallResult["structuredContent"] = structure
		rows := sample.Object{"rows": sample.Object{"type": "array", "items": row["inputSchema"]}}
		board.ToolList["tools"].([]any)[0].(sample.Object)["outputSchema"] = sample.Object{"type": "object", "properties": rows}
	}
	return servePlain(b, board)
}

var oneCall = []string{"call", "--tool=list_messages", "--allow-writes", "--fail-on=incompatible"}

func BenchmarkCallBesideCheck(b *testing.B) {
	dryfit, server := testenv.Build(b, "./cmd/dryfit"), answering(b, "No messages.", nil)
	b.Run("check", func(b *testing.B) { benchmarkCommand(b, dryfit, "check", "mcp", server) })
	b.Run("call", func(b *testing.B) { benchmarkCommand(b, dryfit, append(oneCall, server)...) })
}

func BenchmarkCallCount(b *testing.B) {
	dryfit, server := testenv.Build(b, "./cmd/dryfit"), answering(b, "No messages.", nil)
	for _, count := range []int{10, 100, 1000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			calls := strings.Repeat(`{"tool": "list_messages", "allowWrites": true},`, count)
			file := benchmarkFile(b, []byte(`{"version": 1, "calls": [`+calls+`]}`))
			benchmarkCommand(b, dryfit, "call", server, "--calls", file, "--format=json")
		})
	}
}

func BenchmarkCallResultOf16MiB(b *testing.B) {
	const size = 16<<20 - 1000
	dryfit := testenv.Build(b, "./cmd/dryfit")
	rows := func(size int) json.RawMessage {
		text := []byte(`{"rows":[{}`)
		for id := 0; len(text) < size; id++ {
			text = fmt.Appendf(text, `,{"id":%d,"at":"2026-01-02","text":"Message %x, of an agent that reads the feed."}`, id, id)
		}
		return append(text, "]}"...)
	}
	half := rows(size * 47 / 100) // as text, its quotes take more room
	for _, c := range []struct {
		name, text string
		structure  any
	}{
		{"text", strings.Repeat("Hello from an agent\n", size/21), nil},
		{"structured", "See the rows.", rows(size)},
		{"both", string(half), half},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkCommand(b, dryfit, append(oneCall, answering(b, c.text, c.structure))...) })
	}
}
