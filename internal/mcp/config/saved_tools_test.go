package config

import (
	"slices"
	"testing"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

const (
	twoTools   = `[{"name":"a"},{"name":"b"}]`
	response   = `{"jsonrpc":"2.0","id":1,"result":{"tools":` + twoTools + `}}`
	firstPage  = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a"}],"nextCursor":"CANARY"}}`
	lastPage   = `{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"b"}]}}`
	handshake  = `{"jsonrpc":"2.0","id":0,"result":{"capabilities":{"tools":{}}}}`
	savedError = `{"jsonrpc":"2.0","id":1,"error":{"code":-32001,"message":"CANARY"}}`
)

var savedLists = []string{
	twoTools,
	"\ufeff// saved\r\n" + twoTools,
	`{"tools":` + twoTools + `}`,
	response,
	"[" + firstPage + "," + lastPage + "]",
	savedError + "\n" + handshake + "\n" + firstPage + "\n" + lastPage + "\n",
	"id: 1\r\ndata: \r\n\r\nevent: other\r\ndata: x\r\n\r\n: ping\r\nevent: message\r\ndata: " + response + "\r\n\r\n",
	"data: {\"tools\":\ndata: " + twoTools + "}",
	"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200\r\nmcp-session-id: CANARY\r\n\r\ndata: " + response + "\n",
}

func TestReadTools(t *testing.T) {
	for _, content := range savedLists {
		list, err := ReadTools(saveTargets(t, "tools.json", content))
		if err != nil || len(list.Tools) != 2 || list.Tools[1].Get("name").Str() != "b" || list.NextCursor.Exists() {
			t.Errorf("%q: got %v, %v", content, list, err)
		}
	}
}

func TestReadToolsLeavesJudgementToTheRules(t *testing.T) {
	for content, tools := range map[string]int{`[]`: 0, `[null,7,{}]`: 3, `[{"name":"a","tools":[]}]`: 1} {
		if list, err := ReadTools(saveTargets(t, "tools.json", content)); err != nil || len(list.Tools) != tools {
			t.Errorf("%s: got %v, %v", content, list, err)
		}
	}
	if list, err := ReadTools(saveTargets(t, "tools.json", `{"tools":[],"nextCursor":null}`)); err != nil || list.NextCursor.Kind() != jsondoc.Null {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestReadToolsRefusesWhatIsNotAWholeList(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "empty",
		savedError:                           "JSON-RPC error -32001",
		"[" + savedError + "]":               "JSON-RPC error -32001",
		"data: " + savedError:                "JSON-RPC error -32001",
		`{"error":"CANARY"}`:                 "an error response",
		firstPage:                            "further page",
		`{"tools":[],"nextCursor":""}`:       "further page",
		firstPage + savedError + lastPage:    "JSON-RPC error",
		response + "\n" + response:           "more than one",
		handshake:                            "no tool list",
		response[:40]:                        "ends early",
		"data: " + response[:40]:             "message 1: the JSON ends early",
		response + "\n\nCANARY\n":            "line 3",
		"<html>CANARY":                       "web page",
		"HTTP/1.1 401 CANARY\n\n" + response: "status 401",
	} {
		_, err := ReadTools(saveTargets(t, "tools.json", content))
		wantError(t, content, err, want)
	}
}

func FuzzTools(f *testing.F) {
	for _, content := range savedLists {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if list, err := ParseTools([]byte(content)); err == nil && list.NextCursor.Kind() == jsondoc.String {
			t.Errorf("%q has a further page", content)
		}
	})
}

func TestToolsKeepTheirLines(t *testing.T) {
	for content, want := range map[string][]int{
		"\r\n// c\r\n{\"tools\": [\r\n{\"name\": \"a\"},\r\n\r\n{\"name\": \"b\"}]}":      {4, 6},
		"HTTP/1.1 200 OK\n\nevent: message\ndata: {\"tools\": [{}, {}]}\n\n":              {4, 4},
		"{\"tools\": [{}], \"nextCursor\": \"2\"}\n\n{\"result\": {\"tools\": [\n{}]}}\n": {1, 4},
	} {
		list, err := ReadTools(saveTargets(t, "tools.json", content))
		if err != nil || !slices.Equal(list.Lines, want) {
			t.Errorf("%q: got lines %v and %v, want %v", content, list.Lines, err, want)
		}
	}
}
