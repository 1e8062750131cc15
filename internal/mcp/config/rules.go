package config

import "github.com/dryfit/dryfit/check"

// Source is where the rules on a configuration are explained.
const Source = "dryfit: docs/mcp-config.md"

// nowhere is the subject of a finding about a whole entry.
var nowhere check.Text

var (
	ruleInvalid = check.Rule{
		ID: "config.entry-invalid", Level: check.Review, Source: Source,
		Requirement: "An entry has a URL or a command, and each of its fields is of the right kind.",
		Fix:         "Correct the entry, or remove it. No client can use it.",
	}
	ruleUnread = check.Rule{
		ID: "config.entry-unread", Level: check.Review, Source: Source,
		Requirement: "An entry is written in the place and the form that its client reads.",
		Fix:         "Rewrite the entry for this client. Each has a format of its own, so one copied from another may be skipped.",
	}
	ruleRepeatedKey = check.Rule{
		ID: "config.repeated-key", Level: check.Review, Source: Source,
		Requirement: "No key is repeated. A client keeps the last, and does not warn.",
		Fix:         "Merge the two, or rename one.",
	}
	ruleEnvFile = check.Rule{
		ID: "config.env-file", Level: check.Fail, Source: Source,
		Requirement: "The envFile of a stdio server can be read.",
		Fix:         "Create the file, or correct its path.",
	}
	ruleComments = check.Rule{
		ID: "config.comments", Level: check.Note, Source: Source,
		Requirement: "The file of a client that reads plain JSON has no comment and no trailing comma.",
		Fix:         "Remove the comments and trailing commas.",
	}
	ruleNoEffect = check.Rule{
		ID: "config.no-effect", Level: check.Note, Source: Source,
		Requirement: "An entry uses only the fields and variables that its client applies.",
		Fix:         "Write the value in full, or in a form that this client knows.",
	}
	ruleSecret = check.Rule{
		ID: "config.secret", Level: check.Note, Source: Source,
		Requirement: "A configuration holds no secret, since such files get committed and shared.",
		Fix:         "Take the value from a variable. If the file was ever shared, replace the secret.",
	}
)

// Rules returns every rule that an [Entry] can name.
func Rules() []check.Rule {
	return []check.Rule{ruleInvalid, ruleUnread, ruleRepeatedKey, ruleEnvFile, ruleComments, ruleNoEffect, ruleSecret}
}
