package clients

import "github.com/dryfit/dryfit/check"

var _ = add(Record{
	Name: "python-sdk", Title: "the Python SDK", Rank: 11,
	Version: "1.28.1", Date: "2026-12-25", Evidence: Measured,
	Package: Package{Registry: "conda-forge", Name: "mcp"},
	Library: true, OfficialSDK: true,

	List: []Reaction{
		{Trait: PydanticFields, Effect: check.ServerLost},
		{Trait: TooDeep, Limit: 197, Effect: check.ServerLost, Fixture: "fields/json-198-deep"},
		{Trait: LoneSurrogate, Effect: check.ServerLost},
		{Trait: OutputInPython, Effect: check.CallFails},
		{Trait: LooseLookBehind, Effect: check.Unknown},
	},

	Result: []Reaction{
		{Trait: ResultField, Effect: check.CallFails},
		{Trait: ResultNullFlag, Effect: check.CallFails},
		{Trait: ResultNoContent, Effect: check.CallFails},
		{Trait: ResultPriority, Effect: check.CallFails},
		{Trait: ResultRelativeURI, Effect: check.CallFails},
		{Trait: ResultSurrogate, Effect: check.CallFails},
		{Trait: ResultDepth, Limit: 199, Effect: check.CallFails, Fixture: "fields/nested-200"},
		{Trait: StructureNotObject, Effect: check.CallFails},
		{Trait: StructureMissing, Effect: check.CallFails},
		{Trait: StructureInPython, Effect: check.CallFails},
	},
})
