package probe

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// Fixes that fit an MCP server better than those of the shared HTTP rules.
const (
	fixCredentials = "Send a credential with --header-env NAME=VARIABLE, or check a saved tools/list result with --tools FILE."
	fixStatus      = "Nothing in the reply shows why. Look in the log of the server, and of any proxy before it, for this request."
	fixTimeout     = "The server answered earlier requests. Look in its log for this one, and try a longer --timeout."
	fixPath        = "Check the path of the URL. An MCP endpoint usually ends in /mcp, or in /sse on the old transport."
)

var everyRevision = mcp.Revisions()

var (
	ruleCommand = check.Rule{
		ID: "mcp.command", Level: check.Fail, Source: "MCP, Transports: stdio", Revisions: everyRevision,
		Requirement: "The command of a stdio server can be started.",
		Fix:         "Install the program or give its full path. No shell is involved, so put a script after its interpreter: -- node server.js.",
	}
	ruleRevision = check.Rule{
		ID: "mcp.revision", Level: check.Fail, Source: "MCP, Lifecycle: Version Negotiation", Revisions: everyRevision,
		Requirement: "The server agrees to a published revision, from 2024-11-05 to 2026-07-28.",
		Fix:         "Answer initialize with the revision that the client asked for, or else with the newest published one that the server supports.",
	}
	ruleListedRevision = check.Rule{
		ID: "mcp.revision-refused", Level: check.Fail, Source: "MCP 2026-07-28, Versioning", Revisions: everyRevision,
		Requirement: "A server accepts each revision that its server/discover result lists.",
		Fix:         "Make initialize work for that revision, since most clients still start with it. --verbose shows the server's message.",
	}
	ruleNegotiation = check.Rule{
		ID: "mcp.negotiation", Level: check.Fail, Source: "MCP, Lifecycle: Version Negotiation", Revisions: handshakeRevisions,
		Requirement: "A server that lacks the revision that initialize offers answers with one that it has. Clients make one offer, and give up on an error.",
		Fix:         "Answer an unknown protocolVersion with a result that names the server's newest revision. --verbose shows the server's message.",
	}
	ruleDiscoverUnused = check.Rule{
		ID: "mcp.discover-unused", Level: check.Note, Source: "MCP 2026-07-28, Versioning", Revisions: handshakeRevisions,
		Requirement: "A server without 2026-07-28 refuses server/discover as an unknown method, or answers with the revisions that it has.",
		Fix:         "Answer server/discover with JSON-RPC error -32601, so that every new client falls back to initialize.",
	}
	ruleAlwaysNewest = check.Rule{
		ID: "mcp.negotiation-newest", Level: check.Note, Source: "MCP, Lifecycle: Version Negotiation", Revisions: handshakeRevisions,
		Requirement: "A server answers with the revision that was offered, if it has it. A client that gets a newer one than it knows disconnects.",
		Fix:         "Answer with the offered protocolVersion when the server can speak it, rather than with a constant.",
	}
	ruleNoCapabilities = check.Rule{
		ID: "mcp.no-capabilities", Level: check.Review, Source: "MCP, Lifecycle: Capability Negotiation", Revisions: everyRevision,
		Requirement: "A server declares what it offers. Clients ask only for the lists that are declared.",
		Fix:         `Declare each list that the server has, as in "capabilities": {"tools": {}}. With an SDK, register the tools before connecting.`,
	}
	ruleStrayNotification = check.Rule{
		ID: "mcp.stray-notification", Level: check.Note, Source: "MCP, Lifecycle: Operation; Utilities: Progress", Revisions: everyRevision,
		Requirement: "A server sends a notification only if a capability, a progress token or a subscription allows it.",
		Fix:         "Declare the capability, or stop sending the notification.",
	}
	ruleSlowStart = check.Rule{
		ID: "mcp.slow-start", Level: check.Note, Source: "The real clients: see dryfit clients", Revisions: everyRevision,
		Requirement: "A stdio server answers its first request within 5 s of its start, when the first client gives up. Several more do after 30 s.",
		Fix:         "Install the package beforehand rather than through npx or uvx, and put off slow work until a tool is called.",
	}
	ruleOutlivesInput = check.Rule{
		ID: "mcp.outlives-input", Level: check.Note, Source: "MCP, Lifecycle: Shutdown", Revisions: everyRevision,
		Requirement: "A stdio server exits when its input is closed. Otherwise a copy stays behind whenever a client dies.",
		Fix:         "On the end of stdin, stop timers, close connections and exit.",
	}
	ruleCacheScope = check.Rule{
		ID: "mcp.cache-scope", Level: check.Fail, Source: "MCP, Server Utilities: Caching", Revisions: mcp.CacheHints.Revisions(),
		Requirement: "All pages of a list have the same cacheScope.",
		Fix:         "Choose the scope for the whole list, not for each page.",
	}
	ruleNoTemplates = check.Rule{
		ID: "mcp.templates-unsupported", Level: check.Note, Source: "MCP, Server Features: Resources", Revisions: everyRevision,
		Requirement: "A server that declares resources answers resources/templates/list. Many do not, and clients go on.",
		Fix:         "Answer with an empty resourceTemplates array.",
	}
	ruleDiscoverUnanswered = check.Rule{
		ID: "mcp.discover-unanswered", Level: check.Note, Source: "MCP 2026-07-28, Transports: stdio, Backward Compatibility", Revisions: handshakeRevisions,
		Requirement: "An older stdio server refuses server/discover with an error, so that new clients need not wait or restart it.",
		Fix:         "Answer an unknown method with JSON-RPC error -32601, and keep running. --verbose shows its stderr.",
	}
	ruleOldTransport = check.Rule{
		ID: "mcp.old-transport", Level: check.Note, Source: "MCP, Transports: Backwards Compatibility", Revisions: handshakeRevisions,
		Requirement: "A server on HTTP uses Streamable HTTP. HTTP+SSE has been deprecated since 2025-03-26.",
		Fix:         "Offer Streamable HTTP beside the old endpoints.",
	}
	ruleExchange = check.Rule{
		ID: "client.exchange", Level: check.Note, Source: "The real clients: see dryfit clients", Revisions: everyRevision,
		Requirement: "Every client gets through the exchange to the tools. What the protocol allows, or leaves open, can still stop one.",
		Fix:         "Answer as the official SDKs do. --verbose shows each request.",
	}
	ruleSkipped = check.Rule{
		ID: "mcp.skipped", Level: check.Note, Source: "dryfit", Revisions: everyRevision,
		Requirement: "Whatever is left unchecked is listed, with the cause.",
		Fix:         "Remove the cause, and run the check again.",
	}
)

// Skipped returns the finding about a whole target that was not checked.
func Skipped(cause check.Text) check.Finding { return ruleSkipped.At(check.Text{}, "%s", cause) }

// Rules returns every rule that an [Observation] can name.
func Rules() []check.Rule { return slices.Concat(safehttp.Rules(), exchangeRules()) }

func exchangeRules() []check.Rule {
	own := []check.Rule{
		ruleCommand, ruleRevision, ruleListedRevision, ruleNegotiation, ruleAlwaysNewest, ruleDiscoverUnused, ruleDiscoverUnanswered,
		lint.ResultRule, ruleNoCapabilities, ruleCacheScope, ruleNoTemplates, ruleStrayNotification,
		ruleSlowStart, ruleOutlivesInput, ruleOldTransport, ruleExchange, ruleSkipped,
	}
	return slices.Concat(wire.Rules(), own, lint.AppRules())
}
