package clients

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/result"
)

// measuredProfiles describe the clients that .ci/measure runs. Change a version and
// its date only after that has passed with the new version.
var measuredProfiles = []profile{
	{
		name: "claude-code", version: "2.1.358", date: "2026-12-25", evidence: result.Measured, modern: everywhere,
		traits: []weakness{
			{claudeFields, check.ToolLost},
			{claudeModernFields, check.ToolLost},
			{claudePageFields, check.ServerLost},
			{failsAfter64ModernPages, check.ServerLost},
			{stopsAfter20Pages, check.ToolLost},
			{stopsAtEmptyCursor, check.ToolLost},
			{underscoredNames, check.ToolLost},
			{prefixedNameOver128, check.ToolLost},
			{claudeParameterNames, check.ToolLost},
			{claudeMetaschema, check.ToolLost},
			{notForTheModel, check.ToolLost},
			{badHeaderOverHTTP, check.ToolLost},
			{rootChoice, check.Changed},
			{descriptionOver4096, check.Changed},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "codex-cli", version: "0.177.3", date: "2026-12-25", evidence: result.Measured, modern: onStdio,
		traits: []weakness{
			{codexFields, check.ServerLost},
			{failsAfter100Pages, check.ServerLost},
			{over2048Tools, check.ServerLost},
			{loneSurrogate, check.ServerLost},
			{tooDeepForSerde, check.ServerLost},
			{repeatedNames, check.ToolLost},
			{codexSubset, check.ToolLost},
			{listedForOthers, check.ToolLost},
			{emptiedParameter, check.Changed},
			{codexCompaction, check.Changed},
		},
	},
	{
		name: "gemini-cli", version: "0.72.0", date: "2026-12-25", evidence: result.Measured,
		traits: []weakness{
			{sdk1Fields, check.ServerLost},
			{stopsAfter1Page, check.ToolLost},
			{geminiNames, check.ToolLost},
			{unnamed, check.ToolLost},
			{geminiWithheld, check.Works},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "qwen-code", version: "0.24.4", date: "2026-12-25", evidence: result.Measured,
		traits: []weakness{
			{qwenFields, check.ServerLost},
			{repeatedNames, check.ServerLost},
			{inheritedName, check.ServerLost},
			{stopsAfter100Tools, check.ToolLost},
			{stopsAtEmptyCursor, check.ToolLost},
			{unnamed, check.ToolLost},
			{notForTheModel, check.ToolLost},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "opencode", version: "1.19.5", date: "2026-12-25", evidence: result.Measured,
		traits: []weakness{
			{opencodeFields, check.ServerLost},
			{outputInDraft7WithRetry, check.ServerLost},
			{opencodeNames, check.ToolLost},
			{emptiedParameter, check.Changed},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "copilot-cli", version: "1.0.102", date: "2026-12-25", evidence: result.Measured, modern: everywhere,
		traits: []weakness{
			{tooDeepForSerde, check.ServerLost},
			{loneSurrogate, check.ServerLost},
			{copilotFields, check.ToolLost},
			{copilotNames, check.ToolLost},
			{unnamed, check.CallFails},
			{rootChoice, check.Changed},
		},
	},
	{
		name: "typescript-sdk-1", version: "1.32.3", date: "2026-12-25", evidence: result.Measured,
		library: true, officialSDK: true,
		traits: []weakness{
			{sdk1Fields, check.ServerLost},
			{outputInDraft7, check.ServerLost},
			{taskRequired, check.CallFails},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "typescript-sdk-2", version: "2.6.0", date: "2026-12-25", evidence: result.Measured,
		library: true, officialSDK: true, modern: everywhere,
		traits: []weakness{
			{sdk2Fields, check.ServerLost},
			{sdk2ModernFields, check.ServerLost},
			{failsAfter64Pages, check.ServerLost},
			{badHeaderOverHTTP, check.ToolLost},
			{outputInOwnDialect, check.CallFails},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "python-sdk", version: "1.28.1", date: "2026-12-25", evidence: result.Measured,
		library: true, officialSDK: true,
		traits: []weakness{
			{pythonFields, check.ServerLost},
			{tooDeepForPydantic, check.ServerLost},
			{loneSurrogate, check.ServerLost},
			{outputInPython, check.CallFails},
		},
	},
	{
		name: "ai-sdk", version: "2.0.108", date: "2026-12-25", evidence: result.Measured,
		library: true, modern: everywhere,
		traits: []weakness{
			{aiSDKFields, check.ServerLost},
			{repeatedNames, check.ToolLost},
			{badHeaderOverHTTP, check.ToolLost},
			{protoParameter, check.ServerLost},
		},
	},
	{
		name: "openai-agents", version: "0.20.0", date: "2026-12-25", evidence: result.Measured,
		library: true, modern: everywhere,
		traits: []weakness{
			{sdk2Fields, check.ServerLost},
			{sdk2ModernFields, check.ServerLost},
			{failsAfter64Pages, check.ServerLost},
			{alphanumericNames, check.ServerLost},
			{badHeaderOverHTTP, check.ToolLost},
			{outputInOwnDialect, check.CallFails},
			{taskRequired, check.CallFails},
			{protoParameter, check.Changed},
		},
	},
	{
		name: "langchain", version: "2.0.3", date: "2026-12-25", evidence: result.Measured,
		library: true, modern: everywhere,
		traits: []weakness{
			{sdk2Fields, check.ServerLost},
			{sdk2ModernFields, check.ServerLost},
			{failsAfter64Pages, check.ServerLost},
			{repeatedNames, check.ServerLost},
			{unnamed, check.ToolLost},
			{badHeaderOverHTTP, check.ToolLost},
			{outputInOwnDialect, check.CallFails},
			{inputInOwnDialect, check.CallFails},
			{protoParameter, check.Changed},
		},
	},
}
