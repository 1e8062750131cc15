package session

import (
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/dryfit/dryfit/internal/result"
)

const (
	// typeLimit bounds the typing of one text.
	typeLimit = time.Minute

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// whileAlive returns a context that ends with the agent, or after limit.
func (a *agent) whileAlive(limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	go func() {
		select {
		case <-a.tree.Exited():
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// typeKeys returns once the agent has read the keys, and otherwise withdraws them.
func (a *agent) typeKeys(keys string) error {
	ctx, cancel := a.whileAlive(typeLimit)
	defer cancel()
	a.noteInput()
	if a.keyboard.send(ctx, []byte(keys)) == nil && a.awaitRead(ctx, stallLimit) {
		return nil
	}
	a.withdraw(keys)
	return result.Errorf(result.InputNotDelivered,
		"it did not read the text within the limit (%s without progress, %s in all), so Enter was not pressed and "+
			"the unread part was withdrawn; look at it with `dryfit session attach`", stallLimit, typeLimit)
}

// awaitRead reports whether the agent reads its input within limit. A line-by-line
// program need not, since it may be typed ahead of.
func (a *agent) awaitRead(ctx context.Context, limit time.Duration) bool {
	taken := func() bool { return a.terminal.Unread() == 0 }
	return a.readsLines() || poll(ctx, limit, func() bool {
		if !taken() {
			return false
		}
		time.Sleep(pollInterval) // the kernel hands a long text on in parts
		return taken()
	})
}

func (a *agent) enterOnce() error {
	if !a.hasExited() && a.pressEnter(stallLimit) {
		return nil
	}
	return result.Errorf(result.InputNotDelivered, "it did not read Enter within the limit of %s, "+
		"so the text is not submitted; look at it with `dryfit session attach`", stallLimit)
}

// pressEnter reports whether the agent reads an Enter within limit. An Enter that it
// leaves unread is withdrawn, or it would answer whatever the agent asks next.
func (a *agent) pressEnter(limit time.Duration) bool {
	a.noteInput()
	// An agent may exit on this very Enter, so its exit must not cancel.
	if a.keyboard.send(context.Background(), []byte{'\r'}) == nil && a.awaitRead(context.Background(), limit) {
		return true
	}
	a.terminal.DiscardInput()
	return false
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
			return result.Errorf(result.InputNotDelivered,
				"a line of %d bytes is too long for its terminal, which is in canonical mode and has a limit "+
					"of %d bytes a line, so nothing was sent; break the line, or dispatch with --one-shot", len(line), limit)
		}
	}
	return nil
}
