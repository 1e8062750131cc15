package session

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"
	"unicode/utf8"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

// awaitConnections lets callers take their last answers before the host leaves.
func (h *host) awaitConnections() {
	idle := make(chan struct{})
	go func() {
		h.serving.Lock()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(drainLimit):
	}
}

func (h *host) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			time.Sleep(pollInterval) // out of descriptors, for now
			continue
		}
		go func() {
			defer conn.Close()
			h.serving.RLock()
			defer h.serving.RUnlock()
			h.serve(conn)
		}()
	}
}

func (h *host) serve(conn net.Conn) {
	var req request
	requests := json.NewDecoder(conn)
	if requests.Decode(&req) != nil {
		return
	}
	if req.Operation == opAttach && req.Version == opAttach.version() && h.agent.terminal != nil {
		if writeValue(conn, response{}) == nil {
			go h.agent.takeKeys(requests, conn)
			h.agent.show(conn, h.recorded)
		}
		return
	}
	// A caller that has left, as after Ctrl-C, no longer wants its text typed.
	wanted, abandon := context.WithCancel(h.ending)
	defer abandon()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		abandon()
	}()
	_ = writeValue(conn, h.answer(wanted, req)) // there is nobody else to tell
}

func (h *host) answer(ctx context.Context, req request) response {
	signs, err := terminal.CompileSigns(h.signs.With(req.Signs))
	switch {
	case req.Version != req.Operation.version():
		return response{Error: asError(errors.New("another version of dryfit started it; close it, and open a new one"))}
	case err != nil:
		return response{Error: asError(err)}
	case req.Operation == opRead:
		snapshot := h.agent.snapshot()
		output, err := outputFrom(snapshot.Redact(req.Cursor, true), req.Cursor, snapshot.End())
		return response{Output: output, Error: asError(err)}
	case req.Operation == opLook:
		return response{Sight: h.agent.sight(signs)}
	case req.Operation == opWrite:
		keyOnly, err := h.agent.write(ctx, req, signs)
		if _, hindered := errors.AsType[hindrance](err); hindered && h.ending.Err() == nil && !h.agent.hasExited() {
			return response{Error: asError(err), Withheld: true, Sight: h.agent.sight(signs)}
		}
		if err == nil || (h.ending.Err() == nil && !h.agent.hasExited()) {
			return response{Error: asError(err), KeyOnly: keyOnly}
		}
		return response{Ending: true}
	case req.Operation == opSettle:
		h.agent.settle(ctx)
	case req.Operation == opClose:
		h.end(errClosed)
	}
	return response{Ending: h.ending.Err() != nil}
}

// write carries out an opWrite, and reports whether a character went without an Enter.
func (a *agent) write(ctx context.Context, req request, signs terminal.Signs) (keyOnly bool, err error) {
	s := submission{text: typeable(req.Text), isPrompt: req.IsPrompt, signs: signs}
	err = a.inTurn(ctx, func() error {
		switch {
		case len(req.Keys) > 0:
			return a.press(ctx, req.Keys)
		case s.isPrompt || utf8.RuneCountInString(s.text) != 1:
			return a.submit(ctx, s)
		}
		entered, err := a.typeCharacter(ctx, s)
		keyOnly = !entered
		return err
	})
	return keyOnly, err
}

func (a *agent) sight(signs terminal.Signs) *sight {
	var seen sight
	var snapshot terminal.Snapshot
	a.look(func(s *terminal.Screen) { snapshot, seen.Text = s.Snapshot(), s.Text(true) })
	seen.Cursor = snapshot.Redact(snapshot.End(), true).End()
	if a.terminal != nil {
		view := a.view()
		seen.Dialog, seen.Calm, seen.Idle = signs.Asks(view), a.calmFor(), a.idleFor()
		seen.Boxless = !a.readsLines() && view.CursorHidden && !view.HasInputLine() && !signs.Ready(view)
		seen.ReadsLines = a.readsLines() && a.terminal.HasReader()
	}
	return &seen
}
