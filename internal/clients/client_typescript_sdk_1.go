package clients

import (
	"slices"

	"github.com/dryfit/dryfit/check"
)

var _ = add(Record{
	Name: "typescript-sdk-1", Title: "the TypeScript SDK 1", Rank: 9,
	Version: "1.32.3", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "npm", Name: "@modelcontextprotocol/sdk"},
	Library: true, OfficialSDK: true,

	List: []Reaction{
		{Trait: SDK1Fields, Effect: check.ServerLost},
		{Trait: OutputInDraft7, Effect: check.ServerLost},
		{Trait: TaskRequiredOnLastPage, Only: HandshakeEra, Effect: check.CallFails},
		{Trait: ProtoParameter, Effect: check.Changed},
		{Trait: InheritedInOutput, Effect: check.CallFails},
		{Trait: BorrowedID, Effect: check.Unknown},
	},

	Result: slices.Concat(typeScriptResults, typeScript1Checks),
})
