package lint

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
)

// The rules on a tool's schemas.
var (
	schemaRoot = check.Rule{
		ID: "mcp.schema-root-type", Level: check.Fail, Revisions: allRevisions,
		Requirement: `The root of an inputSchema has "type": "object". So has that of an outputSchema before 2026-07-28.`,
		Source:      "MCP schema, Tool.inputSchema and Tool.outputSchema",
		Fix:         `Put "type": "object" at the root, and make any other value one of its properties.`,
	}
	schemaInvalid = check.Rule{
		ID: "mcp.schema-invalid", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A schema is valid in the dialect that its $schema names. With none, that is 2020-12; before 2025-11-25 the forms of earlier drafts pass too.",
		Source:      "MCP basic, JSON Schema Usage (from 2025-11-25); schema, Tool",
		Fix:         fixKeyword,
	}
	schemaDialect = check.Rule{
		ID: "mcp.schema-dialect", Level: check.Review, Revisions: allRevisions,
		Requirement: "$schema names draft-04, draft-06, draft-07, 2019-09 or 2020-12. A client need only support 2020-12.",
		Source:      "MCP basic, JSON Schema Usage, Schema Dialect",
		Fix:         "Write the schema in JSON Schema 2020-12, and leave $schema out.",
	}
	schemaBoolean = check.Rule{
		ID: "mcp.schema-boolean-property", Level: check.Review, Revisions: mcp.SchemaOutline.Revisions(),
		Requirement: "Each property at the root of a schema is an object, not true or false. Clients on the TypeScript SDK 1.x otherwise drop the whole list.",
		Source:      "MCP schema, Tool.inputSchema.properties",
		Fix:         `Write {} for true and {"not": {}} for false. In Go, give the field a concrete type or a jsonschema description.`,
	}
	schemaPattern = check.Rule{
		ID: "mcp.schema-pattern", Level: check.Review, Revisions: allRevisions,
		Requirement: "A pattern, and each key of patternProperties, is an ECMAScript regular expression.",
		Source:      "JSON Schema 2020-12 Core, section 6.4",
		Fix:         "Rewrite the pattern so that new RegExp(pattern) accepts it in JavaScript, which has no (?i), (?P<name> or a++.",
	}
	schemaIDDuplicate = check.Rule{
		ID: "mcp.schema-id-duplicate", Level: check.Review, Revisions: allRevisions,
		Requirement: "An $id or an anchor identifies one subschema.",
		Source:      "JSON Schema 2020-12 Core, sections 8.2.2 and 9.1.2",
		Fix:         "Give each subschema its own $id or anchor, or remove those that nothing refers to.",
	}
	schemaLimit = check.Rule{
		ID: "mcp.schema-limit", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A schema stays within the limits: 64 levels of subschemas, 2 MiB, 100,000 values, and 512 bytes for an $id.",
		Source:      "dryfit's limits; MCP basic, Composition-Keyword Resource Use (2026-07-28)",
		Fix:         "Flatten the schema, move repeated parts to $defs, or split the tool.",
	}
	refDangling = check.Rule{
		ID: "mcp.schema-ref-dangling", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A $ref into the same schema leads to a subschema.",
		Source:      "MCP basic, JSON Schema Usage, Schema Validation; JSON Schema 2020-12 Core, section 8.2.3",
		Fix:         "Add the definition to $defs at the root of this tool's schema, or correct the $ref.",
	}
	refExternal = check.Rule{
		ID: "mcp.schema-ref-external", Level: check.Review, Revisions: allRevisions,
		Requirement: "A $ref stays inside the tool's schema. Clients do not fetch other documents, and should refuse the tool.",
		Source:      "MCP basic, JSON Schema Usage, $ref Resolution (2026-07-28)",
		Fix:         "Copy the definition into $defs, and point the $ref at #/$defs/Name.",
	}
	refLoop = check.Rule{
		ID: "mcp.schema-ref-loop", Level: check.Review, Revisions: allRevisions,
		Requirement: "References do not form a loop that a validator would follow for ever. Recursion through a property or an item is fine.",
		Source:      "JSON Schema 2020-12 Core, section 9.4.1",
		Fix:         "Break the loop: make one $ref of it point to a schema that does not refer back.",
	}
	headerInvalid = check.Rule{
		ID: "mcp.x-mcp-header", Level: check.Fail, Revisions: mcp.ParameterHeaders.Revisions(),
		Requirement: "An x-mcp-header is an HTTP field name, unique in its tool, on a string, integer or boolean that only properties keys lead to.",
		Source:      "MCP server/tools, x-mcp-header; basic/transports/streamable-http, Custom Headers from Tool Parameters",
		Fix:         "Use a unique name of letters, digits and hyphens on a plain string, integer or boolean property, or remove the annotation.",
	}
	headerType = check.Rule{
		ID: "mcp.x-mcp-header-type", Level: check.Review, Revisions: mcp.ParameterHeaders.Revisions(),
		Requirement: "A parameter with an x-mcp-header names its one type itself. The Go SDK refuses a tool where it is nullable, a union or a $ref.",
		Source:      "MCP server/tools, x-mcp-header",
		Fix:         `Give the property "type": "string", "integer" or "boolean", and leave it out of required to make it optional.`,
	}
)
