package lint

import "github.com/dryfit/dryfit/check"

const (
	fixItems     = `Add "items" with the schema of an element; {} allows any.`
	fixRootUnion = "List all parameters under properties, and check their combinations in the tool."
	fixToolCount = "Offer fewer tools: merge related ones, or split the server. The limit covers all of a user's servers together."
)

// The rules that come from vendors' source code and from public reports.
var (
	ruleOpenAIToolName = check.Rule{
		ID: "client.openai-tool-name", Level: check.Note,
		Requirement: "OpenAI takes a tool name of at most 64 letters, digits, _ and -.",
		Source:      "github.com/openai/openai-python, function_definition.py; github.com/openai/codex/issues/8174",
		Fix:         fixName,
	}
	ruleOpenAIRootKeyword = check.Rule{
		ID: "client.openai-root-keyword", Level: check.Note,
		Requirement: "OpenAI refuses anyOf, oneOf, allOf, enum and not at the root of an input schema.",
		Source:      "github.com/nspady/google-calendar-mcp/issues/39; github.com/langchain-ai/langchainjs/issues/9804",
		Fix:         fixRootUnion,
	}
	ruleOpenAIRootProperties = check.Rule{
		ID: "client.openai-root-properties", Level: check.Note,
		Requirement: "OpenAI needs properties at the root of an input schema.",
		Source:      "github.com/github/github-mcp-server/issues/1548; github.com/github/copilot-cli/issues/2223",
		Fix:         `List the parameters under "properties", which is {} for a tool that has none.`,
	}
	ruleOpenAIArrayItems = check.Rule{
		ID: "client.openai-array-items", Level: check.Note,
		Requirement: "OpenAI needs items in the schema of an array.",
		Source:      "github.com/sigoden/aichat/pull/1049",
		Fix:         fixItems,
	}
	ruleOpenAIToolCount = check.Rule{
		ID: "client.openai-tool-count", Level: check.Note,
		Requirement: "OpenAI's Chat Completions API takes at most 128 tools in a request.",
		Source:      "github.com/zed-industries/zed/issues/42393",
		Fix:         fixToolCount,
	}
	ruleAnthropicToolName = check.Rule{
		ID: "client.anthropic-tool-name", Level: check.Note,
		Requirement: "Anthropic's API takes a tool name of at most 128 letters, digits, _ and -.",
		Source:      "github.com/IlyaGulya/gradle-mcp-server/issues/2; github.com/github/copilot-cli/issues/1879",
		Fix:         fixName,
	}
	ruleAnthropicAppNameLength = check.Rule{
		ID: "client.anthropic-app-name-length", Level: check.Note,
		Requirement: "The Claude app takes a tool name of at most 64 characters.",
		Source:      "github.com/NetApp/netapp-dataops-toolkit/issues/38",
		Fix:         fixName,
	}
	rulePropertyName = check.Rule{
		ID: "client.anthropic-property-name", Level: check.Note,
		Requirement: "Anthropic takes a top-level parameter name of 1 to 64 letters, digits, _, . and -.",
		Source:      "github.com/ComposioHQ/composio/issues/3500; github.com/decocms/studio/pull/6874",
		Fix:         "Rename the parameter with at most 64 letters, digits and _, such as filter_id.",
	}
	ruleAnthropicRootKeyword = check.Rule{
		ID: "client.anthropic-root-keyword", Level: check.Note,
		Requirement: "Anthropic refuses anyOf, oneOf and allOf at the root of an input schema.",
		Source:      "github.com/anthropics/claude-code/issues/5319",
		Fix:         fixRootUnion,
	}
	ruleSchemaDraft = check.Rule{
		ID: "client.anthropic-schema-draft", Level: check.Note,
		Requirement: "Anthropic needs an input schema to be valid in JSON Schema 2020-12, whatever its $schema says.",
		Source:      "github.com/kintone/mcp-server/issues/553; github.com/hyperdxio/hyperdx/pull/2925",
		Fix:         fixKeyword,
	}
	ruleDescriptionLength = check.Rule{
		ID: "client.anthropic-description-length", Level: check.Note,
		Requirement: "Claude Code cuts a tool's description at 4,096 characters.",
		Source:      sourceMeasured,
		Fix:         "Shorten the description, or put what matters most first.",
	}
	ruleGeminiToolName = check.Rule{
		ID: "client.gemini-tool-name", Level: check.Note,
		Requirement: "Gemini takes a tool name of at most 128 letters, digits, _, ., : and - that starts with a letter or _.",
		Source:      "github.com/googleapis/go-genai, types.go, FunctionDeclaration",
		Fix:         fixName,
	}
	ruleGeminiTypeList = check.Rule{
		ID: "client.gemini-type-list", Level: check.Note,
		Requirement: "Gemini's parameters field takes one type, not a list of types. Gemini CLI does not use that field.",
		Source:      "github.com/zed-industries/zed/issues/44875",
		Fix:         "Give one type and leave the parameter out of required, or use anyOf.",
	}
	ruleGeminiArrayItems = check.Rule{
		ID: "client.gemini-array-items", Level: check.Note,
		Requirement: "Gemini's parameters field needs items in the schema of an array. Gemini CLI does not use that field.",
		Source:      "github.com/anomalyco/opencode/issues/48073",
		Fix:         fixItems,
	}
	ruleGeminiToolCount = check.Rule{
		ID: "client.gemini-tool-count", Level: check.Note,
		Requirement: "Gemini takes at most 512 tools in a request.",
		Source:      "github.com/googleapis/go-genai, types.go, Tool",
		Fix:         fixToolCount,
	}
	ruleVSCodeArrayItems = check.Rule{
		ID: "client.vscode-array-items", Level: check.Note,
		Requirement: "VS Code needs items, and not false, in a schema whose type is exactly array. Otherwise its chat fails every request.",
		Source:      sourceMeasured,
		Fix:         fixItems,
	}
	ruleVSCodeSchemaDraft = check.Rule{
		ID: "client.vscode-schema-draft", Level: check.Note,
		Requirement: "VS Code needs an input schema to be valid in JSON Schema draft-07, whatever its $schema says.",
		Source:      sourceMeasured,
		Fix:         fixKeyword,
	}
	ruleVSCodeToolCount = check.Rule{
		ID: "client.vscode-tool-count", Level: check.Note,
		Requirement: "VS Code sends at most 128 tools in a request. With more it warns, and hides some in groups until the model asks.",
		Source:      "github.com/microsoft/vscode/issues/248021; github.com/microsoft/vscode/issues/260151",
		Fix:         fixToolCount,
	}
	ruleCursorNameLength = check.Rule{
		ID: "client.cursor-name-length", Level: check.Note,
		Requirement: "Cursor needs the server's name and the tool's to total under 60 characters.",
		Source:      "github.com/ComposioHQ/composio/issues/2788",
		Fix:         fixName,
	}
	ruleCursorToolCount = check.Rule{
		ID: "client.cursor-tool-count", Level: check.Note,
		Requirement: "Cursor warns when it has more than 80 tools.",
		Source:      "github.com/Snowflake-Labs/mcp/issues/77",
		Fix:         fixToolCount,
	}
)
