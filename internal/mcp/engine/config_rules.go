package engine

import (
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/config"
)

// The rules on a configuration that take its servers' answers to judge.
var (
	ruleWrongTransport = check.Rule{
		ID: "config.transport", Level: check.Fail, Source: config.Source,
		Requirement: "The server speaks the transport that its entry names, unless the client falls back to the other.",
		Fix:         `Correct the entry's "type", or use the server's other endpoint. Qwen Code needs "httpUrl" for Streamable HTTP.`,
	}
	ruleHeadersUnsent = check.Rule{
		ID: "config.headers-unsent", Level: check.Note, Source: config.Source,
		Requirement: "A refusal for lack of credentials says whether the entry has headers, which dryfit never sends.",
		Fix:         "Check the server with a credential of your own, or check its saved tool list.",
	}
	ruleSurroundings = check.Rule{
		ID: "config.environment", Level: check.Note, Source: config.Source,
		Requirement: "A stdio server needs no variable and no working folder that its client does not give it.",
		Fix:         "Put all that the server needs in its entry. --verbose shows what it said as it died.",
	}
	ruleSharedName = check.Rule{
		ID: "config.shared-tool-name", Level: check.Note, Source: config.Source,
		Requirement: "The tools of servers that are used together have different names.",
		Fix:         "Turn one of the two tools off in the client, or remove a server that is listed twice.",
	}
	ruleToolCount = check.Rule{
		ID: "config.tool-count", Level: check.Note, Source: config.Source,
		Requirement: "All servers of a configuration together stay within a client's limit on tools.",
		Fix:         "Turn off the servers or the tools that you do not need.",
	}
)

func configRules() []check.Rule {
	return append(config.Rules(), ruleWrongTransport, ruleHeadersUnsent, ruleSurroundings, ruleSharedName, ruleToolCount)
}
