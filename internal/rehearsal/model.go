package rehearsal

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/netutil"

	"github.com/dryfit/dryfit/internal/jsondoc"
)

// ModelReply is the text of every answer.
const ModelReply = "Rehearsal done."

const (
	maxBody        = 16 << 20 // of one request, once it is decompressed
	maxRecorded    = 64 << 20 // of all bodies together
	maxRequests    = 256
	maxConnections = 64
	maxRefused     = 16
	readLimit      = 30 * time.Second
)

// API is the protocol of a request.
type API string

// The protocols that the stand-in speaks.
const (
	Anthropic       API = "Anthropic Messages"
	OpenAIChat      API = "OpenAI Chat"
	OpenAIResponses API = "OpenAI Responses"
	Gemini          API = "Gemini generateContent"
)

// ModelRequest is one request for an answer. Requests that count tokens or list models are not recorded.
type ModelRequest struct {
	API API
	// Body is valid JSON, as it was sent but for its compression.
	Body []byte
}

// Model is a running stand-in for a hosted model, on loopback. It speaks Anthropic
// Messages, OpenAI Chat and Responses, and Gemini generateContent, streamed or not.
// It records each request, replies with [ModelReply], and asks for no tool
// unless a [Player] speaks for it.
//
// It is also an HTTP proxy that refuses every host but itself.
type Model struct {
	address string
	server  *http.Server
	changed chan struct{}
	player  atomic.Pointer[Player]

	mu       sync.Mutex
	requests []ModelRequest
	recorded int
	refused  []string
	problem  error
}

// StartModel starts a stand-in on a free loopback port. The caller must close it.
func StartModel() (*Model, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the stand-in model cannot listen on loopback: %w", err)
	}
	s := &Model{address: listener.Addr().String(), changed: make(chan struct{}, 1)}
	s.server = &http.Server{Handler: http.HandlerFunc(s.serve), ReadTimeout: readLimit, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = s.server.Serve(netutil.LimitListener(listener, maxConnections)) }() // it ends with Close
	return s, nil
}

// URL returns the stand-in's origin, such as http://127.0.0.1:4000.
func (s *Model) URL() string { return "http://" + s.address }

// Close stops the stand-in. What it has recorded stays readable.
func (s *Model) Close() { _ = s.server.Close() }

// Changed receives a value after a request has been recorded. It serves one reader.
func (s *Model) Changed() <-chan struct{} { return s.changed }

// Requests returns the requests so far, in the order of their arrival.
func (s *Model) Requests() []ModelRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refused returns the first few hosts that were asked of the proxy. The names are the client's text.
func (s *Model) Refused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refused)
}

// Problem says why the first request that could not be recorded was turned down, or
// is nil. It quotes nothing from the request.
func (s *Model) Problem() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.problem
}

func (s *Model) serve(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimSuffix(r.URL.Path, "/")
	forOtherHost := r.URL.Host != "" && r.URL.Host != s.address
	switch {
	case forOtherHost || r.Method == http.MethodConnect:
		s.noteRefusal(r.URL.Hostname())
		writeError(w, http.StatusForbidden, "a rehearsal reaches no host but the stand-in model")
	case r.Method == http.MethodGet && strings.HasSuffix(path, "/models"):
		writeJSON(w, object{"object": "list", "data": []object{{"id": ModelName, "object": "model"}}, "models": []object{}})
	case strings.HasSuffix(path, "/count_tokens") || strings.HasSuffix(path, ":countTokens"):
		writeJSON(w, object{"input_tokens": 1, "totalTokens": 1})
	case r.Method == http.MethodPost && apiOf(path) != "":
		s.answer(w, r, apiOf(path))
	default:
		writeError(w, http.StatusNotFound, "the stand-in model has no such endpoint")
	}
}

func apiOf(path string) API {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return Anthropic
	case strings.HasSuffix(path, "/chat/completions"):
		return OpenAIChat
	case strings.HasSuffix(path, "/responses"):
		return OpenAIResponses
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return Gemini
	}
	return ""
}

func (s *Model) answer(w http.ResponseWriter, r *http.Request, api API) {
	body, err := readBody(r)
	if play := s.player.Load(); play != nil && err == nil && (*play)(w, ModelRequest{API: api, Body: body}) {
		return
	}
	if err := s.record(ModelRequest{API: api, Body: body}, err); err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	streamed := gjson.GetBytes(body, "stream").Bool()
	switch api {
	case Anthropic:
		answerAnthropic(w, streamed)
	case OpenAIChat:
		answerChat(w, streamed)
	case OpenAIResponses:
		answerResponses(w, streamed)
	case Gemini:
		answerGemini(w, r)
	}
}

func readBody(r *http.Request) ([]byte, error) {
	var reader io.Reader = r.Body
	switch strings.ToLower(r.Header.Get("Content-Encoding")) {
	case "", "identity":
	case "gzip":
		unzipped, err := gzip.NewReader(r.Body)
		if err != nil {
			return nil, errors.New("a request's body is not the gzip that it claims to be")
		}
		reader = unzipped
	default:
		return nil, errors.New("a request's body has a compression that the stand-in does not read")
	}
	body, err := io.ReadAll(io.LimitReader(reader, maxBody+1))
	if err != nil {
		return nil, errors.New("a request's body is incomplete")
	}
	if len(body) > maxBody {
		return nil, fmt.Errorf("a request is over the limit of %d MiB", maxBody>>20)
	}
	if _, err := jsondoc.Parse(body); err != nil {
		return nil, errors.New("a request's body is not JSON, or is nested past the limit")
	}
	return body, nil
}

// record keeps a request, or else the reason why it cannot, which it returns.
func (s *Model) record(request ModelRequest, unreadable error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := unreadable
	if len(s.requests) == maxRequests || s.recorded+len(request.Body) > maxRecorded {
		err = fmt.Errorf("the requests are over the limit of %d, or of %d MiB in all", maxRequests, maxRecorded>>20)
	}
	if err != nil {
		s.problem = cmp.Or(s.problem, err)
		return err
	}
	s.requests = append(s.requests, request)
	s.recorded += len(request.Body)
	select {
	case s.changed <- struct{}{}:
	default: // the reader has yet to see an earlier change
	}
	return nil
}

func (s *Model) noteRefusal(host string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.refused) < maxRefused && !slices.Contains(s.refused, host) {
		s.refused = append(s.refused, host)
	}
}
