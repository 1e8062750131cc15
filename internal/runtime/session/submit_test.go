//go:build unix

package session

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/testenv"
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
	_, err := Deliver(p.Context(), p.bus, s.ID, prompt, nil)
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
	s := p.open(script(takesInput + permission + `take; printf '\r\n> '; cat >>keys`))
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
	must(t, p.write(s, "made-up"))
	p.awaitOutput(s, "\n>")
	must(t, p.deliver(s, "first"))
	p.awaitFile("keys", pasted("made-up")+"\r"+pasted("first")+"\r")
}

func TestADialogThatComesDuringThePasteGetsNoEnter(t *testing.T) {
	p := newProject(t)
	s := p.open(script(echoesOnce + "take; " + permission + "cat >>keys"))
	must(t, p.deliver(s, "first"))
	p.wantWithheld(p.deliver(s, "second"), "while the prompt was being typed")
	p.awaitFile("keys", pasted("first")+"\r"+pasted("second"))
}

func TestAnAgentThatStopsEchoingGetsNoEnter(t *testing.T) {
	p := newProject(t)
	s := p.open(script(echoesOnce + `printf '\rA question in no known form'; cat >>keys`))
	must(t, p.deliver(s, "first"))
	p.wantWithheld(p.deliver(s, "second"), "did not show the prompt", "no known form")
	p.awaitFile("keys", pasted("first")+"\r"+pasted("second"))
}

func TestALostEnterIsPressedAgain(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `take; printf first; take; take; printf '\r\nok\r\n> '; cat >>keys`))
	must(t, p.deliver(s, "first"))
	p.awaitOutput(s, "ok")
}

func TestAnEnterThatASlowAgentTookForTextIsPressedAgain(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `take; take; printf first; take; printf '\r\nok\r\n> '; cat >>keys`))
	must(t, p.deliver(s, "first"))
	p.awaitOutput(s, "ok")
}

func TestAnAgentThatComputesBeforeItDrawsIsLoading(t *testing.T) {
	onlyOnLinux(t)
	root := t.TempDir()
	a, err := startAgent(script("until test -e loaded; do :; done; "+fullScreen+"cat"), root)
	must(t, err)
	defer a.tree.Kill()
	testenv.Eventually(t, "it is loading", a.loading)
	must(t, os.WriteFile(filepath.Join(root, "loaded"), nil, 0o600))
	testenv.Eventually(t, "it has loaded", func() bool { return !a.loading() })
}

func TestAnAgentWithOnlyABannerIsWarmingUp(t *testing.T) {
	onlyOnLinux(t)
	for name, meanwhile := range map[string]string{"computing": ":", "spinning": `printf '\rLoading...'; sleep 0.2`} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			a, err := startAgent(script(`stty raw -echo; echo banner; until test -e loaded; do `+meanwhile+`; done; printf '\r\n> '; cat`), root)
			must(t, err)
			defer a.tree.Kill()
			testenv.Eventually(t, "it is warming up", func() bool { return a.screenText(false) != "" && a.warmingUp(nil) })
			must(t, os.WriteFile(filepath.Join(root, "loaded"), nil, 0o600))
			testenv.Eventually(t, "it is warm", func() bool { return !a.warmingUp(nil) })
		})
	}
}

// dropsFirst reads a text while it loads, and only then draws its input line.
const dropsFirst = `stty raw -echo; echo banner; dd bs=999 count=1 >/dev/null 2>&1; ` + takesInput

func TestAPromptThatALoadingAgentDroppedIsTypedAgain(t *testing.T) {
	p := newProject(t)
	s := p.open(script(dropsFirst + `take; printf first; take; printf '\r\nok\r\n> '; cat >>keys`))
	must(t, p.deliver(s, "first"))
	p.awaitFile("keys", pasted("first")+"\r")
}

func TestADroppedPromptThatNeverShowsIsNotDelivered(t *testing.T) {
	p := newProject(t)
	s := p.open(script(dropsFirst + "cat >>keys"))
	p.wantWithheld(p.deliver(s, "first"), "still loading")
	p.awaitFile("keys", pasted("first"))
}

func TestATextThatStaysInTheBoxIsReportedAndNotTypedTwice(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + `take; printf first; until test -e willing; do take; done; printf '\r\nok\r\n> '; cat >>keys`))
	wantError(t, p.deliver(s, "first"), result.InputNotDelivered, "still sits in its input box", "limit")
	p.wantWithheld(p.deliver(s, "second"), "an earlier text")
	must(t, os.WriteFile(filepath.Join(p.bus.Root(), "willing"), nil, 0o600))
	must(t, p.deliver(s, "first"))
	keys, err := os.ReadFile(filepath.Join(p.bus.Root(), "keys"))
	if err != nil || strings.TrimRight(string(keys), "\r") != pasted("first") {
		t.Errorf("the agent got %q, %v", keys, err)
	}
}

func TestTheScreenOfAHostOfTheFirstReleaseIsRebuilt(t *testing.T) {
	p := newProject(t)
	s := p.open(script(takesInput + permission + "cat >>keys"))
	p.awaitOutput(s, "2. No")
	old := p.record(s)
	old.SeesScreen = false
	must(t, p.bus.Update(func(tx *store.Tx) error { return tx.Put(folder+"/"+s.ID, old) }))
	_, seen, err := look(t.Context(), p.bus, s.ID, nil)
	if err != nil || !seen.Dialog || seen.Text != ">\nRun rm? token=[redacted]\n> 1. Yes\n  2. No" {
		t.Errorf("got %+v, %v", seen, err)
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
