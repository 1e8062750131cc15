package session

import (
	"context"
	"regexp"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// quietTime is how long an agent must have been silent before it is typed to.
	quietTime = 300 * time.Millisecond
	// firstQuietTime replaces it for the first text to an agent that has not asked
	// for bracketed paste: so far it may have shown only a banner.
	firstQuietTime = time.Second
	// After drawLimit without any output, or quietLimit without a pause in it, the
	// text is typed all the same.
	drawLimit  = 10 * time.Second
	quietLimit = 5 * time.Second
	// loadLimit replaces both while a new agent keeps a processor busy, as on a slow machine.
	loadLimit      = 45 * time.Second
	workPause      = 2 * time.Second
	sampleInterval = 200 * time.Millisecond
	// settleLimit is how long a command watches a new agent for an early exit.
	settleLimit = 1500 * time.Millisecond
)

// settle returns when the agent has drawn and gone quiet, or after settleLimit.
func (a *agent) settle(ctx context.Context) {
	poll(ctx, settleLimit, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		return !a.drawn.IsZero() && time.Since(a.active) >= quietTime
	})
}

// posture is what an agent's terminal shows of its readiness for input.
type posture int

const (
	// takesKeys is a terminal that has left canonical mode, or does not show its mode.
	takesKeys posture = iota
	// awaitsLine is canonical mode, with the agent blocked in a read.
	awaitsLine
	// untouched is canonical mode and no read. The agent may still be loading, and
	// will then discard what was typed when it takes over the terminal.
	untouched
)

func (a *agent) posture() posture {
	switch {
	case a.terminal.LineLimit() == 0:
		return takesKeys
	case a.terminal.HasReader():
		return awaitsLine
	}
	return untouched
}

// loading reports whether a new agent is still at work, and has yet to draw or to take
// over its terminal. What is typed now would be garbled, or answer its first question.
func (a *agent) loading() bool {
	a.mu.Lock()
	drawn, submitted := !a.drawn.IsZero(), a.submitted
	a.mu.Unlock()
	now := a.posture()
	prepared := now == awaitsLine || (drawn && now == takesKeys)
	return !submitted && !prepared && a.working()
}

// warmingUp reports whether a new agent is still busy, and shows neither an input line
// nor a question. Many a CLI draws a banner long before it keeps what is typed. Unlike
// loading it is only a guess, since an input box may have a form that we do not know.
func (a *agent) warmingUp(dialogs []*regexp.Regexp) bool {
	a.mu.Lock()
	isNew := !a.submitted && time.Since(a.drawn) < loadLimit
	a.mu.Unlock()
	if !isNew || a.posture() == awaitsLine {
		return false
	}
	view := a.view()
	if terminal.HasInputLine(view) || terminal.Shown(view, dialogs) {
		return false
	}
	spinning := a.silence() < firstQuietTime && terminal.SaysLoading(view)
	return spinning || a.working()
}

// awaitDrawn reports whether the agent draws, or begins to read lines, within loadLimit.
func (a *agent) awaitDrawn(ctx context.Context) bool {
	return poll(ctx, loadLimit, func() bool {
		a.mu.Lock()
		drawn := !a.drawn.IsZero()
		a.mu.Unlock()
		return drawn || a.posture() == awaitsLine
	})
}

// working reports whether the agent has been seen to compute within the last workPause.
func (a *agent) working() bool {
	a.mu.Lock()
	due := time.Since(a.sampled) >= sampleInterval
	if due {
		a.sampled = time.Now()
	}
	a.mu.Unlock()
	seen := due && sys.IsWorking(a.tree.PID())
	a.mu.Lock()
	defer a.mu.Unlock()
	if seen {
		a.worked = time.Now()
	}
	return time.Since(a.worked) < workPause
}

// ready reports whether a text that has waited since the given time may be typed.
func (a *agent) ready(waiting time.Time, now posture) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	quiet := quietTime
	switch {
	case a.submitted || a.screen.WantsPaste():
	case now == untouched:
		quiet = quietLimit
	default:
		quiet = firstQuietTime
	}
	drawWait := drawLimit
	if now == awaitsLine { // a program such as cat never draws
		drawWait = firstQuietTime
	}
	if a.drawn.IsZero() && time.Since(a.started) < drawWait {
		return false
	}
	return time.Since(a.active) >= quiet || min(time.Since(waiting), time.Since(a.drawn)) >= quietLimit
}

// awaitReady returns when a text may be typed. Leaving canonical mode counts as
// output, since the agent is then about to draw and to ask for pastes.
func (a *agent) awaitReady(ctx context.Context, dialogs []*regexp.Regexp) {
	waiting, before := time.Now(), a.posture()
	poll(ctx, turnLimit, func() bool {
		now := a.posture()
		if now == takesKeys && before != takesKeys {
			a.mu.Lock()
			a.active = time.Now()
			a.mu.Unlock()
		}
		before = now
		busy := a.loading() || a.warmingUp(dialogs)
		return a.ready(waiting, now) && (!busy || time.Since(waiting) >= loadLimit)
	})
}
