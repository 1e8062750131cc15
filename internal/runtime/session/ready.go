package session

import (
	"context"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// A screen has settled once its words have stood for quietTime before a text, and for
	// enterPause before Enter. An Enter in the read that ends a text would also be lost.
	quietTime  = 300 * time.Millisecond
	enterPause = 150 * time.Millisecond
	// A wait for proof fails after idleLimit in which the agent neither draws nor computes,
	// and after busyLimit in any case.
	idleLimit = 5 * time.Second
	busyLimit = 45 * time.Second
	// loadedTime is how long a new agent must have been idle to count as loaded.
	loadedTime     = 2 * time.Second
	sampleInterval = 200 * time.Millisecond
	// settleLimit is how long a command watches a new agent for an early exit.
	settleLimit = 1500 * time.Millisecond
)

// wait is the one way in which a key is earned.
type wait struct {
	// proof must hold, on a screen whose words have not changed for calm.
	proof func(terminal.View) bool
	calm  time.Duration
	// patience is how long the agent may be idle without that.
	patience time.Duration
}

// await returns the screen that gave the proof, or false and the last that it saw.
func (a *agent) await(ctx context.Context, w wait) (view terminal.View, proven bool) {
	var unproven time.Time
	began := time.Now()
	poll(ctx, busyLimit, func() bool {
		view = a.view()
		if !w.proof(view) {
			unproven = time.Now()
			return a.hasExited() || min(time.Since(began), a.idleFor()) >= w.patience
		}
		proven = min(time.Since(unproven), a.calmFor()) >= w.calm
		return proven
	})
	return view, proven
}

func (a *agent) hasExited() bool {
	select {
	case <-a.tree.Exited():
		return true
	default:
		return false
	}
}

// calmFor returns the time since the last input, or the last change that view has seen.
func (a *agent) calmFor() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.changed)
}

// hasStarted reports whether the agent has drawn anything, or waits for input all the same.
func (a *agent) hasStarted() bool {
	a.mu.Lock()
	drawn := a.screen.Drawn()
	a.mu.Unlock()
	return drawn || a.terminal.HasReader()
}

// idleFor is calmFor, less any time in which the agent was starting, loading or computing.
func (a *agent) idleFor() time.Duration {
	a.mu.Lock()
	due := time.Since(a.sampled) >= sampleInterval
	if due {
		a.sampled = time.Now()
	}
	a.mu.Unlock()
	busy := !a.hasStarted() || (due && sys.IsWorking(a.tree.PID()))
	a.mu.Lock()
	defer a.mu.Unlock()
	if busy {
		a.worked = time.Now()
	}
	return min(time.Since(a.worked), time.Since(a.changed))
}

// settle returns when the agent has drawn and gone quiet, or after settleLimit.
func (a *agent) settle(ctx context.Context) {
	poll(ctx, settleLimit, func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		return a.screen.Drawn() && time.Since(a.printed) >= quietTime
	})
}

func (a *agent) readsLines() bool { return a.terminal.LineLimit() > 0 }

// takesPaste reports whether a text can go as a bracketed paste, which presses no key.
// An agent that has yet to take over its terminal would not be the one to show it.
func (a *agent) takesPaste() bool {
	a.mu.Lock()
	wanted := a.screen.WantsPaste()
	a.mu.Unlock()
	return wanted && !a.readsLines() && !a.terminal.Echoes()
}

// atInputLine reports whether the screen shows a line on which characters are no hot keys.
func (a *agent) atInputLine(s submission, view terminal.View) bool {
	if s.signs.DeclaresReady() {
		return s.signs.Ready(view)
	}
	// A person may well answer a reply that ends in a question, with a whole line.
	return view.AtPrompt() && (!view.UnderQuestion() || (!s.isPrompt && a.readsLines()))
}

// takesText reports whether a text may be typed, if the screen shows no question.
func (a *agent) takesText(s submission, view terminal.View) bool {
	switch {
	case s.signs.DeclaresReady():
		return s.signs.Ready(view)
	case s.isPrompt && view.AtField():
		return false
	case !a.takesPaste():
		return a.atInputLine(s, view)
	}
	// Many a CLI asks for pastes long before it keeps them. Its input box may have any form.
	return view.HasInputLine() || a.hasEchoed || a.idleFor() >= loadedTime
}
