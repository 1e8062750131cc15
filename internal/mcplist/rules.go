package mcplist

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

// Rules returns the rules that [Judge] applies, those of clients last.
func Rules() []check.Rule {
	rules := []check.Rule{
		toolField, promptField, resourceField, templateField,
		toolNameDuplicate, toolNameFormat, promptNameDuplicate, resourceDuplicate,
		uriInvalid, uriUnescaped, templateInvalid, iconScheme, lastModified, metaKey, metaKeyCustom,
		schemaRoot, schemaInvalid, schemaDialect, schemaBoolean, schemaPattern, schemaIDDuplicate, schemaLimit,
		refDangling, refExternal, refLoop, headerInvalid,
		hiddenUnicode, descriptionMissing, toolListSize, listUnjudged,
	}
	for i := range rules {
		rules[i].Revisions = slices.Clone(rules[i].Revisions)
	}
	for i := range clientRules {
		rules = append(rules, clientRules[i].catalogued())
	}
	return rules
}

var (
	allRevisions   = []string{rev20241105, rev20250326, rev20250618, rev20251125, rev20260728}
	before20260728 = []string{rev20241105, rev20250326, rev20250618, rev20251125}
	since20250618  = []string{rev20250618, rev20251125, rev20260728}
	since20251125  = []string{rev20251125, rev20260728}
)

const fixField = "Send the field with the type that the message names. Leave an optional field out instead of sending null."

// The rules on entries and their fields.
var (
	toolField = check.Rule{
		ID: "mcp.tool-field", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A tool is an object with a name and an inputSchema, and each field that the revision defines has its type.",
		Source:      "MCP schema, Tool; server/tools, Data Types",
		Fix:         fixField,
	}
	promptField = check.Rule{
		ID: "mcp.prompt-field", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A prompt and each of its arguments is an object with a name, and each field that the revision defines has its type.",
		Source:      "MCP schema, Prompt and PromptArgument; server/prompts, Data Types",
		Fix:         fixField,
	}
	resourceField = check.Rule{
		ID: "mcp.resource-field", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A resource is an object with a uri and a name, and each field that the revision defines has its type.",
		Source:      "MCP schema, Resource and Annotations; server/resources, Data Types",
		Fix:         fixField,
	}
	templateField = check.Rule{
		ID: "mcp.template-field", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A resource template is an object with a uriTemplate and a name, and each field that the revision defines has its type.",
		Source:      "MCP schema, ResourceTemplate; server/resources, Resource Templates",
		Fix:         fixField,
	}
	toolNameDuplicate = check.Rule{
		ID: "mcp.tool-name-duplicate", Level: check.Review, Revisions: allRevisions,
		Requirement: "No two tools have the same name.",
		Source:      "MCP server/tools, Tool, and Tool Names (from 2025-11-25)",
		Fix:         "Rename or remove one of the tools: a call can reach only one. If a page repeats an entry, fix the cursor.",
	}
	toolNameFormat = check.Rule{
		ID: "mcp.tool-name-format", Level: check.Review, Revisions: allRevisions,
		Requirement: "A tool name is 1 to 128 characters from A-Z, a-z, 0-9, underscore, hyphen and dot.",
		Source:      "MCP server/tools, Tool Names (written down in 2025-11-25; model APIs demand it in every revision)",
		Fix:         "Rename the tool with letters, digits, _ and - only, and put the readable name in title.",
	}
	promptNameDuplicate = check.Rule{
		ID: "mcp.prompt-name-duplicate", Level: check.Review, Revisions: allRevisions,
		Requirement: "No two prompts, and no two arguments of one prompt, have the same name.",
		Source:      "MCP server/prompts, Prompt",
		Fix:         "Rename or remove one of them: a request can reach only one.",
	}
	resourceDuplicate = check.Rule{
		ID: "mcp.resource-duplicate", Level: check.Note, Revisions: allRevisions,
		Requirement: "Each resource URI and each URI template is listed once.",
		Source:      "MCP server/resources, Resource",
		Fix:         "Remove the repeat, or give it a URI of its own.",
	}
	uriInvalid = check.Rule{
		ID: "mcp.uri-invalid", Level: check.Fail, Revisions: allRevisions,
		Requirement: "The uri of a resource and the src of an icon are URIs, with a scheme.",
		Source:      "MCP schema, Resource.uri and Icon.src; server/resources, Custom URI Schemes; RFC 3986",
		Fix:         "Start with a scheme of letters, digits, + - and . (as in file:///notes.txt), and write a space as %20.",
	}
	uriUnescaped = check.Rule{
		ID: "mcp.uri-unescaped", Level: check.Note, Revisions: allRevisions,
		Requirement: "A resource URI percent-encodes the characters that RFC 3986 does not allow. The URL types of official SDKs leave some as they are.",
		Source:      "MCP schema, Resource.uri; RFC 3986, section 2",
		Fix:         "Percent-encode them, or a client that normalises URIs will ask for one that you did not list.",
	}
	templateInvalid = check.Rule{
		ID: "mcp.uri-template-invalid", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A uriTemplate follows RFC 6570, within a limit of 64 KiB.",
		Source:      "MCP schema, ResourceTemplate.uriTemplate; RFC 6570, section 2",
		Fix:         "Close each {, name variables with letters, digits and _ only, and write a space as %20.",
	}
	iconScheme = check.Rule{
		ID: "mcp.icon-scheme", Level: check.Note, Revisions: since20251125,
		Requirement: "An icon is an HTTP, HTTPS or data: URI. Clients must refuse other schemes.",
		Source:      "MCP basic, General fields, icons",
		Fix:         "Serve the icon over HTTPS, or embed it as a data: URI.",
	}
	lastModified = check.Rule{
		ID: "mcp.last-modified-format", Level: check.Note, Revisions: since20250618,
		Requirement: "annotations.lastModified is an ISO 8601 date and time.",
		Source:      "MCP server/resources, Annotations",
		Fix:         "Write it as 2025-01-12T15:00:58Z.",
	}
	metaKey = check.Rule{
		ID: "mcp.meta-key", Level: check.Fail, Revisions: since20250618,
		Requirement: "A _meta key is an optional prefix of dotted labels and a slash, then a name that starts and ends with a letter or digit.",
		Source:      "MCP basic, General fields, _meta",
		Fix:         "Rename the key in the form com.example/my-key.",
	}
	metaKeyCustom = check.Rule{
		ID: "mcp.meta-key-custom", Level: check.Note, Revisions: since20250618,
		Requirement: "A _meta key has no leading underscore and no second slash. The grammar forbids both, but widely used frameworks write them.",
		Source:      "MCP basic, General fields, _meta",
		Fix:         "If the key is your own, rename it in the form com.example/my-key.",
	}
	hiddenUnicode = check.Rule{
		ID: "mcp.hidden-unicode", Level: check.Review, Revisions: allRevisions,
		Requirement: "Names, titles, descriptions, instructions and the values in a schema hold no character that a model reads and a person cannot see.",
		Source:      "MCP server/tools, User Interaction Model (a person must be able to review tools); Unicode UTR #36",
		Fix:         "Remove the character, and find out how it got there: hidden text can carry instructions to a model.",
	}
	descriptionMissing = check.Rule{
		ID: "mcp.description-missing", Level: check.Note, Revisions: allRevisions,
		Requirement: "A tool or prompt has a description.",
		Source:      "MCP server/tools, Tool; server/prompts, Prompt",
		Fix:         "Add a description that says what it does and when to use it.",
	}
	toolListSize = check.Rule{
		ID: "mcp.tool-list-size", Level: check.Note, Revisions: allRevisions,
		Requirement: "The tool list takes room in a model's context. The estimate is one token for four bytes of names, descriptions and input schemas.",
		Source:      "MCP server/tools, Listing Tools",
		Fix:         "To take less of a model's context, offer fewer tools or shorten descriptions and schemas.",
	}
	listUnjudged = check.Rule{
		ID: "mcp.list-unjudged", Level: check.Fail, Revisions: allRevisions,
		Requirement: "Every listed entry is judged before the check ends.",
		Source:      "dryfit's limits",
		Fix:         "Run the check again and let it finish, with a longer --timeout if it ran out of time.",
	}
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
		Fix:         "Correct the keyword, or name the draft that the schema is written in with $schema.",
	}
	schemaDialect = check.Rule{
		ID: "mcp.schema-dialect", Level: check.Review, Revisions: allRevisions,
		Requirement: "$schema names draft-04, draft-06, draft-07, 2019-09 or 2020-12. A client need only support 2020-12.",
		Source:      "MCP basic, JSON Schema Usage, Schema Dialect",
		Fix:         "Write the schema in JSON Schema 2020-12, and leave $schema out.",
	}
	schemaBoolean = check.Rule{
		ID: "mcp.schema-boolean-property", Level: check.Review, Revisions: before20260728,
		Requirement: "Each property at the root of a schema is an object, not true or false. Clients on the TypeScript SDK 1.x otherwise drop the whole list.",
		Source:      "MCP schema, Tool.inputSchema.properties",
		Fix:         `Write {} for true and {"not": {}} for false. In Go, give the field a concrete type or a jsonschema description.`,
	}
	schemaPattern = check.Rule{
		ID: "mcp.schema-pattern", Level: check.Review, Revisions: allRevisions,
		Requirement: "A pattern, and each key of patternProperties, is an ECMAScript regular expression.",
		Source:      "JSON Schema 2020-12 Core, section 6.4",
		Fix:         "Rewrite the pattern so that new RegExp(pattern) accepts it in JavaScript.",
	}
	schemaIDDuplicate = check.Rule{
		ID: "mcp.schema-id-duplicate", Level: check.Review, Revisions: allRevisions,
		Requirement: "An $id or an anchor identifies one subschema.",
		Source:      "JSON Schema 2020-12 Core, sections 8.2.2 and 9.1.2",
		Fix:         "Give each subschema its own $id or anchor, or remove those that nothing refers to.",
	}
	schemaLimit = check.Rule{
		ID: "mcp.schema-limit", Level: check.Fail, Revisions: allRevisions,
		Requirement: "A schema stays within the limits: 64 levels of subschemas, 2 MiB, 100,000 values, 16 KiB for a pattern and 2,048 bytes for an $id.",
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
		ID: "mcp.x-mcp-header", Level: check.Fail, Revisions: []string{rev20260728},
		Requirement: "An x-mcp-header is an HTTP field name, unique in its tool, on a string, integer or boolean that only properties keys lead to.",
		Source:      "MCP server/tools, x-mcp-header; basic/transports/streamable-http, Custom Headers from Tool Parameters",
		Fix:         "Use a unique name of letters, digits and hyphens on a plain string, integer or boolean property, or remove the annotation.",
	}
)
