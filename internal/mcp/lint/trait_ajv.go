package lint

import (
	"net/url"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/schema"
)

// The TypeScript SDKs compile schemas with Ajv 8, with strict mode and the metaschema
// off. Ajv then throws only on what it cannot turn into code, and only in the subschemas
// that it reaches: a definition that nothing refers to can hold anything.

// compiler follows Ajv through one schema.
type compiler struct {
	parsed  *schema.Schema
	dialect schema.Dialect
	// reached is only needed where references can lead to a node twice.
	reached []bool
	// leadsToData holds the references to a value that is no schema, which Ajv ignores.
	leadsToData map[*schema.Node]bool
	faults      []fault
}

func compile(parsed *schema.Schema, dialect schema.Dialect) []fault {
	c := compiler{parsed: parsed, dialect: dialect}
	if len(parsed.Refs) > 0 {
		c.reached = make([]bool, len(parsed.Nodes))
		c.leadsToData = map[*schema.Node]bool{}
	}
	for _, ref := range parsed.Refs {
		if ref.Resolution == schema.NotSchema {
			c.leadsToData[ref.From] = true
		}
	}
	c.identifiers()
	c.node(parsed.Root)
	return c.faults
}

func (c *compiler) fail(n *schema.Node, keyword, problem string) {
	c.faults = append(c.faults, fault{node: n, keyword: keyword, problem: problem})
}

// identifiers looks at every subschema, reached or not. Ajv refuses a repeat even in an equal copy.
func (c *compiler) identifiers() {
	for _, n := range c.parsed.Repeats {
		c.faults = append(c.faults, fault{
			node:    n,
			problem: "another subschema has the same $id or anchor", isReference: true,
		})
	}
	// Ajv also takes the objects under a keyword that it does not know for subschemas.
	seen := map[string]bool{}
	for _, n := range c.parsed.Nodes {
		for _, member := range n.Members {
			isData := member.Keyword == "example" || strings.HasPrefix(member.Keyword, "x-")
			if isData && repeatsID(member.Value, seen) {
				c.faults = append(c.faults, fault{
					node: n, keyword: member.Keyword,
					problem: "holds an $id that another example has too", isReference: true,
				})
			}
		}
	}
}

// repeatsID adds each $id in the objects of a value to seen, and reports whether one was there.
func repeatsID(value any, seen map[string]bool) (repeats bool) {
	object, _ := value.(map[string]any)
	for key, member := range object {
		if id, isString := member.(string); isString && key == "$id" {
			repeats, seen[id] = repeats || seen[id], true
		}
		repeats = repeatsID(member, seen) || repeats
	}
	return repeats
}

func (c *compiler) node(n *schema.Node) {
	if c.reached != nil {
		if c.reached[n.Index] {
			return
		}
		c.reached[n.Index] = true
	}
	if n.Value == nil {
		c.fail(n, "", "is null, not a schema")
	}
	for _, member := range n.Members {
		if problem := c.keyword(n, member.Keyword, member.Value); problem != "" {
			c.fail(n, member.Keyword, problem)
		}
	}
	if c.reached != nil {
		c.reference(n)
	}
	applies := false
	for i, child := range n.Children {
		if i == 0 || child.Keyword != n.Children[i-1].Keyword {
			applies = c.applies(n, child.Keyword)
		}
		if !applies {
			continue
		}
		if child.Keyword == "patternProperties" && c.needsPatternOf(child) && !schema.IsUnicodePattern(child.Key) {
			c.fail(child, "", "its key "+invalidPattern)
		}
		c.node(child)
	}
}

const invalidPattern = `is not a regular expression under JavaScript's u flag, which forbids such forms as [\w-.] and \_`

// keyword returns why Ajv cannot compile a keyword, or "".
func (c *compiler) keyword(n *schema.Node, keyword string, value any) string {
	kind := schema.KindOf(value)
	if owed := c.kindsOf(keyword); owed != nil && !slices.Contains(owed, kind) {
		return "is " + string(kind) + ", and Ajv needs " + string(owed[0])
	}
	switch keyword {
	case "id":
		return "is a keyword that Ajv refuses; the identifier of a schema is $id"
	case "type":
		if !namesOnlyTypes(value) {
			return "names a type that does not exist"
		}
	case "nullable":
		if len(n.Types()) == 0 {
			return "stands without type"
		}
		if value == false && slices.Contains(n.Types(), "null") {
			return "is false, though type allows null"
		}
	case "enum":
		if len(value.([]any)) == 0 {
			return "is empty"
		}
	case "pattern":
		if !schema.IsUnicodePattern(value.(string)) {
			return invalidPattern
		}
	case "$anchor":
		if name, isString := value.(string); isString && n.Parent != nil && !isAnchor(name) {
			return "is not a valid anchor"
		}
	case "$async":
		if value == true && n.Parent != nil {
			return "makes only a part of the schema asynchronous"
		}
	case "$dynamicRef", "$recursiveRef":
		if c.knows(keyword) && !strings.HasPrefix(value.(string), "#") {
			return "does not start with #"
		}
	case "$ref":
		if _, err := url.PathUnescape(value.(string)); err != nil {
			return "has a % that starts no escape"
		}
	case "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum":
		return formatBoundProblem(n)
	case "dependentRequired":
		if c.knows(keyword) {
			return dependencyProblem(value.(map[string]any))
		}
	}
	return ""
}

func formatBoundProblem(n *schema.Node) string {
	if !n.Has("format") {
		return "stands without format"
	}
	if format, _ := n.Keywords["format"].(string); slices.Contains(unorderedFormats, format) {
		return "bounds a format that has no order"
	}
	return ""
}

func dependencyProblem(dependencies map[string]any) string {
	for _, needed := range dependencies {
		if schema.KindOf(needed) != jsondoc.Array {
			return "holds a value that is not a list of names"
		}
	}
	return ""
}

// unorderedFormats are those that ajv-formats checks and cannot compare.
var unorderedFormats = strings.Fields(`duration uri uri-reference uri-template url email hostname
	ipv4 ipv6 regex uuid json-pointer json-pointer-uri-fragment relative-json-pointer
	byte int32 int64 float double`)

var (
	aNumber       = []jsondoc.Kind{jsondoc.Number}
	aString       = []jsondoc.Kind{jsondoc.String}
	aBoolean      = []jsondoc.Kind{jsondoc.Bool}
	anArray       = []jsondoc.Kind{jsondoc.Array}
	anObject      = []jsondoc.Kind{jsondoc.Object}
	aSchema       = []jsondoc.Kind{jsondoc.Object, jsondoc.Bool}
	aSchemaOrList = []jsondoc.Kind{jsondoc.Object, jsondoc.Bool, jsondoc.Array}
	aStringOrList = []jsondoc.Kind{jsondoc.String, jsondoc.Array}
)

// kindsOf returns the kinds of value that Ajv takes for a keyword, or nil if it has no demand.
func (c *compiler) kindsOf(keyword string) []jsondoc.Kind {
	if !c.knows(keyword) {
		return nil
	}
	switch keyword {
	case "type":
		return aStringOrList
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
		"multipleOf", "minLength", "maxLength", "minItems", "maxItems",
		"minProperties", "maxProperties", "minContains", "maxContains":
		return aNumber
	case "pattern", "format", "$ref", "$id", "$dynamicRef", "$dynamicAnchor", "$recursiveRef":
		return aString
	case "nullable", "uniqueItems", "$recursiveAnchor":
		return aBoolean
	case "required", "enum", "anyOf", "oneOf", "allOf", "prefixItems":
		return anArray
	case "properties", "patternProperties", "dependencies", "dependentRequired", "dependentSchemas":
		return anObject
	case "not", "if", "then", "else", "contains", "propertyNames",
		"additionalProperties", "additionalItems",
		"unevaluatedProperties", "unevaluatedItems":
		return aSchema
	case "items":
		if c.dialect == schema.Draft2020 {
			return aSchema
		}
		return aSchemaOrList
	}
	return nil
}

// knows is false for the keywords that only Ajv's engines for other dialects have.
func (c *compiler) knows(keyword string) bool {
	switch keyword {
	case "prefixItems":
		return c.dialect == schema.Draft2020
	case "additionalItems":
		return c.dialect != schema.Draft2020
	case "dependentRequired", "dependentSchemas", "minContains",
		"maxContains", "unevaluatedProperties", "unevaluatedItems",
		"$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor":
		return c.dialect >= schema.Draft2019
	}
	return true
}

// applies reports whether Ajv writes code for the subschemas under a keyword.
func (c *compiler) applies(n *schema.Node, keyword string) bool {
	switch keyword {
	case "$defs", "definitions", "contentSchema":
		return false
	case "if":
		return n.Has("then") || n.Has("else")
	case "then", "else":
		return n.Has("if")
	case "additionalItems":
		return c.knows(keyword) && schema.KindOf(n.Keywords["items"]) == jsondoc.Array
	case "anyOf":
		// Later dialects must know which properties each branch evaluated.
		return c.dialect >= schema.Draft2019 || !slices.ContainsFunc(n.Under(keyword), c.takesAnything)
	}
	return c.knows(keyword)
}

func (c *compiler) needsPatternOf(property *schema.Node) bool {
	others := property.Parent.Under("additionalProperties")
	limitsOthers := len(others) > 0 && !c.takesAnything(others[0])
	return c.dialect >= schema.Draft2019 || limitsOthers || !c.takesAnything(property)
}

// takesAnything reports whether a subschema is true, or has no keyword that Ajv writes code for.
func (c *compiler) takesAnything(n *schema.Node) bool {
	for keyword := range n.Keywords {
		isChecked := c.kindsOf(keyword) != nil && keyword != "$id"
		if isChecked || keyword == "const" || keyword == "id" || keyword == "$comment" {
			return false
		}
	}
	return n.Value == true || n.Keywords != nil
}

func (c *compiler) reference(n *schema.Node) {
	target, hasRef := n.Keywords["$ref"].(string)
	switch {
	case !hasRef, target == "#/", c.leadsToData[n]:
	case len(n.Targets) == 0 && !c.isOwnMetaschema(target) && !c.namesDefinition(target):
		c.faults = append(c.faults, fault{
			node: n, keyword: "$ref",
			problem: "leads to nothing in this schema", isReference: true,
		})
	case leadsBack(n):
		c.fail(n, "", "its $ref leads only to other references, and back to it")
	default:
		for _, next := range n.Targets {
			c.node(next)
		}
	}
}

// namesDefinition follows a reference as Ajv does, which decodes each step alone. A
// name can therefore hold a slash that is written as %2F.
func (c *compiler) namesDefinition(target string) bool {
	steps := strings.Split(target, "/")
	if len(steps) != 3 || steps[0] != "#" {
		return false
	}
	definitions, _ := c.parsed.Root.Keywords[steps[1]].(map[string]any)
	name, _ := url.PathUnescape(steps[2])
	return definitions[name] != nil
}

// isOwnMetaschema recognises the only other documents that Ajv has.
func (c *compiler) isOwnMetaschema(target string) bool {
	address, _, _ := strings.Cut(target, "#")
	own := "https://json-schema.org/draft/" + c.dialect.String() + "/schema"
	if c.dialect == schema.Draft7 {
		own = "http://json-schema.org/draft-07/schema"
	}
	return address == own || address == "http://json-schema.org/schema"
}

// leadsBack finds a short loop of bare references, which Ajv follows until its stack overflows.
func leadsBack(start *schema.Node) bool {
	const longest = 16
	n := start
	for range longest {
		if len(n.Targets) == 0 || n.Parent == nil || n.Has("type") {
			return false
		}
		n = n.Targets[0]
		if n == start {
			return true
		}
	}
	return false
}

func isAnchor(name string) bool {
	return name != "" && madeOf(name, "_-.") && (name[0] == '_' || isLetter(rune(name[0])))
}

func isType(name string) bool {
	switch name {
	case "string", "number", "integer", "boolean", "object", "array", "null":
		return true
	}
	return false
}

func namesOnlyTypes(value any) bool {
	if name, isOne := value.(string); isOne {
		return isType(name) || name == ""
	}
	return isStringList(value) && !slices.ContainsFunc(schema.Strings(value), func(name string) bool {
		return !isType(name)
	})
}
