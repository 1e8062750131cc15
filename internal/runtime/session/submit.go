package session

import (
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/dryfit/dryfit/internal/result/fault"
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
	// enterPause keeps Enter out of the read that ends the text, where it is lost.
	enterPause = 100 * time.Millisecond
	// turnLimit bounds the wait for other texts, and typeLimit the typing of one.
	turnLimit = time.Minute
	typeLimit = time.Minute
	// settleLimit is how long a command watches a new agent for an early exit.
	settleLimit = 1500 * time.Millisecond

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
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
func (a *agent) awaitReady(ctx context.Context) {
	waiting, before := time.Now(), a.posture()
	poll(ctx, turnLimit, func() bool {
		now := a.posture()
		if now == takesKeys && before != takesKeys {
			a.mu.Lock()
			a.active = time.Now()
			a.mu.Unlock()
		}
		before = now
		return a.ready(waiting, now)
	})
}

// submit types text and presses Enter. Until the typing begins, ctx cancels it.
func (a *agent) submit(ctx context.Context, text string) error {
	if a.terminal == nil {
		return fault.Errorf(fault.InvalidInput, "it is a one-shot, whose input is closed; open a session to talk to the agent")
	}
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turnLimit):
		return fault.Errorf(fault.InputNotDelivered, "other texts kept it busy for longer than the limit of %s; try again", turnLimit)
	}
	if a.awaitReady(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	a.mu.Lock()
	paste := a.screen.WantsPaste()
	a.mu.Unlock()
	if text = typeable(text); paste && text != "" {
		text = pasteStart + text + pasteEnd
	}
	if err := checkLines(text, a.terminal.LineLimit()); err != nil {
		return err
	}
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.active, a.submitted = time.Now(), true
	}()
	return a.typeAndEnter(text)
}

func (a *agent) typeAndEnter(text string) error {
	ctx, cancel := context.WithTimeout(context.Background(), typeLimit)
	defer cancel()
	go func() {
		select {
		case <-a.tree.Exited():
			cancel()
		case <-ctx.Done():
		}
	}()
	// A line-by-line program may be typed ahead of. Any other must have read the
	// text, or the pause would not part it from the Enter.
	taken := func() bool { return a.terminal.LineLimit() > 0 || a.terminal.Unread() == 0 }
	delivered := a.keyboard.send(ctx, []byte(text)) == nil && poll(ctx, stallLimit, func() bool {
		if !taken() {
			return false
		}
		time.Sleep(pollInterval) // the kernel hands a long text on in parts
		return taken()
	})
	if delivered {
		time.Sleep(enterPause)
		// An agent may exit on this very Enter, so its exit must no longer cancel.
		if ctx.Err() == nil && a.keyboard.send(context.WithoutCancel(ctx), []byte{'\r'}) == nil {
			return nil
		}
	}
	a.withdraw(text)
	return fault.Errorf(fault.InputNotDelivered, "it did not read the text within the limit (%s without progress, %s in all), so Enter was not "+
		"pressed and the unread part was withdrawn; look at it with `dryfit session attach`", stallLimit, typeLimit)
}

// withdraw keeps the rest of a text from reaching the agent later.
func (a *agent) withdraw(text string) {
	begun := a.terminal.Unread() < len(text)
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	a.terminal.DiscardInput()
	_ = a.keyboard.send(ctx, nil) // that made room for a chunk that was stuck
	a.terminal.DiscardInput()
	if begun && strings.HasPrefix(text, pasteStart) {
		_ = a.keyboard.send(ctx, []byte(pasteEnd))
	}
}

// typeable drops every control character but line feed and tab, so that a text
// can neither end its paste nor press a key.
func typeable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\r' {
			return '\n'
		}
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// checkLines refuses a line that a terminal in canonical mode would cut.
func checkLines(text string, limit int) error {
	for line := range strings.SplitSeq(text, "\n") {
		if limit > 0 && len(line) > limit {
			return fault.Errorf(fault.InputNotDelivered, "a line of %d bytes is too long for its terminal, which is in canonical mode and has a limit "+
				"of %d bytes a line, so nothing was sent; break the line, or dispatch with --one-shot", len(line), limit)
		}
	}
	return nil
}
