package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "ai-sdk", Title: "the AI SDK", Rank: 10,
	Version: "2.0.108", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@ai-sdk/mcp"},
	Library: true,
	Modern:  Everywhere,

	List: []Reaction{
		{Trait: AISDKFields, Effect: check.ServerLost},
		{Trait: RepeatedNames, Effect: check.ToolLost},
		{Trait: BadHeader, Only: ModernEra, Effect: check.ToolLost},
		{Trait: ProtoParameter, Effect: check.ServerLost},
	},
})
