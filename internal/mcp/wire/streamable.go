package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

const (
	typeJSON   = "application/json"
	typeEvents = "text/event-stream"
)

// HTTPConn is a connection over Streamable HTTP.
type HTTPConn struct {
	Conn
	http     *safehttp.Client
	endpoint *url.URL
	// session is the id that requests carry.
	session string
	// repeatsSession means that the reply to the notification carried that id too.
	repeatsSession bool
	last           safehttp.Head
}

// NewHTTP returns a connection that behaves as a full client does.
func NewHTTP(client *safehttp.Client, endpoint *url.URL, info ClientInfo) *HTTPConn {
	h := &HTTPConn{http: client, endpoint: endpoint}
	h.Conn = newConn(h, inBody, info)
	return h
}

// NewStateless returns a connection that sends its requests and nothing else: it
// joins no session, answers no ping and resumes no stream.
func NewStateless(client *safehttp.Client, endpoint *url.URL, info ClientInfo) *HTTPConn {
	h := NewHTTP(client, endpoint, info)
	h.stateless = true
	return h
}

// LastReply returns the head of the reply to the latest request.
func (h *HTTPConn) LastReply() safehttp.Head { return h.last }

// HasSession reports whether the server issued a session id with its handshake.
func (h *HTTPConn) HasSession() bool { return h.session != "" }

// Fork returns a connection in the same session, which can be used at the same
// time as h and needs no closing. Each fork needs a number of its own, from 1.
// Its requests go through client. Fork while h is idle.
func (h *HTTPConn) Fork(number int, client *safehttp.Client) *HTTPConn {
	fork := NewHTTP(client, h.endpoint, h.client)
	fork.revision, fork.session, fork.shared, fork.Log = h.revision, h.session, h.shared, h.Log
	fork.modern, fork.repeatsSession = h.modern, h.repeatsSession
	fork.NumberFrom(h.lastID + int64(number)*idsPerFork)
	return fork
}

// idsPerFork leaves room for every page of a list.
const idsPerFork = 2 * MaxPages

// NumberFrom makes the ids of later requests follow this one. Requests that are
// under way together need different ids, since some servers route replies by id alone.
func (h *HTTPConn) NumberFrom(id int64) { h.lastID = id }

func (h *HTTPConn) request(verb, accept string) safehttp.Request {
	return safehttp.Request{
		Method: verb, URL: h.endpoint, Accept: accept, ProtocolVersion: h.revision, SessionID: h.session,
	}
}

func (h *HTTPConn) post(req request) safehttp.Request {
	out := h.request(http.MethodPost, typeJSON+", "+typeEvents)
	out.Body, out.Optional = req.encode(), req.Method == methodDiscover
	if h.modern {
		out.MCPMethod = string(req.Method)
	}
	hello, _ := req.Params.(initializeParams)
	if hello.offer.StreamFirst {
		out.Accept = typeEvents + ", " + typeJSON
	}
	if hello.offer.VersionHeader {
		out.ProtocolVersion = hello.Revision
	}
	return asCall(req, out)
}

// do sends a request that follows the handshake a second time, without the revision's
// header, if it gets 400. Some clients send no such header.
func (h *HTTPConn) do(ctx context.Context, req request, read func(*safehttp.Response) error) (safehttp.Head, error) {
	out := h.post(req)
	head, err := h.http.Do(ctx, out, read)
	isRepeatable := req.Method == methodInitialized || strings.HasSuffix(string(req.Method), "/list")
	if head.Status != http.StatusBadRequest || !isRepeatable || h.stateless || h.modern {
		return head, err
	}
	out.ProtocolVersion = ""
	bare, bareErr := h.http.Do(ctx, out, read)
	if bare.Status/100 != 2 {
		return head, err
	}
	finding := safehttp.RuleStatus.At(req.Method.subject(), "HTTP 400, and success only without the MCP-Protocol-Version header")
	finding.Fix = "Accept that header with the revision that initialize agreed on."
	h.observe("refuses.version-header", finding)
	return bare, bareErr
}

func (h *HTTPConn) call(ctx context.Context, req request) (response jsondoc.Value, err error) {
	if req.Method == methodInitialize || req.Method == methodDiscover {
		h.session = ""
	}
	events := new(eventReader)
	h.last, err = h.do(ctx, req, func(resp *safehttp.Response) (err error) {
		h.noteSession(resp.SessionID, req.Method == methodInitialize)
		h.noteHead(resp.Head)
		*events = eventReader{}
		response, err = h.readReply(ctx, req, resp, events)
		return err
	})
	h.noteSession(h.last.SessionID, false)
	h.status = h.last.Status
	if errors.Is(err, errResumable) {
		return h.resume(ctx, req, events)
	}
	return response, h.explain(err, h.last)
}

// explain looks in a refusal for a JSON-RPC error, which says more than a status.
func (h *HTTPConn) explain(err error, head safehttp.Head) error {
	refused, ok := errors.AsType[*safehttp.Fault](err)
	if !ok {
		return err
	}
	if head.Status >= http.StatusBadRequest {
		h.noteHead(head)
	}
	explained := NewFault(refusalTrait(refused, head), refused.Finding)
	explained.Status, explained.Said = head.Status, string(refused.Excerpt)
	if body, _ := jsondoc.Parse(refused.Excerpt); body.Get("jsonrpc").Exists() && body.Get("error").Kind() == jsondoc.Object {
		failed := errorFault(body.Get("error"), head.Status)
		explained.Trait = failed.Trait
		if refused.Breaks(safehttp.RuleStatus) {
			explained = failed
		}
	}
	// A route that is missing gives 404 too. Every server has those of its tools and of ping.
	isRouted := h.step == StepTools || h.step == StepPing || h.step == methodCall.step()
	blamesSession := isRouted || strings.Contains(strings.ToLower(explained.Said), "session")
	if head.Status == http.StatusNotFound && h.session != "" && blamesSession && !explained.HasCode(CodeMethodNotFound) {
		explained.Trait = "" // whether a client's requests meet the same 404 depends on how they are routed
		explained.Finding = RuleSessionLost.At(nowhere, "HTTP 404: the server does not know the session that it has just issued")
	}
	return explained
}

func (h *HTTPConn) readReply(ctx context.Context, req request, resp *safehttp.Response, events *eventReader) (jsondoc.Value, error) {
	if resp.Status == http.StatusAccepted || resp.Status == http.StatusNoContent {
		return jsondoc.Value{}, NewFault(fmt.Sprintf("status.%d", resp.Status), RuleNoResponse.At(nowhere,
			"HTTP %d: the request got no response, as if it were a notification", resp.Status))
	}
	if resp.MediaType == typeEvents {
		h.noteLabels(req, resp, typeEvents)
		events.reset(resp)
		response, err := h.readEvents(ctx, req, events)
		if response.Exists() && !h.stateless {
			resp.Linger()
			h.readRest(events)
		}
		return response, err
	}
	body, err := io.ReadAll(resp)
	if err != nil {
		return jsondoc.Value{}, err
	}
	if LooksLikeEvents(body) {
		h.noteLabels(req, resp, typeEvents)
		events.reset(bytes.NewReader(body))
		return h.readEvents(ctx, req, events)
	}
	return h.readJSON(ctx, req, resp, body)
}

func (h *HTTPConn) readJSON(ctx context.Context, req request, resp *safehttp.Response, body []byte) (jsondoc.Value, error) {
	h.way = inBody
	// A client looks at the label first, and at the body only if it takes that.
	unusable := func(trait string, finding check.Finding) (jsondoc.Value, error) {
		if resp.MediaType != typeJSON {
			trait = typeTrait(resp.ContentType, typeJSON)
		}
		failed := NewFault(trait, finding)
		failed.Status = resp.Status
		return jsondoc.Value{}, failed
	}
	message, err := resp.ParseJSON(body)
	refused, _ := errors.AsType[*safehttp.Fault](err)
	switch {
	case refused != nil && json.Valid(body): // it is not UTF-8 or is too deep, which some clients take
		return unusable("", refused.Finding)
	case refused != nil:
		return unusable("json.invalid", refused.Finding)
	case message.Kind() != jsondoc.Array && !looksLikeMessage(message):
		return unusable("json.foreign", RuleEnvelope.At(nowhere, "the reply is JSON, but not JSON-RPC, so the URL may not be an MCP endpoint"))
	case bytes.HasPrefix(body, []byte(byteOrderMark)):
		h.note("json.bom")
	}
	h.noteLabels(req, resp, typeJSON)
	response, err := h.receive(ctx, req, message)
	if err == nil && !response.Exists() {
		err = fault(RuleNoResponse.At(nowhere, "the JSON reply is not a response"))
	}
	return response, err
}

// looksLikeMessage tells a message, even a faulty one, from other JSON, such as
// a line of a structured log.
func looksLikeMessage(value jsondoc.Value) bool {
	if value.Kind() == jsondoc.Array {
		for _, first := range value.Items() {
			return first.Get("jsonrpc").Exists()
		}
	}
	if value.Get("jsonrpc").Exists() {
		return true
	}
	return value.Get("id").Exists() && (value.Get("result").Exists() || value.Get("error").Exists())
}

// readEvents stops at the response, without waiting for the stream to close.
func (h *HTTPConn) readEvents(ctx context.Context, req request, events *eventReader) (jsondoc.Value, error) {
	h.way = inEvent
	for {
		e, err := events.next()
		if err != nil {
			return jsondoc.Value{}, h.streamEnded(err, events)
		}
		if e.kind == "endpoint" && !h.stateless && (req.Method == methodDiscover || req.Method == methodInitialize) {
			finding := RuleNoResponse.At(nowhere, "the reply is the stream of the old HTTP+SSE transport")
			return jsondoc.Value{}, &Fault{Oddity: Oddity{Finding: finding}, OldTransport: true}
		}
		response, err := h.messageOf(req, e)
		if response.Exists() {
			response, err = h.receive(ctx, req, response)
		}
		if err != nil || response.Exists() {
			return response, err
		}
	}
}

// readRest looks at the event that follows a response, since clients go on reading.
func (h *HTTPConn) readRest(events *eventReader) {
	e, err := events.next()
	if err != nil || e.kind != "message" {
		return
	}
	switch message, isMessage := parseMessage(e.data); {
	case !isMessage:
		h.note("event.stray-after")
	case !message.Get("method").Exists():
		h.note("event.second-response")
	}
}

// messageOf returns the message that an event holds, if any.
func (c *Conn) messageOf(req request, e event) (none jsondoc.Value, err error) {
	for _, trait := range e.odd {
		c.note(c.way + trait)
	}
	message, err := jsondoc.Parse(e.data)
	switch {
	case e.kind != "message" && !c.stateless && looksLikeMessage(message) && isOurs(message, req.ID):
		c.observe(c.way+"named-response", RuleEnvelope.At(req.Method.subject(), `the event that holds a response is not named "message"`))
		return message, nil
	case e.kind != "message":
		c.note(c.way + "named")
		return none, nil
	case err == nil && (c.stateless || looksLikeMessage(message)):
		return message, nil
	case err == nil:
		c.observe(c.way+"stray", RuleEnvelope.At(req.Method.subject(), "the data of a message event is JSON, but not JSON-RPC"))
		return none, nil
	}
	finding := RuleEnvelope.At(req.Method.subject(), "the data of a message event is not usable JSON: %s", err)
	if c.stateless || bytes.Contains(e.data, []byte(`"jsonrpc"`)) { // it was meant as the response
		return none, fault(finding)
	}
	c.observe(c.way+"stray", finding)
	return none, nil
}

func (h *HTTPConn) streamEnded(err error, events *eventReader) error {
	broke, _ := errors.AsType[*safehttp.Fault](err)
	ended, wasReset := errors.Is(err, io.EOF), broke != nil && broke.Breaks(safehttp.RuleReset)
	switch {
	case ended && events.unfinished:
		return NewFault("event.no-response", RuleNoResponse.At(nowhere, "the stream ended inside an event: without a blank line after it, clients drop it"))
	case (ended || wasReset) && h.canResume(events):
		return errResumable
	case ended:
		return NewFault("event.no-response", RuleNoResponse.At(nowhere, "the event stream ended without a response"))
	}
	return err
}

func (h *HTTPConn) send(ctx context.Context, req request) error {
	head, err := h.do(ctx, req, func(resp *safehttp.Response) error {
		if req.answer != "" {
			return nil
		}
		h.noteSession(resp.SessionID, false)
		h.repeatsSession = resp.SessionID == h.session
		h.noteHead(resp.Head)
		switch trait := ackTrait(resp, resp.Excerpt()); {
		case resp.Status != http.StatusAccepted:
			h.observe(trait, ruleNotificationReply.At(req.Method.subject(), "HTTP %d, where a notification must get 202", resp.Status))
		case trait != "":
			h.observe(trait, ruleNotificationReply.At(req.Method.subject(), "the 202 reply has a body"))
		}
		return nil
	})
	h.status = head.Status
	return h.explain(err, head)
}
