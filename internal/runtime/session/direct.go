package session

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/terminal"
	"github.com/dryfit/dryfit/internal/sys"
)

// Direct is an agent on a terminal of this process, with no host and no record. It
// is typed to exactly as a session is. The caller must close it.
type Direct struct {
	agent   *agent
	dialogs []*regexp.Regexp
	// blank is the screen before the agent has drawn anything.
	blank terminal.View
}

// StartDirect starts cmd on a new terminal. dialogs are the adapter's own patterns.
func StartDirect(cmd *exec.Cmd, dialogs []*regexp.Regexp) (*Direct, error) {
	a := newAgent()
	blank := a.screen.View()
	if err := a.startOnTerminal(cmd); err != nil {
		return nil, err
	}
	return &Direct{a, dialogs, blank}, nil
}

// Tree returns the agent's processes.
func (d *Direct) Tree() *sys.Tree { return d.agent.tree }

// Submit delivers a prompt as a dispatch does. While the agent asks a question, it waits until ctx ends.
func (d *Direct) Submit(ctx context.Context, prompt string) error {
	for {
		err := d.agent.submit(ctx, submission{text: prompt, isPrompt: true, dialogs: d.dialogs})
		asking := errors.Is(err, errAsking) || errors.Is(err, errAsked)
		if !asking {
			return err
		}
		time.Sleep(pollInterval)
	}
}

// Glance is what an agent's screen shows at one moment.
type Glance struct {
	// Text is the screen, redacted.
	Text string
	// Printed is the length of all the text so far, of which the screen is the end.
	Printed int64
	// Asks means that a question waits for its answer.
	Asks bool
}

// Glance looks at the screen of an agent that was given prompt, in any way.
func (d *Direct) Glance(prompt string) Glance {
	asks := terminal.Type(prompt, d.blank).Dialog(d.agent.view(), d.dialogs)
	return Glance{Text: d.agent.screenText(false), Printed: d.agent.snapshot().End(), Asks: asks}
}

// Close kills the agent, and returns the end of all that it has printed, redacted.
func (d *Direct) Close() string {
	d.agent.tree.Kill()
	d.agent.terminal.HangUp()
	d.agent.drain()
	text, _ := d.agent.snapshot().Redact(0, false).From(0)
	return text
}
