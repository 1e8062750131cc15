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
		ID: "config.comments", Level: check.Review, Source: Source,
		Requirement: "A file has no comment and no trailing comma, unless its client takes them.",
		Fix:         "Remove the comments and trailing commas.",
	}
	ruleRefused = check.Rule{
		ID: "config.file-refused", Level: check.Review, Source: Source,
		Requirement: "A file has the syntax and the encoding that its client reads.",
		Fix:         "Correct the file there. Until then, the client takes nothing from it.",
	}
	ruleUnreadable = check.Rule{
		ID: "config.file-unreadable", Level: check.Review, Source: Source,
		Requirement: "A client's file can be read, and is within dryfit's limits.",
		Fix:         "Repair or shorten the file. This report knows nothing of its servers and switches.",
	}
	ruleAllLost = check.Rule{
		ID: "config.lost-with-others", Level: check.Review, Source: Source,
		Requirement: "No file or entry has a fault over which the client gives up other servers too.",
		Fix:         "Correct that file or entry first.",
	}
	ruleCannotStart = check.Rule{
		ID: "config.cannot-start", Level: check.Review, Source: Source,
		Requirement: "The program, script, folder and variables without which a server cannot start exist.",
		Fix:         "Install what is missing, or correct the entry.",
	}
	ruleCredential = check.Rule{
		ID: "config.credential-unset", Level: check.Review, Source: Source,
		Requirement: "Each variable in a header or a URL has a value, and a form that the client expands.",
		Fix:         "Set the variable before you start the client.",
	}
	ruleOff = check.Rule{
		ID: "config.turned-off", Level: check.Note, Source: Source,
		Requirement: "A report names the setting that turns a server off.",
		Fix:         "To use the server, change that setting.",
	}
	ruleMoved = check.Rule{
		ID: "config.not-in-use", Level: check.Note, Source: Source,
		Requirement: "A report names the servers that the client loads only in another folder or environment.",
		Fix:         "To use the server, unset that variable, or move the entry to a file that is read.",
	}
	ruleShadowed = check.Rule{
		ID: "config.shadowed", Level: check.Note, Source: Source,
		Requirement: "A report names the entry in force, where several scopes define one key.",
		Fix:         "Make any change in that entry, or give this one another name.",
	}
	ruleApproval = check.Rule{
		ID: "config.awaits-approval", Level: check.Note, Source: Source,
		Requirement: "A report names the servers that wait for the user's trust or approval.",
		Fix:         "Start the client in this folder, and answer its question.",
	}
	ruleLauncher = check.Rule{
		ID: "config.launcher", Level: check.Note, Source: Source,
		Requirement: "The command of a desktop application does not depend on a shell's start-up files.",
		Fix:         "If the server does not appear, write the program's full path.",
	}
	ruleFilter = check.Rule{
		ID: "config.tool-filter", Level: check.Note, Source: Source,
		Requirement: "A report names the filter that hides some of a server's tools.",
		Fix:         "If you miss a tool, change that list.",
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
	return []check.Rule{
		ruleInvalid, ruleUnread, ruleRepeatedKey, ruleEnvFile, ruleComments, ruleRefused, ruleUnreadable, ruleAllLost,
		ruleCannotStart, ruleCredential, ruleOff, ruleMoved, ruleShadowed, ruleApproval, ruleLauncher, ruleFilter,
		ruleNoEffect, ruleSecret,
	}
}

// withFix gives a finding the fix for its own cause, in place of its rule's.
func withFix(finding check.Finding, fix string) check.Finding {
	finding.Fix = check.Line(fix).String()
	return finding
}
