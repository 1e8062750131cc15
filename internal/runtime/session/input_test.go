//go:build unix

package session

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/terminal"
	"github.com/dryfit/dryfit/internal/testenv"
)

// fullScreen begins a script that takes raw keys and pastes.
const fullScreen = `stty raw -echo; printf '\033[?2004h> '; `

// silent are the signs of a script that only stores its input.
var silent = contract.Signs{Ready: []string{"^>"}, Echo: new(false)}

func (p project) write(s Session, text string) error {
	_, _, err := Write(p.Context(), p.bus, s.ID, text, contract.Signs{})
	return err
}

// openSilent starts a script whose adapter declares those signs.
func (p project) openSilent(text string) Session {
	launch := script(text)
	launch.Signs = silent
	return p.open(launch)
}

// awaitFile waits until a file in the root has the wanted length, and compares it.
func (p project) awaitFile(name, want string) {
	p.Helper()
	var got []byte
	testenv.Eventually(p, name+" is written", func() bool {
		got, _ = os.ReadFile(filepath.Join(p.bus.Root(), name))
		return len(got) >= len(want)
	})
	if string(got) != want {
		p.Errorf("%s holds %.200q, want %.200q", name, got, want)
	}
}

func TestTextCannotEndItsPaste(t *testing.T) {
	p := newProject(t)
	s := p.openSilent(fullScreen + "cat >keys")
	long := strings.Repeat("é", 100_000)
	must(t, p.write(s, "a\x1b[201~\rb\u009b201~\x03\r\n\t"+long))
	must(t, p.write(s, ""))
	p.awaitFile("keys", pasteStart+"a[201~\nb201~\n\t"+long+pasteEnd+"\r\r")
}

func TestEnterWaitsUntilTheTextIsRead(t *testing.T) {
	p := newProject(t)
	s := p.openSilent(fullScreen + "exec 2>/dev/null; sleep 2; dd bs=999 count=1 of=first; dd bs=999 count=1 of=second; cat")
	must(t, p.write(s, "hi"))
	p.awaitFile("second", "\r")
	p.awaitFile("first", pasteStart+"hi"+pasteEnd)
}

func TestInputWaitsUntilTheAgentHasDrawn(t *testing.T) {
	p := newProject(t)
	s := p.openSilent(`printf '\033[?25l'; sleep 2; ` + fullScreen + "cat >keys")
	must(t, p.write(s, "hi"))
	p.awaitFile("keys", pasteStart+"hi"+pasteEnd+"\r")
}

func TestInputWaitsPastABanner(t *testing.T) {
	p := newProject(t)
	s := p.openSilent("echo loading; sleep 2; stty raw -echo; sleep 0.1; " + fullScreen + "cat >keys")
	must(t, p.write(s, "hi"))
	p.awaitFile("keys", pasteStart+"hi"+pasteEnd+"\r")
}

// lateTerminal returns from the write of an Enter only well after the agent has
// exited, as a busy machine may.
type lateTerminal struct{ *agent }

func (l lateTerminal) Write(keys []byte) (int, error) {
	n, err := l.terminal.Write(keys)
	if string(keys) == "\r" {
		<-l.tree.Exited()
		time.Sleep(enterPause)
	}
	return n, err
}

func TestTextThatEndsTheAgentWasDelivered(t *testing.T) {
	a, err := startAgent(script(`printf "> "; read line; test "$line" = quit`), t.TempDir())
	must(t, err)
	defer a.tree.Kill()
	a.keyboard = newKeyboard(lateTerminal{a})
	must(t, a.submit(t.Context(), submission{text: "quit"}))
	if code := a.tree.ExitCode(); code != 0 {
		t.Errorf("the agent read another line, and exited with %d", code)
	}
}

func TestLineTooLongForCanonicalModeIsRefused(t *testing.T) {
	p := newProject(t)
	s := p.open(script("printf '> '; cat >lines"))
	wantError(t, p.write(s, "short\n"+strings.Repeat("x", 4096)), result.InputNotDelivered, "agent dev", "canonical", "limit")
	onlyOnLinux(t) // which shows that cat waits for the next line
	fits := strings.Repeat(strings.Repeat("y", 1000)+"\n", 6)
	must(t, p.write(s, fits))
	p.awaitFile("lines", fits)
}

func TestUnreadTextIsWithdrawn(t *testing.T) {
	p := newProject(t)
	s := p.openSilent(fullScreen + "until test -e wake; do sleep 0.1; done; cat >keys")
	wantError(t, p.write(s, strings.Repeat("x", 1<<20)), result.InputNotDelivered, "did not read", "limit")
	must(t, os.WriteFile(filepath.Join(p.bus.Root(), "wake"), nil, 0o600))
	must(t, p.write(s, "hi"))
	p.awaitFile("keys", pasteEnd+pasteStart+"hi"+pasteEnd+"\r")
}

func TestAbandonedTextIsNotTyped(t *testing.T) {
	p := newProject(t)
	s := p.openSilent("until test -e wake; do sleep 0.1; done; " + fullScreen + "cat >keys")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, _, err := Write(ctx, p.bus, s.ID, "no", silent); err == nil {
		t.Fatal("it was typed")
	}
	must(t, os.WriteFile(filepath.Join(p.bus.Root(), "wake"), nil, 0o600))
	must(t, p.write(s, "yes"))
	p.awaitFile("keys", pasteStart+"yes"+pasteEnd+"\r")
}

func TestAttach(t *testing.T) {
	p := newProject(t)
	s := p.open(script(`printf 'Trust? '; read answer; until test "$(stty size)" = "30 90"; do sleep 0.1; done; echo "got $answer"; cat`))
	p.awaitOutput(s, "Trust")
	in, keys := io.Pipe()
	defer keys.Close()
	shown, err := os.Create(filepath.Join(p.bus.Root(), "shown"))
	must(t, err)
	defer shown.Close()
	detached := make(chan Session)
	go func() {
		after, _ := Attach(t.Context(), p.bus, s.ID, Terminal{in, shown, func() (int, int) { return 90, 30 }})
		detached <- after
	}()
	want := "Joining " + s.ID + ". Press Ctrl-] to leave it running.\r\n\x1b[H\x1b[2JTrust? yes\r\ngot yes\r\n"
	_, _ = io.WriteString(keys, "yes\r")
	p.awaitFile("shown", want)
	_, _ = keys.Write([]byte{detachKey})
	if after := <-detached; after.State != Running {
		t.Errorf("after detaching: %+v", after)
	}
	p.awaitFile("shown", want+terminal.Restore)
}
