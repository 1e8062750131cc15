package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "vscode", Title: "VS Code", Rank: 8,
	Version: "1.139.1", Date: "2026-12-30", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "code-server"},

	List: []Reaction{
		{Trait: VSCodeFields, Effect: check.ServerLost},
		// It asks for the next page without end.
		{Trait: CursorNoText, Effect: check.ServerLost},
		// With these two, its chat fails every request.
		{Trait: VSCodeArrayItems, Effect: check.ServerLost},
		{Trait: DescriptionNoText, Effect: check.ServerLost},
		{Trait: VSCodeNames, Effect: check.ToolLost},
		{Trait: VSCodeSchemaDraft, Effect: check.ToolLost},
		{Trait: ListedForOthers, Effect: check.ToolLost},
		{Trait: StrippedRoot, Effect: check.Changed},
		{Trait: ProtoParameter, Effect: check.Changed},
		// This one was read: without GitHub's service, VS Code cannot group tools.
		{Trait: VSCodeToolCount, Limit: 128, Effect: check.Changed},
	},

	Config: &vsCodeConfig,
})
