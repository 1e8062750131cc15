package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
)

// The transports are tested as a whole in packages probe and board.

func readAll(in io.Reader) string {
	var events eventReader
	events.reset(in)
	var seen strings.Builder
	for {
		e, err := events.next()
		if err != nil {
			return fmt.Sprintf("%sid=%s retry=%s unfinished=%t", &seen, events.lastID, events.retry, events.unfinished)
		}
		fmt.Fprintf(&seen, "%s=%q ", e.kind, e.data)
	}
}

var streams = map[string]string{
	"data: a\n\n": `message="a" id= retry=0s unfinished=false`,
	"\ufeffdata:a\r\ndata\r\ndata:  b\r\n\r\n":     `message="a\n\n b" id= retry=0s unfinished=false`,
	": c\revent: x\rdata: a\r\rdata: b\r\r":        `x="a" message="b" id= retry=0s unfinished=false`,
	"event: x\nid: 1\ndata: \n\ndata: a\n\n":       `message="a" id=1 retry=0s unfinished=false`,
	"id: 1\nretry: 250\n\nid: 2\x00\nretry: x\n\n": `id=1 retry=250ms unfinished=false`,
	"id: 1\n\nid: 2\ndata: a\n":                    `id=1 retry=0s unfinished=true`,
	"Data: a\n\ndata: b":                           `id= retry=0s unfinished=true`,
}

func TestEventStreamRules(t *testing.T) {
	for stream, want := range streams {
		if got := readAll(strings.NewReader(stream)); got != want {
			t.Errorf("%q gave %s, want %s", stream, got, want)
		}
	}
}

func FuzzEventStream(f *testing.F) {
	for stream := range streams {
		f.Add([]byte(stream))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		if diff := cmp.Diff(readAll(bytes.NewReader(stream)), readAll(iotest.OneByteReader(bytes.NewReader(stream)))); diff != "" {
			t.Fatalf("the events depend on how the stream is cut: %s", diff)
		}
	})
}

// recording is a Process whose stdout is fixed.
type recording struct{ io.Reader }

func (recording) Write(p []byte) (int, error)           { return len(p), nil }
func (recording) Ending() check.Text                    { return check.Textf("ended") }
func (recording) Explain(f check.Finding) check.Finding { return f }
func (recording) Stop() bool                            { return true }
func (recording) Close() error                          { return nil }

// FuzzReplies requires that whatever a server sends ends in entries or in a fault.
func FuzzReplies(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"result":{"tools":[1],"nextCursor":"a"}}` + "\n" + `{"jsonrpc":"2.0","id":2,"result":{"tools":[]}}`)
	f.Add("log\n" + `[{"jsonrpc":"2.0","id":"p","method":"ping"},{"jsonrpc":"2.0","id":null,"error":{"code":1}}]`)
	f.Add("{\n \"jsonrpc\": \"2.0\", \"id\": 1.0, \"result\": null\n}\n")
	f.Fuzz(func(t *testing.T, stdout string) {
		conn := NewStdio(recording{strings.NewReader(stdout)}, time.Minute, ClientInfo{})
		defer conn.Close(context.Background())
		pages := 0
		_, err := conn.List(t.Context(), Tools, func(jsondoc.Value) { pages++ })
		fault, isFault := errors.AsType[*Fault](err)
		isExplained := isFault && !fault.Finding.Subject.IsZero() && !fault.Breaks(RuleSilent)
		if (err == nil && pages == 0) || (err != nil && !isExplained) {
			t.Fatalf("got %v after %d pages", err, pages)
		}
	})
}
