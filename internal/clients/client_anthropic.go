package clients

import "github.com/dryfit/dryfit/check"

// A model API is taken as a program sees it that repairs nothing.
var _ = add(Record{
	Name: "anthropic", Title: "Anthropic's API", Rank: 2,
	Date: "2026-12-25", Evidence: Read,

	List: []Reaction{
		{Trait: InvalidInput, Effect: check.ToolLost},
		{Trait: AnthropicToolName, Limit: 128, Effect: check.ToolLost},
		{Trait: AnthropicAppName, Limit: 64, Effect: check.ToolLost},
		{Trait: AnthropicParameterNames, Effect: check.ToolLost},
		{Trait: AnthropicRootKeyword, Effect: check.ToolLost},
		{Trait: AnthropicSchemaDraft, Effect: check.ToolLost},
		{
			Trait: LongDescription, Limit: 4096, Effect: check.Changed,
			Fixture: "fields/description-4097",
		},
	},
})
