package wire

import (
	"context"
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

const (
	// maxAnswers bounds the answers to a server's own requests, in one exchange.
	maxAnswers = 16
	// maxAnsweredID bounds the id that such an answer repeats, in bytes.
	maxAnsweredID = 1 << 10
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
		c.observe(c.way+"array", RuleEnvelope.At(req.Method.subject(), "a message is an array, and only revision 2025-03-26 has batches"))
	}
	c.note(c.way + "array")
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
		c.observe("", RuleEnvelope.At(subject, "a message is %s, not an object", message.Kind()))
		return jsondoc.Value{}, nil
	}
	if message.Get("jsonrpc").Str() != "2.0" {
		c.observe(c.way+"no-version", RuleEnvelope.At(subject, `a message lacks "jsonrpc": "2.0"`))
	}
	isResponse := c.member(message, "result").Exists() || c.member(message, "error").Exists()
	if message.Get("method").Kind() == jsondoc.String && !isResponse {
		if !c.stateless {
			c.serverMessage(ctx, subject, message)
		}
		return jsondoc.Value{}, nil
	}
	return c.match(req, message)
}

// match returns a response if it is that of req.
func (c *Conn) match(req request, response jsondoc.Value) (none jsondoc.Value, err error) {
	id := response.Get("id")
	number, isNumber := id.Int()
	ours := strconv.FormatInt(req.ID, 10)
	wrongKind := RuleID.At(req.Method.subject(), "the response's id is %s, and the request's was the integer %d", id.Kind(), req.ID)
	switch {
	case isNumber && number == req.ID:
		if id.Raw() != ours {
			c.note(c.way + "id-fraction")
		}
		return response, nil
	case id.Str() == ours && !c.stateless:
		c.observe(c.way+"id-string", RuleID.At(req.Method.subject(), "the request's id is an integer, and comes back as a string"))
		return response, nil
	case isNumber && slices.Contains(c.abandoned, number) && !c.stateless:
		return none, nil
	case isUnaddressed(response) && c.member(response, "error").Exists():
		// JSON-RPC allows this of a server that could not read the request.
		c.note(c.way + "id-none")
		return none, errorFault(response.Get("error"), 0)
	case isUnaddressed(response):
		return none, NewFault(c.way+"id-none", wrongKind)
	case isNumber:
		return none, NewFault(c.way+"id-other", RuleID.At(nowhere, "the response has id %d, and the request had id %d", number, req.ID))
	}
	return none, NewFault(c.way+"id-other", wrongKind)
}

// isUnaddressed reports whether a message is a response to no request.
func isUnaddressed(message jsondoc.Value) bool {
	id := message.Get("id").Kind()
	return message.Kind() == jsondoc.Object && !message.Get("method").Exists() && (id == jsondoc.Missing || id == jsondoc.Null)
}

// serverMessage handles a request or notification of the server's own.
func (c *Conn) serverMessage(ctx context.Context, subject check.Text, message jsondoc.Value) {
	if params := message.Get("params"); params.Exists() && params.Kind() != jsondoc.Object {
		c.observe("", RuleEnvelope.At(subject, "the params of a message from the server are %s, not an object", params.Kind()))
	}
	id := message.Get("id")
	_, isInteger := id.Int()
	switch {
	case !id.Exists():
		c.noteNotification(Notification(message.Get("method").Str()))
	case !isInteger && id.Kind() != jsondoc.String:
		c.observe("", RuleEnvelope.At(subject, "the id of a message from the server is %s, not a string or an integer", id.Kind()))
	case c.modern && subject != methodCall.subject():
		c.observe("", ruleServerRequest.At(subject, "the server sent a request of its own"))
	default:
		c.answer(ctx, subject, message)
	}
}

// answer answers a server's ping, and refuses any other request of its own.
func (c *Conn) answer(ctx context.Context, subject check.Text, asked jsondoc.Value) {
	outcome := `"error":{"code":-32601,"message":"dryfit grants no request"}`
	switch name := asked.Get("method").Str(); {
	case name == string(methodPing):
		c.note("asks.ping")
		outcome = `"result":{}`
	case subject == methodCall.subject():
		c.asked++
	case name == "roots/list":
		c.note("asks.roots")
	case name == "elicitation/create":
		c.note("asks.elicitation")
	default:
		c.observe("asks.other", ruleUndeclared.At(subject, "the server sent a request for a capability that dryfit did not declare"))
	}
	if id := asked.Get("id").Raw(); len(id) <= maxAnsweredID && c.mayAnswer() {
		// If the answer is lost and the server minds, the waiting request shows it.
		_ = c.transport.send(ctx, request{answer: `{"jsonrpc":"2.0","id":` + id + `,` + outcome + `}`})
	}
}

// mayAnswer reports whether one more request of the server may be answered.
func (c *Conn) mayAnswer() bool {
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	c.shared.answers++
	return c.shared.answers <= maxAnswers
}

// resultOf returns the result object of a response.
func (c *Conn) resultOf(response jsondoc.Value, m method) (jsondoc.Value, error) {
	c.noteOtherMembers(response)
	result, rpcError := c.member(response, "result"), c.member(response, "error")
	hasFailed := rpcError.Exists() && rpcError.Kind() != jsondoc.Null
	if result.Exists() && rpcError.Exists() {
		trait := c.way + "error-null"
		if hasFailed {
			trait = c.way + "result-and-error"
		}
		c.observe(trait, RuleEnvelope.At(m.subject(), "a response has both a result and an error member"))
	}
	switch {
	case hasFailed:
		if !isError(rpcError) {
			c.note(c.way + "error-malformed")
		}
		if rpcError.Get("message").Kind() != jsondoc.String {
			c.observe(c.way+"error-malformed", RuleEnvelope.At(m.subject(), "an error has no message string"))
		}
		return jsondoc.Value{}, errorFault(rpcError, 0)
	case result.Kind() != jsondoc.Object:
		finding := RuleEnvelope.At(nowhere, "the response's result is %s, and must be an object", result.Kind())
		return jsondoc.Value{}, NewFault(c.way+"result-no-object", finding)
	}
	return result, nil
}

// noteOtherMembers records what a response holds beside the members of JSON-RPC.
func (c *Conn) noteOtherMembers(response jsondoc.Value) {
	for key, value := range response.Members() {
		switch {
		case key == "jsonrpc", key == "id", key == "result", key == "error":
		case key != "method":
			c.note(c.way + "extra-key")
		case value.Kind() == jsondoc.Null:
			c.note(c.way + "method-null")
		default:
			c.note(c.way + "method")
		}
	}
}
