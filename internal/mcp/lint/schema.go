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
func (p *pass) schema(field string, value jsondoc.Value) (*schema.Schema, []schema.Fault) {
	if value.Kind() != jsondoc.Object {
		return nil, nil
	}
	needsObject := field == inputSchema || p.Revision.Has(mcp.SchemaOutline)
	rootReported := needsObject && p.rootType(field, value.Get("type"))
	dialect := schema.Unnamed
	if p.Revision.Has(mcp.DefaultDialect) {
		dialect = schema.Draft2020
	}
	parsed, err := schema.Parse(value, dialect)
	if err != nil {
		p.report(&schemaLimit, at(field), worded(check.Line(err.Error())))
		return nil, nil
	}
	var faults []schema.Fault
	for _, n := range parsed.Nodes {
		p.subschemas++
		if p.interrupted() {
			return nil, nil
		}
		faults = append(faults, p.validity(field, n, rootReported)...)
		p.patterns(field, n)
		p.hiddenInSchema(field, n)
	}
	p.references(field, parsed)
	if p.Revision.Has(mcp.SchemaOutline) {
		p.booleanProperties(field, parsed.Root)
	}
	if field == inputSchema && p.Revision.Has(mcp.ParameterHeaders) {
		p.headers(parsed)
	}
	return parsed, faults
}

// rootType reports a root that is not of type "object", and whether it did.
func (p *pass) rootType(field string, value jsondoc.Value) bool {
	switch name := value.Str(); {
	case name == "object":
		return false
	case slices.Contains([]string{"array", "string", "number", "integer", "boolean", "null"}, name):
		p.report(&schemaRoot, at(field+"/type"), worded(check.Textf(`is "%s", not "object"`, name)))
	case value.Kind() == jsondoc.String:
		p.report(&schemaRoot, at(field+"/type"), says(`is not "object"`))
	default:
		text := check.Textf(`is %s, and must be "object"`, value.Kind())
		p.report(&schemaRoot, at(field+"/type"), worded(text))
	}
	return true
}

// validity reports what a node's own dialect refuses in it, and returns that.
func (p *pass) validity(field string, n *schema.Node, rootTypeReported bool) []schema.Fault {
	dialect := n.Dialect
	var faults []schema.Fault
	if dialect != schema.Unknown {
		faults = n.Faults(dialect)
	} else {
		if n.Parent == nil || n.Parent.Dialect != schema.Unknown {
			const problem = "names an unknown dialect, so the schema was not validated"
			p.report(&schemaDialect, inSchema(field, n, "$schema"), says(problem))
		}
		dialect = schema.Unnamed
		faults = slices.DeleteFunc(n.Faults(dialect), func(f schema.Fault) bool {
			return !p.protocolDefines(f)
		})
	}
	for _, fault := range faults {
		if rootTypeReported && n.Parent == nil && fault.Keyword == "type" {
			continue
		}
		p.report(&schemaInvalid, inSchema(field, n, fault.Keyword), invalidIn(dialect, fault))
	}
	return faults
}

// protocolDefines reports whether a fault is in a part of a schema that the
// protocol's own schema describes, whatever the dialect.
func (p *pass) protocolDefines(fault schema.Fault) bool {
	n := fault.Node
	switch {
	case !p.Revision.Has(mcp.SchemaOutline):
		return false
	case n.Parent == nil:
		return fault.Keyword == "properties" || fault.Keyword == "required"
	}
	return n.Parent.Parent == nil && n.Keyword == "properties" && fault.Keyword == ""
}

func (p *pass) patterns(field string, n *schema.Node) {
	if pattern, ok := n.Keywords["pattern"].(string); ok && !schema.IsPattern(pattern) {
		const problem = "is not an ECMAScript regular expression"
		p.report(&schemaPattern, inSchema(field, n, "pattern"), says(problem))
	}
	if n.Keyword == "patternProperties" && !schema.IsPattern(n.Key) {
		const problem = "its key is not an ECMAScript regular expression"
		p.report(&schemaPattern, inSchema(field, n, ""), says(problem))
	}
}

func (p *pass) references(field string, parsed *schema.Schema) {
	for _, ref := range parsed.Refs {
		switch ref.Resolution {
		case schema.Dangling:
			const problem = "points to nothing in this schema"
			p.report(&refDangling, inSchema(field, ref.From, ref.Keyword), says(problem))
		case schema.NotSchema:
			const problem = "points to a value that is not a schema"
			p.report(&refDangling, inSchema(field, ref.From, ref.Keyword), says(problem))
		case schema.External:
			const problem = "points to another document, which was not fetched"
			p.report(&refExternal, inSchema(field, ref.From, ref.Keyword), says(problem))
		}
	}
	for _, n := range parsed.Loops() {
		const problem = "its $ref leads back to it without passing through a property or an item"
		p.report(&refLoop, inSchema(field, n, ""), says(problem))
	}
	for _, n := range parsed.Clashes {
		const problem = "a different subschema has the same $id or anchor"
		p.report(&schemaIDDuplicate, inSchema(field, n, ""), says(problem))
	}
}

// booleanProperties looks only at the root, as the protocol's schema does.
func (p *pass) booleanProperties(field string, root *schema.Node) {
	if root.Dialect == schema.Draft4 {
		return // it has no boolean schemas, so they have failed already
	}
	for _, property := range root.Under("properties") {
		if value, ok := property.Value.(bool); ok {
			text := check.Textf("is the boolean schema %t, not an object", value)
			p.report(&schemaBoolean, inSchema(field, property, ""), worded(text))
		}
	}
}
