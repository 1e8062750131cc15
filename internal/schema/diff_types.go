package schema

import (
	"encoding/json"
	"slices"
	"strings"
)

// kinds is a set of the types of JSON Schema.
type kinds uint8

const (
	kindNull kinds = 1 << iota
	kindBoolean
	kindInteger
	kindFraction
	kindString
	kindArray
	kindObject

	kindNumber = kindInteger | kindFraction
	allKinds   = kindObject<<1 - 1
)

type kindName struct {
	kind kinds
	name string
}

// kindNames has number before integer, which it includes.
var kindNames = []kindName{
	{kindString, "string"}, {kindNumber, "number"}, {kindInteger, "integer"}, {kindBoolean, "boolean"},
	{kindArray, "array"}, {kindObject, "object"}, {kindNull, "null"},
}

// kindsOf reads a node's "type", and OpenAPI's "nullable" beside it.
func kindsOf(n *node) kinds {
	var set kinds
	for _, name := range n.Types() {
		if i := slices.IndexFunc(kindNames, func(k kindName) bool { return k.name == name }); i >= 0 {
			set |= kindNames[i].kind
		}
	}
	if n.Keywords["nullable"] == true {
		set |= kindNull
	}
	return set
}

func kindOf(value any) kinds {
	switch value := value.(type) {
	case bool:
		return kindBoolean
	case json.Number:
		if number(value).IsInt() {
			return kindInteger
		}
		return kindFraction
	case string:
		return kindString
	case []any:
		return kindArray
	case map[string]any:
		return kindObject
	}
	return kindNull
}

// each returns the named types that make up the set.
func (set kinds) each() []kindName {
	var types []kindName
	for _, k := range kindNames {
		if set&k.kind == k.kind || (k.kind == kindNumber && set&kindFraction != 0) {
			types = append(types, k)
			set &^= k.kind
		}
	}
	return types
}

func (set kinds) String() string {
	if set == allKinds {
		return "any type"
	}
	var names []string
	for _, k := range set.each() {
		names = append(names, k.name)
	}
	return strings.Join(names, " or ")
}
