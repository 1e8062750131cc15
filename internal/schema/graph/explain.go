package graph

import (
	"encoding/json"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// explain words the library's refusal of a keyword. Its own text quotes values.
func explain(keyword string, value any, refusal *jsonschema.ValidationError) string {
	_, isList := value.([]any)
	_, isBool := value.(bool)
	switch {
	case value == nil:
		return "is null"
	case keyword == "type":
		return "must be string, number, integer, boolean, object, array or null, or a list of them without repeats"
	case keyword == "items" && isList && len(value.([]any)) > 0:
		return "is an array; a tuple is written with prefixItems"
	case keyword == "required" && isBool:
		return "is a boolean; list the name in the required array of the parent"
	}
	for len(refusal.Causes) > 0 {
		refusal = refusal.Causes[len(refusal.Causes)-1]
	}
	switch cause := refusal.ErrorKind.(type) {
	case *kind.Type:
		if len(refusal.InstanceLocation) > 1 {
			return "holds a value that is not " + anyOfTypes(cause.Want)
		}
		return "is " + kindOf(value) + ", not " + anyOfTypes(cause.Want)
	case *kind.UniqueItems:
		return "holds the same value twice"
	case *kind.MinItems:
		return "is empty"
	case *kind.Minimum:
		return "is negative"
	case *kind.ExclusiveMinimum:
		return "is not above zero"
	case *kind.Dependency:
		return "needs the bound that it makes exclusive"
	}
	return "is malformed"
}

func anyOfTypes(names []string) string {
	worded := make([]string, len(names))
	for i, name := range names {
		worded[i] = "a " + name
		if strings.ContainsAny(name[:1], "aio") {
			worded[i] = "an " + name
		}
	}
	return strings.Join(worded, " or ")
}

func kindOf(value any) string {
	switch value.(type) {
	case bool:
		return "a boolean"
	case json.Number:
		return "a number"
	case string:
		return "a string"
	case []any:
		return "an array"
	case map[string]any:
		return "an object"
	}
	return "null"
}
