package mock

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
)

// bridgeWord, as a program's first argument, makes [RunBridge] take it over.
const bridgeWord = "mock-bridge"

// Host serves cases on loopback, each at a path of its own.
type Host struct {
	Servers []Server
	web     *httptest.Server
	servers []*server
	cancel  context.CancelFunc
}

// Server says how to reach one case.
type Server struct {
	Case
	// Key is a name that every client takes, and Marker the description of the only tool.
	Key, Marker string
	// URL is the address of the server, unless it has a Command.
	URL     string
	Command []string
}

// server is the state of one case.
type server struct {
	Case
	url, marker string
	// open ends as the host closes.
	open    context.Context
	counter atomic.Int64
	// awake holds back every request until the server has started.
	awake sync.Once
	// sessions maps an id to its *session, and waiting that of a request or an event to a channel.
	sessions, waiting sync.Map

	mu  sync.Mutex
	log []Request
}

// Request is a line of a server's log.
type Request struct {
	Step   string
	Header http.Header
	Body   string
}

// Serve starts a host. The caller must close it, and its main must call [RunBridge].
func Serve(cases []Case) (*Host, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	h := &Host{cancel: cancel}
	h.web = httptest.NewUnstartedServer(http.HandlerFunc(h.route))
	h.web.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	for i, c := range cases {
		s := Server{Case: c, Key: fmt.Sprintf("m%d", i), Marker: fmt.Sprintf("Looks up a word in book %d.", i)}
		s.URL = fmt.Sprintf("http://%s/%s/mcp", h.web.Listener.Addr(), s.Key)
		h.servers = append(h.servers, &server{Case: c, url: s.URL, marker: s.Marker, open: ctx})
		if c.Way == Line {
			s.URL, s.Command = "", []string{self, bridgeWord, s.URL}
		}
		h.Servers = append(h.Servers, s)
	}
	h.web.Start()
	return h, nil
}

// Close ends every exchange, and stops the host.
func (h *Host) Close() {
	h.cancel()
	h.web.CloseClientConnections()
	h.web.Close()
}

// Log returns the requests that a server has had.
func (h *Host) Log(index int) []Request {
	s := h.servers[index]
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log[:len(s.log):len(s.log)]
}

func (s *server) record(r request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, Request{r.step, r.header, r.rpc.Raw})
}

var paths = regexp.MustCompile(`^(/\.well-known/[\w-]+)?/m(\d+)/(mcp|metadata|issuer)(.*)$`)

func (h *Host) route(w http.ResponseWriter, r *http.Request) {
	parts := paths.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		http.NotFound(w, r)
		return
	}
	wellKnown, resource, rest := parts[1], parts[3], parts[4]
	index, _ := strconv.Atoi(parts[2]) // it is made of digits
	switch s := h.servers[index]; {
	case wellKnown != "" || resource != "mcp":
		s.serveMetadata(w, r, wellKnown+"/"+resource+rest)
	case s.Challenge != "":
		s.refuse(w)
	case s.Way == Line:
		s.serveLines(w, r)
	default:
		s.serveHTTP(w, r, rest)
	}
}

// RunBridge returns at once, unless the program was started as a stdio case. It then
// joins its input and output to the host, and exits when either ends.
func RunBridge() {
	if len(os.Args) != 3 || os.Args[1] != bridgeWord {
		return
	}
	if err := bridge(os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func bridge(address string) error {
	target, err := url.Parse(address)
	if err != nil {
		return err
	}
	conn, err := net.Dial("tcp", target.Host)
	if err != nil {
		return err
	}
	defer conn.Close()
	fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", target.Path, target.Host)
	ended := make(chan error, 2)
	pipe := func(to io.Writer, from io.Reader) {
		_, err := io.Copy(to, from)
		ended <- err
	}
	go pipe(conn, os.Stdin)
	go pipe(os.Stdout, conn)
	return <-ended
}

// serveLines takes over the connection of a bridge.
func (s *server) serveLines(w http.ResponseWriter, r *http.Request) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	peer := &session{send: func(text string) { _, _ = io.WriteString(conn, text) }}
	start := s.replyTo(request{step: "start"}, 0, nil)
	if !pause(ctx, start) {
		return
	}
	peer.send(start.body(Line))
	for lines := bufio.NewScanner(buffered); lines.Scan(); {
		out := s.answer(s.read(http.Header{}, []byte(lines.Text())), peer)
		if out.Reset {
			return
		}
		s.deliverInOrder(ctx, out, peer, peer.send)
	}
}
