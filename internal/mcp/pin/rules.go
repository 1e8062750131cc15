package pin

import "github.com/dryfit/dryfit/check"

// Rules returns the rules that [Compare] applies.
func Rules() []check.Rule {
	return []check.Rule{
		toolRemoved, promptRemoved, templateRemoved, eraRemoved,
		parameterRemoved, parameterRequired, parameterRetyped, parameterNarrowed,
		outputBroken, taskRequired, compareLimit,
		toolAdded, promptAdded, templateAdded, templateChanged, parameterAdded,
		descriptionChanged, titleChanged, annotationsChanged, instructionsChanged, schemaChanged,
	}
}

const (
	source      = "dryfit's pin file (docs/mcp-pins.md)"
	orAccept    = ", or accept the break with --update-pin."
	fixByReview = "Run with --update-pin, and read the change in the pin file's diff before you commit it."
)

var (
	toolRemoved = check.Rule{
		ID: "pin.tool-removed", Level: check.Fail, Source: source,
		Requirement: "Every pinned tool is still listed, under the same name.",
		Fix:         "Restore the tool" + orAccept,
	}
	promptRemoved = check.Rule{
		ID: "pin.prompt-removed", Level: check.Fail, Source: source,
		Requirement: "Every pinned prompt is still listed, under the same name.",
		Fix:         "Restore the prompt" + orAccept,
	}
	templateRemoved = check.Rule{
		ID: "pin.template-removed", Level: check.Fail, Source: source,
		Requirement: "Every pinned resource template is still listed, under the same name.",
		Fix:         "Restore the template" + orAccept,
	}
	eraRemoved = check.Rule{
		ID: "pin.era-removed", Level: check.Fail, Source: source,
		Requirement: "A server that answered initialize when it was pinned still does.",
		Fix:         "Serve the revisions before 2026-07-28 again" + orAccept,
	}
	parameterRemoved = check.Rule{
		ID: "pin.parameter-removed", Level: check.Fail, Source: source,
		Requirement: "Every pinned parameter of a tool, at any depth, and every pinned argument of a prompt is still there.",
		Fix:         "Restore the parameter" + orAccept,
	}
	parameterRequired = check.Rule{
		ID: "pin.parameter-required", Level: check.Fail, Source: source,
		Requirement: "No parameter or argument is required that a caller could leave out when it was pinned.",
		Fix:         "Make the parameter optional, with a default" + orAccept,
	}
	parameterRetyped = check.Rule{
		ID: "pin.parameter-retyped", Level: check.Fail, Source: source,
		Requirement: "A parameter still accepts each type that it did when it was pinned.",
		Fix:         "Accept the old type too" + orAccept,
	}
	parameterNarrowed = check.Rule{
		ID: "pin.parameter-narrowed", Level: check.Fail, Source: source,
		Requirement: "A parameter still accepts each value that it did when it was pinned.",
		Fix:         "Restore the old values or bounds" + orAccept,
	}
	outputBroken = check.Rule{
		ID: "pin.output-broken", Level: check.Fail, Source: source,
		Requirement: "Every pinned field of a tool's output is still there, has no new type, and is required if it was.",
		Fix:         "Restore the field" + orAccept,
	}
	taskRequired = check.Rule{
		ID: "pin.task-required", Level: check.Fail, Source: source,
		Requirement: "A tool that took a plain call when it was pinned still does: its taskSupport has not become required.",
		Fix:         "Set taskSupport to optional" + orAccept,
	}
	compareLimit = check.Rule{
		ID: "pin.compare-limit", Level: check.Fail, Source: source,
		Requirement: "A changed schema is within the limits on size and work, so that a break can be ruled out.",
		Fix:         fixByReview,
	}
	toolAdded = check.Rule{
		ID: "pin.tool-added", Level: check.Review, Source: source,
		Requirement: "Every listed tool is pinned.",
		Fix:         fixByReview,
	}
	promptAdded = check.Rule{
		ID: "pin.prompt-added", Level: check.Review, Source: source,
		Requirement: "Every listed prompt is pinned.",
		Fix:         fixByReview,
	}
	templateAdded = check.Rule{
		ID: "pin.template-added", Level: check.Review, Source: source,
		Requirement: "Every listed resource template is pinned.",
		Fix:         fixByReview,
	}
	templateChanged = check.Rule{
		ID: "pin.template-changed", Level: check.Review, Source: source,
		Requirement: "The uriTemplate and the mimeType of each resource template are as pinned.",
		Fix:         fixByReview,
	}
	parameterAdded = check.Rule{
		ID: "pin.parameter-added", Level: check.Review, Source: source,
		Requirement: "Every optional parameter or argument is pinned.",
		Fix:         fixByReview,
	}
	descriptionChanged = check.Rule{
		ID: "pin.description-changed", Level: check.Review, Source: source,
		Requirement: "The description of each tool, prompt, parameter and argument is as pinned. A model follows what it says.",
		Fix:         fixByReview,
	}
	titleChanged = check.Rule{
		ID: "pin.title-changed", Level: check.Review, Source: source,
		Requirement: "The title of each tool, prompt, parameter and argument is as pinned.",
		Fix:         fixByReview,
	}
	annotationsChanged = check.Rule{
		ID: "pin.annotations-changed", Level: check.Review, Source: source,
		Requirement: "A tool's annotations and execution settings are as pinned. Clients use them to decide when to ask the user.",
		Fix:         fixByReview,
	}
	instructionsChanged = check.Rule{
		ID: "pin.instructions-changed", Level: check.Review, Source: source,
		Requirement: "The server's instructions are as pinned.",
		Fix:         fixByReview,
	}
	schemaChanged = check.Rule{
		ID: "pin.schema-changed", Level: check.Review, Source: source,
		Requirement: "A tool's schemas and a prompt's arguments are as pinned in every other way, order aside.",
		Fix:         fixByReview,
	}
)
