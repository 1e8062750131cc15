package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "typescript-sdk-2", Title: "the TypeScript SDK 2", Rank: 10,
	Version: "2.6.0", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@modelcontextprotocol/client"},
	Library: true, OfficialSDK: true,
	Modern: Everywhere,

	List: []Reaction{
		{Trait: SDK2Fields, Only: HandshakeEra, Effect: check.ServerLost},
		{Trait: SDK2ModernFields, Only: ModernEra, Effect: check.ServerLost},
		{Trait: TooManyPages, Limit: 64, Effect: check.ServerLost, Fixture: "pages/65"},
		{Trait: BadHeader, Only: ModernEra, Over: OverHTTP, Effect: check.ToolLost},
		{Trait: OutputInOwnDialect, Effect: check.CallFails},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: InheritedInOutput, Effect: check.CallFails},
		{Trait: BorrowedID, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, typeScript2Checks),
})
