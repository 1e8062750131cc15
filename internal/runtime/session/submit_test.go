//go:build unix

package session

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
)

const (
	// takesInput defines take, which adds one read of the terminal to the file keys.
	takesInput = `take() { dd bs=999 count=1 >>keys 2>/dev/null; }; ` + fullScreen
	// echoesOnce takes the text "first" and its Enter.
	echoesOnce = takesInput + `take; printf first; take; printf '\r\nok\r\n> '; `
	permission = `printf '\r\nRun rm? token=hunter2\r\n> 1. Yes\r\n  2. No'; `
)

func pasted(text string) string { return pasteStart + text + pasteEnd }

func (p project) deliver(s Session, prompt string) error {
	_, err := Deliver(p.Context(), p.bus, s.ID, prompt, contract.Signs{})
	return err
}

func (p project) wantWithheld(err error, words ...string) {
	p.Helper()
	wantError(p.T, err, result.InputNotDelivered, append(words, "session attach ses-")...)
	if _, withheld := errors.AsType[*Withheld](err); !withheld {
		p.Errorf("%v is no Withheld", err)
	}
}

func TestOnlyAPersonAnswersADialog(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + permission + `take; printf '\r\n> '; take; printf 'a prompt'; take; printf '\r\nok'; cat`))
	p.awaitOutput(s, "2. No")
	p.wantWithheld(p.deliver(s, "a prompt"), "no key was sent", "\n  Run rm? token=[redacted]\n  > 1. Yes\n")
	must(t, p.write(s, "2"))
	p.awaitOutput(s, "2. No\n>")
	must(t, p.deliver(s, "a prompt"))
	p.awaitFile("keys", "2"+pasted("a prompt")+"\r")
}

func TestAnAnswerThatIsEchoedGetsItsEnter(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `printf '\rGo on? (y/n) '; take; printf y; cat >>keys`))
	p.awaitOutput(s, "Go on")
	must(t, p.write(s, "y"))
	p.awaitFile("keys", "y\r")
}

func TestAQuestionWhoseAnswerWasNotEchoedIsOver(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `printf '\rEnter your API key: '; take; take; printf '\r\n> '; take; printf first; take; printf '\r\nok'; cat`))
	p.awaitOutput(s, "API key")
	p.wantWithheld(p.write(s, "made-up"), "Enter was not pressed", "--key")
	must(t, p.write(s, ""))
	p.awaitOutput(s, "\n>")
	must(t, p.deliver(s, "first"))
	p.awaitFile("keys", pasted("made-up")+"\r"+pasted("first")+"\r")
}

func TestADialogThatComesDuringThePasteGetsNoEnter(t *testing.T) {
	p := newProject(t)
	s := p.open(script(echoesOnce + "take; " + permission + "cat >>keys"))
	must(t, p.deliver(s, "first"))
	p.wantWithheld(p.deliver(s, "second"), "may be a question")
	p.awaitFile("keys", pasted("first")+"\r"+pasted("second"))
}

func TestWithoutProofNoKeyIsSent(t *testing.T) {
	const (
		hotKeys = `take() { dd bs=999 count=1 >>keys 2>/dev/null; }; stty raw -echo; `
		buttons = `printf '\r\n  Ja   Nein'; `
	)
	for name, test := range map[string]struct{ script, keys, reason string }{
		"buttons":             {takesInput + `printf '\r  '; ` + buttons, pasted("first\nsecond"), "did not show that"},
		"buttons after echo":  {takesInput + "take; printf first; " + buttons, pasted("first\nsecond"), "Enter was not"},
		"hot keys":            {hotKeys + buttons, "", "no key was sent"},
		"hot keys over a box": {hotKeys + buttons + `printf '\r\n> '; `, "f", "first character"},
		"a terminal's echo":   {`stty -icanon; printf '\033[?2004hJa Nein '; `, "", "no key was sent"},
		"a question in lines": {`printf 'Branch to delete: '; `, "", "no key was sent"},
		"a field for pastes":  {takesInput + `printf '\rBranch to delete: '; `, "", "no key was sent"},
		"a field of lines":    {`printf 'Name this workspace\n> '; `, "", "no key was sent"},
		"a question between lines": {
			`printf '> '; read line; echo "$line" >keys; printf 'Branch to delete: '; `, "first\n", "1 of the text's lines",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			s := p.open(script(": >keys; " + test.script + "cat >>keys"))
			p.wantWithheld(p.deliver(s, "first\nsecond"), test.reason, "--ready RE")
			p.awaitFile("keys", test.keys)
		})
	}
}

func TestAShellTakesATextLineByLine(t *testing.T) {
	p := newProject(t)
	s := p.open(script("PS1='$ ' ENV= exec sh -i"))
	must(t, p.deliver(s, "echo one >lines\n\necho two >>lines\n"))
	p.awaitFile("lines", "one\ntwo\n")
}

func TestOneCharacterAndNamedKeysGetNoEnter(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + permission + "cat >>keys"))
	p.awaitOutput(s, "2. No")
	if _, keyOnly, err := Write(t.Context(), p.bus, s.ID, "n", contract.Signs{}); err != nil || !keyOnly {
		t.Fatalf("key only %v, %v", keyOnly, err)
	}
	wantError(t, p.write(s, "\x1b"), result.InvalidInput, "--key")
	_, err := Press(t.Context(), p.bus, s.ID, []string{"down", "return"})
	wantError(t, err, result.InvalidInput, `"return"`, "enter")
	_, err = Press(t.Context(), p.bus, s.ID, []string{"down", "esc"})
	must(t, err)
	p.awaitFile("keys", "n\x1b[B\x1b")
}

func TestAPasteKeptBehindAQuestionIsNotTypedTwice(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `printf '\r\033[?25lYep  Nope'; take; take; ` +
		`printf '\033[2J\033[H\033[?25h\nsome hints\033[H> the first text'; take; printf '\033[2Jok'; cat >>keys`))
	p.wantWithheld(p.deliver(s, "the first text"), "did not show that")
	must(t, p.write(s, "n"))
	p.awaitOutput(s, "the first text")
	must(t, p.deliver(s, "the first text"))
	p.awaitFile("keys", pasted("the first text")+"n\r")
}

func TestAFurtherEnterNeedsNothingNew(t *testing.T) {
	p := newProject(t)
	s := p.open(script(`printf '\n\n\n\n\n'; ` + takesInput + `take; printf first; take; printf '\0337\033[HJa  Nein\0338'; cat >>keys`))
	for range 2 {
		p.wantWithheld(p.deliver(s, "first"), "still sits")
	}
	p.awaitFile("keys", pasted("first")+"\r")
}

func TestALostEnterIsPressedAgain(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `take; printf first; take; take; printf '\r\nok\r\n> '; cat >>keys`))
	must(t, p.deliver(s, "first"))
	p.awaitOutput(s, "ok")
}

func TestATextThatStaysInTheBoxIsReportedAndNotTypedTwice(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `take; printf first; until test -e willing; do take; done; printf '\r\nok\r\n> '; cat >>keys`))
	p.wantWithheld(p.deliver(s, "first"), "still sits in its input box")
	p.wantWithheld(p.deliver(s, "second"), "an earlier text")
	must(t, os.WriteFile(filepath.Join(p.bus.Root(), "willing"), nil, 0o600))
	must(t, p.deliver(s, "first"))
	keys, err := os.ReadFile(filepath.Join(p.bus.Root(), "keys"))
	if err != nil || strings.TrimRight(string(keys), "\r") != pasted("first") {
		t.Errorf("the agent got %q, %v", keys, err)
	}
}

func TestReadAndCloseReachAHostOfAnyVersion(t *testing.T) {
	p := newProject(t)
	r := p.record(p.open(script("echo hello; cat")))
	for _, op := range []operation{opPing, opWrite, opRead, opClose} {
		conn, err := net.Dial("unix", r.Socket)
		must(t, err)
		defer conn.Close()
		var answer response
		must(t, writeValue(conn, request{Version: 1, Operation: op}))
		must(t, json.NewDecoder(conn).Decode(&answer))
		if refused := op == opPing || op == opWrite; (answer.Error != nil) != refused {
			t.Errorf("%s: %+v", op, answer)
		}
	}
	if s := p.awaitEnd(r.Session); s.State != Exited || LostOutput(p.bus, s) {
		t.Errorf("got %+v", s)
	}
}

func TestTheScreenAndAWaitOutliveTheSession(t *testing.T) {
	p := newProject(t)
	s := p.open(script(`seq 50; printf 'all\n  done'`))
	reading, err := Ask(t.Context(), p.bus.Root(), s.ID, Query{Until: "all done", Timeout: time.Minute})
	if err != nil || !strings.HasPrefix(reading.Output.Output, "1\n2\n") {
		t.Errorf("got %+v, %v", reading, err)
	}
	p.awaitEnd(s)
	reading, err = Ask(t.Context(), p.bus.Root(), s.ID, Query{Screen: true})
	if err != nil || !strings.HasPrefix(reading.Output.Output, "13\n14\n") {
		t.Errorf("got %+v, %v", reading, err)
	}
	_, err = Ask(t.Context(), p.bus.Root(), s.ID, Query{Until: "more", Timeout: time.Hour})
	wantError(t, err, result.SessionEnded, `"more" did not appear`)
}
