package session

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

// keyEchoLimit is how long an idle agent may take to show one character.
const keyEchoLimit = time.Second

// Enter is the name of that key.
const Enter = "enter"

var namedKeys = map[string]string{
	Enter: "\r", "esc": "\x1b", "tab": "\t",
	"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D",
}

// KeyNames returns the names of the keys that a person can press.
func KeyNames() []string { return slices.Sorted(maps.Keys(namedKeys)) }

// awaitKey returns the screen when a person's key would be read apart from what came before.
func (a *agent) awaitKey(ctx context.Context) (terminal.View, error) {
	// A screen that never rests must not keep a person from stopping the agent.
	view, started := a.await(ctx, wait{func(terminal.View) bool { return a.hasStarted() }, 0, idleLimit})
	poll(ctx, keyEchoLimit, func() bool {
		view = a.view()
		return a.calmFor() >= enterPause
	})
	if !started {
		return view, errNotStarted
	}
	a.noteAnswer()
	return view, ctx.Err()
}

// press sends named keys. They are a person's own act, and so need no proof.
func (a *agent) press(ctx context.Context, names []string) error {
	for _, name := range names {
		_, err := a.awaitKey(ctx)
		if err == nil && name == Enter {
			err = a.enterOnce()
		} else if err == nil {
			err = a.typeKeys(namedKeys[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// typeCharacter sends a person's one character as a key. Enter follows only if the
// character then stands in a line being typed, since elsewhere it would pick a default.
func (a *agent) typeCharacter(ctx context.Context, s submission) (entered bool, err error) {
	before, err := a.awaitKey(ctx)
	if err == nil {
		err = a.typeKeys(s.text)
	}
	if err != nil {
		return false, err
	}
	typed, atQuestion := s.signs.Type(s.text, before), s.signs.Asks(before)
	isTyped := func(view terminal.View) bool {
		echo, _ := typed.Echo(view)
		return echo.Alone && (typed.AtCursor(view) || !atQuestion)
	}
	ctx, cancel := a.whileAlive(idleLimit)
	defer cancel()
	now, shown := a.await(ctx, wait{isTyped, enterPause, keyEchoLimit})
	switch {
	case !shown:
		return false, nil
	case atQuestion || typed.Asks(now):
		return true, a.enterOnce()
	}
	a.draft = draft{text: s.text, before: before}
	return true, a.enter(s)
}
