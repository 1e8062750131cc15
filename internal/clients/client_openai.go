package clients

import "github.com/dryfit/dryfit/check"

// A model API is taken as a program sees it that repairs nothing.
var _ = add(Record{
	Name: "openai", Title: "OpenAI's API", Rank: 1,
	Date: "2026-12-25", Evidence: Read,

	List: []Reaction{
		{Trait: InvalidInput, Effect: check.ToolLost},
		{Trait: OpenAIToolName, Limit: 64, Effect: check.ToolLost},
		{Trait: OpenAIRootKeyword, Effect: check.ToolLost},
		{Trait: OpenAIRootProperties, Effect: check.ToolLost},
		{Trait: OpenAIArrayItems, Effect: check.ToolLost},
		{Trait: OpenAIToolCount, Limit: 128, Effect: check.ServerLost},
	},
})
