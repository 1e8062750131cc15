package schema

import (
	"encoding/json"
	"regexp"
	"slices"
	"sync"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// A demand returns what is wrong with the value of a keyword, or "". It does not
// look at the members that are subschemas in every dialect: those are nodes of their own.
type demand func(value any) (problem string)

// since holds the demand on a keyword from each dialect that changed it.
type since [Draft2020 + 1]demand

// metaschemas is what the metaschemas of the five dialects demand, less the syntax
// of patterns and addresses. The tests compare it with the published ones.
var metaschemas = map[string]since{
	"$schema":          {Draft4: aString},
	"$vocabulary":      {Draft2019: anObjectOf(aBoolean, "a boolean")},
	"id":               {Draft4: aString, Draft6: anything},
	"$id":              {Draft6: aString, Draft2019: anID},
	"$ref":             {Draft4: aString},
	"$anchor":          {Draft2019: anAnchorOf2019, Draft2020: anAnchor},
	"$recursiveRef":    {Draft2019: aString},
	"$recursiveAnchor": {Draft2019: aBoolean, Draft2020: anAnchor},
	"$dynamicRef":      {Draft2020: aString},
	"$dynamicAnchor":   {Draft2020: anAnchor},
	"definitions":      {Draft4: anObject},
	"$defs":            {Draft2019: anObject},

	"$comment":    {Draft7: aString},
	"title":       {Draft4: aString},
	"description": {Draft4: aString},
	"examples":    {Draft7: anArray},
	"readOnly":    {Draft7: aBoolean},
	"writeOnly":   {Draft7: aBoolean},
	"deprecated":  {Draft2019: aBoolean},

	"type":  {Draft4: someTypes},
	"enum":  {Draft4: nonEmpty(distinctValues), Draft2019: anArray},
	"allOf": {Draft4: nonEmpty(anArray)},
	"anyOf": {Draft4: nonEmpty(anArray)},
	"oneOf": {Draft4: nonEmpty(anArray)},
	"not":   {Draft4: anObject, Draft6: aSchema},
	"if":    {Draft7: aSchema},
	"then":  {Draft7: aSchema},
	"else":  {Draft7: aSchema},

	"multipleOf":       {Draft4: aPositiveNumber},
	"minimum":          {Draft4: aNumber},
	"maximum":          {Draft4: aNumber},
	"exclusiveMinimum": {Draft4: aBoolean, Draft6: aNumber},
	"exclusiveMaximum": {Draft4: aBoolean, Draft6: aNumber},

	"minLength":        {Draft4: aCount},
	"maxLength":        {Draft4: aCount},
	"pattern":          {Draft4: aString},
	"format":           {Draft4: aString},
	"contentEncoding":  {Draft7: aString},
	"contentMediaType": {Draft7: aString},
	"contentSchema":    {Draft2019: aSchema},

	"items":            {Draft4: orTuple(anObject), Draft6: orTuple(aSchema), Draft2020: noTuple},
	"prefixItems":      {Draft2020: nonEmpty(anArrayOfSchemas)},
	"additionalItems":  {Draft4: aSchema, Draft2020: anything},
	"unevaluatedItems": {Draft2019: aSchema},
	"minItems":         {Draft4: aCount},
	"maxItems":         {Draft4: aCount},
	"uniqueItems":      {Draft4: aBoolean},
	"contains":         {Draft6: aSchema},
	"minContains":      {Draft2019: aCount},
	"maxContains":      {Draft2019: aCount},

	"properties":            {Draft4: anObject},
	"patternProperties":     {Draft4: anObject},
	"additionalProperties":  {Draft4: aSchema},
	"unevaluatedProperties": {Draft2019: aSchema},
	"propertyNames":         {Draft6: aSchema},
	"minProperties":         {Draft4: aCount},
	"maxProperties":         {Draft4: aCount},
	"required":              {Draft4: nonEmpty(requiredNames), Draft6: requiredNames},
	"dependencies":          {Draft4: anObject},
	"dependentRequired":     {Draft2019: anObjectOf(distinctNames, "an array of names without repeats")},
	"dependentSchemas":      {Draft2019: anObjectOf(aSchema, "a schema")},
}

// refuses returns what the dialect finds wrong with the value of a keyword, or "".
func (d Dialect) refuses(keyword string, value any) string {
	demands := metaschemas[keyword]
	for from := min(d, Draft2020); from >= Draft4; from-- {
		if demands[from] != nil {
			return demands[from](value)
		}
	}
	return ""
}

func anything(any) string       { return "" }
func aBoolean(value any) string { return mustBe(value, jsondoc.Bool) }
func aNumber(value any) string  { return mustBe(value, jsondoc.Number) }
func aString(value any) string  { return mustBe(value, jsondoc.String) }
func anArray(value any) string  { return mustBe(value, jsondoc.Array) }
func anObject(value any) string { return mustBe(value, jsondoc.Object) }

func mustBe(value any, kind jsondoc.Kind) string {
	if KindOf(value) != kind {
		return isNot(value, string(kind))
	}
	return ""
}

func isNot(value any, wanted string) string { return "is " + string(KindOf(value)) + ", not " + wanted }

// KindOf returns the kind of a decoded value.
func KindOf(value any) jsondoc.Kind {
	switch value.(type) {
	case nil:
		return jsondoc.Null
	case bool:
		return jsondoc.Bool
	case string:
		return jsondoc.String
	case []any:
		return jsondoc.Array
	case map[string]any:
		return jsondoc.Object
	}
	return jsondoc.Number
}

func aSchema(value any) string {
	switch value.(type) {
	case bool, map[string]any:
		return ""
	}
	return isNot(value, "a schema")
}

const holdsNoSchema = "holds a value that is not a schema"

func anArrayOfSchemas(value any) string {
	list, _ := value.([]any)
	if slices.ContainsFunc(list, func(item any) bool { return aSchema(item) != "" }) {
		return holdsNoSchema
	}
	return anArray(value)
}

func aCount(value any) string {
	number, isNumber := value.(json.Number)
	if !isNumber {
		return isNot(value, "an integer")
	}
	switch exact := Exact(number); {
	case !exact.IsInt():
		return isNot(value, "an integer")
	case exact.Sign() < 0:
		return "is negative"
	}
	return ""
}

func aPositiveNumber(value any) string {
	if number, isNumber := value.(json.Number); isNumber && Exact(number).Sign() <= 0 {
		return "is not above zero"
	}
	return aNumber(value)
}

var (
	anID           = matching(`^[^#]*#?$`, "has a fragment; a subschema is named with $anchor")
	anAnchorOf2019 = matching(`^[A-Za-z][-A-Za-z0-9.:_]*$`, "must start with a letter, and hold only letters, digits and -._:")
	anAnchor       = matching(`^[A-Za-z_][-A-Za-z0-9._]*$`, "must start with a letter or _, and hold only letters, digits and -._")
)

func matching(pattern, problem string) demand {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(value any) string {
		if text, isString := value.(string); isString && !compiled().MatchString(text) {
			return problem
		}
		return aString(value)
	}
}

func someTypes(value any) string {
	list, _ := value.([]any)
	isListOfTypes := len(list) > 0 && !slices.ContainsFunc(list, isNoType) && distinctValues(list) == ""
	if isNoType(value) && !isListOfTypes {
		return "must be string, number, integer, boolean, object, array or null, or a list of them without repeats"
	}
	return ""
}

func isNoType(value any) bool {
	name, _ := value.(string)
	return !slices.Contains([]string{"string", "number", "integer", "boolean", "object", "array", "null"}, name)
}

func distinctValues(value any) string {
	list, _ := value.([]any)
	seen := make(map[string]bool, len(list))
	for _, item := range list {
		seen[Canonical(item)] = true
	}
	if len(seen) < len(list) {
		return "holds the same value twice"
	}
	return anArray(value)
}

func distinctNames(value any) string {
	if list, _ := value.([]any); len(Strings(list)) < len(list) {
		return "holds a value that is not a string"
	}
	return distinctValues(value)
}

func requiredNames(value any) string {
	if _, isBool := value.(bool); isBool {
		return "is a boolean; list the name in the required array of the parent"
	}
	return distinctNames(value)
}

func nonEmpty(ofList demand) demand {
	return func(value any) string {
		if list, isList := value.([]any); isList && len(list) == 0 {
			return "is empty"
		}
		return ofList(value)
	}
}

func orTuple(ofOne demand) demand {
	return func(value any) string {
		if _, isList := value.([]any); isList {
			return nonEmpty(anArray)(value)
		}
		return ofOne(value)
	}
}

func noTuple(value any) string {
	if list, _ := value.([]any); len(list) > 0 {
		return "is a list, which is the tuple of earlier drafts"
	}
	return aSchema(value)
}

func anObjectOf(ofMember demand, wanted string) demand {
	return func(value any) string {
		members, _ := value.(map[string]any)
		for _, member := range members {
			if ofMember(member) != "" {
				return "holds a value that is not " + wanted
			}
		}
		return anObject(value)
	}
}
