package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "vscode", Title: "VS Code", Rank: 4,
	Date: "2026-12-25", Evidence: Read,

	List: []Reaction{
		{Trait: InvalidInput, Effect: check.ToolLost},
		{Trait: VSCodeArrayItems, Effect: check.ToolLost},
		{Trait: VSCodeSchemaDraft, Effect: check.ToolLost},
		{Trait: VSCodeToolCount, Limit: 128, Effect: check.Changed},
	},

	Config: &vsCodeConfig,
})
