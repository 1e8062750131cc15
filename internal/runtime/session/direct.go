package session

import (
	"context"
	"errors"
	"os/exec"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
	"github.com/dryfit/dryfit/internal/sys"
)

// Direct is an agent on a terminal of this process, with no host and no record. It
// is typed to exactly as a session is. The caller must close it.
type Direct struct {
	agent *agent
	signs terminal.Signs
	// blank is the screen before the agent has drawn anything.
	blank terminal.View
}

// StartDirect starts cmd on a new terminal.
func StartDirect(cmd *exec.Cmd, declared contract.Signs) (*Direct, error) {
	signs, err := terminal.CompileSigns(declared)
	if err != nil {
		return nil, err
	}
	a := newAgent()
	blank := a.screen.View()
	if err := a.startOnTerminal(cmd); err != nil {
		return nil, err
	}
	return &Direct{a, signs, blank}, nil
}

// Tree returns the agent's processes.
func (d *Direct) Tree() *sys.Tree { return d.agent.tree }

// ErrNoProof is the cause of a prompt that was withheld for want of a sign of an input box.
var ErrNoProof = errors.New("no sign of an input box")

// Submit delivers a prompt as a dispatch does. While the agent asks a question, it waits until ctx ends.
func (d *Direct) Submit(ctx context.Context, prompt string) error {
	for {
		_, err := d.agent.write(ctx, request{Text: prompt, IsPrompt: true}, d.signs)
		reason, hindered := errors.AsType[hindrance](err)
		switch {
		case !hindered || reason == errStuck:
			return err
		case reason != errAsking:
			return ErrNoProof
		}
		time.Sleep(quietTime)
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
	asks := d.signs.Type(prompt, d.blank).Asks(d.agent.view())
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
