package schema

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

var oracleCases = flag.Int("oracle.cases", 500, "how many generated schemas each test of the oracle takes")

// valuesPerCase is how many values the reference validator tries on each pair of schemas.
const valuesPerCase = 300

// eachCase runs a test on generators with fixed seeds, for both dialects and both sets of keywords.
func eachCase(test func(g generator, isPlain bool)) {
	for seed := range *oracleCases {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 17)), isDraft7: seed%2 == 0, keywords: plainKeywords}
		isPlain := seed%6 < 2
		if !isPlain {
			g.keywords = slices.Concat(plainKeywords, tangledKeywords)
		}
		test(g, isPlain)
	}
}

func textOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func parseValue(t testing.TB, text string) jsondoc.Value {
	t.Helper()
	value, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// reference returns the independent validator's judge of a schema.
func reference(t *testing.T, schema string) func(value any) bool {
	t.Helper()
	document := parseValue(t, schema).Decode().(object)
	for _, subschema := range subschemasOf(document) {
		if document["$schema"] != nil && subschema["$ref"] != nil {
			delete(subschema, "const") // draft-07 ignores it there, and this validator does not
		}
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:schema", document); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:schema")
	if err != nil {
		t.Fatalf("%s: %v", schema, err)
	}
	return func(value any) bool { return compiled.Validate(value) == nil }
}

func changesOf(t testing.TB, pinned, now string) []Change {
	t.Helper()
	changes, err := new(Comparer).Input(parseValue(t, pinned), parseValue(t, now))
	if err != nil {
		t.Fatalf("%v between\n%s\n%s", err, pinned, now)
	}
	return changes
}

func describe(changes []Change) string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s", change.Pointer(), change.Message))
	}
	return strings.Join(lines, "; ")
}

func isBreak(change Change) bool { return change.Kind.Breaks() }

// usesNewParameter reports whether a value has a key that the changes give as added.
func usesNewParameter(value any, changes []Change) bool {
	return slices.ContainsFunc(changes, func(change Change) bool {
		return change.Kind == Added && strings.Contains(textOf(value), textOf(*change.step.name)+":")
	})
}

func TestARefusedValueIsABreakOrWithinAStatedLimit(t *testing.T) {
	var refusals, unproved int
	eachCase(func(g generator, isPlain bool) {
		document := g.document()
		pinned, now := textOf(document), textOf(g.edited(document))
		changes := changesOf(t, pinned, now)
		wasValid, isValid := reference(t, pinned), reference(t, now)
		for range valuesPerCase {
			value := g.value(g.IntN(3))
			if !wasValid(value) || isValid(value) || usesNewParameter(value, changes) {
				continue
			}
			refusals++
			isFlagged := slices.ContainsFunc(changes, func(change Change) bool { return change.Kind == Unproved })
			switch {
			case slices.ContainsFunc(changes, isBreak):
			case isFlagged && !isPlain:
				unproved++
				t.Logf("unproved: %s between\n%s\n%s", textOf(value), pinned, now)
			default:
				t.Errorf("%s is now refused, but the changes are %q between\n%s\n%s", textOf(value), describe(changes), pinned, now)
			}
			return
		}
	})
	t.Logf("%d pairs, %d with a refused value, %d of those left unproved", *oracleCases, refusals, unproved)
	if refusals < *oracleCases/10 || unproved > refusals/50 {
		t.Error("too few pairs have a refused value, or too many are unproved")
	}
}

// Each of these rewrites a schema into one that accepts at least as much.
var harmlessEdits = map[string]func(g generator, schema object) object{
	"in allOf":    func(_ generator, s object) object { return object{"allOf": []any{s}} },
	"twice":       func(_ generator, s object) object { return object{"allOf": []any{s, s}} },
	"or another":  func(g generator, s object) object { return object{"anyOf": []any{g.schema(1, true), s}} },
	"not refused": func(_ generator, s object) object { return object{"allOf": []any{s}, "not": object{"not": s}} },
	"split": func(g generator, s object) object {
		edge := pick(g, someNumbers)
		return object{"allOf": []any{s}, "anyOf": []any{object{"maximum": edge}, object{"minimum": edge}}}
	},
	"without a keyword": func(g generator, s object) object {
		wider := object{}
		dropped := pick(g, []string{"type", "enum", "required", "minimum", "maxLength", "pattern", "minItems", "not", "uniqueItems"})
		for keyword, value := range s {
			if keyword != dropped {
				wider[keyword] = value
			}
		}
		return wider
	},
}

func TestAHarmlessChangeIsNoBreak(t *testing.T) {
	unsearched := 0
	eachCase(func(g generator, _ bool) {
		document := g.document()
		name := pick(g, UnionOfKeys(harmlessEdits, nil))
		schema := g.schema(2, true)
		holding := func(parameter object) string {
			return textOf(object{"$schema": document["$schema"], "$defs": document["$defs"], "properties": object{"p": parameter}})
		}
		pinned, now := holding(schema), holding(harmlessEdits[name](g, schema))
		changes, err := new(Comparer).Input(parseValue(t, pinned), parseValue(t, now))
		i := slices.IndexFunc(changes, isBreak)
		switch {
		case err != nil:
			t.Errorf("%s: %v between\n%s\n%s", name, err, pinned, now)
		case i < 0:
		case (name == "not refused" || name == "split") && len(changes[i].at.pair.search.witnesses) == 0:
			unsearched++ // the stated limit: no value could be built, mostly since the schema allows none
		default:
			t.Errorf("%s: the changes are %q between\n%s\n%s", name, describe(changes), pinned, now)
		}
	})
	t.Logf("%d harmless changes, %d of them breaks because the search was partial", *oracleCases, unsearched)
	if unsearched > *oracleCases/50 {
		t.Error("too many searches were partial")
	}
}

func TestValuesAreJudgedAsTheReferenceDoes(t *testing.T) {
	eachCase(func(g generator, _ bool) {
		text := textOf(g.document())
		schema, err := Parse(parseValue(t, text), Unnamed)
		if err != nil {
			t.Fatal(err)
		}
		isValid, d := reference(t, text), newDiffer(false)
		d.steps = maxSteps
		for range valuesPerCase / 10 {
			value := parseValue(t, textOf(g.value(2))).Decode()
			if got := d.validate(schema.Root, value); got != verdictOf(isValid(value)) {
				t.Errorf("%s gets the verdict %d from %s", textOf(value), got, text)
				return
			}
		}
	})
}
