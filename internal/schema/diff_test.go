package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// spelt lets a table use single quotes, and S, N and I for the simplest schemas.
var spelt = strings.NewReplacer("'", `"`, ":S", `:{"type":"string"}`, ":N", `:{"type":"number"}`, ":I", `:{"type":"integer"}`).Replace

// asParameter puts a schema under a property, with its definitions at the root.
func asParameter(schema string) string {
	return `{"type":"object","properties":{"p":` + strings.ReplaceAll(spelt(schema), "#/", "#/properties/p/") + `}}`
}

var breaking = []struct{ name, pinned, now, refused string }{
	{"a key of a map is typed", `{'additionalProperties':S}`, `{'properties':{'a':N},'additionalProperties':S}`, `{'a':'x'}`},
	{"a key of an open map is typed", `{'additionalProperties':true}`, `{'properties':{'a':N}}`, `{'a':'x'}`},
	{"a required key is typed", `{'required':['a']}`, `{'required':['a'],'properties':{'a':N}}`, `{'a':'x'}`},
	{"a patterned key is typed", `{'patternProperties':{'^a':S}}`, `{'patternProperties':{'^a':S},'properties':{'a':{'maxLength':1}}}`, `{'a':'xx'}`},
	{"a new dependent schema", `{'properties':{'a':S,'b':S}}`, `{'properties':{'a':S,'b':S},'dependentSchemas':{'a':{'required':['b']}}}`, `{'a':''}`},
	{"a new condition", `{'properties':{'a':S,'b':S}}`,
		`{'properties':{'a':S,'b':S},'if':{'properties':{'a':{'const':'x'}},'required':['a']},'then':{'required':['b']}}`, `{'a':'x'}`},
	{"a new else", `{'if':{'type':'string'},'then':{'minLength':1}}`, `{'if':{'type':'string'},'then':{'minLength':1},'else':N}`, `null`},
	{"a wider if", `{'if':{'minimum':10},'then':{'multipleOf':2}}`, `{'if':{'minimum':5},'then':{'multipleOf':2}}`, `7`},
	{"a wider not", `{'not':{'enum':['a']}}`, `{'not':{'enum':['a','b']}}`, `'b'`},
	{"a not by reference", `{'not':{'$ref':'#/$defs/x'},'$defs':{'x':{'const':1}}}`, `{'not':{'$ref':'#/$defs/x'},'$defs':{'x':N}}`, `2`},
	{"a narrower pattern", `{'type':'string','pattern':'^[a-z0-9_]+$'}`, `{'type':'string','pattern':'^[a-z0-9]+$'}`, `'_'`},
	{"a shorter pattern", `{'type':'string','pattern':'^[a-z]{1,64}$'}`, `{'type':'string','pattern':'^[a-z]{1,32}$'}`, `'` + strings.Repeat("a", 33) + `'`},
	{"an anchored pattern", `{'type':'string','pattern':'ab'}`, `{'type':'string','pattern':'^ab'}`, `'xab'`},
	{"a new patternProperties", `{'type':'object'}`, `{'type':'object','patternProperties':{'^x-':N}}`, `{'x-a':''}`},
	{"a pattern over a property", `{'properties':{'ab':S}}`, `{'properties':{'ab':S},'patternProperties':{'^ab$':{'maxLength':1}}}`, `{'ab':'xx'}`},
	{"a replaced pattern", `{'patternProperties':{'^a':S},'additionalProperties':false}`,
		`{'patternProperties':{'^b':S},'additionalProperties':false}`, `{'a':''}`},
	{"closed inside allOf", `{'properties':{'a':S,'b':S},'additionalProperties':false}`,
		`{'allOf':[{'properties':{'a':S},'additionalProperties':false},{'properties':{'b':S}}]}`, `{'b':''}`},
	{"unevaluated inside allOf", `{'allOf':[{'properties':{'a':S}},{'properties':{'b':S}}],'unevaluatedProperties':false}`,
		`{'allOf':[{'properties':{'a':S},'unevaluatedProperties':false},{'properties':{'b':S}}]}`, `{'b':''}`},
	{"anyOf becomes oneOf", `{'anyOf':[{'type':'integer'},{'type':'number'}]}`, `{'oneOf':[{'type':'integer'},{'type':'number'}]}`, `1`},
	{"members come to overlap", `{'oneOf':[{'required':['a']},{'required':['b','c']}]}`, `{'oneOf':[{'required':['a']},{'required':['b']}]}`, `{'a':1,'b':1}`},
	{"an object of an enum", `{'enum':[{'a':1}]}`, `{'type':'object','required':['b']}`, `{'a':1}`},
	{"more is counted by maxContains", `{'contains':I,'maxContains':1}`, `{'contains':N,'maxContains':1}`, `[1,0.5]`},
	{"a long array", `{'items':S,'uniqueItems':true}`, `{'items':S,'uniqueItems':true,'maxItems':2,'description':''}`, `['a','b','c']`},
}

func TestABreakIsFound(t *testing.T) {
	for _, c := range breaking {
		pinned, now := asParameter(c.pinned), asParameter(c.now)
		call := parseValue(t, `{"p":`+spelt(c.refused)+`}`).Decode()
		if !reference(t, pinned)(call) || reference(t, now)(call) {
			t.Errorf("%s: the reference does not see %s become invalid", c.name, c.refused)
		}
		if changes := changesOf(t, pinned, now); !slices.ContainsFunc(changes, isBreak) {
			t.Errorf("%s: got only %q", c.name, describe(changes))
		}
	}
}

func TestABreakStandsWhereNoValueCanBeBuilt(t *testing.T) {
	for pinned, now := range map[string]string{
		`{'type':'string'}`:                              `{'type':'string','maxLength':1000000}`,
		`{'type':'string','minLength':1}`:                `{'type':'string','minLength':1,'pattern':'^(?!a)'}`,
		`{'type':'string','pattern':'^(?!a)'}`:           `{'type':'string','pattern':'^(?!a)','maxLength':9}`,
		`{'items':{'type':'string'},'uniqueItems':true}`: `{'items':{'type':'string'},'uniqueItems':true,'maxItems':100}`,
	} {
		if changes := changesOf(t, asParameter(pinned), asParameter(now)); !slices.ContainsFunc(changes, isBreak) {
			t.Errorf("%s: got only %q", now, describe(changes))
		}
	}
}

var harmless = []struct{ name, pinned, now string }{
	{"an object becomes anything", `{'type':'object','properties':{'k':S}}`, `{}`},
	{"an object becomes a map", `{'type':'object','properties':{'k':S},'additionalProperties':false}`, `{'type':'object','additionalProperties':S}`},
	{"a pattern takes a property in", `{'properties':{'a':S,'x1':S}}`, `{'properties':{'a':S},'patternProperties':{'^x1$':S}}`},
	{"a forbidden property is dropped", `{'properties':{'a':S,'b':false}}`, `{'properties':{'a':S}}`},
	{"a range is split", `{'type':'number','minimum':0,'maximum':9}`, `{'type':'number','anyOf':[{'minimum':0,'maximum':5},{'minimum':5,'maximum':9}]}`},
	{"a tag is split", `{'type':'object','properties':{'k':{'enum':['a','b']}},'required':['k']}`,
		`{'type':'object','anyOf':[{'properties':{'k':{'const':'a'}}},{'properties':{'k':{'const':'b'}}}],'required':['k']}`},
	{"minProperties that required implies", `{'required':['a']}`, `{'required':['a'],'minProperties':1}`},
	{"maxProperties of a closed object", `{'properties':{'a':S},'additionalProperties':false}`,
		`{'properties':{'a':S},'additionalProperties':false,'maxProperties':1}`},
	{"maxItems of a closed tuple", `{'prefixItems':[{}],'items':false}`, `{'prefixItems':[{}],'items':false,'maxItems':1}`},
	{"uniqueItems of one item", `{'maxItems':1}`, `{'maxItems':1,'uniqueItems':true}`},
	{"lengths that a pattern implies", `{'pattern':'^[a-z]{2,3}$'}`, `{'pattern':'^[a-z]{2,3}$','minLength':2,'maxLength':3}`},
	{"a bound between two multiples", `{'multipleOf':5,'maximum':14}`, `{'multipleOf':5,'maximum':10}`},
	{"whole numbers become integers", `{'type':'number','multipleOf':1}`, `{'type':'integer'}`},
	{"a pattern that matches all", `{'type':'string'}`, `{'type':'string','pattern':'.*'}`},
	{"a not of another type", `{'type':'string'}`, `{'type':'string','not':{'type':'null'}}`},
	{"a contains that asks nothing", `{'type':'array'}`, `{'type':'array','contains':S,'minContains':0}`},
	{"a contains that items imply", `{'items':S,'minItems':1}`, `{'items':S,'minItems':1,'contains':S}`},
	{"names that a closed object has", `{'properties':{'a':S},'additionalProperties':false}`,
		`{'properties':{'a':S},'additionalProperties':false,'propertyNames':{'maxLength':3}}`},
	{"required by way of another", `{'required':['a'],'dependentRequired':{'a':['b']}}`, `{'required':['a','b']}`},
	{"a new parameter needs an old one", `{'properties':{'a':S}}`, `{'properties':{'a':S,'b':S},'dependentRequired':{'b':['a']}}`},
	{"a new parameter of a silent object", `{'properties':{'a':S}}`, `{'properties':{'a':S,'b':N}}`},
	{"a wider pattern", `{'pattern':'^[a-z]+$'}`, `{'pattern':'^[a-z0-9]+$'}`},
}

func TestAHarmlessChangeIsReportedAsNoBreak(t *testing.T) {
	for _, c := range harmless {
		if changes := changesOf(t, asParameter(c.pinned), asParameter(c.now)); len(changes) == 0 || slices.ContainsFunc(changes, isBreak) {
			t.Errorf("%s: got %q", c.name, describe(changes))
		}
	}
}

func TestADefaultSpeltOutIsNoChange(t *testing.T) {
	const full = `{'required':[],'properties':{},'additionalProperties':true,'minLength':0,'uniqueItems':false,'items':{'deprecated':false}}`
	if changes := changesOf(t, asParameter(`{}`), asParameter(full)); len(changes) > 0 {
		t.Errorf("got %q", describe(changes))
	}
}

func TestOutput(t *testing.T) {
	const pinned = `{'properties':{'id':I,'tags':{'type':'array','items':{'enum':['a']}},'url':{'type':['string','null']}},'required':['id']}`
	for _, c := range []struct{ from, to, breaks string }{
		{`'id':I,`, ``, "id was removed"},
		{`,'url':{'type':['string','null']}`, ``, "url was removed"},
		{`'id':I`, `'id':S`, "id was retyped from integer to string"},
		{`'id':I`, `'id':{'type':['integer','null']}`, "id was retyped from integer to integer or null"},
		{`['a']`, `[1]`, "tags[] was retyped from string to integer"},
		{`['id']`, `[]`, "id is no longer required"},
		{`['a']`, `['a','b']`, ""},
		{`['string','null']`, `'string'`, ""},
		{`['id']`, `['id','url']`, ""},
		{`'id':I`, `'id':I,'more':S`, ""},
	} {
		changes, err := new(Comparer).Output(parseValue(t, spelt(pinned)), parseValue(t, spelt(strings.Replace(pinned, c.from, c.to, 1))))
		var breaks []string
		for _, change := range changes {
			if isBreak(change) {
				breaks = append(breaks, change.Path()+" "+change.Message.String())
			}
		}
		if got := strings.Join(breaks, "; "); err != nil || len(changes) == 0 || got != c.breaks {
			t.Errorf("%s to %s: got %q of %q, %v; want %q", c.from, c.to, got, describe(changes), err, c.breaks)
		}
	}
}

// BenchmarkChangedProperties shows that the time is about linear in the number of changes.
func BenchmarkChangedProperties(b *testing.B) {
	withEach := func(count int, property string) string {
		properties := make([]string, count)
		for i := range properties {
			properties[i] = fmt.Sprintf(`"p%d":%s`, i, spelt(property))
		}
		return `{"type":"object","properties":{` + strings.Join(properties, ",") + `}}`
	}
	for _, edit := range []struct{ name, now string }{
		{"narrowed", `{'type':'string','maxLength':8}`}, {"widened", `{'type':'string','maxLength':10}`}, {"retyped", `{'type':'number'}`},
	} {
		for _, count := range []int{3000, 30000} {
			pinned, now := parseValue(b, withEach(count, `{'type':'string','maxLength':9}`)), parseValue(b, withEach(count, edit.now))
			b.Run(fmt.Sprintf("%s/%d", edit.name, count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if changes, err := new(Comparer).Input(pinned, now); len(changes) != count {
						b.Fatalf("got %d changes, %v", len(changes), err)
					}
				}
			})
		}
	}
}
