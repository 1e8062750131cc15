package kit

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

const goodReply = `{"jsonrpc":"2.0","id":"ID","result":{"mode":"one-shot"}}`

var outputs = []struct {
	text  string
	stray int
	// says is in the error, if there is one.
	says string
}{
	{goodReply + "\n", 0, ""},
	{"\r\n\n" + goodReply + "\r\n", 0, ""},
	{goodReply, 0, ""},
	{"log\n\xff\x00\n" + strings.Repeat("long", 100) + "\n" + goodReply + "\n", 3, ""},
	{`{"jsonrpc":"2.0","id":1,"result":null}` + "\n" + goodReply + "\n", 1, ""},
	{`{"jsonrpc":"2.0","id":"ID","method":"an echo"}` + "\n" + goodReply + "\n", 1, ""},
	{"log " + goodReply + "\n", 1, "EOF"},
	{`{"id":"ID","result":{}}`, 0, `"jsonrpc"`},
	{`{"jsonrpc":"2.0","id":"ID"}`, 0, "neither"},
	{`{"jsonrpc":"2.0","id":"ID","error":{"code":-32000,"message":"oops"}}`, 0, "failed: oops"},
	{`{"jsonrpc":"2.0","id":"ID","error":{"message":"oops","data":{"code":"UNSAFE_LAUNCH","path":"here"}}}`, 0, "here: oops"},
}

func TestReadReply(t *testing.T) {
	for _, c := range outputs {
		reply, stray, err := readReply(bufio.NewReaderSize(strings.NewReader(c.text), 16), "ID")
		if err == nil {
			reply, err = contract.ReplyResult(reply, "method")
		}
		if stray != c.stray || c.says == "" && reply.Get("mode").Str() != "one-shot" || c.says != "" && (err == nil || !strings.Contains(err.Error(), c.says)) {
			t.Errorf("%q: got %s, %d stray, %v", c.text, reply.Raw(), stray, err)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, c := range outputs {
		f.Add(c.text)
	}
	f.Add(`{"jsonrpc":"2.0","id":"ID","result":{"command":"a","args":["b"],"initialInputConsumed":true,"available":true,"n":1e999}}`)
	f.Add(`{"jsonrpc":"2.0","id":"ID","result":{"contractVersion":1,"id":"a","capabilities":{"detection":true}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		reply, _, err := readReply(bufio.NewReaderSize(strings.NewReader(text), 16), "ID")
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil || reply.Get("id").Str() != "ID" {
			t.Fatalf("got %s, %v", reply.Raw(), err)
		}
		result, resultErr := contract.ReplyResult(reply, "method")
		_, descriptorErr := contract.ReadDescriptor(result, nil)
		object := contract.ReadObject(result, "method")
		plan := contract.ReadSessionPlan(object)
		found := contract.ReadDetection(object)
		contract.ReadCompatibility(object)
		contract.ReadLaunchPolicy(object)
		contract.ReadMetadata(object)
		adapter.ValidatePlan(plan, adapter.Expectation{Request: adapter.LaunchRequest{Prompt: "b"}, Session: true, Detection: &found})
		for _, err := range []error{resultErr, descriptorErr, object.Err()} {
			if _, coded := errors.AsType[*adapter.Error](err); err != nil && !coded {
				t.Errorf("%v has no code", err)
			}
		}
	})
}
