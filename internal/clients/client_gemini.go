package clients

import "github.com/dryfit/dryfit/check"

// A model API is taken as a program sees it that repairs nothing.
var _ = add(Record{
	Name: "gemini", Title: "Gemini's API", Rank: 3,
	Date: "2026-12-25", Evidence: Read,

	List: []Reaction{
		{Trait: InvalidInput, Effect: check.ToolLost},
		{Trait: GeminiToolName, Limit: 128, Effect: check.ToolLost},
		{Trait: GeminiTypeList, Effect: check.ToolLost},
		{Trait: GeminiArrayItems, Effect: check.ToolLost},
		{Trait: GeminiToolCount, Limit: 512, Effect: check.ServerLost},
	},
})
