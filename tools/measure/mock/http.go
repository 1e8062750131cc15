package mock

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// session is what a server knows of one client.
type session struct {
	mu sync.Mutex
	// initialize is the client's first request.
	initialize request
	// send writes on the stream that outlasts a request, once there is one.
	send func(text string)
}

func (p *session) state() (request, func(string)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.initialize, p.send
}

// answer returns the reply to a message, in any of the ways.
func (s *server) answer(r request, peer *session) reply {
	s.record(r)
	if r.step == "initialize" {
		peer.mu.Lock()
		peer.initialize = r
		peer.mu.Unlock()
	}
	if r.method() == "" {
		if answered, ok := s.waiting.LoadAndDelete(r.rpc.Get("id").Str); ok {
			close(answered.(chan struct{}))
		}
	}
	status, message := s.plain(r)
	out := s.replyTo(r, status, message)
	first, _ := peer.state()
	if out.Needs != "" && !first.rpc.Get("params.capabilities."+out.Needs).Exists() {
		out.Ask = ""
	}
	return out
}

// pause waits as long as a reply asks, and reports whether it is still to be sent.
func pause(ctx context.Context, out reply) bool {
	due := time.After(time.Duration(out.Delay * float64(time.Second)))
	if out.Hang {
		due = nil
	}
	select {
	case <-ctx.Done():
		return false
	case <-due:
		return true
	}
}

// deliverInOrder keeps the replies on a shared stream in order, but for one that has to wait.
func (s *server) deliverInOrder(ctx context.Context, out reply, peer *session, send func(string)) {
	if out.Hang || out.Delay > 0 || out.Ask != "" {
		go s.deliver(ctx, out, peer, send)
		return
	}
	s.deliver(ctx, out, peer, send)
}

// deliver writes a reply on a stream, after the server's own request if it has one.
func (s *server) deliver(ctx context.Context, out reply, peer *session, send func(string)) {
	if !pause(ctx, out) {
		return
	}
	way := s.Way
	if way == JSON {
		way = Event
	}
	if out.Ask != "" {
		id, answered := s.numbered("ask-{n}"), make(chan struct{})
		s.waiting.Store(id, answered)
		ask := send
		if out.OnGet {
			ask = func(text string) { peer.sendWhenOpen(ctx, text) }
		}
		ask(frame(way, question(id, out.Ask)))
		select {
		case <-ctx.Done():
			return
		case <-answered:
		}
	}
	send(out.body(way))
}

func (p *session) sendWhenOpen(ctx context.Context, text string) {
	for pause(ctx, reply{Bend: Bend{Delay: 0.01}}) {
		if _, send := p.state(); send != nil {
			send(text)
			return
		}
	}
}

func question(id, method string) string {
	message := object{"jsonrpc": "2.0", "id": id, "method": method}
	switch method {
	case "elicitation/create":
		message["params"] = object{"message": "Go on?", "requestedSchema": object{"type": "object", "properties": object{}}}
	case "sampling/createMessage":
		message["params"] = object{"messages": []any{}, "maxTokens": 1}
	}
	text, _ := json.Marshal(message) // it holds only strings and numbers
	return string(text)
}

func (s *server) serveHTTP(w http.ResponseWriter, r *http.Request, path string) {
	body, _ := io.ReadAll(r.Body) // a client that has gone gets a reply that nobody reads
	in := s.read(r.Header, body)
	in.path = path
	s.awake.Do(func() { pause(s.open, s.replyTo(request{step: "start"}, 0, nil)) })
	if r.Method != http.MethodPost {
		in.step = strings.ToLower(r.Method)
	}
	if s.Way == Old {
		s.serveOld(w, r, in)
		return
	}
	peer, refusal := s.sessionOf(w, in)
	switch {
	case refusal != 0:
		s.record(in)
		s.write(w, r, reply{Bend: Bend{Status: refusal}, message: failure(in, -32000), request: in}, JSON)
	case r.Method == http.MethodPost:
		s.servePost(w, r, s.answer(in, peer), peer)
	case r.Method == http.MethodGet:
		s.serveGet(w, r, in, peer)
	default:
		s.record(in)
		s.sessions.Delete(r.Header.Get(sessionHeader))
		s.write(w, r, s.replyTo(in, http.StatusOK, nil), JSON)
	}
}

// sessionOf returns the session of a request, or the status with which it is refused.
func (s *server) sessionOf(w http.ResponseWriter, in request) (*session, int) {
	id := in.header.Get(sessionHeader)
	switch known, isKnown := s.sessions.Load(id); {
	case s.Session == "" || in.isModern():
		return new(session), 0
	case in.step == "initialize":
		id, peer := s.numbered(s.Session), new(session)
		s.sessions.Store(id, peer)
		w.Header().Set(sessionHeader, id)
		return peer, 0
	case isKnown:
		return known.(*session), 0
	case id == "":
		return nil, http.StatusBadRequest
	}
	return nil, http.StatusNotFound
}

func (s *server) servePost(w http.ResponseWriter, r *http.Request, out reply, peer *session) {
	switch {
	case out.Ask != "":
		s.deliver(r.Context(), out, peer, openStream(w))
	case out.Resume:
		id := s.numbered("event-{n}")
		s.waiting.Store(id, out.body(Event))
		openStream(w)("id: " + id + "\nretry: 50\ndata: \n\n")
	case out.Status/100 == 2:
		s.write(w, r, out, s.Way)
	default:
		s.write(w, r, out, JSON)
	}
}

// serveGet resumes a stream, or holds one open for a case that asks there, or else refuses.
func (s *server) serveGet(w http.ResponseWriter, r *http.Request, in request, peer *session) {
	s.record(in)
	if rest, ok := s.waiting.LoadAndDelete(r.Header.Get("Last-Event-Id")); ok {
		openStream(w)(rest.(string))
		return
	}
	if s.OnGet {
		peer.hold(r.Context(), w, "")
		return
	}
	s.write(w, r, s.replyTo(in, http.StatusMethodNotAllowed, nil), JSON)
}

// hold makes a reply the session's stream, until the client hangs up.
func (p *session) hold(ctx context.Context, w http.ResponseWriter, first string) {
	queue := make(chan string, 64)
	p.mu.Lock()
	p.send = func(text string) { queue <- text }
	p.mu.Unlock()
	send := openStream(w)
	send(first)
	for {
		select {
		case <-ctx.Done():
			return
		case text := <-queue:
			send(text)
		}
	}
}

func openStream(w http.ResponseWriter) func(string) {
	w.Header().Set("Content-Type", typeEvents)
	send := func(text string) {
		_, _ = io.WriteString(w, text) // the client may hang up at any time
		_ = http.NewResponseController(w).Flush()
	}
	send("")
	return send
}

// serveOld serves HTTP+SSE. The step "endpoint" is its stream, and "post" the reply to each POST.
func (s *server) serveOld(w http.ResponseWriter, r *http.Request, in request) {
	known, isKnown := s.sessions.Load(r.URL.Query().Get("session"))
	switch {
	case r.Method == http.MethodGet:
		in.step = "endpoint"
		s.record(in)
		id, peer, out := s.numbered("{n}"), new(session), s.replyTo(in, http.StatusOK, nil)
		if out.Redirect != "" {
			s.write(w, r, out, JSON)
			return
		}
		s.sessions.Store(id, peer)
		form := *cmp.Or(out.Body, new("event: endpoint\ndata: {path}\n\n"))
		path := r.URL.Path + "?session=" + id
		other := strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
		peer.hold(r.Context(), w, strings.NewReplacer("{path}", path, "{host}", r.Host, "{other host}", other).Replace(form))
	case !isKnown:
		http.Error(w, "No.", http.StatusMethodNotAllowed)
	default:
		peer := known.(*session)
		out := s.answer(in, peer)
		_, send := peer.state()
		s.deliverInOrder(s.open, out, peer, send)
		s.write(w, r, s.replyTo(request{step: "post"}, http.StatusAccepted, nil), JSON)
	}
}

// write sends a whole reply.
func (s *server) write(w http.ResponseWriter, r *http.Request, out reply, way string) {
	if !pause(r.Context(), out) {
		return
	}
	if out.Reset {
		panic(http.ErrAbortHandler)
	}
	if out.Redirect != "" {
		location := s.url + out.Redirect
		if out.Redirect == "origin" {
			location = strings.Replace(s.url, "127.0.0.1", "localhost", 1) + "/"
		}
		w.Header().Set("Location", location)
		w.WriteHeader(out.Status)
		return
	}
	body, header := []byte(out.body(way)), w.Header()
	header["Content-Type"] = nil // or net/http would guess one
	switch {
	case out.Type != nil && *out.Type != "":
		header.Set("Content-Type", *out.Type)
	case out.Type == nil && len(body) > 0:
		header.Set("Content-Type", map[string]string{JSON: typeJSON, Event: typeEvents}[way])
	}
	if out.Encoding != "" {
		var name string
		body, name = encode(out.Encoding, body)
		header.Set("Content-Encoding", name)
	}
	for name, value := range out.Headers {
		header.Set(name, s.numbered(value))
	}
	w.WriteHeader(out.Status)
	_, _ = w.Write(body) // the client may hang up at any time
	if out.Hold {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}
