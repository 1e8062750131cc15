package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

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
	last    safehttp.Head
}

// NewHTTP returns a connection that behaves as a full client does.
func NewHTTP(client *safehttp.Client, endpoint *url.URL, info ClientInfo) *HTTPConn {
	h := &HTTPConn{http: client, endpoint: endpoint}
	h.Conn = newConn(h, info)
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

// Redirected reports whether any request was answered through a redirect.
func (h *HTTPConn) Redirected() bool {
	h.shared.mu.Lock()
	defer h.shared.mu.Unlock()
	return h.shared.redirected
}

// HasSession reports whether the server issued a session id with its handshake.
func (h *HTTPConn) HasSession() bool { return h.session != "" }

// Fork returns a connection in the same session, which can be used at the same
// time as h and needs no closing. Each fork needs a number of its own, from 1.
// Its requests go through client. Fork while h is idle.
func (h *HTTPConn) Fork(number int, client *safehttp.Client) *HTTPConn {
	fork := NewHTTP(client, h.endpoint, h.client)
	fork.revision, fork.session, fork.shared, fork.Log = h.revision, h.session, h.shared, h.Log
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
	if h.isModern() {
		out.MCPMethod = string(req.Method)
	}
	return asCall(req, out)
}

func (h *HTTPConn) call(ctx context.Context, req request) (response jsondoc.Value, err error) {
	if req.Method == methodInitialize || req.Method == methodDiscover {
		h.session = ""
	}
	out, events := h.post(req), new(eventReader)
	h.last, err = h.http.Do(ctx, out, func(resp *safehttp.Response) (err error) {
		h.noteSession(resp.SessionID, req.Method == methodInitialize)
		*events = eventReader{}
		response, err = h.readReply(ctx, req, resp, events)
		return err
	})
	h.noteSession(h.last.SessionID, false)
	h.status = h.last.Status
	if h.last.Redirected && err == nil {
		h.shared.mu.Lock()
		h.shared.redirected = true
		h.shared.mu.Unlock()
	}
	if errors.Is(err, errResumable) {
		return h.resume(ctx, req, events)
	}
	return response, h.explain(err, out, h.last.Status)
}

// explain looks in a refusal for a JSON-RPC error, which says more than a status.
func (h *HTTPConn) explain(err error, sent safehttp.Request, status int) error {
	refused, ok := errors.AsType[*safehttp.Fault](err)
	if !ok {
		return err
	}
	explained := &Fault{Finding: refused.Finding, Status: status, Said: string(refused.Excerpt)}
	if !refused.Breaks(safehttp.RuleStatus) {
		return explained
	}
	body, err := jsondoc.Parse(refused.Excerpt)
	if err == nil && body.Get("jsonrpc").Exists() && body.Get("error").Kind() == jsondoc.Object {
		explained = errorFault(body.Get("error"), status)
	}
	if status == http.StatusNotFound && sent.SessionID != "" && !explained.HasCode(CodeMethodNotFound) {
		explained.Finding = RuleSessionLost.At(nowhere, "HTTP 404: the server does not know the session that it has just issued")
	}
	return explained
}

func (h *HTTPConn) readReply(ctx context.Context, req request, resp *safehttp.Response, events *eventReader) (jsondoc.Value, error) {
	if resp.Status == http.StatusAccepted || resp.Status == http.StatusNoContent {
		return jsondoc.Value{}, fault(RuleNoResponse.At(nowhere,
			"HTTP %d: the request got no response, as if it were a notification", resp.Status))
	}
	if resp.MediaType == typeEvents {
		events.reset(resp)
		return h.readEvents(ctx, req, events)
	}
	body, err := io.ReadAll(resp)
	if err != nil {
		return jsondoc.Value{}, err
	}
	if LooksLikeEvents(body) {
		h.wrongContentType(req, check.Textf("an event stream is not labelled text/event-stream"))
		events.reset(bytes.NewReader(body))
		return h.readEvents(ctx, req, events)
	}
	message, err := resp.ParseJSON(body)
	if err != nil {
		return jsondoc.Value{}, err
	}
	if message.Kind() != jsondoc.Array && !looksLikeMessage(message) {
		return jsondoc.Value{}, fault(RuleEnvelope.At(nowhere, "the reply is JSON, but not JSON-RPC, so the URL may not be an MCP endpoint"))
	}
	if resp.MediaType != typeJSON {
		h.wrongContentType(req, check.Textf("a JSON reply is not labelled application/json"))
	}
	response, err := h.receive(ctx, req, message)
	if err == nil && !response.Exists() {
		err = fault(RuleNoResponse.At(nowhere, "the JSON reply is not a response"))
	}
	return response, err
}

// wrongContentType is silent for the board check, whose contract does not ask.
func (h *HTTPConn) wrongContentType(req request, what check.Text) {
	if !h.stateless {
		h.observe(ruleContentType.At(req.Method.subject(), "the Content-Type is wrong: %s", what))
	}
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
	for {
		e, err := events.next()
		if err != nil {
			return jsondoc.Value{}, h.streamEnded(err, events)
		}
		if e.kind == "endpoint" && !h.stateless && (req.Method == methodDiscover || req.Method == methodInitialize) {
			finding := RuleNoResponse.At(nowhere, "the reply is the stream of the old HTTP+SSE transport")
			return jsondoc.Value{}, &Fault{Finding: finding, OldTransport: true}
		}
		response, err := messageOf(e)
		if response.Exists() {
			response, err = h.receive(ctx, req, response)
		}
		if err != nil || response.Exists() {
			return response, err
		}
	}
}

// messageOf returns the JSON of a message event, and no value for another kind.
func messageOf(e event) (jsondoc.Value, error) {
	if e.kind != "message" {
		return jsondoc.Value{}, nil
	}
	message, err := jsondoc.Parse(e.data)
	if err != nil {
		return message, fault(RuleEnvelope.At(nowhere, "the data of a message event is not usable JSON: %s", err))
	}
	return message, nil
}

func (h *HTTPConn) streamEnded(err error, events *eventReader) error {
	broke, _ := errors.AsType[*safehttp.Fault](err)
	ended, wasReset := errors.Is(err, io.EOF), broke != nil && broke.Breaks(safehttp.RuleReset)
	switch {
	case ended && events.unfinished:
		return fault(RuleNoResponse.At(nowhere, "the stream ended inside an event: without a blank line after it, clients drop it"))
	case (ended || wasReset) && h.canResume(events):
		return errResumable
	case ended:
		return fault(RuleNoResponse.At(nowhere, "the event stream ended without a response"))
	}
	return err
}

func (h *HTTPConn) send(ctx context.Context, req request) error {
	out := h.post(req)
	head, err := h.http.Do(ctx, out, func(resp *safehttp.Response) error {
		switch {
		case req.pong != "":
		case resp.Status != http.StatusAccepted:
			h.observe(ruleNotificationReply.At(req.Method.subject(), "HTTP %d, where a notification must get 202", resp.Status))
		case resp.HasBody():
			h.observe(ruleNotificationReply.At(req.Method.subject(), "the 202 reply has a body"))
		}
		return nil
	})
	h.status = head.Status
	return h.explain(err, out, head.Status)
}
