package lint

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
)

// Rules returns the rules that [Judge] applies.
func Rules() []check.Rule {
	rules := []check.Rule{
		toolField, promptField, resourceField, templateField,
		toolNameDuplicate, toolNameFormat, promptNameDuplicate, resourceDuplicate,
		uriInvalid, uriUnescaped, templateInvalid, templateVariable, iconScheme, lastModified, metaKey, metaKeyCustom,
		schemaRoot, schemaInvalid, schemaDialect, schemaBoolean, schemaPattern, schemaIDDuplicate, schemaLimit,
		refDangling, refExternal, refLoop, headerInvalid, headerType,
		hiddenUnicode, descriptionMissing, toolListSize, toolListTooLarge, listsEmpty, listUnjudged,
		hintsContradict, parametersMissing, ruleHandshake,
	}
	for _, a := range analyzers {
		isListed := func(known check.Rule) bool { return known.ID == a.Rule.ID }
		if a.Rule != nil && !slices.ContainsFunc(rules, isListed) {
			rules = append(rules, *a.Rule)
		}
	}
	for i := range rules {
		rules[i].Revisions = slices.Clone(rules[i].Revisions)
		rules[i].Examples = examplesOf(rules[i].ID)
	}
	return rules
}

var allRevisions = mcp.Revisions()

const fixField = "Send the field with the type that the message names. Leave an optional field out instead of sending null."

// fixName is the same for every rule on names, and meets the strictest of them.
const fixName = "Rename the tool, as in get_weather: a letter, and then letters, digits and _, " +
	"at most 40 in all. A readable name goes in title."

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
		Fix:         fixName,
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
		Fix:         "Start with a scheme of letters, digits, + - and . (as in file:///notes.txt).",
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
	templateVariable = check.Rule{
		ID: "mcp.uri-template-variable", Level: check.Note, Revisions: allRevisions,
		Requirement: "A variable's name in a uriTemplate has no hyphen. The TypeScript SDK takes one, and stricter clients do not.",
		Source:      "MCP schema, ResourceTemplate.uriTemplate; RFC 6570, section 2.3",
		Fix:         "Write {user_id} for {user-id}.",
	}
	iconScheme = check.Rule{
		ID: "mcp.icon-scheme", Level: check.Note, Revisions: mcp.Icons.Revisions(),
		Requirement: "An icon is an HTTP, HTTPS or data: URI. Clients must refuse other schemes.",
		Source:      "MCP basic, General fields, icons",
		Fix:         "Serve the icon over HTTPS, or embed it as a data: URI.",
	}
	lastModified = check.Rule{
		ID: "mcp.last-modified-format", Level: check.Note, Revisions: mcp.LastModified.Revisions(),
		Requirement: "annotations.lastModified is an ISO 8601 date and time.",
		Source:      "MCP server/resources, Annotations",
		Fix:         "Write it as 2025-01-12T15:00:58Z.",
	}
	metaKey = check.Rule{
		ID: "mcp.meta-key", Level: check.Fail, Revisions: mcp.EntryMeta.Revisions(),
		Requirement: "A _meta key is an optional prefix of dotted labels and a slash, then a name that starts and ends with a letter or digit.",
		Source:      "MCP basic, General fields, _meta",
		Fix:         "Rename the key in the form com.example/my-key.",
	}
	metaKeyCustom = check.Rule{
		ID: "mcp.meta-key-custom", Level: check.Note, Revisions: mcp.EntryMeta.Revisions(),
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
	parametersMissing = check.Rule{
		ID: "mcp.parameters-missing", Level: check.Note, Revisions: allRevisions,
		Requirement: "The input schema has the parameters that the description names. " +
			"The TypeScript SDK 1.x lists an empty schema for one that it cannot read.",
		Source: "MCP schema, Tool.inputSchema",
		Fix: "Declare the parameters in the input schema. The TypeScript SDK 1.x needs a plain " +
			"z.object there, with no union or refinement around it, from a zod that it supports.",
	}
	hintsContradict = check.Rule{
		ID: "mcp.hints-contradict", Level: check.Note, Revisions: allRevisions,
		Requirement: "A tool does not set both readOnlyHint and destructiveHint to true.",
		Source:      "MCP schema, ToolAnnotations",
		Fix:         "Set destructiveHint to false on a tool that only reads. Some SDKs make it true by default.",
	}
	toolListSize = check.Rule{
		ID: "mcp.tool-list-size", Level: check.Note, Revisions: allRevisions,
		Requirement: "The tool list takes room in a model's context. The estimate is one token for four bytes of names, descriptions and input schemas.",
		Source:      "MCP server/tools, Listing Tools",
		Fix:         "To take less of a model's context, offer fewer tools or shorten descriptions and schemas.",
	}
	toolListTooLarge = check.Rule{
		ID: "mcp.tool-list-too-large", Level: check.Review, Revisions: allRevisions,
		Requirement: "The tool list alone stays within 200,000 tokens, the context of the common models.",
		Source:      "dryfit's limits",
		Fix:         "Split the server, or shorten descriptions and schemas. --max-tokens names the heaviest tools.",
	}
	listsEmpty = check.Rule{
		ID: "mcp.lists-empty", Level: check.Review, Revisions: allRevisions,
		Requirement: "A server that declares tools, prompts or resources lists at least one entry.",
		Source:      "MCP, Lifecycle: Capability Negotiation",
		Fix: "Register the tools before the server starts to answer. " +
			"If they appear only after a login, check with a credential.",
	}
	listUnjudged = check.Rule{
		ID: "mcp.list-unjudged", Level: check.Fail, Revisions: allRevisions,
		Requirement: "Every listed entry is judged: the check is not interrupted, and the schemas of all tools stay within the limit of 500,000 subschemas.",
		Source:      "dryfit's limits",
		Fix:         "Let the check finish, with a longer --timeout if it ran out of time. If the list is too large, split the server.",
	}
)
