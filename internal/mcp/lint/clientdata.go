package lint

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/schema/graph"
)

const (
	fixItems     = `Add "items" with the schema of an element; {} allows any.`
	fixRootUnion = "List all parameters under properties, and check their combinations in the tool."
	fixToolCount = "Offer fewer tools: merge related ones, or split the server. The limit covers all of a user's servers together."
)

// clientRules is what clients and model APIs refuse. Limits change: read a
// rule's source again before changing its date. docs/mcp-clients.md has a row
// for each.
var clientRules = []clientRule{
	{
		client: "openai", confirmed: "2026-12-25", name: &spelling{punctuation: "_-", maxLength: 64},
		Rule: check.Rule{
			ID: "client.openai-tool-name", Level: check.Note,
			Requirement: "OpenAI takes a tool name of at most 64 letters, digits, _ and -.",
			Source:      "github.com/openai/openai-python, function_definition.py; github.com/openai/codex/issues/8174",
			Fix:         "Rename the tool with at most 64 letters, digits, _ and -.",
		},
	},
	{
		client: "openai", confirmed: "2026-12-25", rootForbids: []string{"anyOf", "oneOf", "allOf", "enum", "not"},
		Rule: check.Rule{
			ID: "client.openai-root-keyword", Level: check.Note,
			Requirement: "OpenAI refuses anyOf, oneOf, allOf, enum and not at the root of an input schema.",
			Source:      "github.com/nspady/google-calendar-mcp/issues/39; github.com/langchain-ai/langchainjs/issues/9804",
			Fix:         fixRootUnion,
		},
	},
	{
		client: "openai", confirmed: "2026-12-25", rootNeeds: "properties",
		Rule: check.Rule{
			ID: "client.openai-root-properties", Level: check.Note,
			Requirement: "OpenAI needs properties at the root of an input schema.",
			Source:      "github.com/github/github-mcp-server/issues/1548; github.com/github/copilot-cli/issues/2223",
			Fix:         `Add "properties": {} to the schema of a tool that has no parameters.`,
		},
	},
	{
		client: "openai", confirmed: "2026-12-25", arraysNeedItems: true,
		Rule: check.Rule{
			ID: "client.openai-array-items", Level: check.Note,
			Requirement: "OpenAI needs items in the schema of an array.",
			Source:      "github.com/sigoden/aichat/pull/1049",
			Fix:         fixItems,
		},
	},
	{
		client: "openai", confirmed: "2026-12-25", maxTools: 128,
		Rule: check.Rule{
			ID: "client.openai-tool-count", Level: check.Note,
			Requirement: "OpenAI's Chat Completions API takes at most 128 tools in a request.",
			Source:      "github.com/zed-industries/zed/issues/42393",
			Fix:         fixToolCount,
		},
	},
	{
		client: "anthropic", confirmed: "2026-12-25", name: &spelling{punctuation: "_-", maxLength: 128},
		Rule: check.Rule{
			ID: "client.anthropic-tool-name", Level: check.Note,
			Requirement: "Anthropic's API takes a tool name of at most 128 letters, digits, _ and -.",
			Source:      "github.com/IlyaGulya/gradle-mcp-server/issues/2; github.com/github/copilot-cli/issues/1879",
			Fix:         "Rename the tool with at most 64 letters, digits, _ and -, which the Claude app takes too.",
		},
	},
	{
		client: "anthropic", confirmed: "2026-12-25", name: &spelling{maxLength: 64},
		Rule: check.Rule{
			ID: "client.anthropic-app-name-length", Level: check.Note,
			Requirement: "The Claude app takes a tool name of at most 64 characters.",
			Source:      "github.com/NetApp/netapp-dataops-toolkit/issues/38",
			Fix:         "Shorten the name to 64 characters.",
		},
	},
	{
		client: "anthropic", confirmed: "2026-12-25", propertyName: &spelling{punctuation: "_.-", maxLength: 64},
		Rule: check.Rule{
			ID: "client.anthropic-property-name", Level: check.Note,
			Requirement: "Anthropic takes a top-level parameter name of 1 to 64 letters, digits, _, . and -.",
			Source:      "github.com/ComposioHQ/composio/issues/3500; github.com/decocms/studio/pull/6874",
			Fix:         "Rename the parameter, such as filter.id for filter[id] and top for $top.",
		},
	},
	{
		client: "anthropic", confirmed: "2026-12-25", rootForbids: []string{"anyOf", "oneOf", "allOf"},
		Rule: check.Rule{
			ID: "client.anthropic-root-keyword", Level: check.Note,
			Requirement: "Anthropic refuses anyOf, oneOf and allOf at the root of an input schema.",
			Source:      "github.com/anthropics/claude-code/issues/5319",
			Fix:         fixRootUnion,
		},
	},
	{
		client: "anthropic", confirmed: "2026-12-25", validIn: graph.Draft2020,
		Rule: check.Rule{
			ID: "client.anthropic-schema-draft", Level: check.Note,
			Requirement: "Anthropic needs an input schema to be valid in JSON Schema 2020-12, whatever its $schema says.",
			Source:      "github.com/kintone/mcp-server/issues/553; github.com/hyperdxio/hyperdx/pull/2925",
			Fix:         "Use the 2020-12 form: prefixItems for a tuple, and a number for exclusiveMinimum and exclusiveMaximum.",
		},
	},
	{
		client: "anthropic", confirmed: "2026-12-25", maxDescription: 2048, tolerated: true,
		Rule: check.Rule{
			ID: "client.anthropic-description-length", Level: check.Note,
			Requirement: "Claude Code cuts a tool's description at 2,048 characters.",
			Source:      "github.com/anthropics/claude-code/issues/87650",
			Fix:         "Shorten the description, or put what matters most first.",
		},
	},
	{
		client: "gemini", confirmed: "2026-12-25", name: &spelling{punctuation: "_.:-", startsAsWord: true, maxLength: 128},
		Rule: check.Rule{
			ID: "client.gemini-tool-name", Level: check.Note,
			Requirement: "Gemini takes a tool name of at most 128 letters, digits, _, ., : and - that starts with a letter or _.",
			Source:      "github.com/googleapis/go-genai, types.go, FunctionDeclaration",
			Fix:         "Rename the tool: start with a letter, and use at most 128 letters, digits, _ and -.",
		},
	},
	{
		client: "gemini", confirmed: "2026-12-25", noTypeLists: true,
		Rule: check.Rule{
			ID: "client.gemini-type-list", Level: check.Note,
			Requirement: "Gemini's parameters field takes one type, not a list of types.",
			Source:      "github.com/zed-industries/zed/issues/44875",
			Fix:         "Give one type and leave the parameter out of required, or use anyOf.",
		},
	},
	{
		client: "gemini", confirmed: "2026-12-25", arraysNeedItems: true,
		Rule: check.Rule{
			ID: "client.gemini-array-items", Level: check.Note,
			Requirement: "Gemini needs items in the schema of an array.",
			Source:      "github.com/anomalyco/opencode/issues/48073",
			Fix:         `Add "items" with the schema of an element.`,
		},
	},
	{
		client: "gemini", confirmed: "2026-12-25", maxTools: 512,
		Rule: check.Rule{
			ID: "client.gemini-tool-count", Level: check.Note,
			Requirement: "Gemini takes at most 512 tools in a request.",
			Source:      "github.com/googleapis/go-genai, types.go, Tool",
			Fix:         fixToolCount,
		},
	},
	{
		client: "vscode", confirmed: "2026-12-25", arraysNeedItems: true,
		overlooks: []string{"$defs", "definitions", "prefixItems", "$ref"},
		Rule: check.Rule{
			ID: "client.vscode-array-items", Level: check.Note,
			Requirement: "VS Code needs items in the schema of an array.",
			Source:      "github.com/microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts",
			Fix:         fixItems,
		},
	},
	{
		client: "vscode", confirmed: "2026-12-25", validIn: graph.Draft7,
		overlooks: []string{"$defs", "prefixItems", "$ref"},
		Rule: check.Rule{
			ID: "client.vscode-schema-draft", Level: check.Note,
			Requirement: "VS Code needs an input schema to be valid in JSON Schema draft-07, whatever its $schema says.",
			Source:      "github.com/microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts",
			Fix:         "Use a form that draft-07 allows too: an enum with at least one value and no repeats, and a number for an exclusive bound.",
		},
	},
	{
		client: "vscode", confirmed: "2026-12-25", maxTools: 128, tolerated: true,
		Rule: check.Rule{
			ID: "client.vscode-tool-count", Level: check.Note,
			Requirement: "VS Code sends at most 128 tools in a request. With more it warns, and hides some in groups until the model asks.",
			Source:      "github.com/microsoft/vscode/issues/248021; github.com/microsoft/vscode/issues/260151",
			Fix:         fixToolCount,
		},
	},
	{
		client: "cursor", confirmed: "2026-12-25", name: &spelling{maxLength: 59, withServer: true},
		Rule: check.Rule{
			ID: "client.cursor-name-length", Level: check.Note,
			Requirement: "Cursor needs the server's name and the tool's to total under 60 characters. The name that the server reports stands in for the one that its user gives it.",
			Source:      "github.com/ComposioHQ/composio/issues/2788",
			Fix:         "Shorten the name; 40 characters leave room for the server's.",
		},
	},
	{
		client: "cursor", confirmed: "2026-12-25", maxTools: 80, tolerated: true,
		Rule: check.Rule{
			ID: "client.cursor-tool-count", Level: check.Note,
			Requirement: "Cursor warns when it has more than 80 tools.",
			Source:      "github.com/Snowflake-Labs/mcp/issues/77",
			Fix:         fixToolCount,
		},
	},
}
