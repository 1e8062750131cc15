package engine

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/result"
)

const sourcePin = "dryfit: docs/mcp-pins.md"

var (
	ruleTimeLimit = check.Rule{
		ID: "mcp.time-limit", Level: check.Fail, Source: "dryfit's limits",
		Requirement: "The whole exchange with one server ends within a minute plus ten timeouts.",
		Fix:         "Send fewer, larger pages, or raise --timeout.",
	}
	ruleSizeLimit = check.Rule{
		ID: "mcp.size-limit", Level: check.Fail, Source: "dryfit's limits",
		Requirement: "All that one server sends in a check takes at most 96 MiB.",
		Fix:         "Send shorter lists, or check one revision of the protocol at a time with --revision.",
	}
	rulePinMissing = check.Rule{
		ID: "pin.target-missing", Level: check.Review, Source: sourcePin,
		Requirement: "Every checked target has an entry in the pin.",
		Fix:         "Record the target with --update-pin, and commit the file.",
	}
	rulePinUnread = check.Rule{
		ID: "pin.target-unread", Level: check.Fail, Source: sourcePin,
		Requirement: "A target is compared or recorded only if its tools, its prompts and each other list in the pin were read whole. No waiver lifts this.",
		Fix:         "Fix the target's other findings first.",
	}
	rulePinSkipped = check.Rule{
		ID: "pin.target-skipped", Level: check.Review, Source: sourcePin,
		Requirement: "A pinned target that is in the run is checked, or it could drift unseen.",
		Fix:         "Remove the cause for which it was skipped, or take its entry out of the pin.",
	}
	rulePinPartial = check.Rule{
		ID: "pin.target-partial", Level: check.Note, Source: sourcePin,
		Requirement: "A pin holds the lists of each revision that the server speaks, resource templates included. What it lacks can change unseen.",
		Fix:         "Record the server again with --update-pin, and commit the file.",
	}
	rulePinRecorded = check.Rule{
		ID: "pin.target-recorded", Level: check.Note, Source: sourcePin,
		Requirement: "--update-pin says which targets it recorded.",
		Fix:         "Read the pin's diff before you commit it.",
	}
)

// Rules returns every rule that a finding can name.
func Rules() []check.Rule {
	return slices.Concat(
		probe.Rules(), lint.Rules(), realRules(), pin.Rules(),
		lint.AdmissionRules(), probe.LoginRules(), ownRules(), configRules(), result.Rules(),
	)
}

func ownRules() []check.Rule {
	return []check.Rule{ruleTimeLimit, ruleSizeLimit, rulePinMissing, rulePinUnread, rulePinSkipped, rulePinPartial, rulePinRecorded}
}
