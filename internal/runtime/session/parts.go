package session

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
)

// linePause is how long an agent that draws no further prompt must wait for the next line.
const linePause = 50 * time.Millisecond

// typeInParts types a text to an agent that takes no paste. Each part needs its own proof,
// since any character may be a hot key, and any line may bring up a question.
func (a *agent) typeInParts(s submission, before terminal.View) error {
	text := strings.Trim(s.text, "\n")
	if err := checkLines(text, a.terminal.LineLimit()); err != nil {
		return err
	}
	ctx, cancel := a.whileAlive(typeLimit)
	defer cancel()

	visible := strings.TrimLeftFunc(text, unicode.IsSpace)
	_, size := utf8.DecodeRuneInString(visible)
	sent := len(text) - len(visible) + size
	if err := a.typeKeys(text[:sent]); err != nil {
		return err
	}
	if _, shown := a.await(ctx, wait{s.mayEnter(text[:sent], before), 0, idleLimit}); !shown {
		a.terminal.DiscardInput()
		return errHotKey
	}

	parts := slices.Collect(strings.Lines(text[sent:]))
	// A box that draws its own cursor keeps line feeds, if they come at once as in a paste.
	if before.CursorHidden && !a.readsLines() {
		parts = []string{text[sent:]}
	}
	for i, part := range parts {
		if i > 0 {
			if _, wanted := a.await(ctx, wait{a.wantsLine(s, text[:sent], before), 0, idleLimit}); !wanted {
				return hindrance(fmt.Sprintf(
					"%d of the text's lines were sent, but it showed no input line for the next, so no more was sent", i))
			}
		}
		if err := a.typeKeys(part); err != nil {
			return err
		}
		sent += len(part)
	}
	return nil
}

// wantsLine returns the proof that the agent has taken the lines sent, and waits for the next.
func (a *agent) wantsLine(s submission, sent string, before terminal.View) func(terminal.View) bool {
	showsText := func(view terminal.View) bool { return s.mayEnter(sent, before)(view) }
	return func(view terminal.View) bool {
		switch {
		case a.terminal.Unread() > 0:
			return false
		case view.BeforeCursor == "" || !a.hasReacted():
			return a.terminal.HasReader() && a.calmFor() >= linePause && showsText(view)
		case a.atInputLine(s, view) && !s.signs.Asks(view):
			return true
		}
		return !a.readsLines() && showsText(view) // its box has kept the line feed
	}
}
