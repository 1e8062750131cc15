package schema

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

// generator makes schemas and values from a few names, numbers and strings, so
// that the values often meet the edges of the schemas.
type generator struct {
	*rand.Rand
	isDraft7 bool
	// keywords are those that it may use.
	keywords []string
}

type object = map[string]any

var (
	someNames    = []string{"a", "b", "c", "x1"}
	someNumbers  = []any{-1, 0, 0.5, 1, 1.5, 2, 3, 4, 6}
	someStrings  = []any{"", "a", "b", "c", "x1", "ab", "abc", "1", "12", "A", "aaaa"}
	somePatterns = []string{"^a", "^[a-z]+$", "^[a-c]{1,2}$", "[0-9]", "^x", "^[a-z0-9]*$", "b$"}
	typeNames    = []string{"string", "number", "integer", "boolean", "null", "array", "object", "object"}

	// plainKeywords can be compared exactly.
	plainKeywords = []string{
		"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"items", "prefixItems", "minItems", "maxItems", "properties", "required", "additionalProperties", "dependentRequired",
		"minProperties", "maxProperties", "allOf", "$ref",
	}
	// tangledKeywords are those for which docs/mcp-pins.md says that a break can be missed.
	tangledKeywords = []string{
		"pattern", "patternProperties", "propertyNames", "not", "if", "anyOf", "oneOf", "contains", "minContains", "maxContains", "uniqueItems",
		"dependentSchemas", "unevaluatedProperties", "unevaluatedItems",
	}
)

func pick[T any](g generator, list []T) T { return list[g.IntN(len(list))] }

func some[T any](most int, g generator, next func() T) []any {
	list := make([]any, 1+g.IntN(most))
	for i := range list {
		list[i] = next()
	}
	return list
}

func (g generator) subset(list []string) []any {
	var chosen []any
	for _, i := range g.Perm(len(list))[:1+g.IntN(2)] {
		if !slices.Contains(chosen, any(list[i])) {
			chosen = append(chosen, list[i])
		}
	}
	return chosen
}

// document returns a schema with one definition, which may be recursive.
func (g generator) document() object {
	root := g.schema(2, true)
	root["$defs"] = object{"d": g.schema(1, false)}
	if g.isDraft7 {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	}
	return root
}

// schema returns a schema. Without mayRefer it has no reference that applies in
// place, which would be a loop.
func (g generator) schema(depth int, mayRefer bool) object {
	schema := object{}
	if g.IntN(3) > 0 {
		schema["type"] = pick(g, typeNames)
	}
	for range g.IntN(2 + depth) {
		g.addKeyword(schema, depth, mayRefer)
	}
	return schema
}

// keywordsOfType keeps most keywords in schemas where they have an effect.
var keywordsOfType = map[string][]string{
	"string": {"minLength", "maxLength", "pattern"},
	"number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
	"array":  {"items", "prefixItems", "minItems", "maxItems", "contains", "minContains", "maxContains", "uniqueItems", "unevaluatedItems"},
	"object": {
		"properties", "properties", "required", "additionalProperties", "dependentRequired", "minProperties", "maxProperties",
		"patternProperties", "propertyNames", "dependentSchemas", "unevaluatedProperties",
	},
}

func (g generator) addKeyword(schema object, depth int, mayRefer bool) {
	keyword := pick(g, g.keywords)
	typeName, _ := schema["type"].(string)
	if fitting := keywordsOfType[typeName]; fitting != nil && g.IntN(3) > 0 {
		keyword = pick(g, fitting)
	}
	if slices.Contains(g.keywords, keyword) && !g.addAssertion(schema, keyword) && depth > 0 {
		g.addApplicator(schema, keyword, depth-1, mayRefer)
	}
}

func (g generator) addAssertion(schema object, keyword string) bool {
	switch keyword {
	case "type":
		schema[keyword] = g.subset(typeNames)
	case "enum":
		schema[keyword] = []any{pick(g, someStrings), pick(g, someNumbers), object{"a": g.value(0)}}[:1+g.IntN(3)]
	case "const":
		schema[keyword] = g.value(1)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		schema[keyword] = pick(g, someNumbers)
	case "multipleOf":
		schema[keyword] = pick(g, []any{0.5, 1, 2, 3})
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		schema[keyword] = g.IntN(4)
	case "pattern":
		schema[keyword] = pick(g, somePatterns)
	case "uniqueItems":
		schema[keyword] = true
	case "required":
		schema[keyword] = g.subset(someNames)
	case "dependentRequired":
		schema[g.spelling(keyword)] = object{pick(g, someNames): g.subset(someNames)}
	default:
		return false
	}
	return true
}

func (g generator) spelling(keyword string) string {
	older := map[string]string{"dependentRequired": "dependencies", "dependentSchemas": "dependencies", "prefixItems": "items"}
	if g.isDraft7 && older[keyword] != "" {
		return older[keyword]
	}
	return keyword
}

func (g generator) addApplicator(schema object, keyword string, depth int, mayRefer bool) {
	inPlace := func() any { return g.schema(depth, mayRefer) }
	part := func() any {
		switch g.IntN(10) {
		case 0:
			return g.IntN(3) == 0
		case 1:
			return object{"$ref": "#/$defs/d"}
		}
		return g.schema(depth, true)
	}
	partOrFalse := func() any { return pick(g, []any{false, part()}) }
	switch keyword {
	case "$ref":
		if mayRefer {
			schema[keyword] = "#/$defs/d"
		}
	case "allOf", "anyOf", "oneOf":
		schema[keyword] = some(3, g, inPlace)
	case "not":
		schema[keyword] = inPlace()
	case "if":
		schema[keyword], schema[pick(g, []string{"then", "else"})] = inPlace(), inPlace()
	case "dependentSchemas":
		schema[g.spelling(keyword)] = object{pick(g, someNames): inPlace()}
	case "properties":
		schema[keyword] = object{pick(g, someNames): part(), pick(g, someNames): part()}
	case "patternProperties":
		schema[keyword] = object{pick(g, somePatterns): part()}
	case "prefixItems":
		schema[g.spelling(keyword)] = some(2, g, part)
		if g.isDraft7 && g.IntN(2) == 0 {
			schema["additionalItems"] = partOrFalse()
		}
	case "additionalProperties", "unevaluatedProperties", "unevaluatedItems":
		schema[keyword] = partOrFalse()
	default:
		schema[keyword] = part()
	}
}

func (g generator) value(depth int) any {
	switch kind := g.IntN(5 + 5*min(depth, 1)); {
	case kind == 0:
		return pick(g, []any{nil, true, false})
	case kind < 3:
		return pick(g, someNumbers)
	case kind < 5:
		return pick(g, someStrings)
	case kind < 7:
		items := make([]any, g.IntN(5))
		for i := range items {
			items[i] = g.value(depth - 1)
		}
		return items
	}
	members := object{}
	for range g.IntN(5) {
		members[pick(g, append(someNames, "zz"))] = g.value(depth - 1)
	}
	return members
}

// edited returns a copy of a document with one or two keywords added, replaced or removed.
func (g generator) edited(document object) object {
	var edited object
	text, _ := json.Marshal(document)
	_ = json.Unmarshal(text, &edited)
	for range 1 + g.IntN(2) {
		schema := pick(g, subschemasOf(edited))
		keywords := slices.DeleteFunc(slices.Sorted(maps.Keys(schema)), func(keyword string) bool {
			return keyword == "$defs" || keyword == "$schema"
		})
		if len(keywords) > 0 && g.IntN(3) == 0 {
			delete(schema, pick(g, keywords))
		} else {
			g.addKeyword(schema, 1, false)
		}
	}
	return edited
}

func subschemasOf(value any) []object {
	var all []object
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			all = append(all, subschemasOf(item)...)
		}
	case object:
		all = append(all, value)
		for _, keyword := range slices.Sorted(maps.Keys(value)) {
			switch keyword {
			case "enum", "const", "dependentRequired":
			case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs":
				members := value[keyword].(object)
				for _, name := range slices.Sorted(maps.Keys(members)) {
					all = append(all, subschemasOf(members[name])...)
				}
			default:
				all = append(all, subschemasOf(value[keyword])...)
			}
		}
	}
	return all
}
