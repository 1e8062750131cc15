package wire

import (
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/safehttp"
)

var (
	everyRevision = mcp.Revisions()
	streamable    = mcp.StreamableHTTP.Revisions()
	withSessions  = mcp.Sessions.Revisions()
	withHandshake = mcp.Handshake.Revisions()
)

// The rules that any MCP exchange over HTTP can break.
var (
	RuleEnvelope = check.Rule{
		ID: "rpc.envelope", Level: check.Fail, Source: "MCP, Base Protocol: Messages", Revisions: everyRevision,
		Requirement: `Every message is one JSON-RPC object with "jsonrpc": "2.0". A response has either a result object or an error with an integer code and a message.`,
		Fix:         "Build messages with an MCP SDK, and leave out members that are not set.",
	}
	RuleID = check.Rule{
		ID: "rpc.id", Level: check.Fail, Source: "MCP, Base Protocol: Responses", Revisions: everyRevision,
		Requirement: "A response carries the id of its request, with the same JSON type.",
		Fix:         "Copy the request's id into the response unchanged.",
	}
	RuleError = check.Rule{
		ID: "rpc.error", Level: check.Fail, Source: "MCP, Lifecycle and Server Features", Revisions: everyRevision,
		Requirement: "The handshake, ping and each declared list succeed.",
		Fix:         "Look in the server's log for the cause. For -32601, implement the method or stop declaring its capability.",
	}
	RuleNoResponse = check.Rule{
		ID: "rpc.no-response", Level: check.Fail, Source: "MCP, Transports: Streamable HTTP", Revisions: streamable,
		Requirement: "The reply to a request holds its response, as JSON or as a message event that ends with a blank line.",
		Fix:         "Write the response before closing the reply, and end each event with a blank line.",
	}
	RulePagination = check.Rule{
		ID: "rpc.pagination", Level: check.Fail, Source: "MCP, Server Utilities: Pagination", Revisions: everyRevision,
		Requirement: "Each page of a list holds its array, and nextCursor is a string that leads on to a new page.",
		Fix:         `Return the entries as an array, and leave nextCursor out on the last page: even "" asks for another page.`,
	}
	RuleLimit = check.Rule{
		ID: "rpc.limit", Level: check.Fail, Source: "dryfit's limits", Revisions: everyRevision,
		Requirement: "A response and what precedes it take at most 16 MiB, and on stdio or HTTP+SSE at most 100,000 lines or events. A list has at most 1,000 pages, 10,000 entries and 32 MiB. A stream is resumed at most 20 times.",
		Fix:         "Check that the list ends, or offer fewer entries on one server.",
	}
)

// The rules that only a full client can see broken.
var (
	ruleContentType = check.Rule{
		ID: "transport.content-type", Level: check.Fail, Source: "MCP, Transports: Streamable HTTP", Revisions: streamable,
		Requirement: "The reply to a request has the Content-Type application/json or text/event-stream, to match its body.",
		Fix:         "Set the Content-Type: clients choose their parser by it.",
	}
	ruleNotificationReply = check.Rule{
		ID: "transport.notification-reply", Level: check.Fail, Source: "MCP, Base Protocol: Notifications; Transports: Streamable HTTP", Revisions: withHandshake,
		Requirement: "A notification gets no response. Over Streamable HTTP it gets status 202 with no body.",
		Fix:         "Send nothing back for a message without an id; over HTTP, answer 202 with an empty body.",
	}
	ruleSessionID = check.Rule{
		ID: "transport.session-id", Level: check.Fail, Source: "MCP, Transports: Session Management", Revisions: withSessions,
		Requirement: "A session id holds only visible ASCII characters.",
		Fix:         "Use a UUID or the like, with no spaces.",
	}
	RuleSessionLost = check.Rule{
		ID: "transport.session-lost", Level: check.Fail, Source: "MCP, Transports: Session Management", Revisions: withSessions,
		Requirement: "A session lasts for the requests that directly follow initialize.",
		Fix:         "Behind a load balancer, route by Mcp-Session-Id, share the session store, or run the server stateless.",
	}
	ruleEndedSession = check.Rule{
		ID: "transport.ended-session", Level: check.Note, Source: "MCP, Transports: Session Management", Revisions: withSessions,
		Requirement: "A request on a session that has ended gets 404, on which a client may start a new one. No measured client loses its tools to a 400.",
		Fix:         "Answer 404 to a session id that the server does not know, and 400 only to a request that has none.",
	}
	ruleRedirect = check.Rule{
		ID: "mcp.redirect", Level: check.Note, Source: "MCP, Transports: Streamable HTTP", Revisions: everyRevision,
		Requirement: "The URL is the endpoint itself. A redirect doubles each request, and not every client follows one.",
		Fix:         "Publish the URL that the redirect leads to, or serve both spellings.",
	}
	ruleGetStream = check.Rule{
		ID: "transport.get-stream", Level: check.Fail, Source: "MCP, Transports: Listening for Messages from the Server", Revisions: withSessions,
		Requirement: "A GET for text/event-stream that succeeds returns an event stream.",
		Fix:         "Answer such a GET with a stream or with 405. Clients take any other success for a broken stream, and reconnect.",
	}
	ruleGetRefused = check.Rule{
		ID: "transport.get-refused", Level: check.Note, Source: "MCP, Transports: Listening for Messages from the Server", Revisions: withSessions,
		Requirement: "A server that offers no stream refuses a GET with 405. Web frameworks send other statuses, and clients go on.",
		Fix:         "Add a GET route that answers 405.",
	}
	ruleGetStalled = check.Rule{
		ID: "transport.get-stalled", Level: check.Note, Source: "MCP, Transports: Listening for Messages from the Server", Revisions: withSessions,
		Requirement: "The head of the reply to a GET comes at once. Some clients wait for it before they go on.",
		Fix:         "Flush the headers as the stream opens and turn off response buffering in any proxy, or answer 405.",
	}
	RuleSSEEndpoint = check.Rule{
		ID: "transport.sse-endpoint", Level: check.Fail, Source: "MCP, Transports: HTTP with SSE", Revisions: mcp.EndpointEvent.Revisions(),
		Requirement: "The stream starts with an endpoint event whose URL is on the same origin and takes messages, and stays open.",
		Fix:         "Send the endpoint as a relative URL, and turn off response buffering in any proxy.",
	}
	ruleStdout = check.Rule{
		ID: "transport.stdout", Level: check.Fail, Source: "MCP, Transports: stdio", Revisions: everyRevision,
		Requirement: "A stdio server writes only MCP messages to stdout, each on one line.",
		Fix:         "Send banners and logs to stderr (console.error, or print with file=sys.stderr), and do not indent messages. --verbose shows the text.",
	}
	RuleExited = check.Rule{
		ID: "transport.exited", Level: check.Fail, Source: "MCP, Lifecycle: Shutdown", Revisions: everyRevision,
		Requirement: "A stdio server runs until its input is closed.",
		Fix:         "Read its stderr with --verbose. An argument or an environment variable is often missing.",
	}
	RuleSilent = check.Rule{
		ID: "transport.silent", Level: check.Fail, Source: "MCP, Transports: stdio", Revisions: everyRevision,
		Requirement: "A stdio server answers each request within the time limit.",
		Fix: "Check that the command serves stdio and not HTTP, reads lines and does not wait for Content-Length framing, and flushes stdout. " +
			"--verbose shows its stderr. If it starts slowly, try --timeout 90s.",
	}
	ruleServerRequest = check.Rule{
		ID: "transport.server-request", Level: check.Fail, Source: "MCP, Transports: Receiving Messages", Revisions: mcp.Discover.Revisions(),
		Requirement: "A server sends no requests of its own.",
		Fix:         "Ask for input with an input_required result, and keep a stream alive with comment lines.",
	}
	ruleUndeclared = check.Rule{
		ID: "transport.undeclared-capability", Level: check.Note, Source: "MCP, Lifecycle: Operation", Revisions: withHandshake,
		Requirement: "A server asks only for what the client has declared. dryfit declares roots and elicitation, and refuses every such request.",
		Fix:         "Check the client's capabilities before asking for roots, sampling or elicitation.",
	}
)

// RecursInEveryReply reports whether a finding is about how a server frames its
// messages, and so is worth naming for one request only.
func RecursInEveryReply(finding check.Finding) bool {
	return IsAboutFraming(finding) || finding.Rule == ruleServerRequest.ID || finding.Rule == ruleUndeclared.ID
}

// IsAboutFraming reports whether a finding is about the transport or the envelope, and
// not about what a server says in them.
func IsAboutFraming(finding check.Finding) bool {
	rules := []check.Rule{
		RuleEnvelope, RuleID, ruleContentType, ruleNotificationReply, ruleSessionID, ruleGetStream, safehttp.RuleEncoding,
	}
	return slices.ContainsFunc(rules, func(rule check.Rule) bool { return rule.ID == finding.Rule })
}

// StatelessRules returns the rules that a [NewStateless] connection can name,
// beside those of package safehttp.
func StatelessRules() []check.Rule {
	return []check.Rule{RuleEnvelope, RuleID, RuleError, RuleNoResponse, RulePagination, RuleLimit}
}

// Rules returns every rule of this package.
func Rules() []check.Rule {
	return append(StatelessRules(), ruleContentType, ruleNotificationReply, ruleSessionID, RuleSessionLost, ruleGetStream,
		ruleGetRefused, ruleGetStalled, RuleSSEEndpoint, ruleStdout, RuleExited, RuleSilent, ruleServerRequest, ruleUndeclared,
		ruleEndedSession, ruleRedirect)
}
