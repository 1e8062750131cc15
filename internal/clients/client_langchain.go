package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "langchain", Title: "LangChain", Rank: 14,
	Version: "2.0.3", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@langchain/mcp-adapters"},
	Library: true,
	Modern:  Everywhere,

	List: []Reaction{
		{Trait: SDK2Fields, Only: HandshakeEra, Effect: check.ServerLost},
		{Trait: SDK2ModernFields, Only: ModernEra, Effect: check.ServerLost},
		{Trait: TooManyPages, Limit: 64, Effect: check.ServerLost, Fixture: "pages/65"},
		{Trait: RepeatedNames, Effect: check.ServerLost},
		{Trait: EmptyName, Effect: check.ToolLost},
		{Trait: BadHeader, Only: ModernEra, Over: OverHTTP, Effect: check.ToolLost},
		{Trait: OutputInOwnDialect, Effect: check.CallFails},
		{Trait: InputInOwnDialect, Effect: check.CallFails},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: InheritedInInput, Effect: check.CallFails},
		{Trait: InheritedInOutput, Effect: check.CallFails},
		{Trait: BorrowedID, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, typeScript2Checks, []Reaction{
		{Trait: Structure, Effect: check.Changed},
		{Trait: ErrorStructure, Effect: check.Changed},
		{Trait: ErrorData, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed},
		{Trait: Resource, Effect: check.Changed},
	}),
})
