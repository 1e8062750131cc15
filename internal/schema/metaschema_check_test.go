package schema

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/internal/jsondoc"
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

func everyKeyword(t *testing.T) []string {
	keywords := map[string]bool{"x-custom": true}
	for d := Draft4; d <= Draft2020; d++ {
		keywordsOf(wholeMetaschema(t, d), keywords)
	}
	return slices.Sorted(maps.Keys(keywords))
}

// differsOnPurpose leaves out a string in $schema or $ref, which leads somewhere,
// and $defs before 2019-09, which counts here in every draft.
func differsOnPurpose(d Dialect, keyword, value string) bool {
	if keyword == "$defs" {
		return d < Draft2019
	}
	return (keyword == "$schema" || keyword == "$ref") && value[0] == '"'
}

var sampleValues = []string{
	`null`, `true`, `false`, `0`, `1`, `-1`, `2.0`, `2.5`, `-0.5`, `1e3`, `""`, `"string"`, `"int"`, `"_a"`, `"a:b"`, `"1a"`, `"a b"`, `"a#"`, `"a#b"`,
	`[]`, `["a"]`, `["a","b"]`, `["a","a"]`, `["string","null"]`, `["string","string"]`, `["string","int"]`, `[1]`, `[1,1.0]`, `[1,2]`, `["a",1]`,
	`[{}]`, `[{},{}]`, `[true]`, `[null]`, `[[]]`, `[{"type":"int"}]`, `{}`, `{"type":"int"}`, `{"type":"string"}`, `{"a":{}}`, `{"a":true}`, `{"a":null}`,
	`{"a":{"type":"int"}}`, `{"a":["b"]}`, `{"a":[]}`, `{"a":["b","b"]}`, `{"a":["b"],"c":[1]}`, `{"a":true,"b":1}`,
	`-0`, `-0.0`, `1e-3`, `-1E2`, `12345678901234567890123`, `"a\n"`, `"é"`, `"#"`, `["1",1]`, `[0,-0]`, `[{"a":1,"b":2},{"b":2.0,"a":1}]`,
}

func agree(t interface{ Fatalf(string, ...any) }, d Dialect, reference *jsonschema.Schema, text string) {
	schema := parse(t, text, d)
	want, faults := reference.Validate(schema.Root.Value), faultsOf(schema)
	if (want == nil) != (len(faults) == 0) {
		t.Fatalf("%s in %s: faults are %v, but the library says %v", text, d, faults, want)
	}
}

func TestFaultsAgreeWithTheLibraryOnEveryKeyword(t *testing.T) {
	keywords := everyKeyword(t)
	for d := Draft4; d <= Draft2020; d++ {
		reference := wholeMetaschema(t, d)
		for _, keyword := range keywords {
			for _, value := range sampleValues {
				if !differsOnPurpose(d, keyword, value) {
					agree(t, d, reference, `{"`+keyword+`":`+value+`}`)
				}
			}
		}
	}
}

func TestFaultsOnlyInIsTheDifferenceOfTwoDialects(t *testing.T) {
	for _, keyword := range everyKeyword(t) {
		for _, value := range sampleValues {
			for own := Draft4; own <= Unnamed; own++ {
				root := parse(t, `{"`+keyword+`":`+value+`}`, own).Root
				for _, other := range []Dialect{Draft7, Draft2020} {
					want := root.Faults(other) != nil && (root.Dialect == Unknown || root.Faults(root.Dialect) == nil)
					if got := len(root.FaultsOnlyIn(other)) > 0; got != want {
						t.Errorf("%s: %s, written in %s and read in %s: got %t", keyword, value, own, other, got)
					}
				}
			}
		}
	}
}

// randomSchema draws up to three keywords. Each has a sample value, or subschemas
// in one of the shapes that keywords hold them in.
func randomSchema(t *rapid.T, d Dialect, keywords []string, depth int) string {
	shapes := []string{`%s`, `[%s]`, `[{},%s]`, `{"type":%s}`}
	members := map[string]json.RawMessage{}
	for _, keyword := range rapid.SliceOfN(rapid.SampledFrom(keywords), 0, 3).Draw(t, "keywords") {
		value := rapid.SampledFrom(sampleValues).Draw(t, "value")
		if depth > 0 && rapid.Bool().Draw(t, "nests") {
			value = fmt.Sprintf(rapid.SampledFrom(shapes).Draw(t, "shape"), randomSchema(t, d, keywords, depth-1))
		}
		if !differsOnPurpose(d, keyword, value) {
			members[keyword] = json.RawMessage(value)
		}
	}
	text, _ := json.Marshal(members)
	return string(text)
}

// For a long run: go test -run NestedSchemas -rapid.checks 100000
func TestFaultsAgreeWithTheLibraryOnNestedSchemas(t *testing.T) {
	// Drawn from all keywords, few schemas would nest or have both halves of a bound.
	common := []string{
		"properties", "items", "prefixItems", "anyOf", "not", "then", "dependencies", "dependentSchemas", "additionalProperties",
		"default", "type", "required", "enum", "minimum", "exclusiveMinimum",
	}
	pools := rapid.SampledFrom([][]string{common, everyKeyword(t)})
	for d := Draft4; d <= Draft2020; d++ {
		reference := wholeMetaschema(t, d)
		t.Run(d.String(), func(t *testing.T) {
			testenv.Property(t, func(t *rapid.T) {
				agree(t, d, reference, randomSchema(t, d, pools.Draw(t, "pool"), 3))
			})
		})
	}
}

func TestFaultsSayWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		own, read    Dialect
		schema, want string
	}{
		{Draft7, Draft7, `{"title":null}`, "is null"},
		{Draft7, Draft7, `{"title":1}`, "is a number, not a string"},
		{Draft7, Draft7, `{"minItems":1.5}`, "is a number, not an integer"},
		{Draft7, Draft7, `{"minItems":-1}`, "is negative"},
		{Draft7, Draft7, `{"multipleOf":0}`, "is not above zero"},
		{Draft7, Draft7, `{"enum":[]}`, "is empty"},
		{Draft7, Draft7, `{"enum":[1,1.0]}`, "holds the same value twice"},
		{Draft7, Draft7, `{"required":[1]}`, "holds a value that is not a string"},
		{Draft7, Draft7, `{"required":true}`, "is a boolean; list the name in the required array of the parent"},
		{Draft7, Draft7, `{"not":"a"}`, "is a string, not a schema"},
		{Draft7, Draft7, `{"dependencies":{"a":["b","b"]}}`, "holds the same value twice"},
		{Draft4, Draft4, `{"exclusiveMinimum":true}`, "needs the bound that it makes exclusive"},
		{Draft7, Draft2020, `{"items":[{}]}`, "is a list, which is the tuple of earlier drafts"},
		{Draft7, Draft2020, `{"$id":"#a"}`, "has a fragment; a subschema is named with $anchor"},
		{Draft7, Draft2020, `{"prefixItems":[1]}`, "holds a value that is not a schema"},
		{Draft7, Draft2020, `{"prefixItems":[{},true]}`, ""},
		{Draft2020, Draft2020, `{"prefixItems":[1]}`, "is a number, not a schema"},
		{Unnamed, Unnamed, `{"items":[{}],"$id":"#a","minimum":0,"exclusiveMinimum":true}`, ""},
		{Unnamed, Unnamed, `{"exclusiveMinimum":true}`, "is a boolean, not a number"},
	} {
		var problems []string
		for _, n := range parse(t, c.schema, c.own).Nodes {
			for _, fault := range n.Faults(c.read) {
				problems = append(problems, fault.Problem)
			}
		}
		if got := strings.Join(problems, " and "); got != c.want {
			t.Errorf("%s, written in %s and read in %s: got %q, want %q", c.schema, c.own, c.read, got, c.want)
		}
	}
}
