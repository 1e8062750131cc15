package rehearsal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/testenv"
	"github.com/dryfit/dryfit/tools/fakecli"
)

const plainSchema = `{"type":"object","properties":{"q":{"type":"string"}}}`

func tool(name, description string) jsondoc.Value {
	return parse(fmt.Appendf(nil, `{"name":%q,"description":%q,"inputSchema":%s}`, name, description, plainSchema))
}

// paged puts each tool on a page of its own.
func paged(tools ...jsondoc.Value) Lists {
	sizes := make([]int, len(tools))
	for i := range sizes {
		sizes[i] = 1
	}
	return ListsOf(tools, sizes)
}

func TestReplayReportsWhatTheCLIOffered(t *testing.T) {
	fakecli.Install(t)
	cli, err := FindCLI(t.Context(), fakecli.Client)
	if err != nil || cli.Version != fakecli.Version {
		t.Fatalf("got %+v and %v, want the fake's version", cli, err)
	}
	good := tool("good", "Works.")
	got, err := cli.Replay(t.Context(),
		Recording{Name: "three pages", Older: paged(good, tool("b", "B."), tool("c", "C."))},
		Recording{Name: "dropped", Older: paged(good, tool("odd", fakecli.Drop))},
		Recording{Name: "cut", Modern: paged(tool("odd", fakecli.Cut)).InModern()},
		Recording{Name: "crash", Older: paged(good, tool("odd", fakecli.Crash))},
		Recording{Name: "two lists", Older: paged(tool("old", "Old."), good), Modern: paged(good).InModern()},
		Recording{Name: "empty", Older: Lists{}},
	)
	want := []Outcome{
		{},
		{Lost: []string{"odd"}},
		{Changed: []Harm{{"odd", "its description is cut"}}},
		{ServerLost: true, Lost: []string{"good", "odd"}},
		{},
		{},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestACLIThatOffersNothingIsAnErrorAndNoLoss(t *testing.T) {
	program := filepath.Join(fakecli.Install(t), "codex")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho codex-cli 1.2.3\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	cli, err := FindCLI(t.Context(), "codex-cli")
	if err != nil {
		t.Fatal(err)
	}
	_, err = cli.Replay(t.Context(), Recording{Name: "srv", Older: paged(tool("good", "Works."))})
	if err == nil || !strings.Contains(err.Error(), "plain server") {
		t.Errorf("got %v, want an error about the control server", err)
	}
}

func TestRealCLIsOfferAPlainServer(t *testing.T) {
	for _, name := range CLINames() {
		t.Run(name, func(t *testing.T) {
			testenv.CLI(t, clients.Find(name).Package.Program)
			cli, err := FindCLI(t.Context(), name)
			if err != nil {
				t.Fatal(err)
			}
			tools := []jsondoc.Value{tool("notes.search", "Finds."), tool(strings.Repeat("long", 20), "Is long.")}
			got, err := cli.Replay(t.Context(), Recording{Name: "My notes/{env:X}", Older: ListsOf(tools, []int{2})})
			if diff := cmp.Diff([]Outcome{{}}, got); err != nil || diff != "" {
				t.Errorf("error %v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestStubKeepsToItsEraAndRunsNoTool(t *testing.T) {
	const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`
	lists := Lists{ToolsList: {[]byte(`{"tools":[],"nextCursor":""}`), []byte(`{"tools":["<second>"],"nextCursor":null}`)}}
	older, newer := Recording{Older: lists, Handshake: "2025-03-26"}, Recording{Modern: lists}
	for _, c := range []struct {
		server               Recording
		method, params, want string
	}{
		{older, "initialize", `"protocolVersion":"2025-11-25"`, `"protocolVersion":"2025-03-26"`},
		{older, "initialize", `"protocolVersion":"2024-11-05"`, `"protocolVersion":"2024-11-05"`},
		{older, "server/discover", modern, `-32601`},
		{older, "tools/list", `"cursor":""`, `{"tools":["<second>"],"nextCursor":null}`},
		{older, "tools/list", `"cursor":"other"`, `-32602`},
		{older, "tools/call", `"name":"a"`, `-32601`},
		{newer, "initialize", `"protocolVersion":"2025-11-25"`, `-32022`},
		{newer, "server/discover", modern, `"capabilities":{"tools":{}}`},
	} {
		var out strings.Builder
		in := fmt.Sprintf(`{"method":"notifications/initialized"} {"id":1,"method":%q,"params":{%s}}`, c.method, c.params)
		err := c.server.serve(strings.NewReader(in), &out, filepath.Join(t.TempDir(), "mark"))
		if err != nil || !strings.Contains(out.String(), c.want) || strings.Count(out.String(), "\n") != 1 {
			t.Errorf("%s {%s} got %s and %v, want one reply with %s", c.method, c.params, &out, err, c.want)
		}
	}
}

func TestCompareRecognizesRewrittenNames(t *testing.T) {
	long := strings.Repeat("a", 40)
	tools := []jsondoc.Value{tool("a.b", "Dot."), tool("a_b", "Line."), tool(long+"_first", "Same."), tool(long+"_second", "Same.")}
	offer := func(name, description string) Offer {
		return Offer{Name: name, Description: description, Schema: json.RawMessage(plainSchema)}
	}
	got := CompareOffers(tools, []Offer{offer("a_b", "Dot."), offer("aaaa..._second", "Same. (from srv)")})
	if diff := cmp.Diff(Outcome{Lost: []string{"a_b", long + "_first"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyALossIsAChange(t *testing.T) {
	const listed = `{"oneOf":[{},{}],"properties":{"x":{"$ref":"#/$defs/a%20b"}},
		"$defs":{"a b":{"type":"string","const":"a","description":"An x.","maxLength":3,"items":{"$ref":"#/$defs/a%20b"}}}}`
	for offered, want := range map[string]string{
		listed: "",
		`{"anyOf":[{},{}],"properties":{"added":{},"x":{"type":"string","enum":["a"],"description":"An x. (short)"}}}`: "",
		`{"properties":{"x":{"type":"string","enum":["a"],"description":"An x."}}}`:                                    "flattened",
		`{"anyOf":[{},{}],"properties":{"x":{"type":"string","enum":["a"]}}}`:                                          "lost its description",
		`{"anyOf":[{},{}],"properties":{"x":{"type":"string","description":"An x."}}}`:                                 "lost its values",
		`{"anyOf":[{},{}],"properties":{"x":{}}}`:                                                                      "lost its type",
		`{"anyOf":[{},{}]}`: "is gone",
	} {
		got := change(parse([]byte(`{"inputSchema":`+listed+`}`)), Offer{Schema: json.RawMessage(offered)})
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", offered, got, want)
		}
	}
}
