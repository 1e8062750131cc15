package graph

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/internal/sys/jsondoc"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func parse(tb interface{ Fatalf(string, ...any) }, text string, d Dialect) *Schema {
	value, err := jsondoc.Parse([]byte(text))
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	schema, err := Parse(value, d)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return schema
}

func faultsOf(s *Schema) (faults []Fault) {
	for _, n := range s.Nodes {
		faults = append(faults, n.Faults(n.Dialect)...)
	}
	return faults
}

// wholeMetaschema is the reference: the library, given a whole document.
func wholeMetaschema(tb testing.TB, d Dialect) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loadNothing{})
	// Patterns and the syntax of URIs are judged elsewhere, or not at all.
	compiler.UseRegexpEngine(func(string) (jsonschema.Regexp, error) { return nil, nil })
	if d >= Draft2019 {
		compiler.UseRegexpEngine(nil)
	}
	for _, name := range []string{"uri", "uri-reference"} {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	scheme := "https://"
	if d < Draft2019 {
		scheme = "http://"
	}
	schema, err := compiler.Compile(scheme + d.address())
	if err != nil {
		tb.Fatal(err)
	}
	return schema
}

// keywordsOf collects every keyword that a metaschema names.
func keywordsOf(s *jsonschema.Schema, into map[string]bool) {
	for keyword := range s.Properties {
		into[keyword] = true
	}
	for _, part := range s.AllOf {
		keywordsOf(part.Ref, into)
	}
}

var sampleValues = []string{
	`null`, `true`, `false`, `0`, `1`, `-1`, `2.0`, `2.5`, `-0.5`, `1e3`, `""`, `"string"`, `"int"`, `"_a"`, `"a:b"`, `"1a"`, `"a b"`, `"a#"`, `"a#b"`,
	`[]`, `["a"]`, `["a","b"]`, `["a","a"]`, `["string","null"]`, `["string","string"]`, `["string","int"]`, `[1]`, `[1,1.0]`, `[1,2]`, `["a",1]`,
	`[{}]`, `[{},{}]`, `[true]`, `[null]`, `[[]]`, `[{"type":"int"}]`, `{}`, `{"type":"int"}`, `{"type":"string"}`, `{"a":{}}`, `{"a":true}`, `{"a":null}`,
	`{"a":{"type":"int"}}`, `{"a":["b"]}`, `{"a":[]}`, `{"a":["b","b"]}`, `{"a":["b"],"c":[1]}`, `{"a":true,"b":1}`,
}

func agree(t interface{ Fatalf(string, ...any) }, d Dialect, reference *jsonschema.Schema, text string) {
	schema := parse(t, text, d)
	want, faults := reference.Validate(schema.Root.Value), faultsOf(schema)
	if (want == nil) != (len(faults) == 0) {
		t.Fatalf("%s in %s: faults are %v, but the library says %v", text, d, faults, want)
	}
}

func TestFaultsAgreeWithTheLibraryOnEveryKeyword(t *testing.T) {
	keywords := map[string]bool{"x-custom": true}
	for d := Draft4; d <= Draft2020; d++ {
		keywordsOf(wholeMetaschema(t, d), keywords)
	}
	for d := Draft4; d <= Draft2020; d++ {
		reference := wholeMetaschema(t, d)
		for keyword := range keywords {
			for _, value := range sampleValues {
				// These differ on purpose: a string in $schema or $ref leads
				// somewhere, and $defs counts in every draft.
				if (keyword == "$schema" || keyword == "$ref") && value[0] == '"' || keyword == "$defs" && d < Draft2019 {
					continue
				}
				agree(t, d, reference, `{"`+keyword+`":`+value+`}`)
			}
		}
	}
}

func TestFaultsOnlyInIsTheDifferenceOfTwoDialects(t *testing.T) {
	keywords := map[string]bool{}
	keywordsOf(wholeMetaschema(t, Draft2020), keywords)
	for keyword := range keywords {
		for _, value := range sampleValues {
			for own := Draft4; own <= Unnamed; own++ {
				root := parse(t, `{"`+keyword+`":`+value+`}`, own).Root
				for _, other := range []Dialect{Draft7, Draft2020} {
					want := root.Faults(other) != nil && (root.Dialect == Unknown || root.Faults(root.Dialect) == nil)
					if got := root.FaultsOnlyIn(other) != nil; got != want {
						t.Errorf("%s: %s, written in %s and read in %s: got %t", keyword, value, own, other, got)
					}
				}
			}
		}
	}
}

func TestFaultsAgreeWithTheLibraryOnNestedSchemas(t *testing.T) {
	var references [Unnamed]*jsonschema.Schema
	for d := Draft4; d <= Draft2020; d++ {
		references[d] = wholeMetaschema(t, d)
	}
	leaves := rapid.SampledFrom([]string{"type", "required", "enum", "minimum", "exclusiveMinimum", "default", "minItems"})
	wrappers := rapid.SampledFrom([][2]string{
		{`{"properties":{"type":`, `}}`}, {`{"items":`, `}`}, {`{"items":[`, `]}`}, {`{"prefixItems":[`, `]}`}, {`{"anyOf":[{},`, `]}`},
		{`{"default":`, `}`}, {`{"then":`, `}`}, {`{"dependencies":{"a":`, `}}`}, {`{"additionalProperties":`, `}`}, {`{"definitions":{"a":`, `}}`},
	})
	testenv.Property(t, func(t *rapid.T) {
		d := Dialect(rapid.IntRange(int(Draft4), int(Draft2020)).Draw(t, "dialect"))
		leaf := map[string]json.RawMessage{}
		for _, keyword := range rapid.SliceOfN(leaves, 0, 2).Draw(t, "keywords") {
			leaf[keyword] = json.RawMessage(rapid.SampledFrom(sampleValues).Draw(t, "value"))
		}
		data, _ := json.Marshal(leaf)
		text := string(data)
		for _, wrapper := range rapid.SliceOfN(wrappers, 0, 4).Draw(t, "wrappers") {
			text = wrapper[0] + text + wrapper[1]
		}
		agree(t, d, references[d], text)
	})
}

func TestTheLoaderLoadsNothing(t *testing.T) {
	path := t.TempDir() + "/schema.json"
	if err := os.WriteFile(path, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	ref, _ := json.Marshal("file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/"))
	if problem := validate(Draft2020, question{keyword: "$ref", value: string(ref)}); problem == "" {
		t.Error("the library loaded a local file")
	}
}
