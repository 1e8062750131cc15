package clients

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/schema"
)

const inGeminiParameters = ", which the API refuses in its parameters field; Gemini CLI no longer uses that field"

// readProfiles describe the clients that cannot be run offline. A model API is taken as a
// program sees it that repairs nothing. Read a profile's sources again before changing its date.
var readProfiles = []profile{
	{
		name: "openai", date: "2026-12-25", evidence: result.Read,
		traits: []weakness{
			{invalidInput, check.ToolLost},
			{fromReading(&ruleOpenAIToolName, spelling{punctuation: "_-", maxLength: 64}.ofTool), check.ToolLost},
			{fromReading(&ruleOpenAIRootKeyword, rootForbids("anyOf", "oneOf", "allOf", "enum", "not")), check.ToolLost},
			{fromReading(&ruleOpenAIRootProperties, rootNeedsProperties), check.ToolLost},
			{fromReading(&ruleOpenAIArrayItems, arraysNeedItems("an array without items")), check.ToolLost},
			{toolLimit(&ruleOpenAIToolCount, 128), check.ServerLost},
		},
	},
	{
		name: "anthropic", date: "2026-12-25", evidence: result.Read,
		traits: []weakness{
			{invalidInput, check.ToolLost},
			{fromReading(&ruleAnthropicToolName, spelling{punctuation: "_-", maxLength: 128}.ofTool), check.ToolLost},
			{fromReading(&ruleAnthropicAppNameLength, spelling{maxLength: 64}.ofTool), check.ToolLost},
			{fromReading(&rulePropertyName, parameterSpelling.ofParameters), check.ToolLost},
			{fromReading(&ruleAnthropicRootKeyword, rootForbids(compositions...)), check.ToolLost},
			{fromReading(&ruleSchemaDraft, validIn(schema.Draft2020)), check.ToolLost},
			{descriptionOver4096, check.Changed},
		},
	},
	{
		name: "gemini", date: "2026-12-25", evidence: result.Read,
		traits: []weakness{
			{invalidInput, check.ToolLost},
			{fromReading(&ruleGeminiToolName, spelling{punctuation: "_.:-", startsAsWord: true, maxLength: 128}.ofTool), check.ToolLost},
			{fromReading(&ruleGeminiTypeList, noTypeLists("is a list of types"+inGeminiParameters)), check.ToolLost},
			{fromReading(&ruleGeminiArrayItems, arraysNeedItems("an array without items"+inGeminiParameters)), check.ToolLost},
			{toolLimit(&ruleGeminiToolCount, 512), check.ServerLost},
		},
	},
	{
		name: "vscode", date: "2026-12-25", evidence: result.Read,
		traits: []weakness{
			{invalidInput, check.ToolLost},
			{fromReading(&ruleVSCodeArrayItems, arraysNeedTruthyItems("$defs", "definitions", "prefixItems", "$ref")), check.ToolLost},
			{fromReading(&ruleVSCodeSchemaDraft, validIn(schema.Draft7, "$defs", "prefixItems", "$ref")), check.ToolLost},
			{toolLimit(&ruleVSCodeToolCount, 128), check.Changed},
		},
	},
	{
		name: "cursor", date: "2026-12-25", evidence: result.Read,
		traits: []weakness{
			{invalidInput, check.ToolLost},
			{fromReading(&ruleCursorNameLength, spelling{maxLength: 59, withServer: true}.ofTool), check.ToolLost},
			{toolLimit(&ruleCursorToolCount, 80), check.Changed},
		},
	},
}
