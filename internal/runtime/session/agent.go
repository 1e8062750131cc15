package session

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	defaultCols, defaultRows = 120, 40
	maxSide                  = 1000
	// maxReplies is how many answers to queries wait for an agent that does not read them.
	maxReplies = 64
	// framePause is the silence after which the screen counts as a finished frame.
	// frameLimit bounds the wait for one.
	framePause = 15 * time.Millisecond
	frameLimit = 100 * time.Millisecond
)

// agent is the running program, as its host sees it.
type agent struct {
	tree *sys.Tree
	// terminal and keyboard are nil for a one-shot.
	terminal *terminal.Terminal
	keyboard *keyboard
	// silent is closed at the end of the output.
	silent chan struct{}
	// turn is held by the one submission that is under way.
	turn chan struct{}
	// These belong to the holder of turn. draft is the last text, until it is submitted.
	draft     draft
	hasEchoed bool

	mu     sync.Mutex
	screen *terminal.Screen
	// printed is the time of the last output, and typed that of the last input.
	printed, typed time.Time
	// words are those of the last view. changed is when they appeared, or typed if that is later.
	words   string
	changed time.Time
	// answered is the last question of one row to which a person has sent keys.
	answered string
	// worked is when the agent was last seen to compute or load, and sampled when it was last asked.
	worked, sampled time.Time
}

func newAgent() *agent {
	return &agent{
		silent: make(chan struct{}), turn: make(chan struct{}, 1),
		screen: terminal.NewScreen(defaultCols, defaultRows), changed: time.Now(),
	}
}

func startAgent(launch Launch, root string) (*agent, error) {
	cmd := exec.Command(launch.Argv[0], launch.Argv[1:]...)
	cmd.Dir = root
	cmd.Env = cmd.Environ()
	a := newAgent()
	if launch.OneShot {
		a.screen = terminal.NewOnPipe(defaultCols, defaultRows)
		return a, a.startOnPipes(cmd, launch.Stdin)
	}
	return a, a.startOnTerminal(cmd)
}

func (a *agent) startOnPipes(cmd *exec.Cmd, stdin string) error {
	output, sink, err := os.Pipe()
	if err != nil {
		return err
	}
	defer sink.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), sink, sink
	a.tree, err = sys.StartTree(cmd)
	if err == nil {
		go a.listen(output, nil)
	}
	return err
}

func (a *agent) startOnTerminal(cmd *exec.Cmd) (err error) {
	// These describe the terminal that the opener was on.
	foreign := []string{"COLUMNS", "LINES", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE", "STY"}
	cmd.Env = append(slices.DeleteFunc(cmd.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(foreign, name)
	}), "TERM=xterm-256color")
	a.terminal, err = terminal.Start(cmd, defaultCols, defaultRows)
	if err != nil {
		return err
	}
	a.tree, a.keyboard = a.terminal.Tree, newKeyboard(a.terminal)
	replies := make(chan []byte, maxReplies)
	go a.listen(a.terminal, replies)
	go func() {
		for reply := range replies {
			_ = a.keyboard.send(context.Background(), reply) // an agent that does not read needs no answer
		}
	}()
	return nil
}

// listen feeds the screen, and never waits for anything but the output.
func (a *agent) listen(output io.Reader, replies chan<- []byte) {
	defer close(a.silent)
	buffer := make([]byte, 32<<10)
	pause := time.AfterFunc(framePause, a.endFrame)
	for {
		n, err := output.Read(buffer)
		a.mu.Lock()
		reply := a.screen.Feed(buffer[:n])
		a.printed = time.Now()
		a.mu.Unlock()
		pause.Reset(framePause)
		if len(reply) > 0 {
			select {
			case replies <- reply:
			default:
			}
		}
		if err != nil {
			return
		}
	}
}

func (a *agent) drain() {
	select {
	case <-a.silent:
	case <-time.After(drainLimit):
	}
}

func (a *agent) endFrame() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.screen.Updating() {
		a.screen.EndFrame()
	}
}

// hasReacted reports whether any output has followed the last input.
func (a *agent) hasReacted() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.printed.After(a.typed)
}

// noteInput is called before keys are sent.
func (a *agent) noteInput() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.typed = time.Now()
	a.changed = a.typed
}

// look calls use with the screen, at a moment when that is not half drawn, or else after frameLimit.
func (a *agent) look(use func(*terminal.Screen)) {
	deadline := time.Now().Add(frameLimit)
	a.mu.Lock()
	defer a.mu.Unlock()
	for (a.screen.Updating() || time.Since(a.printed) < framePause/3) && time.Now().Before(deadline) {
		a.mu.Unlock()
		time.Sleep(time.Millisecond)
		a.mu.Lock()
	}
	use(a.screen)
}

func (a *agent) view() (view terminal.View) {
	a.look(func(s *terminal.Screen) {
		view = terminal.WithoutAnswered(s.View(), a.answered)
		if words := view.Words(); words != a.words && a.printed.After(a.changed) {
			a.words, a.changed = words, a.printed
		}
		if view.SaysLoading() {
			a.worked = time.Now()
		}
	})
	return view
}

// noteAnswer is called before a person's keys are sent.
func (a *agent) noteAnswer() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.answered = cmp.Or(terminal.QuestionAtCursor(a.screen.View()), a.answered)
}

func (a *agent) snapshot() (snapshot terminal.Snapshot) {
	a.look(func(s *terminal.Screen) { snapshot = s.Snapshot() })
	return snapshot
}

// screenText returns the present screen, redacted.
func (a *agent) screenText(moreMayFollow bool) (text string) {
	a.look(func(s *terminal.Screen) { text = s.Text(moreMayFollow) })
	return text
}

// interrupt presses Ctrl-C, which a full-screen program reads as a key and any
// other gets as a signal.
func (a *agent) interrupt() {
	if a.keyboard == nil {
		a.tree.Interrupt()
		return
	}
	press := func() { _ = a.keyboard.send(context.Background(), []byte{0x03}) } // signals follow anyway
	go press()
	if a.terminal.LineLimit() == 0 { // most agent CLIs leave only at the second press
		time.AfterFunc(closeGrace/4, press)
	}
}

// show sends the display to an attached terminal until that leaves or done is closed.
func (a *agent) show(conn io.Writer, done <-chan struct{}) {
	for place, last := int64(-1), false; !last; {
		select {
		case <-done:
			last = true
		case <-time.After(pollInterval / 2):
		}
		var output []byte
		a.mu.Lock()
		output, place = a.screen.Display(place)
		a.mu.Unlock()
		if _, err := conn.Write(output); err != nil {
			return
		}
	}
}

// takeKeys passes on what an attached terminal sends, and closes it when that ends.
func (a *agent) takeKeys(input *json.Decoder, conn io.Closer) {
	defer conn.Close()
	for {
		var next keystrokes
		if input.Decode(&next) != nil {
			return
		}
		if cols, rows := min(next.Cols, maxSide), min(next.Rows, maxSide); cols > 0 && rows > 0 {
			a.mu.Lock()
			a.screen.Resize(cols, rows)
			a.mu.Unlock()
			_ = a.terminal.Resize(cols, rows) // at worst it keeps its size
		}
		a.noteAnswer()
		_ = a.keyboard.send(context.Background(), next.Keys) // the user sees that nothing happens
	}
}
