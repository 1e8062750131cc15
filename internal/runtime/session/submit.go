package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

const (
	// turnLimit bounds the wait for other texts.
	turnLimit = time.Minute
	// echoLimit bounds the wait for a text to show and the screen to settle.
	echoLimit = 15 * time.Second
	// submitLimit is how long a text may stay in the input box after each of maxEnters.
	submitLimit = 1500 * time.Millisecond
	maxEnters   = 4
)

// hindrance is why a text is not submitted, and what was sent. It follows the agent's name.
type hindrance string

func (h hindrance) Error() string { return string(h) }

const (
	errAsksFirst  hindrance = "it has not taken the prompt and seems to ask a question, which a dispatch never answers"
	errAsking     hindrance = "it is asking a question, which a dispatch never answers, so no key was sent"
	errNotStarted hindrance = "it has drawn nothing, so no key was sent"
	errNoBox      hindrance = "it did not come to rest at an input line, so no key was sent"
	errTaken      hindrance = "an earlier text still sits in its input box, so no key was sent"
	errHotKey     hindrance = "the text's first character was sent, but it did not show that, so no more was sent"
	errAsked      hindrance = "the text was sent, but what it then showed may be a question, so Enter was not pressed"
	errNoEcho     hindrance = "the text was sent, but it did not show that in an input box, so Enter was not pressed"
	errStuck      hindrance = "the text and Enter were sent, but the text still sits in its input box"
)

// submission is a text for the agent.
type submission struct {
	text string
	// isPrompt means that no person chose this moment, so the text must not answer a question.
	isPrompt bool
	signs    terminal.Signs
}

// draft is a text that was typed to the screen before.
type draft struct {
	text   string
	before terminal.View
	// unseen means that the agent did not show it then.
	unseen bool
	// atEnter is the screen at its first Enter, if it has had one.
	atEnter *terminal.View
}

// inTurn runs send once no other input is under way. Until then, ctx cancels it.
func (a *agent) inTurn(ctx context.Context, send func() error) error {
	if a.terminal == nil {
		return result.Errorf(result.InvalidInput,
			"it is a one-shot, whose input is closed; open a session to talk to the agent")
	}
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
		return send()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turnLimit):
		return result.Errorf(result.InputNotDelivered,
			"other texts kept it busy for longer than the limit of %s; try again", turnLimit)
	}
}

// submit types a text and sees it submitted. Until the typing begins, ctx cancels it.
func (a *agent) submit(ctx context.Context, s submission) error {
	// A line does nothing until its Enter, so a person may type one wherever it is read.
	isLine := func() bool { return !s.isPrompt && a.readsLines() && !strings.Contains(s.text, "\n") }
	isClear := func(v terminal.View) bool {
		awaitsLine := isLine() && a.terminal.HasReader()
		return awaitsLine || s.signs.Asks(v) || a.holdsDraft(s, v) || a.takesText(s, v)
	}
	before, settled := a.await(ctx, wait{isClear, quietTime, idleLimit})
	if err := ctx.Err(); err != nil {
		return err
	}
	held, asks := a.holdsDraft(s, before), s.signs.Asks(before)
	switch {
	case !settled:
		return errNoBox
	case held && a.draft.text == s.text:
		// A box that was hidden by a question may have kept the paste, and show it once that is answered.
		typed := s.signs.Type(s.text, a.draft.before)
		if echo, _ := typed.Echo(before); a.draft.unseen && echo.HasCursor {
			a.draft.before = typed.Without(before)
		}
		return a.enter(s)
	case s.isPrompt && asks:
		return errAsking
	case held && !asks:
		return errTaken
	case asks && a.takesPaste():
		return a.fillField(s, before)
	case !asks && a.takesText(s, before):
		return a.typeAndEnter(s, before)
	case isLine():
		// The terminal will echo this, which says nothing of what its Enter would do.
		if err := checkLines(s.text, a.terminal.LineLimit()); err != nil {
			return err
		}
		return cmp.Or(a.typeKeys(s.text), error(errNoEcho))
	}
	return errNoBox
}

func (a *agent) typeAndEnter(s submission, before terminal.View) (err error) {
	a.draft = draft{}
	if a.takesPaste() {
		err = a.typeKeys(pasteStart + s.text + pasteEnd)
	} else {
		err = a.typeInParts(s, before)
	}
	if err != nil {
		return err
	}
	a.draft = draft{text: s.text, before: before}
	return a.enter(s)
}

// holdsDraft reports whether the screen still shows a text that was not submitted.
func (a *agent) holdsDraft(s submission, view terminal.View) bool {
	if a.draft.text == "" {
		return false
	}
	echo, _ := s.signs.Type(a.draft.text, a.draft.before).Echo(view)
	return echo.InBox && echo.Waiting(view)
}

// fillField pastes a person's text into a question. Enter goes to the same field only if
// the text has appeared at the cursor.
func (a *agent) fillField(s submission, before terminal.View) error {
	a.noteAnswer()
	if err := a.typeKeys(pasteStart + s.text + pasteEnd); err != nil {
		return err
	}
	atCursor := s.signs.Type(s.text, before).AtCursor
	ctx, cancel := a.whileAlive(echoLimit)
	defer cancel()
	if _, shown := a.await(ctx, wait{atCursor, enterPause, idleLimit}); !shown {
		return errNoEcho
	}
	return a.enterOnce()
}

// mayEnter returns the proof that an Enter would submit a text, and do nothing else.
func (s submission) mayEnter(text string, before terminal.View) func(terminal.View) bool {
	typed := s.signs.Type(text, before)
	return func(view terminal.View) bool {
		echo, _ := typed.Echo(view)
		unchanged := s.signs.NoEcho && s.signs.Ready(view) && view.SaysNothingNew(before)
		return (echo.Alone || unchanged) && !typed.Asks(view)
	}
}

// enter presses Enter until the draft has left the input box. An agent that gathers
// input for a while takes an early Enter for a part of the paste.
func (a *agent) enter(s submission) error {
	typed, mayEnter := s.signs.Type(a.draft.text, a.draft.before), s.mayEnter(a.draft.text, a.draft.before)
	byLines := a.readsLines()
	w := wait{func(v terminal.View) bool { return mayEnter(v) || typed.Asks(v) }, enterPause, idleLimit}
	if byLines {
		w.calm = 0 // the terminal's echo is whole at once
	} else if !a.hasEchoed && a.draft.before.HasInputLine() {
		w.patience = echoLimit // a new agent may draw its box long before it looks at its input
	}
	ctx, cancel := a.whileAlive(echoLimit)
	defer cancel()
	first, settled := a.await(ctx, w)
	echo, shown := typed.Echo(first)
	if !settled || !mayEnter(first) || byLines != a.readsLines() {
		a.draft.unseen = !shown
		if byLines {
			a.terminal.DiscardInput()
			a.draft = draft{}
		}
		if shown || typed.Asks(first) {
			return errAsked
		}
		return errNoEcho
	}
	a.hasEchoed, a.draft.atEnter = true, cmp.Or(a.draft.atEnter, &first)
	if !first.SaysNothingNew(*a.draft.atEnter) {
		return errStuck
	}
	if err := a.enterOnce(); err != nil {
		return err
	}
	// An agent that is still at work may hold the text, and submit it later by itself.
	leftOrLost := func(v terminal.View) bool {
		return !echo.Waiting(v) || (mayEnter(v) && v.SaysNothingNew(first) && a.idleFor() >= quietTime)
	}
	for presses := 1; shown && !byLines && !a.awaitSubmitted(echo); presses++ {
		now, settled := a.await(context.Background(), wait{leftOrLost, enterPause, idleLimit})
		if !echo.Waiting(now) {
			break
		}
		if presses == maxEnters || !settled {
			return errStuck
		}
		a.pressEnter(enterPause) // an agent that is too busy to read it gets none
	}
	a.draft = draft{}
	return nil
}

func (a *agent) awaitSubmitted(echo terminal.Echo) bool {
	// One look could fall between the erasing of the box and its drawing.
	const looksNeeded = 3
	looks := 0
	gone := poll(context.Background(), submitLimit, func() bool {
		looks++
		if echo.Waiting(a.view()) {
			looks = 0
		}
		return looks == looksNeeded || a.hasExited()
	})
	return gone || looks > 0
}
