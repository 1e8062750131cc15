// Package wire speaks the Model Context Protocol, over Streamable HTTP, the older
// HTTP+SSE transport and stdio.
//
// There is one method for each request that dryfit may send, and no general one. All
// are read-only but [Conn.CallTool], which takes a value that only package call can make.
package wire

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
)

// ClientInfo is how a check introduces itself.
type ClientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Conn is an exchange with one server. It is not safe for concurrent use, but see
// [HTTPConn.Fork].
//
// A method's error is a [*Fault], or the context's error. Faults that do not stop
// the exchange and all else that is odd are gathered for [Conn.TakeOddities].
type Conn struct {
	transport transport
	client    ClientInfo
	// stateless keeps to the board check's contract: no session, no reply to the
	// server, no resumed stream, and null read as absent.
	stateless bool
	revision  string
	// modern means that requests carry their own metadata, with no handshake.
	modern bool
	lastID int64
	// abandoned holds the ids of failed requests, whose responses may still come.
	abandoned []int64
	shared    *shared

	oddities []Oddity
	// step is that of the latest request, and way says how its messages arrive.
	step, way string
	// asked counts the server's requests, other than ping, during the latest tool call.
	asked int

	// Log, if set, is told of each request. The text is untrusted.
	Log func(text string)
	// status is the HTTP status of the latest reply, for the log.
	status int
}

// shared is what the forks of a connection have in common.
type shared struct {
	mu      sync.Mutex
	answers int
	// notified holds the known notifications that the server sent.
	notified map[Notification]bool
	// opened lists the sessions to end. Some servers open one even for a request
	// that they refuse.
	opened []string
	// reissued is the first session id that a reply gave in place of the one that was sent.
	reissued struct{ id, step string }
}

func newConn(t transport, way string, info ClientInfo) Conn {
	return Conn{transport: t, way: way, client: info, shared: &shared{notified: map[Notification]bool{}}}
}

// transport carries messages. The implementations report to their Conn.
type transport interface {
	// call sends a request and returns its response.
	call(ctx context.Context, req request) (jsondoc.Value, error)
	// send sends a notification, or a response to the server's request.
	send(ctx context.Context, req request) error
	close(ctx context.Context)
}

type method string

const (
	methodDiscover    method = "server/discover"
	methodInitialize  method = "initialize"
	methodInitialized method = "notifications/initialized"
	methodPing        method = "ping"
)

func (m method) subject() check.Text { return check.Name(string(m)) }

// request is an outgoing message. Ids start at 1, since a server is known that
// answers everything with 0.
type request struct {
	ID     int64
	Method method
	Params any
	// answer is the whole text, if this is the response to a request of the server.
	answer string
}

func (r request) encode() []byte {
	if r.answer != "" {
		return []byte(r.answer)
	}
	message := struct {
		JSONRPC string `json:"jsonrpc"`
		ID      *int64 `json:"id,omitempty"`
		Method  method `json:"method"`
		Params  any    `json:"params,omitempty"`
	}{"2.0", &r.ID, r.Method, r.Params}
	if r.Method == methodInitialized {
		message.ID = nil
	}
	encoded, _ := json.Marshal(message) // the parameters are our own strings and structs
	return encoded
}

// params are those of every request but initialize.
type params struct {
	Cursor *string      `json:"cursor,omitempty"`
	Meta   *requestMeta `json:"_meta,omitempty"`
}

type requestMeta struct {
	Revision     string     `json:"io.modelcontextprotocol/protocolVersion"`
	Client       ClientInfo `json:"io.modelcontextprotocol/clientInfo"`
	Capabilities struct{}   `json:"io.modelcontextprotocol/clientCapabilities"`
}

func (c *Conn) params(cursor *string) params {
	if c.modern {
		return params{cursor, &requestMeta{Revision: c.revision, Client: c.client}}
	}
	return params{Cursor: cursor}
}

// Discover sends server/discover, and stays with revision 2026-07-28.
func (c *Conn) Discover(ctx context.Context) (jsondoc.Value, error) {
	c.revision, c.modern = mcp.V20260728, true
	return c.call(ctx, methodDiscover, c.params(nil))
}

// Offer is an initialize request. Its options are the ways in which real clients differ.
type Offer struct {
	Revision string
	// IDZero gives the request the id 0.
	IDZero bool
	// StreamFirst names event streams before JSON in Accept, and VersionHeader repeats
	// the revision in its header. Both are for Streamable HTTP.
	StreamFirst, VersionHeader bool
}

// Initialize makes an offer. Call [Conn.Agree] next.
func (c *Conn) Initialize(ctx context.Context, offer Offer) (jsondoc.Value, error) {
	c.revision, c.modern = "", false
	if offer.IDZero {
		c.lastID = -1
	}
	// A server may behave otherwise for a client with capabilities, so dryfit has those that
	// real clients have. It refuses each request that follows from them.
	capabilities := `{"roots":{},"elicitation":{}}`
	if c.stateless {
		capabilities = "{}"
	}
	return c.call(ctx, methodInitialize, initializeParams{offer.Revision, json.RawMessage(capabilities), c.client, offer})
}

type initializeParams struct {
	Revision     string          `json:"protocolVersion"`
	Capabilities json.RawMessage `json:"capabilities"`
	Client       ClientInfo      `json:"clientInfo"`
	offer        Offer
}

// Agree sets the revision of the requests that follow initialize.
func (c *Conn) Agree(revision string) { c.revision = revision }

// Initialized sends notifications/initialized.
func (c *Conn) Initialized(ctx context.Context) error {
	start := time.Now()
	c.step = StepInitialized
	err := asFault(c.transport.send(ctx, request{Method: methodInitialized}), methodInitialized)
	c.trace(string(methodInitialized), start, err)
	return err
}

// Ping sends ping.
func (c *Conn) Ping(ctx context.Context) (jsondoc.Value, error) { return c.call(ctx, methodPing, nil) }

// Close ends every session that the exchange opened, or the server's process. It
// does so after the context is cancelled too.
func (c *Conn) Close(ctx context.Context) { c.transport.close(ctx) }

func (c *Conn) call(ctx context.Context, m method, params any) (jsondoc.Value, error) {
	return c.callBy(ctx, c.transport.call, m, params)
}

// caller sends a request and returns its response.
type caller func(context.Context, request) (jsondoc.Value, error)

func (c *Conn) callBy(ctx context.Context, call caller, m method, params any) (result jsondoc.Value, err error) {
	c.lastID++
	c.step = m.step()
	req, start := request{ID: c.lastID, Method: m, Params: params}, time.Now()
	label := c.label(req)
	response, err := call(ctx, req)
	if err != nil {
		c.abandoned = append(c.abandoned, req.ID)
	} else {
		result, err = c.resultOf(response, m)
	}
	err = asFault(err, m)
	c.trace(label, start, err)
	return result, err
}
