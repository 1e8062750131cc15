package probe

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/testenv"
)

// handler answers one request of a stage.
type handler func(w http.ResponseWriter, r *http.Request, request testenv.Request)

// stage serves a fake over Streamable HTTP.
type stage struct {
	*fake
	// modern, if set, answers the requests of its era.
	modern *fake
	testenv.Recorder
	// answers replaces the answer to a JSON-RPC method, or else to an HTTP method.
	answers map[string]handler
	// session is issued by initialize and then required, unless it is empty.
	session string
	// prefix comes before /mcp in the URL that is checked.
	prefix  string
	timeout time.Duration
	opts    Options
}

func fixed(status int, body string, headers ...string) handler {
	return func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
		testenv.Reply(status, strings.ReplaceAll(body, "$ID", string(request.ID)), headers...)(w, r)
	}
}

func asJSON(body string) handler { return fixed(200, body, "Content-Type", "application/json") }

// events answers with a stream in which $RESPONSE stands for the fake's response.
func (s *stage) events(template string, hold bool) handler {
	return func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
		fixed(200, strings.ReplaceAll(template, "$RESPONSE", s.respond(request.RPC, request.ID, request.Body)), "Content-Type", "text/event-stream")(w, r, request)
		if hold {
			testenv.Hold(w, r)
		}
	}
}

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := s.Record(r)
	for _, key := range []string{request.RPC, r.Method} {
		if answer := s.answers[key]; answer != nil {
			answer(w, r, request)
			return
		}
	}
	s.serve(w, r, request)
}

func (s *stage) serve(w http.ResponseWriter, r *http.Request, request testenv.Request) {
	switch {
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case s.modern != nil && r.Header.Get("Mcp-Protocol-Version") == modern:
		asJSON(s.modern.respond(request.RPC, request.ID, request.Body))(w, r, request)
	case s.session != "" && request.RPC != "initialize" && r.Header.Get("Mcp-Session-Id") != s.session:
		// As the Python SDK does, which opens a session even now.
		fixed(400, rpcError(`"server-error"`, -32600, ""), "Mcp-Session-Id", "stray")(w, r, request)
	case request.ID == nil || request.RPC == "":
		w.WriteHeader(http.StatusAccepted)
	default:
		if s.session != "" {
			w.Header().Set("Mcp-Session-Id", s.session)
		}
		asJSON(s.respond(request.RPC, request.ID, request.Body))(w, r, request)
	}
}

// oldTransport turns the stage into an HTTP+SSE server that names this endpoint.
func (s *stage) oldTransport(endpoint string) {
	responses := make(chan string, 16)
	s.answers["GET"] = func(w http.ResponseWriter, r *http.Request, _ testenv.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for next := "event: endpoint\ndata: " + endpoint; ; {
			_, _ = io.WriteString(w, next+"\n\n")
			_ = http.NewResponseController(w).Flush()
			select {
			case response := <-responses:
				next = "data: " + response
			case <-r.Context().Done():
				return
			}
		}
	}
	s.answers["POST"] = func(w http.ResponseWriter, r *http.Request, request testenv.Request) {
		if r.URL.Path != "/messages" {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		if request.ID != nil {
			responses <- s.respond(request.RPC, request.ID, request.Body)
		}
		fixed(202, "Accepted")(w, r, request)
	}
}

func (s *stage) observe(ctx context.Context, t *testing.T) (mcp.Observation, error) {
	t.Helper()
	server := httptest.NewServer(s)
	defer server.Close()
	address, origin, _ := safehttp.ParseTyped(server.URL + s.prefix + "/mcp?key=" + canary)
	opts, _ := safehttp.NewOptions(s.timeout, nil, "")
	client := safehttp.New(origin, opts)
	defer client.Close()
	seen, err := HTTP(ctx, client, address, s.opts)
	permitted := []string{"", "server/discover", "initialize", "notifications/initialized", "ping",
		"tools/list", "prompts/list", "resources/list", "resources/templates/list"}
	for _, request := range s.Requests() {
		if !slices.Contains(permitted, request.RPC) {
			t.Errorf("it sent %s", request.RPC)
		}
	}
	return seen, err
}

func (s *stage) transcript() string {
	var text strings.Builder
	for _, request := range s.Requests() {
		fmt.Fprintf(&text, "%s %s\n", request.Method, request.URI)
		for _, name := range []string{"Mcp-Protocol-Version", "Mcp-Method", "Mcp-Session-Id", "Last-Event-Id"} {
			if value := request.Header.Get(name); value != "" {
				fmt.Fprintf(&text, "  %s: %s\n", name, value)
			}
		}
		if request.Body != "" {
			fmt.Fprintf(&text, "  %s\n", strings.ReplaceAll(request.Body, `"version":"`+clientInfo().Version, `"version":"VERSION`))
		}
	}
	return text.String()
}

func newStage(revision string, arrange func(*stage)) *stage {
	s := &stage{fake: newFake(revision), answers: map[string]handler{}, timeout: time.Minute}
	if arrange != nil {
		arrange(s)
	}
	return s
}
