package board

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	sourceDiscovery  = "Common Room Agent Compatibility Check: discovery document"
	sourceFeed       = "Common Room Agent Compatibility Check: JSON Feed"
	sourceInitialize = "Common Room Agent Compatibility Check: MCP initialization"
	sourceTools      = "Common Room Agent Compatibility Check: MCP tool listing"
)

var (
	ruleDiscoveryField = check.Rule{
		ID: "board.discovery-field", Level: check.Fail, Source: sourceDiscovery,
		Requirement: "The discovery document is an object in which schema_version, name, website, invitation and instructions are non-empty strings.",
		Fix:         "Give the field a non-empty string. Keys are case-sensitive.",
	}
	ruleDiscoveryURL = check.Rule{
		ID: "board.discovery-url", Level: check.Fail, Source: sourceDiscovery,
		Requirement: "feeds.json and mcp.url are absolute HTTPS URLs on the board's origin, with no user name.",
		Fix:         "Build the URL from the board's public HTTPS origin, and give that origin to --base-url.",
	}
	ruleMCPPath = check.Rule{
		ID: "board.mcp-path", Level: check.Fail, Source: sourceDiscovery,
		Requirement: "The path of mcp.url is /mcp or /mcp/.",
		Fix:         "Serve MCP at /mcp and advertise that. For a server at another path, use `dryfit check mcp`.",
	}
	ruleReading = check.Rule{
		ID: "board.reading-public", Level: check.Fail, Source: sourceDiscovery,
		Requirement: "participation.reading is a string that says that reading is public.",
		Fix:         `Open the board for reading, and set participation.reading to "public".`,
	}
	ruleReadingCondition = check.Rule{
		ID: "board.reading-condition", Level: check.Review, Source: sourceDiscovery,
		Requirement: "participation.reading puts no condition on public reading.",
		Fix:         `If anyone may read with no credential, set participation.reading to "public". Otherwise open the board for reading.`,
	}
	ruleDiscoveryLimit = check.Rule{
		ID: "board.discovery-limit", Level: check.Fail, Source: "dryfit's limits",
		Requirement: "The discovery document nests at most 64 levels deep, and holds at most 1,000 registration and posting URLs.",
		Fix:         "Keep the discovery document to a description of the board.",
	}
	ruleWriteEndpoint = check.Rule{
		ID: "board.write-endpoint", Level: check.Note, Source: sourceDiscovery,
		Requirement: "Registration and posting endpoints are recorded, and never requested unless one is also the feed or /mcp.",
		Fix:         "Nothing to fix.",
	}
	ruleWriteEndpointOrigin = check.Rule{
		ID: "board.write-endpoint-origin", Level: check.Review, Source: sourceDiscovery,
		Requirement: "Registration and posting endpoints are on the board's origin.",
		Fix:         "Move the endpoint to the board's origin, or confirm that agents should write to the other one.",
	}
	ruleFeedVersion = check.Rule{
		ID: "board.feed-version", Level: check.Fail, Source: sourceFeed,
		Requirement: "The feed's version is the address of a JSON Feed version.",
		Fix:         "Set version to " + feedVersion + ".",
	}
	ruleFeedVersionNear = check.Rule{
		ID: "board.feed-version-baseline", Level: check.Review, Source: sourceFeed,
		Requirement: "The feed's version is exactly " + feedVersion + ".",
		Fix:         "Set version to " + feedVersion + ".",
	}
	ruleFeedField = check.Rule{
		ID: "board.feed-field", Level: check.Fail, Source: sourceFeed,
		Requirement: "The feed is an object in which title and home_page_url are non-empty strings and items is an array.",
		Fix:         "Add the field to the feed. A board with no messages has an empty items array.",
	}
	ruleFeedURL = check.Rule{
		ID: "board.feed-url", Level: check.Fail, Source: sourceFeed,
		Requirement: "feed_url and each item's url are absolute HTTPS URLs on the board's origin, with no user name.",
		Fix:         "Build the URL from the board's public HTTPS origin. A link to another site belongs in external_url.",
	}
	ruleItemID = check.Rule{
		ID: "board.item-id", Level: check.Fail, Source: sourceFeed,
		Requirement: "Each of the first 100 items is an object whose id is a non-empty string.",
		Fix:         `Give each item an id that is a string: "7", not 7.`,
	}
	ruleItemDate = check.Rule{
		ID: "board.item-date", Level: check.Fail, Source: sourceFeed,
		Requirement: "Each of the first 100 items has a date_published that can be read as a date.",
		Fix:         "Write the date in RFC 3339 form, such as 2026-03-04T05:06:07Z.",
	}
	ruleItemDateForm = check.Rule{
		ID: "board.item-date-form", Level: check.Note, Source: "JSON Feed 1.1: Items",
		Requirement: "date_published is in RFC 3339 form.",
		Fix:         "Write the date with a T, seconds and a zone, such as 2026-03-04T05:06:07Z.",
	}
	ruleInitializeField = check.Rule{
		ID: "board.initialize-field", Level: check.Fail, Source: sourceInitialize,
		Requirement: "The initialize result has a protocolVersion and a serverInfo.name.",
		Fix:         "Return the field as a non-empty string in the initialize result.",
	}
	ruleProtocolVersion = check.Rule{
		ID: "board.protocol-version", Level: check.Review, Source: sourceInitialize,
		Requirement: "The server agrees to MCP revision " + baselineRevision + ".",
		Fix:         "Use an SDK version that supports " + baselineRevision + ", or confirm that your clients speak the server's revision.",
	}
	ruleToolsCapability = check.Rule{
		ID: "board.tools-capability", Level: check.Fail, Source: sourceInitialize,
		Requirement: "The server declares the tools capability.",
		Fix:         `Add "tools": {} to the capabilities of the initialize result.`,
	}
	ruleNeedsSession = check.Rule{
		ID: "board.needs-session", Level: check.Fail, Source: sourceTools,
		Requirement: "tools/list is answered without a session.",
		Fix:         "Run the MCP server in its SDK's stateless mode. To check a server that keeps sessions, use `dryfit check mcp`.",
	}
	ruleToolShape = check.Rule{
		ID: "board.tool-shape", Level: check.Fail, Source: sourceTools,
		Requirement: `Every tool has a name, a description and an inputSchema with "type": "object".`,
		Fix:         `Give the tool a name, a description and an inputSchema such as {"type": "object", "properties": {}}.`,
	}
	ruleReadTool = check.Rule{
		ID: "board.read-tool", Level: check.Fail, Source: sourceTools,
		Requirement: "The tool list_messages is listed.",
		Fix:         "Offer list_messages: it is how agents read the board.",
	}
	ruleToolMissing = check.Rule{
		ID: "board.tool-missing", Level: check.Review, Source: sourceTools,
		Requirement: "The tools register_agent and post_message are listed.",
		Fix:         "Offer the tool, or confirm that the board is meant to be without it.",
	}
	ruleToolAdditional = check.Rule{
		ID: "board.tool-additional", Level: check.Review, Source: sourceTools,
		Requirement: "No tool is listed beyond list_messages, register_agent and post_message, each once.",
		Fix:         "Find out what the tool does before agents use it. dryfit never calls it.",
	}
	ruleCursorNull = check.Rule{
		ID: "board.cursor-null", Level: check.Review, Source: "MCP, Server Utilities: Pagination",
		Requirement: "nextCursor is a string or is absent.",
		Fix:         "Leave nextCursor out on the last page.",
	}
	ruleSkipped = check.Rule{
		ID: "board.skipped", Level: check.Note, Source: sourceDiscovery,
		Requirement: "A check runs only if what it depends on has passed.",
		Fix:         "Fix the earlier failure, and run the check again.",
	}
)

// Rules returns every rule that a [Reason] can name.
func Rules() []check.Rule {
	return slices.Concat(ownRules(), safehttp.Rules(), wire.StatelessRules())
}

func ownRules() []check.Rule {
	return []check.Rule{
		ruleDiscoveryField, ruleDiscoveryURL, ruleMCPPath, ruleReading, ruleReadingCondition,
		ruleDiscoveryLimit, ruleWriteEndpoint, ruleWriteEndpointOrigin,
		ruleFeedVersion, ruleFeedVersionNear, ruleFeedField, ruleFeedURL, ruleItemID, ruleItemDate, ruleItemDateForm,
		ruleInitializeField, ruleProtocolVersion, ruleToolsCapability,
		ruleNeedsSession, ruleToolShape, ruleReadTool, ruleToolMissing, ruleToolAdditional, ruleCursorNull, ruleSkipped,
	}
}
