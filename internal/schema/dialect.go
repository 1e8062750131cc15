package schema

import "strings"

// Dialect is a version of JSON Schema.
type Dialect int

// The dialects. From [Draft4] on they are in order of age.
const (
	// Unknown is named by a $schema that is none of the others.
	Unknown Dialect = iota
	Draft4
	Draft6
	Draft7
	Draft2019
	Draft2020
	// Unnamed applies where neither the schema nor the protocol names a
	// dialect. It is 2020-12, and allows the forms of earlier drafts too.
	Unnamed
)

// String returns the dialect's usual name.
func (d Dialect) String() string {
	return [...]string{"an unknown dialect", "draft-04", "draft-06", "draft-07", "2019-09", "2020-12", "any draft"}[d]
}

// address returns where the dialect's metaschema lives, less the scheme.
func (d Dialect) address() string {
	if d < Draft2019 {
		return "json-schema.org/" + d.String() + "/schema"
	}
	return "json-schema.org/draft/" + d.String() + "/schema"
}

func dialectNamed(uri string) Dialect {
	address := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(uri, "https://"), "http://"), "#")
	if address == "json-schema.org/schema" {
		return Unnamed // "the latest draft", which has meant each of them
	}
	for d := Draft4; d <= Draft2020; d++ {
		if address == d.address() {
			return d
		}
	}
	return Unknown
}

// holding is the way in which a keyword's value holds subschemas.
type holding int

const (
	holdsNone holding = iota
	holdsOne
	holdsList
	holdsMap
)

// holds says how keyword, with this value, holds subschemas in the dialect.
// $defs counts in every dialect, because generators use it in all of them.
func (d Dialect) holds(keyword string, value any) holding {
	how, since := holdsNone, Draft4
	switch keyword {
	case "properties", "patternProperties", "definitions", "$defs", "dependencies":
		how = holdsMap
	case "allOf", "anyOf", "oneOf":
		how = holdsList
	case "not", "additionalProperties", "additionalItems", "items":
		how = holdsOne
	case "propertyNames", "contains":
		how, since = holdsOne, Draft6
	case "if", "then", "else":
		how, since = holdsOne, Draft7
	case "unevaluatedProperties", "unevaluatedItems", "contentSchema":
		how, since = holdsOne, Draft2019
	case "dependentSchemas":
		how, since = holdsMap, Draft2019
	case "prefixItems":
		how, since = holdsList, Draft2020
	}
	_, isList := value.([]any)
	_, isMap := value.(map[string]any)
	switch {
	case d != Unknown && d < since, d == Draft2020 && keyword == "additionalItems":
		return holdsNone
	case how == holdsList && !isList, how == holdsMap && !isMap:
		return holdsNone
	case keyword == "items" && isList:
		return holdsList
	}
	return how
}
