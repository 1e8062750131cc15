package wire

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/safehttp"
)

// What the revisions with a handshake add to Streamable HTTP: sessions, resumed
// streams and the stream that a GET opens.

const (
	maxSessions = 8
	maxResumes  = 20
	// resumePause applies when the server names no reconnection time.
	resumePause = 100 * time.Millisecond
	// The wait for all DELETE requests, and the same after Ctrl-C.
	closeWait            = 5 * time.Second
	closeWaitInterrupted = time.Second
)

// IsVisibleASCII reports whether s holds only the characters from ! to ~.
func IsVisibleASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

// noteSession remembers a session that the server issued, and joins it if asked.
func (h *HTTPConn) noteSession(id string, join bool) {
	if id == "" || h.stateless {
		return
	}
	if join {
		h.session = id
		if !IsVisibleASCII(id) {
			trait := "session.not-ascii"
			if IsVisibleASCII(strings.ReplaceAll(id, " ", "")) {
				trait = "session.spaces"
			}
			h.observe(trait, ruleSessionID.At(methodInitialize.subject(), "the session id holds a space or a character outside ASCII"))
		}
	}
	h.shared.mu.Lock()
	defer h.shared.mu.Unlock()
	// Clients keep no id from before the handshake, or from a refusal of it.
	if id != h.session && h.revision != "" && !h.modern && h.shared.reissued.id == "" {
		h.shared.reissued.id, h.shared.reissued.step = id, h.step
	}
	if !slices.Contains(h.shared.opened, id) && len(h.shared.opened) < maxSessions {
		h.shared.opened = append(h.shared.opened, id)
	}
}

// TryReissuedSession finds out whether the server knows a session id that a later reply
// gave, since some clients switch to it. Call it while h and its forks are idle.
func (h *HTTPConn) TryReissuedSession(ctx context.Context) {
	reissued := h.shared.reissued
	if reissued.id == "" {
		return
	}
	switched := h.Fork(0, h.http)
	switched.session = reissued.id
	trait := "session.new-id"
	if _, err := switched.Ping(ctx); err != nil && switched.last.Status/100 == 4 {
		trait = "session.new-id-unknown"
	}
	h.oddities = append(h.oddities, Oddity{Trait: trait, Step: reissued.step})
}

func (h *HTTPConn) close(ctx context.Context) {
	wait := min(closeWait, h.http.Timeout())
	if ctx.Err() != nil {
		wait = closeWaitInterrupted
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait)
	defer cancel()
	for _, id := range slices.Backward(h.shared.opened) {
		out := h.request(http.MethodDelete, typeJSON+", "+typeEvents)
		out.SessionID, out.Optional = id, true
		if h.modern {
			out.ProtocolVersion = "" // an older server opened this session as it refused server/discover
		}
		start := time.Now()
		head, _ := h.http.Do(ctx, out, func(*safehttp.Response) error { return nil })
		h.traceHead(http.MethodDelete, start, head)
		// A server is free to refuse.
		if id == h.session && h.revision != "" && head.Status/100 == 2 {
			h.tryEndedSession(ctx)
		}
	}
	h.shared.opened = nil
}

func (h *HTTPConn) tryEndedSession(ctx context.Context) {
	ended := h.Fork(0, h.http)
	if _, err := ended.Ping(ctx); err != nil && ended.last.Status == http.StatusBadRequest {
		h.step = StepEnd
		h.observe("", ruleEndedSession.At(methodPing.subject(), "a session that has ended gets HTTP 400 in place of 404"))
	}
}

// errResumable means that a stream ended early, and a GET may continue it.
var errResumable = errors.New("the stream can be resumed")

func (h *HTTPConn) canResume(events *eventReader) bool {
	sendable := !strings.ContainsFunc(events.lastID, func(r rune) bool { return r < ' ' || r == 0x7f })
	return !h.stateless && !h.modern && events.lastID != "" && len(events.lastID) <= safehttp.MaxURL && sendable
}

// resume polls a stream for the response, within one more time limit in all.
func (h *HTTPConn) resume(parent context.Context, req request, events *eventReader) (response jsondoc.Value, err error) {
	ctx, cancel := context.WithTimeout(parent, h.http.Timeout())
	defer cancel()
	h.note("event.resumed")
	for range maxResumes {
		out := h.request(http.MethodGet, typeEvents)
		out.LastEventID = events.lastID
		err = safehttp.Sleep(ctx, min(cmp.Or(events.retry, resumePause), safehttp.MaxPause))
		if err == nil {
			_, err = h.http.Do(ctx, out, func(resp *safehttp.Response) (err error) {
				events.reset(resp)
				response, err = h.readEvents(ctx, req, events)
				return err
			})
		}
		refused, _ := errors.AsType[*safehttp.Fault](err)
		switch {
		case err != nil && ctx.Err() != nil && parent.Err() == nil:
			return response, safehttp.TimeoutFault(h.http.Timeout())
		case refused != nil && refused.Breaks(safehttp.RuleStatus):
			return response, fault(RuleNoResponse.At(nowhere,
				"the event stream ended without a response, and the GET to resume it got %s", refused.Finding.Message))
		case !errors.Is(err, errResumable):
			return response, err
		}
	}
	return response, fault(RuleLimit.At(nowhere, "no response came within the limit of %d resumed streams", maxResumes))
}

// Listen holds the stream for a server's own messages, as clients do, until the context
// ends. It calls opened once the head shows what the reply is, or after wait.
func (h *HTTPConn) Listen(ctx context.Context, wait time.Duration, opened func()) {
	var isOverdue atomic.Bool
	defer time.AfterFunc(min(wait, h.http.Timeout()), func() {
		isOverdue.Store(true)
		opened()
	}).Stop()
	defer opened()

	start := time.Now()
	subject, out := check.Textf("GET"), h.request(http.MethodGet, typeEvents)
	out.Optional, h.step = true, StepGet
	errSeen := errors.New("no more is wanted")
	head, err := h.http.Do(ctx, out, func(resp *safehttp.Response) error {
		opened()
		switch {
		case resp.Status == http.StatusNoContent:
			h.note("status.204")
		case resp.MediaType != typeEvents:
			h.observe("type.other", ruleGetStream.At(subject, "HTTP %d, but the reply is not text/event-stream", resp.Status))
		default:
			h.overhear(ctx, resp)
		}
		return errSeen
	})
	h.traceHead(http.MethodGet, start, head)
	refused, _ := errors.AsType[*safehttp.Fault](err)
	switch {
	case head.Status == 0 && isOverdue.Load():
		h.observe("silent", ruleGetStalled.At(subject, "no status line or headers came while dryfit waited, so the stream's head is held back"))
	case head.Status == 0 && refused != nil:
		h.note(refusalTrait(refused, head))
	case head.Status >= http.StatusMultipleChoices && head.Status != http.StatusMethodNotAllowed:
		finding := ruleGetRefused.At(subject, "HTTP %d, where a server without a stream answers 405", head.Status)
		trait := statusTrait(head.Status)
		if head.Status == http.StatusNotFound && h.HasSession() && !h.repeatsSession {
			trait = "session.get-404" // a client may take it for the session's end
		}
		h.observe(trait, finding)
	}
}

// overhear reads a stream on which no response is due. It answers the server's requests and
// records traits. It makes no finding, since how much arrives in that time is chance.
func (h *HTTPConn) overhear(ctx context.Context, stream io.Reader) {
	events := new(eventReader)
	events.reset(stream)
	_, _ = h.readEvents(ctx, request{ID: -1}, events)
	for i := range h.oddities {
		h.oddities[i].Finding = check.Finding{}
	}
}
