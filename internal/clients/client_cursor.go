package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "cursor", Title: "Cursor", Rank: 5,
	Date: "2026-12-25", Evidence: Read,

	List: []Reaction{
		{Trait: InvalidInput, Effect: check.ToolLost},
		{Trait: CursorNameLength, Limit: 59, Effect: check.ToolLost},
		{Trait: CursorToolCount, Limit: 80, Effect: check.Changed},
	},

	Config: &cursorConfig,
})
