package lint

import "github.com/dryfit/dryfit/check"

const sourceMeasured = "dryfit's measurements: docs/mcp-clients.md"

// The rules of the measured traits. Each is a note, which the policy raises by the losses.
var (
	ruleHandshake = check.Rule{
		ID: "client.no-initialize", Level: check.Note, Source: sourceMeasured,
		Requirement: "A server also takes initialize. Many clients do not speak 2026-07-28 yet, or not by default.",
		Fix:         "Serve 2025-11-25 beside 2026-07-28.",
	}
	ruleFields = check.Rule{
		ID: "client.field-type", Level: check.Note, Source: sourceMeasured,
		Requirement: "Each field of the tool list has the type that clients expect, also one that the revision in use does not define.",
		Fix:         "Correct the field, or leave it out. Do not set an optional field to null.",
	}
	rulePages = check.Rule{
		ID: "client.page-unread", Level: check.Note, Source: sourceMeasured,
		Requirement: "Every tool is on a page that the client asks for. Some clients stop early, and say nothing.",
		Fix:         "Send all tools on one page.",
	}
	ruleListSize = check.Rule{
		ID: "client.list-limit", Level: check.Note, Source: sourceMeasured,
		Requirement: "The list stays within the client's limits on the pages and the tools of one server.",
		Fix:         "Send fewer, larger pages. If there are too many tools, split the server.",
	}
	ruleCursor = check.Rule{
		ID: "client.page-cursor", Level: check.Note, Source: sourceMeasured,
		Requirement: "A nextCursor has at most 64 KiB. Codex gives up on a server that sends more.",
		Fix:         "Send a short cursor, such as an offset or the last name on the page.",
	}
	ruleInherited = check.Rule{
		ID: "client.inherited-property", Level: check.Note, Source: sourceMeasured,
		Requirement: "No property is named like a member of every JavaScript object, " +
			"such as constructor or toString.",
		Fix: "Rename the property.",
	}
	ruleNormalized = check.Rule{
		ID: "client.normalized-text", Level: check.Note, Source: sourceMeasured,
		Requirement: "The names and fixed values of a tool stay the same in Unicode's form NFKC, " +
			"in which Claude Code gives them to the model.",
		Fix: "Write names and fixed values in plain characters, such as m2 for m².",
	}
	ruleParser = check.Rule{
		ID: "client.json-parser", Level: check.Note, Source: sourceMeasured,
		Requirement: "The client's JSON parser can read each tool: it is not too deep, its strings are whole, and no key is __proto__.",
		Fix:         "Move deep parts of a schema to $defs, cut text only between characters, or rename the parameter.",
	}
	ruleName = check.Rule{
		ID: "client.tool-name", Level: check.Note, Source: sourceMeasured,
		Requirement: "A tool has a name that JavaScript does not reserve, and that fits the client's limit after the server's name.",
		Fix:         fixName,
	}
	ruleCollision = check.Rule{
		ID: "client.tool-name-collision", Level: check.Note, Source: sourceMeasured,
		Requirement: "The names of tools still differ after a client has replaced their punctuation and shortened them.",
		Fix:         "Rename one of the tools, so that the names differ in an ASCII letter or digit near their end.",
	}
	ruleWithheld = check.Rule{
		ID: "client.tool-name-reserved", Level: check.Note, Source: sourceMeasured,
		Requirement: "No tool is named like a tool that Gemini CLI withholds when nobody can approve it. Interactive use is not affected.",
		Fix:         "Rename the tool if scripts need it through gemini --prompt.",
	}
	ruleVisibility = check.Rule{
		ID: "client.tool-hidden", Level: check.Note, Source: sourceMeasured,
		Requirement: "A tool that is meant for the model lists it in _meta.ui.visibility, or has no such field.",
		Fix:         `Add "model" to the list. If only an app should call the tool, waive this for the tool.`,
	}
	ruleTask = check.Rule{
		ID: "client.task-required", Level: check.Note, Source: sourceMeasured,
		Requirement: "A tool can be called without a task. Clients make ordinary calls.",
		Fix:         `Set execution.taskSupport to "optional".`,
	}
	ruleOutputCompiles = check.Rule{
		ID: "client.output-schema", Level: check.Note, Source: sourceMeasured,
		Requirement: "The client's validator can compile an output schema. The TypeScript SDK 1.x compiles them all as it lists the tools.",
		Fix:         fixKeyword,
	}
	ruleInputCompiles = check.Rule{
		ID: "client.input-schema", Level: check.Note, Source: sourceMeasured,
		Requirement: "The client's validator can compile an input schema, which it does before a call.",
		Fix:         fixKeyword,
	}
	ruleCodexSchema = check.Rule{
		ID: "client.codex-schema", Level: check.Note, Source: sourceMeasured,
		Requirement: "An input schema fits the subset of JSON Schema that Codex reads. Codex drops any other tool, and says nothing.",
		Fix:         fixKeyword,
	}
	ruleChanged = check.Rule{
		ID: "client.schema-changed", Level: check.Note, Source: sourceMeasured,
		Requirement: "The model gets every parameter with its description, its type and its values.",
		Fix:         "List the parameters under properties, give each a type, and keep the schema under 5,000 bytes.",
	}
)

// fixKeyword is for every rule on the form of a schema, so that no two of them disagree.
const fixKeyword = "Correct or remove the keyword. Every client takes what draft-07 and 2020-12 of " +
	"JSON Schema share, such as one schema for items and a number for an exclusive bound."
