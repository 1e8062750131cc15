package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// Oddity is one departure from an ordinary exchange.
type Oddity struct {
	// Trait names it in the clients' exchange table. Without one, no client's reaction is known.
	Trait string
	// Step is the part of the exchange at which it showed.
	Step string
	// Finding is zero if the oddity breaks no rule.
	Finding check.Finding
}

// The steps of an exchange.
const (
	StepStart       = "start"
	StepEndpoint    = "endpoint"
	StepDiscover    = "discover"
	StepInitialize  = "initialize"
	StepInitialized = "initialized"
	StepTools       = "tools"
	StepPing        = "ping"
	StepGet         = "get"
	StepPost        = "post"
	StepEnd         = "end"
)

// step is the last word of a method, or for a list the one before it.
func (m method) step() string {
	name := strings.TrimSuffix(string(m), "/list")
	return strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
}

// StepName returns the request of a step, as a finding's subject names it.
func StepName(step string) string {
	for _, m := range []method{
		methodDiscover, methodInitialize, methodInitialized, methodPing, http.MethodGet,
		Tools.method, Prompts.method, Resources.method, Templates.method,
	} {
		if m.step() == step {
			return string(m)
		}
	}
	return ""
}

// The ways in which a message arrives. Clients treat a bad one differently in each, so the
// way starts the name of its trait.
const (
	inBody      = "json."
	inEvent     = "event."
	inOldStream = "old."
	inLine      = "line."
)

// TakeOddities returns what was gathered since the last call.
func (c *Conn) TakeOddities() []Oddity {
	oddities := c.oddities
	c.oddities = nil
	return oddities
}

// TakeFindings is [Conn.TakeOddities] for a caller that judges no client.
func (c *Conn) TakeFindings() []check.Finding {
	var findings []check.Finding
	for _, oddity := range c.TakeOddities() {
		isRepeat := func(f check.Finding) bool {
			return f.Rule == oddity.Finding.Rule && f.Message == oddity.Finding.Message
		}
		if oddity.Finding.Rule != "" && !slices.ContainsFunc(findings, isRepeat) {
			findings = append(findings, oddity.Finding)
		}
	}
	return findings
}

// observe records a fault that does not stop the exchange, once for each step. No message
// holds text of the server, so there are few that differ.
func (c *Conn) observe(trait string, finding check.Finding) {
	if oddity := (Oddity{trait, c.step, finding}); !slices.Contains(c.oddities, oddity) {
		c.oddities = append(c.oddities, oddity)
	}
}

// note records what is legal, and yet may trouble a client.
func (c *Conn) note(trait string) {
	if trait != "" {
		c.observe(trait, check.Finding{})
	}
}

// Slowness returns the trait of a wait, or "" for a short one. The spans lie between the
// time limits that clients have.
func Slowness(wait time.Duration) string {
	for _, seconds := range []time.Duration{120, 60, 30, 10, 5} {
		if wait > seconds*time.Second {
			return fmt.Sprintf("over-%ds", seconds)
		}
	}
	return ""
}

// noteHead records what is odd about the head of a reply that succeeded.
func (c *Conn) noteHead(head safehttp.Head) {
	if head.Redirected && !c.stateless {
		c.observe("redirect.slash", ruleRedirect.At(nowhere,
			"requests are redirected to the same path with or without a trailing slash"))
	}
	if c.step != StepDiscover { // the first reply shows the server's start, which the caller judges
		c.note(Slowness(head.Wait))
	}
}

// noteLabels records what is odd about the way in which a body that could be read was labelled.
func (h *HTTPConn) noteLabels(req request, resp *safehttp.Response, wanted string) {
	if h.stateless { // the board's contract does not ask
		return
	}
	switch resp.Encoding {
	case "deflate":
		h.observe("encoding.deflate", safehttp.RuleEncoding.At(req.Method.subject(),
			"the body's encoding is deflate, which the request did not accept"))
	case "x-gzip":
		h.note("encoding.x-gzip")
	case "none", "utf-8":
		h.note("encoding.none")
	}
	if resp.Status != http.StatusOK {
		h.note("status.2xx")
	}
	if trait := typeTrait(resp.ContentType, wanted); resp.MediaType == wanted {
		h.note(trait)
	} else {
		h.observe(trait, ruleContentType.At(req.Method.subject(), "the Content-Type is wrong: %s",
			map[string]string{
				typeJSON:   "a JSON reply is not labelled application/json",
				typeEvents: "an event stream is not labelled text/event-stream",
			}[wanted]))
	}
}

// typeTrait sorts a Content-Type by the comparisons that clients make of it.
func typeTrait(label, wanted string) string {
	written, _, _ := strings.Cut(label, ";")
	written = strings.TrimSpace(written)
	switch {
	case strings.HasPrefix(label, wanted) && strings.Contains(label, ","):
		return "type.repeated"
	case written == wanted:
		return ""
	case strings.EqualFold(written, wanted) && wanted == typeEvents:
		return "event.type-case"
	case strings.EqualFold(written, wanted):
		return "type.case"
	case strings.HasPrefix(written, wanted):
		return "type.longer"
	case written == typeJSON:
		return "json.invalid" // a stream, which clients will parse as JSON
	case strings.Contains(strings.ToLower(label), typeJSON), strings.Contains(strings.ToLower(label), typeEvents):
		return "type.confusing"
	}
	return "type.other"
}

// refusalTrait names a failure that package safehttp reports, or returns "".
func refusalTrait(refused *safehttp.Fault, head safehttp.Head) string {
	keepsPOST := head.Status == http.StatusTemporaryRedirect || head.Status == http.StatusPermanentRedirect
	switch {
	case refused.Breaks(safehttp.RuleTimeout):
		return "silent"
	case refused.Breaks(safehttp.RuleReset):
		return "reset"
	case refused.Breaks(safehttp.RuleEncoding) && head.Encoding == "gzip":
		return "encoding.broken"
	case refused.Breaks(safehttp.RuleEncoding) && (head.Encoding == "br" || head.Encoding == "zstd"):
		return "encoding." + head.Encoding
	case refused.Breaks(safehttp.RuleRedirectOrigin) && keepsPOST:
		return "redirect.origin"
	case refused.Breaks(safehttp.RuleRedirectRefused) && keepsPOST:
		return "redirect.path"
	case refused.Breaks(safehttp.RuleRedirectRefused, safehttp.RuleRedirectOrigin, safehttp.RuleRedirectInsecure) && !keepsPOST:
		return "redirect.to-get"
	}
	return statusTrait(head.Status)
}

// statusTrait keeps apart the failing statuses that some client tells apart.
func statusTrait(status int) string {
	switch {
	case slices.Contains([]int{400, 401, 403, 404, 405, 429}, status):
		return fmt.Sprintf("status.%d", status)
	case status >= http.StatusBadRequest:
		return fmt.Sprintf("status.%dxx", status/100)
	}
	return ""
}

// errorTrait keeps apart the JSON-RPC errors that some client tells apart.
func errorTrait(rpcError jsondoc.Value, status int) string {
	code, _ := rpcError.Get("code").Int()
	supported := rpcError.Get("data", "supported")
	kind := map[int64]string{
		CodeMethodNotFound: "error.not-found", CodeUnsupportedVersion: "error.version",
		CodeHeaderMismatch: "error.modern", CodeMissingCapability: "error.modern",
	}[code]
	switch {
	case code != CodeUnsupportedVersion || supported.Len() == 0:
	case !listsModern(supported) && slices.ContainsFunc(mcp.Handshake.Revisions(), supported.Lists):
		kind = "error.version-older"
	default:
		kind = "error.version-other"
	}
	if prefix := statusTrait(status); prefix != "" {
		return prefix + "+" + cmp.Or(kind, "error")
	}
	return cmp.Or(kind, "error")
}

// listsModern reports whether a list names 2026-07-28 or any later date, published or not.
func listsModern(revisions jsondoc.Value) bool {
	for _, revision := range revisions.Items() {
		if revision.Str() >= mcp.V20260728 {
			return true
		}
	}
	return false
}

// ackTrait names a successful reply to a notification, or returns "" for a bare 202.
func ackTrait(resp *safehttp.Response, body []byte) string {
	message, _ := jsondoc.Parse(body)
	isAnswer := message.Get("result").Exists() && !isUnaddressed(message)
	switch {
	case resp.Status == http.StatusAccepted && len(body) == 0:
		return ""
	case resp.Status == http.StatusAccepted:
		return "ack.202-body"
	case resp.Status == http.StatusNoContent:
		return "ack.204"
	case resp.MediaType == typeEvents:
		return "ack.stream"
	case resp.MediaType != typeJSON && len(body) == 0:
		return "ack.empty"
	case resp.MediaType != typeJSON:
		return "ack.text"
	case len(body) == 0:
		return "ack.empty-json"
	case message.Get("jsonrpc").Str() == "2.0" && (isAnswer || isError(message.Get("error")) || message.Get("method").Exists()):
		return "ack.message"
	}
	return "ack.json"
}

// isError reports whether a value is a well-formed JSON-RPC error.
func isError(rpcError jsondoc.Value) bool {
	_, hasCode := rpcError.Get("code").Int()
	return hasCode && rpcError.Get("message").Kind() == jsondoc.String
}
