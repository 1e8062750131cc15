package graph

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dryfit/dryfit/internal/sys/jsondoc"
)

// question is a schema of one keyword, to be put to a metaschema. Its value is
// the JSON of a stand-in: the simplest value that every metaschema judges as it
// does the real one.
type question struct {
	keyword, value string
	// bound is the keyword that draft-04 wants beside this one, if it is there.
	bound string
}

func (q question) schema() map[string]any {
	value, _ := jsondoc.Parse([]byte(q.value))
	schema := map[string]any{q.keyword: value.Decode()}
	if q.bound != "" {
		schema[q.bound] = json.Number("0")
	}
	return schema
}

// question returns the question about a keyword, unless no metaschema limits it.
func (n *Node) question(keyword string) (q question, defined bool) {
	value := n.Keywords[keyword]
	text, isString := value.(string)
	q.keyword = keyword
	switch how := n.Dialect.holds(keyword, value); {
	case !isLimited(keyword), keyword == "$schema" && isString:
		return q, false
	case how == holdsList && len(value.([]any)) > 0:
		q.value = "[{}]"
	case how == holdsOne, how == holdsMap:
		q.value = "{}"
	case isString:
		q.value = stringFor(keyword, text)
	case keyword == "dependentRequired" || keyword == "$vocabulary":
		q.value = membersFor(value)
	default:
		q.value = standIn(keyword, value)
	}
	if keyword == "exclusiveMinimum" && n.Has("minimum") {
		q.bound = "minimum"
	} else if keyword == "exclusiveMaximum" && n.Has("maximum") {
		q.bound = "maximum"
	}
	return q, true
}

// placement asks whether a node that is not an object may stand where it does:
// a boolean can in most places, and a list of names in "dependencies".
func (n *Node) placement() question {
	switch value := standIn("", n.Value); {
	case n.held == holdsOne:
		return question{keyword: n.Keyword, value: value}
	case n.Keyword == "dependencies":
		return question{keyword: n.Keyword, value: `{"a":` + value + "}"}
	default:
		return question{keyword: "properties", value: `{"a":` + value + "}"}
	}
}

// isLimited reports whether any metaschema limits the values of a keyword.
func isLimited(keyword string) bool {
	switch keyword {
	case "$schema", "$id", "id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor",
		"$vocabulary", "$comment", "$defs", "definitions", "title", "description", "deprecated", "readOnly", "writeOnly",
		"examples", "format", "contentEncoding", "contentMediaType", "contentSchema", "type", "enum", "multipleOf",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "pattern",
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "minItems", "maxItems", "uniqueItems",
		"contains", "minContains", "maxContains", "properties", "patternProperties", "additionalProperties",
		"unevaluatedProperties", "propertyNames", "minProperties", "maxProperties", "required",
		"dependencies", "dependentRequired", "dependentSchemas", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
		return true
	}
	return false
}

func stringFor(keyword, text string) string {
	switch keyword {
	case "type":
		if slices.Contains([]string{"string", "object", "array", "integer", "number", "boolean", "null"}, text) {
			return `"` + text + `"`
		}
	case "$ref", "$dynamicRef", "$recursiveRef":
		return `"#"`
	case "$id":
		if _, fragment, _ := strings.Cut(text, "#"); fragment != "" {
			return `"#a"`
		}
	case "$anchor", "$dynamicAnchor", "$recursiveAnchor":
		return anchorFor(text)
	}
	return `"a"`
}

// anchorFor keeps the class of an anchor's first character, and of its others.
func anchorFor(anchor string) string {
	classes := strings.Map(func(r rune) rune {
		switch {
		case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z':
			return 'a'
		case r >= '0' && r <= '9', r == '-', r == '.':
			return '0'
		case r == '_', r == ':':
			return r
		}
		return '!'
	}, anchor)
	others := slices.DeleteFunc([]string{":", "!"}, func(class string) bool { return !strings.Contains(classes, class) })
	return `"` + classes[:min(len(classes), 1)] + strings.Join(others, "") + `"`
}

func standIn(keyword string, value any) string {
	switch value := value.(type) {
	case string:
		return stringFor(keyword, value)
	case json.Number:
		return numberFor(value)
	case []any:
		return itemsFor(keyword, value)
	case map[string]any:
		return "{}"
	}
	return Canonical(value)
}

// numberFor keeps a number's sign, and whether it is whole.
func numberFor(number json.Number) string {
	if whole, err := strconv.ParseInt(string(number), 10, 64); err == nil {
		return strconv.Itoa(cmp.Compare(whole, 0))
	}
	exact := Exact(number)
	if exact.IsInt() {
		return strconv.Itoa(exact.Sign())
	}
	return new(big.Rat).SetFrac64(int64(exact.Sign()), 2).FloatString(1)
}

// itemsFor keeps the classes of a list's items, and whether two are equal.
func itemsFor(keyword string, items []any) string {
	var classes []string
	seen, repeats := make(map[string]bool, len(items)), false
	for _, item := range items {
		class := "0"
		if text, ok := item.(string); ok {
			class = stringFor(keyword, text)
		}
		if !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
		text := Canonical(item)
		repeats, seen[text] = repeats || seen[text], true
	}
	slices.Sort(classes)
	if repeats {
		classes = append(classes, classes[0])
	}
	return "[" + strings.Join(classes, ",") + "]"
}

// membersFor stands in for an object whose members must all be booleans, or all
// lists of names. It keeps one member of each class.
func membersFor(value any) string {
	object, isObject := value.(map[string]any)
	if !isObject {
		return standIn("", value)
	}
	var classes []string
	for _, member := range object {
		class := "0"
		switch member.(type) {
		case bool:
			class = "false"
		case []any:
			class = standIn("", member)
		}
		if !slices.Contains(classes, class) {
			classes = append(classes, class)
		}
	}
	slices.Sort(classes)
	for i, class := range classes {
		classes[i] = `"a:` + strconv.Itoa(i) + `":` + class
	}
	return "{" + strings.Join(classes, ",") + "}"
}
