package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "ai-sdk", Title: "the AI SDK", Rank: 12,
	Version: "2.0.108", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@ai-sdk/mcp"},
	Library: true,
	Modern:  Everywhere,

	List: []Reaction{
		{Trait: AISDKFields, Effect: check.ServerLost},
		{Trait: RepeatedNames, Effect: check.ToolLost},
		{Trait: BadHeader, Only: ModernEra, Over: OverHTTP, Effect: check.ToolLost},
		{Trait: ProtoParameter, Effect: check.ServerLost},
	},

	Result: []Reaction{
		{Trait: ResultMainField, Effect: check.CallFails},
		{Trait: ResultLooseBase64, Effect: check.CallFails},
		{Trait: ResultNoType, Only: ModernEra, Effect: check.CallFails},
		{Trait: StructureBesideContent, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed, Fixture: "fields/own-and-no-blocks"},
	},
})
