package schema

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

func TestReferences(t *testing.T) {
	for _, c := range []struct {
		ref, rest string
		want      Resolution
	}{
		{"#", `"type":"object"`, Resolved},
		{"", `"type":"object"`, Resolved},
		{"#/$defs/A", `"$defs":{"A":{}}`, Resolved},
		{"#/$defs/A", `"$defs":{"A":false}`, Resolved},
		{"#/$defs/a", `"$defs":{"A":{}}`, Dangling},
		{"#/definitions/A", `"$defs":{"A":{}}`, Dangling},
		{"#/$defs/a~1b~0c", `"$defs":{"a/b~c":{}}`, Resolved},
		{"#/%24defs/Page%5Bint%5D", `"$defs":{"Page[int]":{}}`, Resolved},
		{"#/$defs/100% sure", `"$defs":{"100% sure":{}}`, Resolved},
		{"#/$defs/A/anyOf/1", `"$defs":{"A":{"anyOf":[{},{}]}}`, Resolved},
		{"#/$defs/A/anyOf/01", `"$defs":{"A":{"anyOf":[{},{}]}}`, Dangling},
		{"#/$defs/A/anyOf/2", `"$defs":{"A":{"anyOf":[{},{}]}}`, Dangling},
		{"#/components/schemas/A", `"components":{"schemas":{"A":{}}}`, Resolved},
		{"#/type", `"type":"object"`, NotSchema},
		{"#here", `"$defs":{"A":{"$anchor":"here"}}`, Resolved},
		{"#here", `"$defs":{"A":{"$dynamicAnchor":"here"}}`, Resolved},
		{"#here", `"definitions":{"A":{"$id":"#here"}}`, Resolved},
		{"#here", `"default":{"$anchor":"here"}`, Dangling},
		{"#here", `"$defs":{"A":{"$id":"other","$anchor":"here"}}`, Dangling},
		{"other#here", `"$defs":{"A":{"$id":"other","$anchor":"here"}}`, Resolved},
		{"urn:example:a", `"$defs":{"A":{"$id":"urn:example:a"}}`, Resolved},
		{"https://example.com/s#/$defs/A", `"$id":"https://example.com/s","$defs":{"A":{}}`, Resolved},
		{"https://example.com/s#/$defs/B", `"$id":"https://example.com/s","$defs":{"A":{}}`, Dangling},
		{"a.json", `"$id":"https://example.com/x/s","$defs":{"A":{"$id":"/x/a.json"}}`, Resolved},
		{"a.json#/$defs/A", `"$defs":{"A":{}}`, External},
		{"https://example.com/s", `"type":"object"`, External},
	} {
		schema := parse(t, `{"properties":{"p":{"$ref":"`+c.ref+`"}},`+c.rest+`}`, Unnamed)
		if len(schema.Refs) != 1 || schema.Refs[0].Resolution != c.want {
			t.Errorf("%s with %s: got %+v, want resolution %d", c.ref, c.rest, schema.Refs, c.want)
		}
	}
}

func nested(levels int) string {
	return strings.Repeat(`{"properties":{"a":`, levels-1) + "{}" + strings.Repeat("}}", levels-1)
}

func TestLimits(t *testing.T) {
	parse(t, nested(MaxDepth), Unnamed)
	for name, text := range map[string]string{
		"depth":      nested(MaxDepth + 1),
		"data depth": `{"default":` + strings.Repeat("[", 400) + strings.Repeat("]", 400) + `}`,
		"bytes":      `{"title":"` + strings.Repeat("a", MaxBytes) + `"}`,
		"values":     `{"enum":[` + strings.Repeat("0,", MaxValues) + `0]}`,
		"id":         `{"$id":"` + strings.Repeat("a", maxURI) + `"}`,
	} {
		value, _ := jsondoc.Parse([]byte(text))
		_, err := Parse(value, Unnamed)
		if _, ok := errors.AsType[LimitError](err); !ok || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPointerIsBoundedAndShowsNoPattern(t *testing.T) {
	last := func(text string) string {
		nodes := parse(t, text, Unnamed).Nodes
		return nodes[len(nodes)-1].Pointer()
	}
	if got := last(`{"patternProperties":{"^x":{"properties":{"a/b":{"anyOf":[{}]}}}}}`); got != "/patternProperties/*/properties/a~1b/anyOf/0" {
		t.Errorf("got %s", got)
	}
	if got := last(nested(MaxDepth)); len(got) > maxPath+len("/…") || !strings.HasPrefix(got, "/…/properties/a") {
		t.Errorf("got %s", got)
	}
}

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		`[1.0,10e-1,0.10E1,-0,0.0e5,100,1e2,0.050,-2.50]`:     `[1,1,1,0,0,100,100,0.05,-2.5]`,
		`[9007199254740993,1e999999,1.5e-30,1e99999999999]`:   `[9007199254740993,1e999999,15e-31,1e99999999999]`,
		`{"b":null,"a":"é<\n\u202e\u00a0\udb40\udc49\ufe0f"}`: `{"a":"é<\n\u202e\u00a0\udb40\udc49\ufe0f","b":null}`,
	} {
		value, _ := jsondoc.Parse([]byte(text))
		if got := Canonical(value.Decode()); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if Exact(json.Number("1e999999999")).Sign() != 1 {
		t.Error("a huge number lost its sign")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"$id":"a","properties":{"p":{"$ref":"#/x/y"},"q":{"$ref":"#/x"}},"x":{"not":{"$ref":"#"},"y":{"items":[1e400]}}}`)
	f.Add(`{"$schema":"http://json-schema.org/draft-04/schema#","id":"#a","dependencies":{"a":["b"]},"type":["string",{}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		value, err := jsondoc.Parse([]byte(text))
		if err != nil {
			return
		}
		schema, err := Parse(value, Unnamed)
		if err != nil {
			return
		}
		schema.Loops()
		for i, n := range schema.Nodes {
			if n.Index != i || n.Parent != nil && n.Parent.Index >= i {
				t.Fatalf("node %s is out of order", n.Pointer())
			}
			n.Faults(Draft4)
			n.Faults(Unnamed)
		}
		once := Canonical(schema.Root.Value)
		again, err := jsondoc.Parse([]byte(once))
		if err != nil || Canonical(again.Decode()) != once {
			t.Fatalf("the canonical form %s is not stable: %v", once, err)
		}
	})
}
