package main

import (
	"cmp"
	"maps"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/rehearsal"
)

// maxInstanceDepth ends a schema that requires itself.
const maxInstanceDepth = 100

// formatted holds a valid string for each common format.
var formatted = map[string]string{
	"uri": "https://example.com/", "uuid": "123e4567-e89b-42d3-a456-426614174000", "email": "a@example.com",
	"date": "2026-01-01", "date-time": "2026-01-01T00:00:00Z",
}

// leastInstance returns a value with only what the schema requires. A fixture that
// requires more than a type, such as a pattern, gives a valid value in "examples".
func leastInstance(schema jsondoc.Value) any { return instanceOf(schema, schema, 0) }

func instanceOf(root, schema jsondoc.Value, depth int) any {
	if depth > maxInstanceDepth {
		return nil
	}
	for _, given := range []jsondoc.Value{first(schema.Get("examples")), schema.Get("const"), first(schema.Get("enum"))} {
		if given.Exists() {
			return given.Decode()
		}
	}
	kind := schema.Get("type")
	if kind.Kind() == jsondoc.Array {
		kind = first(kind)
	}
	switch kind.Str() {
	case "string":
		return cmp.Or(formatted[schema.Get("format").Str()], "text")
	case "number", "integer":
		return max(1, schema.Get("minimum").Float())
	case "boolean":
		return true
	case "null":
		return nil
	case "array":
		items := make([]any, int(schema.Get("minItems").Float()))
		for i := range items {
			items[i] = instanceOf(root, schema.Get("items"), depth+1)
		}
		return items
	}

	members := map[string]any{}
	for _, part := range partsOf(root, schema) {
		value := instanceOf(root, part, depth+1)
		more, isObject := value.(map[string]any)
		if !isObject && !kind.Exists() {
			return value
		}
		maps.Copy(members, more)
	}
	for _, name := range schema.Get("required").Items() {
		property := schema.Get("properties", name.Str())
		switch {
		case property.Exists():
			members[name.Str()] = instanceOf(root, property, depth+1)
		case name.Kind() == jsondoc.String && members[name.Str()] == nil:
			members[name.Str()] = "text" // its schema is elsewhere, and most often a string's
		}
	}
	return members
}

// partsOf returns the other schemas that an instance must satisfy, with the first of each choice.
func partsOf(root, schema jsondoc.Value) []jsondoc.Value {
	var parts []jsondoc.Value
	for _, part := range []jsondoc.Value{rehearsal.ResolveReference(root, schema.Get("$ref").Str()), first(schema.Get("anyOf")), first(schema.Get("oneOf"))} {
		if part.Exists() {
			parts = append(parts, part)
		}
	}
	for _, part := range schema.Get("allOf").Items() {
		parts = append(parts, part)
	}
	return parts
}

func first(array jsondoc.Value) jsondoc.Value {
	for _, item := range array.Items() {
		return item
	}
	return jsondoc.Value{}
}
