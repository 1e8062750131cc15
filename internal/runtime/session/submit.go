package session

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

const (
	// turnLimit bounds the wait for other texts.
	turnLimit = time.Minute
	// echoLimit bounds the wait for the echo of an agent that has echoed before, and
	// firstEchoLimit that of any other.
	echoLimit      = 5 * time.Second
	firstEchoLimit = time.Second
	// busyEchoLimit replaces both while the agent keeps a processor busy.
	busyEchoLimit = 15 * time.Second
	// enterPause keeps Enter out of the read that ends the text, where it is lost. The
	// screen must be still for that long too, or else stillLimit must pass.
	enterPause = 150 * time.Millisecond
	stillLimit = time.Second
	// submitLimit is how long a text may stay in the input box after each of maxEnters.
	submitLimit = 1500 * time.Millisecond
	maxEnters   = 4
)

// hindrance is why a prompt is withheld, worded to follow the agent's name.
type hindrance string

func (h hindrance) Error() string { return string(h) }

const (
	errLoading   hindrance = "it is still loading at the limit of the wait for that, so no key was sent"
	errAsksFirst hindrance = "it asks a question before it takes the prompt, and a dispatch never answers one"
	errAsking    hindrance = "it is asking a question, which a dispatch never answers, so no key was sent"
	errAsked     hindrance = "it asked a question while the prompt was being typed, so Enter was not pressed"
	errNoEcho    hindrance = "it did not show the prompt as it has before, and may be asking a question, so Enter was not pressed"
	errDropped   hindrance = "it was still loading when the prompt was typed, and does not show it, so Enter was not pressed"
	errTaken     hindrance = "an earlier text still sits in its input box, so no key was sent"
)

func isWithheld(err error) bool {
	_, hindered := errors.AsType[hindrance](err)
	return hindered
}

// submission is a text for the agent.
type submission struct {
	text string
	// isPrompt means that no person chose this moment, so the text must not answer a question.
	isPrompt bool
	// dialogs are the adapter's own patterns.
	dialogs []*regexp.Regexp
	// retyped means that the agent dropped the text once, so only an echo shows that it has it.
	retyped bool
}

// habit is what an agent has been seen to do with a typed text.
type habit int

const (
	unknownHabit habit = iota
	// echoes is an agent that has shown a text before it was submitted.
	echoes
	// repliesOnly has shown something only after Enter, and mute not even then.
	repliesOnly
	mute
)

// leftover is a text that was typed and not submitted.
type leftover struct {
	text string
	echo terminal.Echo
}

// submit types a text and sees it submitted. Until the typing begins, ctx cancels it.
func (a *agent) submit(ctx context.Context, s submission) error {
	if a.terminal == nil {
		return result.Errorf(result.InvalidInput, "it is a one-shot, whose input is closed; open a session to talk to the agent")
	}
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turnLimit):
		return result.Errorf(result.InputNotDelivered, "other texts kept it busy for longer than the limit of %s; try again", turnLimit)
	}
	// A CLI whose adapter names dialogs will draw, and the first thing may be a question.
	if s.isPrompt && len(s.dialogs) > 0 && !a.awaitDrawn(ctx) && ctx.Err() == nil {
		return errLoading
	}
	a.awaitReady(ctx, s.dialogs)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if s.isPrompt && a.loading() {
		return errLoading
	}
	s.text = typeable(s.text)
	before := a.view()
	left := a.leftover
	stillThere := left != nil && left.echo.Waiting(before)
	switch {
	case stillThere && left.text == s.text && !terminal.Type(s.text, before).Dialog(before, s.dialogs):
		return a.enterUntilSubmitted(s, terminal.Type(s.text, before), left.echo)
	case terminal.Shown(before, s.dialogs):
		if s.isPrompt {
			return errAsking
		}
		return a.answer(s.text, before, s.dialogs)
	case stillThere && s.isPrompt:
		return errTaken
	}
	return a.typeAndEnter(s, before)
}

// send types a text, as a paste if asPaste is set and the agent has asked for those.
func (a *agent) send(text string, asPaste bool) error {
	if asPaste && a.wantsPaste() && text != "" {
		text = pasteStart + text + pasteEnd
	}
	if err := checkLines(text, a.terminal.LineLimit()); err != nil {
		return err
	}
	err := a.typeKeys(text)
	a.noteInput()
	return err
}

func (a *agent) wantsPaste() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.screen.WantsPaste()
}

func (a *agent) noteInput() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.active, a.submitted = time.Now(), true
}

// answer types a person's text into a dialog. One character is sent as a key, since a
// dialog ignores a paste, and Enter would then pick its default.
func (a *agent) answer(text string, before terminal.View, dialogs []*regexp.Regexp) error {
	a.noteAnswer()
	isKey := utf8.RuneCountInString(text) == 1
	if err := a.send(text, !isKey); err != nil {
		return err
	}
	if isKey && a.terminal.LineLimit() == 0 {
		ctx, cancel := a.whileAlive(firstEchoLimit)
		defer cancel()
		movedOn := func(now terminal.View) bool { return !terminal.Same(before, now) || !terminal.Shown(now, dialogs) }
		poll(ctx, firstEchoLimit, func() bool { return movedOn(a.view()) })
		a.awaitStill()
		after := a.view()
		_, echoed := terminal.Type(text, before).Echo(after)
		atSameQuestion := echoed && after.CursorRow == before.CursorRow
		if movedOn(after) && !atSameQuestion {
			return nil // the key was the whole answer, and Enter would go to what came next
		}
	}
	a.awaitStill()
	return a.enterOnce()
}

func (a *agent) typeAndEnter(s submission, before terminal.View) error {
	byLines, wantedPaste := a.terminal.LineLimit() > 0, a.wantsPaste()
	if err := a.send(s.text, true); err != nil {
		return err
	}
	// In canonical mode the echo is the terminal's, and says nothing about the agent.
	if byLines || strings.TrimSpace(s.text) == "" {
		time.Sleep(enterPause)
		if s.isPrompt && terminal.Type(s.text, before).Dialog(a.view(), s.dialogs) {
			a.terminal.DiscardInput()
			return errAsked
		}
		return a.enterOnce()
	}
	typed, hadInputLine := terminal.Type(s.text, before), terminal.HasInputLine(a.view())
	a.awaitEcho(typed, s)
	a.awaitStill()
	now := a.view()
	echo, echoed := typed.Echo(now)
	if echoed {
		a.habit, a.leftover = echoes, &leftover{s.text, echo}
	}
	// An agent that gets ready only after it has read the text was still loading, and has dropped it.
	gotReady := (!wantedPaste && a.wantsPaste()) || (!hadInputLine && terminal.HasInputLine(now))
	switch {
	case s.isPrompt && typed.Dialog(now, s.dialogs):
		return errAsked
	case echoed:
		return a.enterUntilSubmitted(s, typed, echo)
	case s.isPrompt && a.habit == echoes:
		return errNoEcho
	case s.retyped:
		return errDropped
	case s.isPrompt && a.habit == unknownHabit && gotReady:
		s.retyped = true
		return a.typeAndEnter(s, now)
	}
	if err := a.enterOnce(); err != nil {
		return err
	}
	return a.catchLateEcho(s, typed, now)
}

// catchLateEcho watches an agent that had not shown the text when Enter was pressed. A
// slow one shows it now, and has taken that Enter for a part of it.
func (a *agent) catchLateEcho(s submission, typed terminal.Typed, atEnter terminal.View) error {
	if a.habit == mute {
		return nil
	}
	ctx, cancel := a.whileAlive(echoLimit)
	defer cancel()
	replied := poll(ctx, echoLimit, func() bool { return !terminal.Same(atEnter, a.view()) })
	switch {
	case a.habit == echoes:
	case replied:
		a.habit = repliesOnly
	default:
		a.habit = mute
	}
	a.awaitStill()
	now := a.view()
	echo, echoed := typed.Echo(now)
	if !echoed || !echo.InBox() || a.awaitSubmitted(echo) || typed.Dialog(a.view(), s.dialogs) {
		return nil
	}
	a.habit, a.leftover = echoes, &leftover{s.text, echo}
	return a.enterUntilSubmitted(s, typed, echo)
}

// awaitEcho returns when the agent shows the text or a question, or seems to show neither.
func (a *agent) awaitEcho(typed terminal.Typed, s submission) {
	limit := firstEchoLimit
	if a.habit == echoes || s.retyped {
		limit = echoLimit
	}
	ctx, cancel := a.whileAlive(busyEchoLimit)
	defer cancel()
	sent := time.Now()
	poll(ctx, busyEchoLimit, func() bool {
		view := a.view()
		_, echoed := typed.Echo(view)
		idle := !a.working() && time.Since(sent) >= limit
		return echoed || idle || typed.Dialog(view, s.dialogs)
	})
}

// awaitStill returns when the screen has settled. A spinner may keep it from that.
func (a *agent) awaitStill() {
	time.Sleep(enterPause)
	poll(context.Background(), stillLimit, func() bool { return a.silence() >= enterPause })
}

func (a *agent) enterOnce() error {
	defer a.noteInput()
	select {
	case <-a.tree.Exited():
	default:
		if a.pressEnter(stallLimit) {
			return nil
		}
	}
	return result.Errorf(result.InputNotDelivered,
		"it did not read Enter within the limit of %s, so the text is not submitted; look at it with `dryfit session attach`", stallLimit)
}

// enterUntilSubmitted presses Enter until the text has left the input box. An agent
// that gathers input for a while takes an early Enter for a part of the paste.
func (a *agent) enterUntilSubmitted(s submission, typed terminal.Typed, echo terminal.Echo) error {
	if err := a.enterOnce(); err != nil {
		return err
	}
	for presses := 1; !a.awaitSubmitted(echo); presses++ {
		if presses == maxEnters || typed.Dialog(a.view(), s.dialogs) {
			return result.Errorf(result.InputNotDelivered,
				"the text still sits in its input box after Enter, which is pressed up to a limit of %d times; "+
					"submit it with `dryfit session attach`", maxEnters)
		}
		a.pressEnter(enterPause) // an agent that is too busy to read it gets none
	}
	a.leftover = nil
	return nil
}

func (a *agent) awaitSubmitted(echo terminal.Echo) bool {
	ctx, cancel := a.whileAlive(turnLimit)
	defer cancel()
	// One look could fall between the erasing of the box and its drawing.
	const looksNeeded = 3
	looks := 0
	gone := poll(ctx, submitLimit, func() bool {
		looks++
		if echo.Waiting(a.view()) {
			looks = 0
		}
		return looks == looksNeeded
	})
	exited := ctx.Err() != nil
	return gone || looks > 0 || exited
}
