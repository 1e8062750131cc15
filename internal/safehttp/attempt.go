package safehttp

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// attempt is the lifetime of one try at a request.
type attempt struct {
	parent, ctx context.Context
	cancel      context.CancelCauseFunc
	deadline    *time.Timer
	timeout     time.Duration
}

func newAttempt(parent context.Context, timeout time.Duration) *attempt {
	ctx, cancel := context.WithCancelCause(parent)
	deadline := time.AfterFunc(timeout, func() { cancel(TimeoutFault(timeout)) })
	return &attempt{parent, ctx, cancel, deadline, timeout}
}

func (at *attempt) end() {
	at.deadline.Stop()
	at.cancel(nil)
}

// once returns a context under which a request is written at most one time.
// net/http silently repeats a GET whose reused connection breaks, which would be
// a third attempt and come without a pause.
func (at *attempt) once() context.Context {
	var written atomic.Bool
	return httptrace.WithClientTrace(at.ctx, &httptrace.ClientTrace{
		WroteHeaders: func() { written.Store(true) },
		GetConn: func(string) {
			if written.Load() {
				at.cancel(resetFault())
			}
		},
		// An idle connection can win the race against that cancellation.
		GotConn: func(info httptrace.GotConnInfo) {
			if written.Load() {
				_ = info.Conn.Close()
			}
		},
	})
}

// TimeoutFault is the fault for a request that got no complete reply in time.
func TimeoutFault(timeout time.Duration) *Fault {
	return transient(RuleTimeout.At(nowhere, "timeout: no complete reply within the limit of %s", timeout))
}

func resetFault() *Fault {
	return transient(RuleReset.At(nowhere, "the connection was reset or closed before the reply was complete"))
}
