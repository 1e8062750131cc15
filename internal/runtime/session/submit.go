package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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
	// linePause is how long an agent that draws no further prompt must wait for the next line.
	linePause = 50 * time.Millisecond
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
	before, settled := a.await(ctx, wait{calm: quietTime, patience: idleLimit, proof: func(v terminal.View) bool {
		return s.signs.Asks(v) || a.holdsDraft(s, v) || a.takesText(s, v) || (isLine() && a.terminal.HasReader())
	}})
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
	case asks || !a.takesText(s, before):
		if !isLine() {
			return errNoBox
		}
		// The terminal will echo this, which says nothing of what its Enter would do.
		return cmp.Or(a.typeKeys(s.text), error(errNoEcho))
	}
	if err := a.typeText(s, before); err != nil {
		return err
	}
	return a.enter(s)
}

// holdsDraft reports whether the screen still shows a text that was not submitted.
func (a *agent) holdsDraft(s submission, view terminal.View) bool {
	if a.draft.text == "" {
		return false
	}
	echo, shown := s.signs.Type(a.draft.text, a.draft.before).Echo(view)
	return shown && echo.Waiting(view)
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

// typeText sends a text as a paste, or else in parts, each of which needs its own proof:
// any character may be a hot key, and any line may bring up a question.
func (a *agent) typeText(s submission, before terminal.View) error {
	if a.takesPaste() {
		a.draft = draft{text: s.text, before: before}
		return a.typeKeys(pasteStart + s.text + pasteEnd)
	}
	text := strings.Trim(s.text, "\n")
	if err := checkLines(text, a.terminal.LineLimit()); err != nil {
		return err
	}
	ctx, cancel := a.whileAlive(typeLimit)
	defer cancel()
	a.draft = draft{}
	_, size := utf8.DecodeRuneInString(strings.TrimSpace(text))
	first := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))+size]
	if err := a.typeKeys(first); err != nil {
		return err
	}
	if _, shown := a.await(ctx, wait{s.mayEnter(first, before), 0, idleLimit}); !shown {
		a.terminal.DiscardInput()
		return errHotKey
	}
	sent, lines := len(first), strings.Lines(text[len(first):])
	// A box that draws its own cursor keeps line feeds, if they come at once as in a paste.
	if before.CursorHidden && !a.readsLines() {
		lines = slices.Values([]string{text[sent:]})
	}
	for line := range lines {
		if err := a.typeKeys(line); err != nil {
			return err
		}
		if sent += len(line); sent == len(text) {
			break
		}
		if _, wanted := a.await(ctx, wait{a.wantsLine(s, text[:sent], before), 0, idleLimit}); !wanted {
			return hindrance(fmt.Sprintf("%d of the text's lines were sent, but it then showed no input line "+
				"for the next, so no more was sent", strings.Count(text[:sent], "\n")))
		}
	}
	a.draft = draft{text: s.text, before: before}
	return nil
}

// wantsLine returns the proof that the agent has taken the lines sent, and waits for the next.
func (a *agent) wantsLine(s submission, sent string, before terminal.View) func(terminal.View) bool {
	showsText := s.mayEnter(sent, before)
	return func(view terminal.View) bool {
		switch {
		case a.terminal.Unread() > 0:
			return false
		case view.BeforeCursor == "" || !a.hasReacted():
			return a.terminal.HasReader() && a.calmFor() >= linePause && showsText(view)
		}
		return showsText(view) || (a.atInputLine(s, view) && !s.signs.Asks(view))
	}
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
	a.hasEchoed = true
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
