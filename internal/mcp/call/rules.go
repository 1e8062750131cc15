package call

import "github.com/dryfit/dryfit/check"

const (
	toolsSource = "MCP, Server Features: Tools"
	ownSource   = "dryfit: docs/call.md"
)

// The rules about what the server owes.
var (
	ruleField = check.Rule{
		ID: "call.result-field", Level: check.Fail, Source: "MCP, Schema Reference: CallToolResult",
		Requirement: "A result has a content array, and each of its fields has the type that the revision's schema gives it.",
		Fix: `Return {"content": [{"type": "text", "text": "..."}]}, and add or correct the field. ` +
			"Leave an optional field out, rather than setting it to null.",
	}
	ruleOutputSchema = check.Rule{
		ID: "call.output-schema", Level: check.Fail, Source: toolsSource,
		Requirement: "A tool with an outputSchema gives structuredContent that conforms to it, unless the result is an error.",
		Fix:         "Make structuredContent and the outputSchema agree, or remove the schema.",
	}
	ruleError = check.Rule{
		ID: "call.error", Level: check.Fail, Source: ownSource,
		Requirement: "A call succeeds, unless an error was expected of it.",
		Fix:         "--show prints what the server said. If a refusal is right, set expectError or --expect-error.",
	}
	ruleNoError = check.Rule{
		ID: "call.no-error", Level: check.Fail, Source: ownSource,
		Requirement: "A call of which an error was expected gets isError: true, or a JSON-RPC error.",
		Fix:         "Have the tool refuse such a call with isError: true.",
	}
	ruleUnmarkedError = check.Rule{
		ID: "call.unmarked-error", Level: check.Note, Source: toolsSource,
		Requirement: "A result that reports a failure has isError: true, or clients and scripts take it for a success.",
		Fix:         "Set isError: true when the tool fails.",
	}
	ruleEmpty = check.Rule{
		ID: "call.empty", Level: check.Note, Source: ownSource,
		Requirement: "A result says something, so that the model can tell that the call worked.",
		Fix:         `Return a short text, such as "Done" or "No matches".`,
	}
	ruleAskedBack = check.Rule{
		ID: "call.asked-back", Level: check.Note, Source: ownSource,
		Requirement: "dryfit refuses a server's requests for sampling, elicitation and roots, so it sees what follows a refusal.",
		Fix:         "Try the tool in a client that grants the request, to see its other result.",
	}
	ruleUnfinished = check.Rule{
		ID: "call.unfinished", Level: check.Review, Source: ownSource,
		Requirement: "A pass means that each call was made and gave a result.",
		Fix:         "Mend what stopped the calls, or give the tool all that it needs in its arguments.",
	}
)

// The rules about what clients make of a result. The policy raises them by their harms.
var (
	ruleClientRefuses = check.Rule{
		ID: "call.client-refuses", Level: check.Note, Source: ownSource,
		Requirement: "No client refuses a result that the protocol allows.",
		Fix:         "Change that part of the result, or of the outputSchema.",
	}
	ruleNothingArrives = check.Rule{
		ID: "call.nothing-arrives", Level: check.Review, Source: toolsSource,
		Requirement: "Some of a result reaches the model in every client.",
		Fix:         "Add a text block that says the same, such as the JSON of structuredContent.",
	}
	ruleDropped = check.Rule{
		ID: "call.part-dropped", Level: check.Note, Source: ownSource,
		Requirement: "Each part of a result reaches the model, or is repeated in a part that does.",
		Fix:         "Say all that the model needs in a text block, and again in structuredContent if there is one.",
	}
	ruleCut = check.Rule{
		ID: "call.text-cut", Level: check.Note, Source: ownSource,
		Requirement: "The text of a result is within what each client gives its model.",
		Fix:         "Return less at a time: add a limit, a filter or pages.",
	}
	ruleUnmeasured = check.Rule{
		ID: "call.unmeasured", Level: check.Note, Source: ownSource,
		Requirement: "What a client does with a result is known only where it was measured.",
		Fix:         "Try the tool in those clients yourself.",
	}
)

// Rules returns the rules about calls.
func Rules() []check.Rule {
	return []check.Rule{
		ruleField, ruleOutputSchema, ruleError, ruleNoError, ruleUnmarkedError, ruleEmpty, ruleAskedBack,
		ruleUnfinished, ruleClientRefuses, ruleNothingArrives, ruleDropped, ruleCut, ruleUnmeasured,
	}
}
