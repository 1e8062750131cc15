package kit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/runtime/session"
)

const (
	glanceInterval = 50 * time.Millisecond
	// patienceShare is the part of the limit for which a session must stand still before that counts.
	patienceShare = 6
)

// watch follows a session, which unlike a one-shot gives no sign that it has finished.
type watch struct {
	observation
	agent    *session.Direct
	patience time.Duration

	// glance and requests are the last that was seen, and changed is when either was new.
	glance           session.Glance
	requests         int
	arrival          arrival
	started, changed time.Time
	// typing gives the result of a text that is being typed, and is otherwise nil.
	typing               chan error
	typingErr            error
	probed, probeArrived bool
}

func (l launch) runSession(ctx context.Context, limit time.Duration) (observation, error) {
	agent, err := session.StartDirect(l.stage.Command(l.program, l.args...), l.signs)
	if err != nil {
		return observation{}, fmt.Errorf("it cannot be started on a terminal: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	w := &watch{observation: observation{launch: l, limit: limit}, agent: agent, patience: limit / patienceShare, started: time.Now()}
	w.changed = w.started
	if l.route == typed {
		w.startTyping(limited, l.prompt)
	}
	w.End = w.await(limited)
	w.Output = agent.Close()
	if w.End == rehearsal.Exited {
		w.ExitCode = agent.Tree().ExitCode()
	} else {
		w.Output, w.asks, w.heldBack = w.glance.Text, w.glance.Asks, w.whyHeldBack()
		w.unproven = errors.Is(w.typingErr, session.ErrNoProof)
	}
	return w.observation, ctx.Err()
}

func (w *watch) startTyping(ctx context.Context, text string) {
	typing := make(chan error, 1)
	go func() { typing <- w.agent.Submit(ctx, text) }()
	w.typing = typing
}

// await returns when the verdict is known, or at a limit.
func (w *watch) await(ctx context.Context) rehearsal.End {
	for {
		select {
		case <-ctx.Done():
			return rehearsal.TimedOut
		case <-w.agent.Tree().Exited():
			return rehearsal.Exited
		case err := <-w.typing:
			w.typing = nil
			if ctx.Err() == nil {
				w.typingErr = err
			}
		case <-time.After(glanceInterval):
		}
		w.look()
		switch {
		case w.glance.Printed > rehearsal.MaxOutput:
			return rehearsal.Flooded
		// A request with no tools may be for a title, and the conversation's own still to come.
		case w.arrival.intact && w.arrival.offersTools, w.probeArrived:
			return rehearsal.Enough
		case !w.isStill():
		case !w.arrival.isAbsent(), w.glance.Asks, w.typingErr != nil:
			return rehearsal.Enough
		case w.needsProbe():
			w.probed = true
			w.startTyping(ctx, probeText)
		}
	}
}

func (w *watch) look() {
	glance, requests := w.agent.Glance(w.prompt), w.stage.Model.Requests()
	if len(requests) > w.requests {
		w.arrival = findArrival(w.prompt, requests)
		w.probeArrived = slices.ContainsFunc(requests, holdsProbe)
	}
	if glance.Text != w.glance.Text || len(requests) > w.requests {
		w.changed = time.Now()
	}
	w.glance, w.requests = glance, len(requests)
}

func (w *watch) isStill() bool { return time.Since(w.changed) >= w.patience }

// needsProbe reports whether the CLI has had ample time to submit its argument. A typed
// text that reaches the model then tells that fault from a CLI that cannot reach it at all.
func (w *watch) needsProbe() bool {
	hasDrawn := strings.TrimSpace(w.glance.Text) != ""
	return w.route == asArgument && !w.probed && hasDrawn && time.Since(w.started) >= w.limit*2/3
}

// whyHeldBack says how a session that is still running has failed to submit the prompt, if that is certain.
func (w *watch) whyHeldBack() check.Text {
	switch {
	case w.probeArrived:
		return check.Textf("the CLI did not submit the prompt in its arguments, although a typed text reached the model")
	case w.typingErr != nil && !w.glance.Asks && !errors.Is(w.typingErr, session.ErrNoProof):
		return check.Textf("the CLI does not read a typed text, or leaves it in its input box")
	}
	return check.Text{}
}
