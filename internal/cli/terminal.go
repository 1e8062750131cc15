package cli

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/dryfit/dryfit/internal/render"
)

// terminalWidth returns the columns of the terminal behind w, if w is one that
// obeys escape sequences. The width is 0 for a terminal that has no size.
func terminalWidth(w io.Writer) (width int, ok bool) {
	file := fileBehind(w)
	if file == nil || !term.IsTerminal(int(file.Fd())) || !enableEscapes(file) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(file.Fd()))
	return width, true
}

// style returns how to show text on stdout. No environment variable has a say.
func (a *app) style() render.Style {
	width, isTerminal := terminalWidth(a.stdout)
	return render.Style{Color: a.color == "always" || a.color == "auto" && isTerminal, Width: width}
}

const (
	// A quick command shows no progress, so nothing flickers.
	progressDelay    = 400 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// progress is one line on stderr that says what a slow command waits for. It
// appears only on a terminal.
type progress struct {
	text atomic.Value
	// stop erases the line. Call it before printing anything else.
	stop func()
}

func (a *app) startProgress(text string) *progress {
	p := &progress{stop: func() {}}
	p.set(text)
	width, ok := terminalWidth(a.stderr)
	if !ok {
		return p
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(a.stderr, width, done) })
	p.stop = sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
	return p
}

// set changes the text. Any goroutine may call it.
func (p *progress) set(text string) { p.text.Store(text) }

func (p *progress) draw(w io.Writer, width int, done <-chan struct{}) {
	const erase = "\r\x1b[K"
	frames, start := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Now()
	for frame, pause := 0, progressDelay; ; frame, pause = frame+1, progressInterval {
		select {
		case <-done:
			if frame > 0 {
				fmt.Fprint(w, erase)
			}
			return
		case <-time.After(pause):
		}
		line := []rune(fmt.Sprintf("%c %ds  %s", frames[frame%len(frames)], int(time.Since(start).Seconds()), p.text.Load()))
		if width > 0 && len(line) >= width { // a line that wraps cannot be erased
			line = line[:width-1]
		}
		fmt.Fprint(w, erase, string(line))
	}
}
