package wire

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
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
			h.observe(ruleSessionID.At(methodInitialize.subject(), "the session id holds a space or a character outside ASCII"))
		}
	}
	h.shared.mu.Lock()
	defer h.shared.mu.Unlock()
	if !slices.Contains(h.shared.opened, id) && len(h.shared.opened) < maxSessions {
		h.shared.opened = append(h.shared.opened, id)
	}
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
		if h.isModern() {
			out.ProtocolVersion = "" // an older server opened this session as it refused server/discover
		}
		// A server is free to refuse, so the answer tells nothing.
		start := time.Now()
		head, _ := h.http.Do(ctx, out, func(*safehttp.Response) error { return nil })
		h.traceHead(http.MethodDelete, start, head)
	}
	h.shared.opened = nil
}

// errResumable means that a stream ended early, and a GET may continue it.
var errResumable = errors.New("the stream can be resumed")

func (h *HTTPConn) canResume(events *eventReader) bool {
	sendable := !strings.ContainsFunc(events.lastID, func(r rune) bool { return r < ' ' || r == 0x7f })
	return !h.stateless && !h.isModern() && events.lastID != "" && len(events.lastID) <= safehttp.MaxURL && sendable
}

// resume polls a stream for the response, within one more time limit in all.
func (h *HTTPConn) resume(parent context.Context, req request, events *eventReader) (response jsondoc.Value, err error) {
	ctx, cancel := context.WithTimeout(parent, h.http.Timeout())
	defer cancel()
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

// Listen opens the stream for a server's own messages, as clients do, and closes
// it as soon as its head shows what it is, or after wait.
func (h *HTTPConn) Listen(parent context.Context, wait time.Duration) {
	wait = min(wait, h.http.Timeout())
	ctx, cancel := context.WithTimeout(parent, wait)
	defer cancel()
	start := time.Now()
	subject, out := check.Textf("GET"), h.request(http.MethodGet, typeEvents)
	out.Optional = true
	errSeen := errors.New("the head is enough")
	head, _ := h.http.Do(ctx, out, func(resp *safehttp.Response) error {
		if resp.MediaType != typeEvents && resp.Status != http.StatusNoContent {
			h.observe(ruleGetStream.At(subject, "HTTP %d, but the reply is not text/event-stream", resp.Status))
		}
		return errSeen
	})
	h.traceHead(http.MethodGet, start, head)
	if head.Status == 0 && time.Since(start) >= wait && parent.Err() == nil {
		h.observe(ruleGetStalled.At(subject, "no status line or headers came while dryfit waited, so the stream's head is held back"))
	}
	if head.Status >= http.StatusMultipleChoices && head.Status != http.StatusMethodNotAllowed {
		h.observe(ruleGetRefused.At(subject, "HTTP %d, where a server without a stream answers 405", head.Status))
	}
}
