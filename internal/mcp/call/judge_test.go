package call

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// What each client makes of each shape is held to the real clients in tools/measure/results.
func TestFindings(t *testing.T) {
	const heights = `{"type":"object","additionalProperties":{"type":"array","items":{"type":"number"}},` +
		`"properties":{"at":{"type":"string","format":"date-time"},"id":{"pattern":"^(?!x)"}}}`
	structure := func(value string) string { return textResult(value, `,"structuredContent":`+value) }
	for _, c := range []struct {
		member, schema string
		opts           engine.Options
		expectError    bool
		want           string
	}{
		{member: highTide},
		{member: textResult("3", `,"structuredContent":{"result":3}`)},
		{member: textResult(`{"port": "\u00c5lborg"}`, `,"structuredContent":{"port":"Ålborg"}`)},
		{member: textResult("No errors were found.", "")},
		{member: textResult("No.", `,"isError":true`), expectError: true},
		{member: textResult("No.", `,"isError":true`), want: "fail call.error gauge: the answer is a result with isError: true"},
		{member: `"error":{"code":-32602,"message":"No."}`, want: "fail call.error gauge: the answer is JSON-RPC error -32602"},
		{member: highTide, expectError: true, want: "fail call.no-error"},
		{member: textResult("Error: no such port", ""), want: "note call.unmarked-error"},
		{member: textResult(`{"success": false}`, ""), want: "note call.unmarked-error"},
		{member: `"result":{"content":[]}`, want: "note call.empty"},
		{member: textResult("Ebb.", `,"_meta":null`), want: "fail call.result-field gauge: /_meta: is null, and must be an object"},
		{member: highTide, schema: heights, want: "fail call.output-schema gauge: /structuredContent: is missing"},
		{member: structure(`{"Brest":[1,"2"]}`), schema: heights, want: "fail call.output-schema gauge: /structuredContent/*/1: is a string"},
		{member: structure(`{"at":"noon"}`), schema: heights, want: "review call.client-refuses gauge: /structuredContent/at: is a string that breaks"},
		{member: structure(`{"id":"a"}`), schema: heights, want: "note call.unmeasured"},
		{member: textResult("3", ""), want: "review call.client-refuses gauge: /content/0/text: is a number in JSON"},
		{member: textResult("3", ""), opts: engine.Options{Clients: []string{"codex"}}, want: "note call.client-refuses"},
		{member: `"result":{"content":[],"structuredContent":{"height":2}}`, want: "review call.nothing-arrives"},
		{member: `"result":{"content":[],"structuredContent":{"height":2}}`, opts: engine.Options{Clients: []string{"codex"}}, want: "note call.nothing-arrives"},
		{member: `"result":{"content":[],"structuredContent":{"result":[]}}`, want: "note call.part-dropped"},
		{member: textResult("It is 2 m.", `,"structuredContent":{"height":2}`), want: "note call.part-dropped gauge: text is dropped"},
		{member: textResult(strings.Repeat("ebb ", 15_000), ""), want: "note call.text-cut"},
		{member: textResult(strings.Repeat("ebb ", 15_000), ""), opts: engine.Options{Clients: []string{"codex"}}, want: "review call.text-cut"},
		{member: `"result":{"resultType":"input_required","requestState":"a"}`, opts: engine.Options{Revision: mcp.V20260728}, want: "review call.unfinished"},
	} {
		s := &stage{member: c.member, outputSchema: c.schema, modern: c.opts.Revision != ""}
		var got []string
		for _, f := range s.call(t, c.opts, Call{Tool: "gauge", Args: readGauge.Args, ExpectError: c.expectError}).Calls[0].Findings {
			got = append(got, fmt.Sprint(f.Level, " ", f.Rule, " ", f))
		}
		if all := strings.Join(got, "\n"); len(got) != min(len(c.want), 1) || !strings.HasPrefix(all, c.want) {
			t.Errorf("%.100s:\ngot  %s\nwant %s", c.member, all, c.want)
		}
	}
}

func TestAClientThatWasOnlyReadGetsNoPass(t *testing.T) {
	called := new(stage).call(t, engine.Options{Clients: []string{"cursor"}}, readGauge)
	if called.Outcome != check.ReviewNeeded || effectIn(called.Calls[0], "cursor") != check.Unknown {
		t.Errorf("%+v", called)
	}
}

func TestAClientThatLosesTheServerFailsTheCall(t *testing.T) {
	s := &stage{outputSchema: `{"type":"object","id":"a"}`, member: textResult("{}", `,"structuredContent":{}`)}
	if got := effectIn(s.call(t, engine.Options{}, readGauge).Calls[0], "typescript-sdk-1"); got != check.CallFails {
		t.Error(got)
	}
}

func TestOnlyShowHoldsArgumentsOrResults(t *testing.T) {
	const private, key = "privateword", "k3y9d2f8h1j7q5w4"
	echo := private + " " + key + " \x1b[2J"
	for _, member := range []string{
		textResult(echo, `,"structuredContent":{"`+private+`":"`+private+`"}`),
		textResult(echo, `,"isError":true`),
		`"error":{"code":1,"message":"` + private + " " + key + `","data":"` + private + `"}`,
		`"result":{"content":[{"type":"` + private + `"},{"type":"text","text":"` + private + `"}]}`,
	} {
		s := &stage{member: member, outputSchema: `{"type":"object","additionalProperties":false}`}
		var run result.Run
		var shown, outputs bytes.Buffer
		calls := []Call{{Tool: "gauge", Args: []byte(`{"port":"` + private + `"}`)}}
		if err := Run(t.Context(), &run, engine.Handler(s, "/?key="+key), calls, engine.Options{Verbose: &outputs}, &shown); err != nil {
			t.Fatal(err)
		}
		for _, format := range render.Formats() {
			if err := render.Write(&outputs, format, &run, render.Style{}); err != nil {
				t.Fatal(err)
			}
		}
		if strings.Contains(outputs.String(), private) {
			t.Errorf("an output holds a part of %s", member)
		}
		if text := shown.String(); !strings.Contains(text, private) || strings.Contains(text, key) || strings.Contains(text, "\x1b") {
			t.Errorf("--show gave %q", text)
		}
	}
}

func TestShowGroupsTheClients(t *testing.T) {
	s := &stage{member: textResult("High tide is at noon.", `,"structuredContent":{"height":2.5}`)}
	var shown bytes.Buffer
	if err := Run(t.Context(), new(result.Run), engine.Handler(s, "/"), []Call{readGauge}, engine.Options{}, &shown); err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "testdata/show.txt", shown.String())
}

func FuzzRead(f *testing.F) {
	f.Add(`{` + highTide + `}`)
	f.Add(`{"result":{"content":[{"type":"image","data":"a;base64,"},{"type":"resource","resource":{}}],"structuredContent":"[1]"}}`)
	f.Add(`{"error":{"data":[]}}`)
	output := promiseOf(asJSON(`{"properties":{"at":{"format":"date"}}}`), 0)
	readers := (&session{policy: new(result.Policy)}).readersOf(mcp.Observation{})
	f.Fuzz(func(t *testing.T, text string) {
		response, _ := jsondoc.Parse([]byte(text))
		c := made{answer: read(response, output, mcp.V20251125)}
		if v := c.judge(readers); len(v.effects) == 0 || len(v.findings) > 100 {
			t.Errorf("%d effects and %d findings", len(v.effects), len(v.findings))
		}
	})
}
