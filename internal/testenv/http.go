package testenv

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
)

// Secret is planted wherever content must not reach an output.
const Secret = "planted9f2c4"

// Request is a request that a test server received.
type Request struct {
	Method, URI string
	Header      http.Header
	Body        string
	// RPC is the JSON-RPC method in the body, and ID its id as JSON.
	RPC string
	ID  json.RawMessage
}

// Recorder keeps the requests of a test server.
type Recorder struct {
	mu       sync.Mutex
	requests []Request
}

// Record notes a request, and leaves its body readable.
func (rec *Recorder) Record(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var message struct {
		Method string
		ID     json.RawMessage
	}
	_ = json.Unmarshal(body, &message) // a GET has none
	request := Request{r.Method, r.RequestURI, r.Header.Clone(), string(body), message.Method, message.ID}
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.requests = append(rec.requests, request)
	return request
}

// Requests returns the requests so far.
func (rec *Recorder) Requests() []Request {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	return slices.Clone(rec.requests)
}

// Reply returns a handler with a fixed answer. headers are names and values in turn.
func Reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Hold sends what was written so far, and keeps the reply open until the client leaves.
func Hold(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).Flush()
	Stall(w, r)
}

// Stall sends nothing until the client leaves.
func Stall(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // the server notices a hang-up only after the body
	<-r.Context().Done()
}

// Drop closes the connection without an answer.
func Drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// Endless writes until the client leaves.
func Endless(w http.ResponseWriter, _ *http.Request) {
	chunk := bytes.Repeat([]byte("a"), 64<<10)
	for {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

// ClosedPort returns a loopback address at which nothing listens.
func ClosedPort(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
