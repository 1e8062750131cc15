package wire

import (
	"context"
	"slices"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

const (
	// maxPongs bounds the answers to a server's pings, in one exchange.
	maxPongs = 16
	// maxPingID bounds the id that such an answer repeats, in bytes.
	maxPingID = 1 << 10
)

// member returns a member of a message, under the connection's reading of null.
func (c *Conn) member(message jsondoc.Value, key string) jsondoc.Value {
	value := message.Get(key)
	if c.stateless && value.Kind() == jsondoc.Null {
		return jsondoc.Value{}
	}
	return value
}

// receive handles what arrived while req waits: one message or, in the one
// revision that allows it, a batch. It returns req's response if that is there.
func (c *Conn) receive(ctx context.Context, req request, arrived jsondoc.Value) (jsondoc.Value, error) {
	if arrived.Kind() != jsondoc.Array {
		return c.receiveOne(ctx, req, arrived)
	}
	if !mcp.Revision(c.revision).Has(mcp.Batches) {
		c.observe(RuleEnvelope.At(req.Method.subject(), "a message is an array, and only revision 2025-03-26 has batches"))
	}
	for _, message := range arrived.Items() {
		if response, err := c.receiveOne(ctx, req, message); err != nil || response.Exists() {
			return response, err
		}
	}
	return jsondoc.Value{}, nil
}

func (c *Conn) receiveOne(ctx context.Context, req request, message jsondoc.Value) (jsondoc.Value, error) {
	subject := req.Method.subject()
	if message.Kind() != jsondoc.Object {
		c.observe(RuleEnvelope.At(subject, "a message is %s, not an object", message.Kind()))
		return jsondoc.Value{}, nil
	}
	if message.Get("jsonrpc").Str() != "2.0" {
		c.observe(RuleEnvelope.At(subject, `a message lacks "jsonrpc": "2.0"`))
	}
	isResponse := c.member(message, "result").Exists() || c.member(message, "error").Exists()
	if message.Get("method").Kind() == jsondoc.String && !isResponse {
		if !c.stateless {
			c.serverMessage(ctx, subject, message)
		}
		return jsondoc.Value{}, nil
	}
	id := message.Get("id")
	number, isNumber := id.Int()
	switch {
	case isNumber && number == req.ID:
		return message, nil
	case isNumber && slices.Contains(c.abandoned, number) && !c.stateless:
		return jsondoc.Value{}, nil
	case isUnaddressed(message) && c.member(message, "error").Exists():
		// JSON-RPC allows this of a server that could not read the request.
		return jsondoc.Value{}, errorFault(message.Get("error"), 0)
	case isNumber:
		return jsondoc.Value{}, fault(RuleID.At(nowhere, "the response has id %d, and the request had id %d", number, req.ID))
	}
	return jsondoc.Value{}, fault(RuleID.At(nowhere, "the response's id is %s, and the request's was the integer %d", id.Kind(), req.ID))
}

// isUnaddressed reports whether a message is a response to no request.
func isUnaddressed(message jsondoc.Value) bool {
	id := message.Get("id").Kind()
	return message.Kind() == jsondoc.Object && !message.Get("method").Exists() && (id == jsondoc.Missing || id == jsondoc.Null)
}

// serverMessage handles a request or notification of the server's own.
func (c *Conn) serverMessage(ctx context.Context, subject check.Text, message jsondoc.Value) {
	if params := message.Get("params"); params.Exists() && params.Kind() != jsondoc.Object {
		c.observe(RuleEnvelope.At(subject, "the params of a message from the server are %s, not an object", params.Kind()))
	}
	id := message.Get("id")
	_, isInteger := id.Int()
	switch {
	case !id.Exists():
		c.noteNotification(Notification(message.Get("method").Str()))
	case !isInteger && id.Kind() != jsondoc.String:
		c.observe(RuleEnvelope.At(subject, "the id of a message from the server is %s, not a string or an integer", id.Kind()))
	case subject == methodCall.subject() && message.Get("method").Str() != string(methodPing):
		c.refuseDuringCall(ctx, id)
	case c.isModern():
		c.observe(ruleServerRequest.At(subject, "the server sent a request of its own"))
	case message.Get("method").Str() != string(methodPing):
		c.observe(ruleUndeclared.At(subject, "the server sent a request for a capability that dryfit did not declare"))
	case len(id.Raw()) <= maxPingID && c.takePong():
		// If the answer is lost and the server minds, the waiting request shows it.
		_ = c.transport.send(ctx, request{pong: id.Raw()})
	}
}

// takePong reports whether one more ping may be answered.
func (c *Conn) takePong() bool {
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	c.shared.pongs++
	return c.shared.pongs <= maxPongs
}

// resultOf returns the result object of a response.
func (c *Conn) resultOf(response jsondoc.Value, m method) (jsondoc.Value, error) {
	result, rpcError := c.member(response, "result"), c.member(response, "error")
	if result.Exists() && rpcError.Exists() {
		c.observe(RuleEnvelope.At(m.subject(), "a response has both a result and an error member"))
	}
	switch {
	case rpcError.Exists() && rpcError.Kind() != jsondoc.Null:
		if rpcError.Get("message").Kind() != jsondoc.String {
			c.observe(RuleEnvelope.At(m.subject(), "an error has no message string"))
		}
		return jsondoc.Value{}, errorFault(rpcError, 0)
	case result.Kind() != jsondoc.Object:
		return jsondoc.Value{}, fault(RuleEnvelope.At(nowhere, "the response's result is %s, and must be an object", result.Kind()))
	}
	return result, nil
}
