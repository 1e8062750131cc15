package lint

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/schema"
)

// The fields of a tool that hold a schema, as pointers.
const (
	inputSchema  = "/inputSchema"
	outputSchema = "/outputSchema"
)

// schema judges one schema of a tool, and returns it with what its dialect refuses.
func (j *judge) schema(field string, value jsondoc.Value) (*schema.Schema, []schema.Fault) {
	if value.Kind() != jsondoc.Object {
		return nil, nil
	}
	needsObject := field == inputSchema || j.revision.Has(mcp.SchemaOutline)
	rootReported := needsObject && j.rootType(field, value.Get("type"))
	dialect := schema.Unnamed
	if j.revision.Has(mcp.DefaultDialect) {
		dialect = schema.Draft2020
	}
	parsed, err := schema.Parse(value, dialect)
	if err != nil {
		j.report(&schemaLimit, field, check.Line(err.Error()))
		return nil, nil
	}
	var faults []schema.Fault
	for _, n := range parsed.Nodes {
		j.subschemas++
		if j.interrupted() {
			return nil, nil
		}
		faults = append(faults, j.validity(field, n, rootReported)...)
		j.patterns(field, n)
		j.hiddenInSchema(field, n)
	}
	j.references(field, parsed)
	if j.revision.Has(mcp.SchemaOutline) {
		j.booleanProperties(field, parsed.Root)
	}
	if field == inputSchema && j.revision.Has(mcp.ParameterHeaders) {
		j.headers(parsed)
	}
	return parsed, faults
}

// rootType reports a root that is not of type "object", and whether it did.
func (j *judge) rootType(field string, value jsondoc.Value) bool {
	switch name := value.Str(); {
	case name == "object":
		return false
	case slices.Contains([]string{"array", "string", "number", "integer", "boolean", "null"}, name):
		j.report(&schemaRoot, field+"/type", check.Textf(`is "%s", not "object"`, name))
	case value.Kind() == jsondoc.String:
		j.report(&schemaRoot, field+"/type", check.Textf(`is not "object"`))
	default:
		j.report(&schemaRoot, field+"/type", check.Textf(`is %s, and must be "object"`, value.Kind()))
	}
	return true
}

// validity reports what a node's own dialect refuses in it, and returns that.
func (j *judge) validity(field string, n *schema.Node, rootTypeReported bool) []schema.Fault {
	dialect := n.Dialect
	var faults []schema.Fault
	if dialect != schema.Unknown {
		faults = n.Faults(dialect)
	} else {
		if n.Parent == nil || n.Parent.Dialect != schema.Unknown {
			j.reportNode(&schemaDialect, field, n, "$schema", check.Textf("names an unknown dialect, so the schema was not validated"))
		}
		dialect = schema.Unnamed
		faults = slices.DeleteFunc(n.Faults(dialect), func(f schema.Fault) bool { return !j.protocolDefines(f) })
	}
	for _, fault := range faults {
		if rootTypeReported && n.Parent == nil && fault.Keyword == "type" {
			continue
		}
		j.reportLazily(&schemaInvalid, Place(field, n, fault.Keyword), func() check.Text {
			return check.Textf("invalid in %s: it %s", dialect, check.Line(fault.Problem))
		})
	}
	return faults
}

// protocolDefines reports whether a fault is in a part of a schema that the
// protocol's own schema describes, whatever the dialect.
func (j *judge) protocolDefines(fault schema.Fault) bool {
	n := fault.Node
	switch {
	case !j.revision.Has(mcp.SchemaOutline):
		return false
	case n.Parent == nil:
		return fault.Keyword == "properties" || fault.Keyword == "required"
	}
	return n.Parent.Parent == nil && n.Keyword == "properties" && fault.Keyword == ""
}

func (j *judge) patterns(field string, n *schema.Node) {
	if pattern, ok := n.Keywords["pattern"].(string); ok && !schema.IsPattern(pattern) {
		j.reportNode(&schemaPattern, field, n, "pattern", check.Textf("is not an ECMAScript regular expression"))
	}
	if n.Keyword == "patternProperties" && !schema.IsPattern(n.Key) {
		j.reportNode(&schemaPattern, field, n, "", check.Textf("its key is not an ECMAScript regular expression"))
	}
}

func (j *judge) references(field string, parsed *schema.Schema) {
	for _, ref := range parsed.Refs {
		switch ref.Resolution {
		case schema.Dangling:
			j.reportNode(&refDangling, field, ref.From, ref.Keyword, check.Textf("points to nothing in this schema"))
		case schema.NotSchema:
			j.reportNode(&refDangling, field, ref.From, ref.Keyword, check.Textf("points to a value that is not a schema"))
		case schema.External:
			j.reportNode(&refExternal, field, ref.From, ref.Keyword, check.Textf("points to another document, which was not fetched"))
		}
	}
	for _, n := range parsed.Loops() {
		j.reportNode(&refLoop, field, n, "", check.Textf("its $ref leads back to it without passing through a property or an item"))
	}
	for _, n := range parsed.Clashes {
		j.reportNode(&schemaIDDuplicate, field, n, "", check.Textf("a different subschema has the same $id or anchor"))
	}
}

// booleanProperties looks only at the root, as the protocol's schema does.
func (j *judge) booleanProperties(field string, root *schema.Node) {
	if root.Dialect == schema.Draft4 {
		return // it has no boolean schemas, so they have failed already
	}
	for _, property := range root.Under("properties") {
		if value, ok := property.Value.(bool); ok {
			j.reportNode(&schemaBoolean, field, property, "", check.Textf("is the boolean schema %t, not an object", value))
		}
	}
}
