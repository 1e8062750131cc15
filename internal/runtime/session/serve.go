package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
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
	if req.Operation == opAttach && req.Version == protocolVersion && h.agent.terminal != nil {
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
	if req.Dialogs == nil {
		req.Dialogs = h.dialogs
	}
	dialogs, err := contract.CompileDialogs(req.Dialogs)
	switch {
	case err != nil:
		return response{Error: asError(fmt.Errorf("the list of its dialogs %w", err))}
	case req.Version != protocolVersion:
		return response{Error: asError(errors.New("another version of dryfit started it; close it, and open a new one"))}
	case req.Operation == opRead:
		snapshot := h.agent.snapshot()
		output, err := outputFrom(snapshot.Redact(req.Cursor, true), req.Cursor, snapshot.End())
		return response{Output: output, Error: asError(err)}
	case req.Operation == opLook:
		return response{Sight: h.agent.sight(dialogs)}
	case req.Operation == opWrite:
		err := h.agent.submit(ctx, submission{text: req.Text, isPrompt: req.IsPrompt, dialogs: dialogs})
		if isWithheld(err) && h.ending.Err() == nil {
			return response{Error: asError(err), Withheld: true, Sight: h.agent.sight(dialogs)}
		}
		if err == nil || h.ending.Err() == nil {
			return response{Error: asError(err)}
		}
	case req.Operation == opSettle:
		h.agent.settle(ctx)
	case req.Operation == opClose:
		h.end(errClosed)
	}
	return response{Ending: h.ending.Err() != nil}
}

func (a *agent) sight(dialogs []*regexp.Regexp) *sight {
	var seen sight
	var view terminal.View
	var snapshot terminal.Snapshot
	a.look(func(s *terminal.Screen) {
		view, snapshot, seen.Text = terminal.WithoutAnswered(s.View(), a.answered), s.Snapshot(), s.Text(true)
	})
	seen.Cursor = snapshot.Redact(snapshot.End(), true).End()
	if a.terminal != nil {
		seen.Dialog = terminal.Shown(view, dialogs)
		seen.Ready = a.ready(a.started, a.posture())
		seen.Working, seen.Loading = a.working(), a.loading()
		seen.ReadsLines = a.posture() == awaitsLine
	}
	return &seen
}
