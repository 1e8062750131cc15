package lint

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
)

const (
	draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	tuple  = `"properties":{"p":{"type":"array","items":[{"type":"number"},{"type":"number"}]}}`
	atP    = " t: /inputSchema/properties/p"
)

var schemaFixtures = []fixture{
	{name: "zod", tools: schemaWith(draft7 + `,"additionalProperties":false,"required":["from"],"properties":{
		"from":{"type":"array","minItems":2,"items":[{"type":"number","exclusiveMinimum":0},{"anyOf":[{"not":{}},{"type":["string","null"]}]}]},
		"to":{"$ref":"#/properties/from/items/1/anyOf/1","description":"d"},"any":{},"self":{"$ref":"#"}}`)},
	{name: "pydantic", tools: schemaWith(`"title":"Arguments","$defs":{"Node":{"type":"object","title":"Node","properties":{
		"kids":{"type":"array","items":{"$ref":"#/$defs/Node"},"default":[]},"data":{"type":"object","additionalProperties":true}}}},
		"properties":{"tree":{"anyOf":[{"$ref":"#/$defs/Node"},{"type":"null"}],"default":null},
		"pair":{"type":"array","prefixItems":[{"type":"integer"},{"const":"a"}]},"pet":{"oneOf":[{"$ref":"#/$defs/Node"}],"discriminator":{"propertyName":"k"}}}`)},
	{name: "keywords as data", tools: schemaWith(`"properties":{"$ref":{"type":"string"},"type":{"const":{"$ref":"#/no"}},"pattern":{"enum":[{"$ref":"no"}]},
		"x-mcp-header":{"default":{"$ref":"#/no","type":"int","pattern":"(","x-mcp-header":""},"examples":[{"$ref":1}],"x-ui":{"$ref":"no"}}}`), revision: mcp.V20260728},
	{name: "tuple before a default dialect", revision: mcp.V20250618, tools: schemaWith(tuple)},
	{name: "tuple in 2020-12", tools: schemaWith(tuple), want: []string{"schema-invalid" + atP + "/items"}},
	{
		name: "tuple in named 2020-12", revision: mcp.V20241105, tools: schemaWith(`"$schema":"https://json-schema.org/draft/2020-12/schema",` + tuple),
		want: []string{"schema-invalid" + atP + "/items"},
	},
	{name: "embedded dialect", tools: parameter(`{"$id":"old",` + draft7 + `,` + tuple + `}`)},
	{name: "draft-04", tools: schemaWith(`"$schema":"http://json-schema.org/draft-04/schema#","properties":{"p":{"minimum":0,"exclusiveMinimum":true}}`)},
	{name: "invalid in any draft", revision: mcp.V20241105, tools: parameter(`{"type":"CANARY"}`), want: []string{"schema-invalid" + atP + "/type"}},
	{
		name: "each fault once", tools: parameter(`{"type":["int","CANARY"],"required":true,"description":null,"minLength":-1,"anyOf":[null,{"enum":"CANARY"}],"maximum":1e999999999}`),
		want: []string{
			"schema-invalid" + atP + "/type", "schema-invalid" + atP + "/required", "schema-invalid" + atP + "/description",
			"schema-invalid" + atP + "/minLength", "schema-invalid" + atP + "/anyOf/0", "schema-invalid" + atP + "/anyOf/1/enum",
		},
	},
	{
		name: "null members", tools: schemaWith(`"$schema":null,"properties":null,"required":null`),
		want: []string{"schema-invalid t: /inputSchema/$schema", "schema-invalid t: /inputSchema/properties", "schema-invalid t: /inputSchema/required"},
	},
	{name: "no root type", tools: toolWith(`"inputSchema":{}`), want: []string{"schema-root-type t: /inputSchema/type"}},
	{name: "invalid root type", tools: schemaWith(`"type":"CANARY"`), want: []string{"schema-root-type t: /inputSchema/type"}},
	{name: "root type list", tools: schemaWith(`"type":["object"]`), want: []string{"schema-root-type t: /inputSchema/type"}},
	{name: "array output", tools: toolWith(`"outputSchema":{"type":"array"}`), want: []string{"schema-root-type t: /outputSchema/type"}},
	{name: "array output in 2026", revision: mcp.V20260728, tools: toolWith(`"outputSchema":{"type":"array"}`)},
	{name: "invalid output", revision: mcp.V20260728, tools: toolWith(`"outputSchema":{"type":"list"}`), want: []string{"schema-invalid t: /outputSchema/type"}},
	{name: "output before it existed", revision: mcp.V20250326, tools: toolWith(`"outputSchema":{"type":"list"}`)},
	{
		name: "unknown dialect", tools: schemaWith(`"$schema":"https://CANARY.example/s","required":"p","properties":{"p":{"type":"int"}}`),
		want: []string{"schema-dialect t: /inputSchema/$schema", "schema-invalid t: /inputSchema/required"},
	},
	{name: "boolean property", tools: parameter(`true`), want: []string{"schema-boolean-property" + atP}},
	{name: "boolean property in 2026", revision: mcp.V20260728, tools: parameter(`false`)},
	{name: "nested boolean", tools: parameter(`{"properties":{"q":true},"items":true}`)},
	{
		name: "patterns", tools: parameter(`{"pattern":"(CANARY","patternProperties":{"[CANARY":{},"^ok":{"pattern":"^(?!a)"}}}`),
		want: []string{"schema-pattern" + atP + "/pattern", "schema-pattern" + atP + "/patternProperties/*"},
	},
	{
		name: "references", tools: schemaWith(`"$defs":{"Unused":{"$ref":"#/$defs/CANARY"}},"CANARY":{"type":"int"},"properties":{"a":{"$ref":"#CANARY"},
			"b":{"$ref":"https://CANARY.example/s.json"},"c":{"$ref":"#/type"},"d":{"$dynamicRef":"#no"},"e":{"$ref":"#/CANARY"},"f":{"$ref":"#/CANARY"}}`),
		want: []string{
			"schema-ref-dangling t: /inputSchema/$defs/Unused/$ref", "schema-ref-dangling t: /inputSchema/properties/a/$ref",
			"schema-ref-external t: /inputSchema/properties/b/$ref", "schema-ref-dangling t: /inputSchema/properties/c/$ref",
			"schema-ref-dangling t: /inputSchema/properties/d/$dynamicRef", "schema-invalid t: /inputSchema/properties/e/$ref/type",
		},
	},
	{
		name: "loop", tools: schemaWith(`"$defs":{"A":{"$ref":"#/$defs/B"},"B":{"allOf":[{"$ref":"#/$defs/A"}]}},"properties":{"p":{"$ref":"#/$defs/A"}}`),
		want: []string{"schema-ref-loop t: /inputSchema/$defs/A"},
	},
	{
		name: "identifiers", tools: schemaWith(`"properties":{"a":{"$id":"x"},"b":{"$id":"x"},"c":{"$id":"x","type":"string"},"d":{"$anchor":"y"},"e":{"$anchor":"y","title":"e"}}`),
		want: []string{"schema-id-duplicate t: /inputSchema/properties/c", "schema-id-duplicate t: /inputSchema/properties/e"},
	},
	{
		name: "too deep", tools: parameter(strings.Repeat(`{"items":`, 63) + "{}" + strings.Repeat("}", 63)),
		want: []string{"schema-limit t: /inputSchema"},
	},
	{name: "headers before 2026", tools: parameter(`{"type":"number","x-mcp-header":""}`)},
	{
		name: "good headers", revision: mcp.V20260728,
		tools: schemaWith(`"properties":{"a":{"type":"integer","x-mcp-header":"A-1"},"b":{"properties":{"c":{"type":"boolean","x-mcp-header":"C"}}}}`),
	},
	{
		name: "bad headers", revision: mcp.V20260728,
		tools: schemaWith(`"x-mcp-header":"Root","$defs":{"D":{"type":"string","x-mcp-header":"D"}},"properties":{
			"a":{"type":"string","x-mcp-header":""},"b":{"type":"string","x-mcp-header":"CANARY\r\n"},"c":{"type":"string","x-mcp-header":null},
			"d":{"type":"string","x-mcp-header":"Canary"},"e":{"type":"string","x-mcp-header":"CANARY"},"f":{"type":"number","x-mcp-header":"F"},
			"g":{"items":{"properties":{"h":{"type":"string","x-mcp-header":"H"}}}},"i":{"x-mcp-header":"I"},
			"j":{"type":["string","null"],"x-mcp-header":"J"},"k":{"anyOf":[{"type":"string"},{"type":"null"}],"x-mcp-header":"K"}}`),
		want: []string{
			"x-mcp-header t: /inputSchema/x-mcp-header", "x-mcp-header t: /inputSchema/$defs/D/x-mcp-header",
			"x-mcp-header t: /inputSchema/properties/a/x-mcp-header", "x-mcp-header t: /inputSchema/properties/b/x-mcp-header",
			"x-mcp-header t: /inputSchema/properties/c/x-mcp-header", "x-mcp-header t: /inputSchema/properties/e/x-mcp-header",
			"x-mcp-header t: /inputSchema/properties/f/x-mcp-header", "x-mcp-header t: /inputSchema/properties/g/items/properties/h/x-mcp-header",
			"x-mcp-header t: /inputSchema/properties/i/x-mcp-header",
			"x-mcp-header-type t: /inputSchema/properties/j/x-mcp-header", "x-mcp-header-type t: /inputSchema/properties/k/x-mcp-header",
		},
	},
}

func TestSchemas(t *testing.T) { run(t, "mcp.", schemaFixtures) }

func TestABadHeaderSaysWhatHTTPClientsDo(t *testing.T) {
	listing := fixture{revision: mcp.V20260728, tools: parameter(`{"type":"string","x-mcp-header":""}`)}.listing(t)
	for http, want := range map[bool]string{false: "is empty", true: "is empty, so clients drop the tool"} {
		if got := judge(t.Context(), Server{Newest: listing, HTTP: http}, nil).Findings[0]; got.Message.String() != want || got.Level != check.Fail {
			t.Errorf("HTTP %t: got %+v", http, got)
		}
	}
}

func TestSchemasOfTheGoSDKAreCompatible(t *testing.T) {
	type input struct {
		Query  string         `json:"query" jsonschema:"words to find"`
		Limit  *uint8         `json:"limit,omitempty"`
		Tags   []string       `json:"tags"`
		Point  [2]float64     `json:"point"`
		Since  time.Time      `json:"since"`
		Labels map[string]any `json:"labels"`
		Nested struct{ Any any }
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "s", Version: "1"}, nil)
	sdk.AddTool[input, input](server, &sdk.Tool{Name: "search"}, nil)
	sdk.AddTool[struct{}, any](server, &sdk.Tool{Name: "now"}, nil)
	near, far := sdk.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "c", Version: "1"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result, err := session.ListTools(t.Context(), nil)
	if err != nil || len(result.Tools) != 2 {
		t.Fatalf("got %v, %v", result, err)
	}
	tools, _ := json.Marshal(result.Tools)
	for _, revision := range allRevisions {
		findings := byProtocol(t.Context(), mcp.Listing{Revision: mcp.Revision(revision), Tools: entries(t, string(tools[1:len(tools)-1]))})
		if check.OutcomeOf(findings) != check.Compatible {
			t.Errorf("%s: %v", revision, findings)
		}
	}
}
