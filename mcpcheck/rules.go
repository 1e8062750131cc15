package mcpcheck

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/pin"
	"github.com/dryfit/dryfit/internal/mcp/probe"
)

const sourcePin = "dryfit: docs/mcp-pins.md"

var (
	ruleTimeLimit = check.Rule{
		ID: "mcp.time-limit", Level: check.Fail, Source: "dryfit's limits",
		Requirement: "The whole exchange with one server ends within a minute plus ten timeouts.",
		Fix:         "Send fewer, larger pages, or raise --timeout.",
	}
	rulePinMissing = check.Rule{
		ID: "pin.target-missing", Level: check.Review, Source: sourcePin,
		Requirement: "Every checked target has an entry in the pin.",
		Fix:         "Record the target with --update-pin, and commit the file.",
	}
	rulePinUnread = check.Rule{
		ID: "pin.target-unread", Level: check.Note, Source: sourcePin,
		Requirement: "A target is compared or recorded only if its tools and prompts were read whole.",
		Fix:         "Fix the target's other findings first.",
	}
	rulePinRecorded = check.Rule{
		ID: "pin.target-recorded", Level: check.Note, Source: sourcePin,
		Requirement: "--update-pin says which targets it recorded.",
		Fix:         "Read the pin's diff before you commit it.",
	}
)

// Rules returns every rule that a finding can name.
func Rules() []check.Rule {
	return slices.Concat(probe.Rules(), lint.Rules(), pin.Rules(), ownRules())
}

func ownRules() []check.Rule {
	return []check.Rule{ruleTimeLimit, rulePinMissing, rulePinUnread, rulePinRecorded}
}
