package adapter_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/adapter"
)

const createRequest = `{"id":1,"method":"create","params":{"config":{"command":"agent"}}}` + "\n"

func serve(t *testing.T, requests string) (replies []string, err error) {
	var out strings.Builder
	err = adapter.Serve(t.Context(), adapter.MustDefine(echoDefinition), strings.NewReader(requests), &out)
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' }), err
}

func TestServeAnswersBadRequests(t *testing.T) {
	for request, want := range map[string]string{
		`{"id":2,"method":"resolveLaunch","params":{"instance":1,"prompt":"hi"}}`: `"args":["--","hi"]`,
		`not JSON`: `"id":null,"error":{"code":-32700`,
		`{"id":2,"method":"detect","params":{"instance":1}}`:                   `"code":-32601`,
		`{"id":2,"method":"launchPolicy","params":{"instance":2}}`:             `"code":-32602`,
		`{"id":2,"method":"resolveLaunch","params":{"instance":1,"prompt":7}}`: `"code":-32602`,
		`{"id":2,"method":"create","params":{"config":{"args":[null]}}}`:       "args must be an array of strings",
	} {
		replies, err := serve(t, createRequest+`{"method":"a notification"}`+"\r\n\n"+request)
		if err != nil || len(replies) != 2 || !strings.Contains(replies[1], want) {
			t.Errorf("%s: got %q, %v; want %s", request, replies, err, want)
		}
	}
	if _, err := serve(t, strings.Repeat("x", 17<<20)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("an endless request gave %v", err)
	}
}

func FuzzServe(f *testing.F) {
	f.Add(`{"id":"a","method":"describe"}`)
	f.Add(`{"id":2,"method":"resolveLaunch","params":{"instance":1,"prompt":"hi"}}`)
	f.Add(`{"id":[],"method":"create","params":{"config":{"args":[1e999],"conformanceFixture":{}}}}`)
	f.Fuzz(func(t *testing.T, requests string) {
		replies, err := serve(t, createRequest+requests)
		if err != nil {
			t.Fatal(err)
		}
		for _, reply := range replies {
			var message struct{ Result, Error json.RawMessage }
			if json.Unmarshal([]byte(reply), &message) != nil || (message.Result == nil) == (message.Error == nil) {
				t.Errorf("%s is not a reply", reply)
			}
		}
	})
}
