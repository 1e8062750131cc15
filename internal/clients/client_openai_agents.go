package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "openai-agents", Title: "the OpenAI Agents SDK", Rank: 13,
	Version: "0.20.0", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@openai/agents"},
	Library: true,
	Modern:  Everywhere,

	List: []Reaction{
		{Trait: SDK2Fields, Only: HandshakeEra, Effect: check.ServerLost},
		{Trait: SDK2ModernFields, Only: ModernEra, Effect: check.ServerLost},
		{Trait: TooManyPages, Limit: 64, Effect: check.ServerLost, Fixture: "pages/65"},
		{Trait: AlphanumericNames, Effect: check.ServerLost},
		{Trait: BadHeader, Only: ModernEra, Over: OverHTTP, Effect: check.ToolLost},
		{Trait: OutputInOwnDialect, Effect: check.CallFails},
		{Trait: TaskRequired, Only: HandshakeEra, Effect: check.CallFails},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: InheritedInOutput, Effect: check.CallFails},
		{Trait: BorrowedID, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, typeScript2Checks, []Reaction{
		{Trait: Structure, Effect: check.Changed},
		{Trait: ErrorStructure, Effect: check.Changed},
		{Trait: OwnFields, Effect: check.Changed},
	}),
})
