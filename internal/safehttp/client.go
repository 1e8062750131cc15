// Package safehttp is dryfit's only HTTP client. A client is bound to one origin,
// and a request has no field that could carry a credential: only package
// credential can give a client one. It reads no proxy variable and keeps no
// cookie, and its errors are fixed classes that hold no address, query or body text.
package safehttp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/dryfit/dryfit/internal/safehttp/internal/sealed"
)

// The limits of one request.
const (
	MaxBody      = 16 << 20
	maxHeaders   = 256 << 10
	maxRedirects = 5
	retryPause   = time.Second
	// MaxPause is the longest wait that a server can ask for.
	MaxPause = 5 * time.Second
)

// userAgent is the same in every release and on every machine.
const userAgent = "dryfit"

// Client makes requests to one origin. It is safe for concurrent use.
type Client struct {
	origin    Origin
	timeout   time.Duration
	transport *http.Transport
	// closed ends the dials that outlive their requests.
	closed  context.CancelFunc
	options Options
	learnt  *learnt

	// These are set in a view of a client.
	patient    bool
	watch      func(Challenge)
	credential sealed.Headers
	count      func(bytes int) error
}

// learnt is what a client and its views have found out about their server.
type learnt struct {
	// zone is the [Zone] of the latest connection.
	zone atomic.Int32
	// holdsStreams is set once the server has left a stream open after its reply.
	holdsStreams atomic.Bool
	// landing is where the latest POST that was redirected got its reply.
	landing atomic.Pointer[url.URL]
}

// New returns a client for the origin. The caller must call [Client.Close].
func New(origin Origin, opts Options) *Client { return newClient(origin, opts, nil) }

// newClient returns a client that dials only the addresses that control, if set, accepts.
func newClient(origin Origin, opts Options, control func(network, address string, _ syscall.RawConn) error) *Client {
	open, closed := context.WithCancel(context.Background())
	timeout := opts.Timeout
	dialer := net.Dialer{Timeout: timeout, Control: control}
	known := new(learnt)
	// A Transport is used without an http.Client, which would follow redirects,
	// add a Referer and turn a user name into a header. With its own dialer it
	// speaks HTTP/1.1 alone, as the clients in the MCP SDKs mostly do.
	transport := &http.Transport{
		DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(open, network, address)
			if err != nil {
				return nil, err
			}
			if peer, isTCP := conn.RemoteAddr().(*net.TCPAddr); isTCP && opts.proxy == nil {
				known.zone.Store(int32(zoneOf(peer.AddrPort().Addr())))
			}
			return conn, nil
		},
		TLSClientConfig:        tlsConfig(origin, opts.extraCAs),
		TLSHandshakeTimeout:    timeout,
		DisableCompression:     true,
		MaxConnsPerHost:        opts.MaxConns,
		MaxIdleConnsPerHost:    8,
		MaxResponseHeaderBytes: maxHeaders,
	}
	if opts.proxy != nil {
		transport.Proxy = http.ProxyURL(opts.proxy)
		transport.OnProxyConnectResponse = proxyRefusal
	}
	return &Client{origin: origin, timeout: timeout, transport: transport, closed: closed, options: opts, learnt: known}
}

// Origin returns the origin that the client is bound to.
func (c *Client) Origin() Origin { return c.origin }

// Timeout returns the time limit of one attempt.
func (c *Client) Timeout() time.Duration { return c.timeout }

// Close closes the client's idle connections.
func (c *Client) Close() {
	c.closed()
	c.transport.CloseIdleConnections()
}

// Request is everything that can be sent.
type Request struct {
	// Method is GET, POST or DELETE.
	Method string
	// URL must be on the client's origin.
	URL    *url.URL
	Accept string
	// Body is JSON, for a POST.
	Body []byte

	// The values of MCP's headers. An empty one is not sent.
	ProtocolVersion, MCPMethod, SessionID, LastEventID string
	// MCPName names a tool, and MCPParams holds its arguments for the Mcp-Param-* headers.
	MCPName   string
	MCPParams map[string]string

	// Avoid reports whether a redirect's target must not be requested.
	Avoid func(*url.URL) bool
	// Optional marks a request that the caller can do without. A timeout is then
	// not worth a second attempt.
	Optional bool
	// Once marks a request that must never be sent again: not after a fault, and not to
	// the target of a redirect. It goes straight to where earlier requests were redirected.
	Once bool
}

// Head is what is known of the last reply to a request, even one that failed.
type Head struct {
	// Status is 0 if no reply came.
	Status     int
	SessionID  string
	Redirected bool
	// ContentType is as it was sent, and Encoding in lower case.
	ContentType, Encoding string
	// Wait is how long the head took to come.
	Wait time.Duration
}

// Do sends a request, follows the redirects that are allowed, and passes a reply
// with a 2xx status to read. After a transient fault, in read too, it tries once
// more. The error is a [*Fault], the context's error, or one that read returned.
func (c *Client) Do(ctx context.Context, req Request, read func(*Response) error) (Head, error) {
	var head Head
	err := c.retry(ctx, req, func() error {
		resp, err := c.open(ctx, req, &head)
		if err != nil {
			return err
		}
		if err := read(resp); err != nil {
			resp.Close()
			return err
		}
		c.release(resp)
		return nil
	})
	return head, err
}

// Stream is like [Client.Do] for a reply that outlasts the time limit, which then
// covers its head alone. The body has no size limit either: the caller bounds
// what it reads, and closes the response.
func (c *Client) Stream(ctx context.Context, req Request) (*Response, error) {
	var resp *Response
	err := c.retry(ctx, req, func() (err error) {
		resp, err = c.open(ctx, req, new(Head))
		return err
	})
	if err != nil {
		return nil, err
	}
	resp.deadline.Stop()
	resp.remaining = 1 << 62
	return resp, nil
}

func (c *Client) retry(ctx context.Context, req Request, attempt func() error) error {
	err := attempt()
	fault, isFault := errors.AsType[*Fault](err)
	if isFault && c.patient && fault.rateLimitWait > 0 {
		fault.pause = fault.rateLimitWait
	}
	if !isFault || req.Once || fault.pause == 0 || (req.Optional && fault.Breaks(RuleTimeout)) {
		return err
	}
	if err := Sleep(ctx, fault.pause); err != nil {
		return err
	}
	return attempt()
}

// Sleep waits for d, or returns the context's error before that.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// open makes one attempt, through its redirects, up to the head of a 2xx reply.
func (c *Client) open(parent context.Context, req Request, head *Head) (*Response, error) {
	*head = Head{}
	if !c.origin.Holds(req.URL) {
		return nil, errors.New("internal error: a request was addressed to another origin")
	}
	at := newAttempt(parent, c.timeout)
	credential, start := c.credential, time.Now()
	if landing := c.learnt.landing.Load(); req.Once && landing != nil && samePath(landing, req.URL) {
		req.URL = landing
	}
	for hops := 0; ; hops++ {
		reply, err := c.send(at, req, credential)
		if err != nil {
			err = at.classify(err)
			at.end()
			return nil, err
		}
		*head = headOf(reply)
		head.Redirected, head.Wait = hops > 0, time.Since(start)
		resp := newResponse(at, reply, *head, c)
		if !isRedirect(reply) {
			if err := resp.refusal(); err != nil {
				c.reportChallenge(reply)
				resp.Close()
				return nil, err
			}
			if hops > 0 && req.Method == http.MethodPost {
				c.learnt.landing.Store(req.URL)
			}
			return resp, nil
		}
		next, err := c.follow(req, reply, hops)
		if err != nil {
			c.reportChallenge(reply)
			resp.Close()
			return nil, err
		}
		if !samePath(next, req.URL) {
			credential = sealed.Headers{}
		}
		req.URL = next
		// Reading a short body to its end frees the connection for the next hop.
		if reply.ContentLength > 0 && reply.ContentLength <= maxExcerpt {
			resp.Excerpt()
		}
		reply.Body.Close()
	}
}

func (c *Client) send(at *attempt, req Request, credential sealed.Headers) (*http.Response, error) {
	// The address is rebuilt from the origin, whatever else req.URL holds.
	address := c.origin.rebase(req.URL).String()
	out, err := http.NewRequestWithContext(at.once(), req.Method, address, bytes.NewReader(req.Body))
	if err != nil {
		return nil, err
	}
	credential.AddTo(out)
	if req.Body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	for name, value := range map[string]string{
		"User-Agent": userAgent, "Accept": req.Accept, "Accept-Encoding": "gzip",
		"MCP-Protocol-Version": req.ProtocolVersion, "Mcp-Method": req.MCPMethod,
		"Mcp-Session-Id": req.SessionID, "Last-Event-ID": req.LastEventID,
	} {
		if value != "" {
			out.Header.Set(name, value)
		}
	}
	if req.MCPName != "" {
		out.Header.Set("Mcp-Name", req.MCPName)
	}
	for name, value := range req.MCPParams {
		out.Header.Set("Mcp-Param-"+name, value)
	}
	return c.transport.RoundTrip(out)
}

// release ends a response whose reader has what it needs. A stream usually ends
// right after that, and a moment's wait then saves the connection.
func (c *Client) release(resp *Response) {
	resp.Linger()
	if _, err := io.CopyN(io.Discard, resp.reply.Body, maxExcerpt); !errors.Is(err, io.EOF) {
		c.learnt.holdsStreams.Store(true)
	}
	resp.Close()
}
