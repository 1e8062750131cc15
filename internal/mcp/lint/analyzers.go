package lint

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/schema"
)

// analyzer finds one trait of a tool list. A trait models one mechanism, such as a
// validator, a schema compiler or a rewriting of names, so clients can share it.
type analyzer struct {
	Trait clients.Trait
	// Rule is the rule of its findings. Several traits can share one. With none, the trait
	// is any problem of an input schema under a rule of Restates.
	Rule *check.Rule
	// Restates lists the rules that may have reported the same place already.
	Restates []string

	// Run looks for the trait in one tool, and List in the list as a whole.
	Run  func(*search, *tool)
	List func(*search)
	// PagesRead says how many of the pages the client asks for.
	PagesRead func(*search) int
	// CountsAllServers means that the limit is on the tools of all a client's servers.
	CountsAllServers bool
}

var schemaRules = []string{
	schemaInvalid.ID, schemaPattern.ID, schemaDialect.ID, schemaIDDuplicate.ID, schemaRoot.ID,
	refDangling.ID, refExternal.ID, refLoop.ID,
}

const inGeminiParameters = ", which Gemini's API refuses in its parameters field; " +
	"Gemini CLI does not use that field"

var analyzers = slices.Concat(validatorAnalyzers, namingAnalyzers, []analyzer{
	stopsReading(clients.PagesUnread, func(s *search) int { return s.limit }),
	stopsReading(clients.PagesAfterTools, pagesToReachLimit),
	stopsReading(clients.EmptyCursor, pagesToEmptyCursor),
	{Trait: clients.TooManyPages, Rule: &ruleListSize, List: countPages},
	{Trait: clients.LongCursor, Rule: &ruleCursor, List: longCursor},
	{Trait: clients.TooManyTools, Rule: &ruleListSize, List: countTools},

	inTools(clients.NoNameOrInput, &ruleFields, noNameOrInput, toolField.ID, schemaRoot.ID),
	inTools(clients.DescriptionNoText, &ruleFields, descriptionNoText, toolField.ID),
	inTools(clients.UntypedRootUnion, &ruleFields, untypedRootUnion, schemaRoot.ID),

	inTools(clients.TooDeep, &ruleParser, tooDeep),
	inTools(clients.LoneSurrogate, &ruleParser, loneSurrogate),
	inTools(clients.ProtoParameter, &ruleParser, protoParameter),

	inTools(clients.EmptyName, &ruleName, emptyName, toolNameFormat.ID, toolField.ID),
	inTools(clients.LongPrefixedName, &ruleName, longPrefixedName),
	inTools(clients.InheritedName, &ruleName, inheritedName),
	inTools(clients.WithheldName, &ruleWithheld, withheldName),

	inTools(clients.TaskRequired, &ruleTask, taskRequired),
	inTools(clients.TaskRequiredOnLastPage, &ruleTask, taskRequiredOnLastPage),
	inTools(clients.ListedForOthers, &ruleVisibility, listedForOthers),
	inTools(clients.NotForTheModel, &ruleVisibility, notForTheModel),
	inTools(clients.LongDescription, &ruleDescriptionLength, longDescription),

	{Trait: clients.BadHeader, Restates: []string{headerInvalid.ID}},
	inTools(clients.ClaudeParameterNames, &rulePropertyName, claudeParameterNames),
	inTools(clients.FlattenedParameterNames, &rulePropertyName, namesLostInFlattening),
	inTools(clients.ClaudeMetaschema, &ruleSchemaDraft, checkInClaude, schemaInvalid.ID, schemaRoot.ID),
	inTools(clients.RootChoice, &ruleChanged, rootChoice),
	inTools(clients.CodexSubset, &ruleCodexSchema, codexSubset, schemaRules...),
	inTools(clients.EmptiedParameter, &ruleChanged, emptiedParameter, schemaRules...),
	inTools(clients.CodexCompaction, &ruleChanged, codexCompaction),
	inTools(clients.OutputInDraft7, &ruleOutputCompiles, outputInDraft7, schemaRules...),
	inTools(clients.OutputInDraft7WithRetry, &ruleOutputCompiles, outputWithRetry, schemaRules...),
	inTools(clients.OutputInOwnDialect, &ruleOutputCompiles, outputInOwnDialect, schemaRules...),
	inTools(clients.InputInOwnDialect, &ruleInputCompiles, inputInOwnDialect, schemaRules...),
	inTools(clients.OutputInPython, &ruleOutputCompiles, outputInPython, schemaRules...),
	inTools(clients.InheritedInInput, &ruleInherited, inheritedInInput),
	inTools(clients.InheritedInOutput, &ruleInherited, inheritedInOutput),
	inTools(clients.ConstructorProperty, &ruleInherited, constructorProperty),
	inTools(clients.NormalizedText, &ruleNormalized, normalizedText),
	inTools(clients.LooseLookBehind, &ruleOutputCompiles, lookBehindInPython, schemaRules...),
	inTools(clients.BorrowedID, &ruleOutputCompiles, borrowedID, schemaRules...),

	{Trait: clients.InvalidInput, Restates: []string{toolField.ID, schemaRoot.ID, schemaInvalid.ID}},
	inTools(clients.OpenAIToolName, &ruleOpenAIToolName, spelling{punctuation: "_-"}.ofTool),
	inTools(clients.OpenAIRootKeyword, &ruleOpenAIRootKeyword,
		rootForbids("anyOf", "oneOf", "allOf", "enum", "not")),
	inTools(clients.OpenAIRootProperties, &ruleOpenAIRootProperties, rootNeedsProperties),
	inTools(clients.OpenAIArrayItems, &ruleOpenAIArrayItems, arraysNeedItems("")),
	inTools(clients.AnthropicToolName, &ruleAnthropicToolName, spelling{punctuation: "_-"}.ofTool),
	inTools(clients.AnthropicAppName, &ruleAnthropicAppNameLength, spelling{}.ofTool),
	inTools(clients.AnthropicParameterNames, &rulePropertyName, parameterNames),
	inTools(clients.AnthropicRootKeyword, &ruleAnthropicRootKeyword, rootForbids(compositions...)),
	inTools(clients.AnthropicSchemaDraft, &ruleSchemaDraft, validIn(schema.Draft2020)),
	inTools(clients.GeminiToolName, &ruleGeminiToolName,
		spelling{punctuation: "_.:-", startsAsWord: true}.ofTool),
	inTools(clients.GeminiTypeList, &ruleGeminiTypeList, inEachNode(noTypeList)),
	inTools(clients.GeminiArrayItems, &ruleGeminiArrayItems, arraysNeedItems(inGeminiParameters)),
	inTools(clients.VSCodeArrayItems, &ruleVSCodeArrayItems,
		arraysNeedTruthyItems(unwalked...)),
	inTools(clients.VSCodeSchemaDraft, &ruleVSCodeSchemaDraft, invalidInDraft7,
		toolField.ID, schemaInvalid.ID),
	{
		Trait: clients.VSCodeNames, Rule: &ruleCollision, Restates: []string{toolNameDuplicate.ID},
		Run: sameVSCodeID, List: lostToSameVSCodeID,
	},
	inTools(clients.StrippedRoot, &ruleChanged, strippedRoot, schemaRoot.ID),
	inTools(clients.CursorNameLength, &ruleCursorNameLength, spelling{withServer: true}.ofTool),
	inAllServers(clients.OpenAIToolCount, &ruleOpenAIToolCount),
	inAllServers(clients.GeminiToolCount, &ruleGeminiToolCount),
	inAllServers(clients.VSCodeToolCount, &ruleVSCodeToolCount),
	inAllServers(clients.CursorToolCount, &ruleCursorToolCount),
})

func inTools(trait clients.Trait, rule *check.Rule, run func(*search, *tool), restates ...string) analyzer {
	return analyzer{Trait: trait, Rule: rule, Run: run, Restates: restates}
}

func inAllServers(trait clients.Trait, rule *check.Rule) analyzer {
	return analyzer{Trait: trait, Rule: rule, List: countTools, CountsAllServers: true}
}

func analyzerOf(trait clients.Trait) *analyzer {
	for i := range analyzers {
		if analyzers[i].Trait.ID == trait.ID {
			return &analyzers[i]
		}
	}
	panic("lint: the trait " + trait.ID + " needs an entry in analyzers")
}

// TraitRules returns the id of the rule that reports each trait of a tool list, by the trait's id.
func TraitRules() map[string]string {
	rules := map[string]string{}
	for _, a := range analyzers {
		if a.Rule != nil {
			rules[a.Trait.ID] = a.Rule.ID
		} else {
			rules[a.Trait.ID] = a.Restates[len(a.Restates)-1]
		}
	}
	return rules
}

// ToolLimit is the most tools that a client takes from all its servers together.
type ToolLimit struct {
	// Harm is what happens with more.
	check.Harm
	Max int
}

// ToolLimits returns the limit of each client that has one.
func ToolLimits() []ToolLimit {
	var limits []ToolLimit
	for _, r := range clients.Judged() {
		for _, reaction := range r.List {
			if analyzerOf(reaction.Trait).CountsAllServers {
				harm := check.Harm{Client: r.Name, Effect: reaction.Effect}
				limits = append(limits, ToolLimit{harm, reaction.Limit})
			}
		}
	}
	return limits
}
