//go:build unix

package session

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/testenv"
)

func TestTerminalIsSizedAndPrivate(t *testing.T) {
	p := newProject(t)
	s := p.open(script(`stty size; echo "$TERM $DRYFIT_SESSION_ID"; pwd; cat`))
	p.awaitOutput(s, "^40 120\nxterm-256color "+s.ID+"\n"+regexp.QuoteMeta(strings.TrimSpace(p.bus.Root())))
	if info, err := os.Stat(filepath.Dir(p.record(s).Socket)); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder: %v, %v", info, err)
	}
}

func TestConcurrentOpensShareOneSession(t *testing.T) {
	p := newProject(t)
	var group sync.WaitGroup
	for range 5 {
		group.Go(func() {
			if s, _, err := Open(t.Context(), p.bus, script("cat")); err != nil || s.State != Running {
				t.Errorf("got %+v, %v", s, err)
			}
		})
	}
	group.Wait()
	if all := p.sessions(); len(all) != 1 {
		t.Fatalf("got %+v", all)
	}
	otherAgent := script("cat")
	otherAgent.AgentID = "other"
	p.open(otherAgent)
	p.open(script("cat -u"))
}

func TestEnds(t *testing.T) {
	for text, want := range map[string]struct {
		state  State
		reason string
	}{
		"exit 0":     {Exited, "exited with code 0"},
		"exit 3":     {Failed, "exited with code 3"},
		"kill -9 $$": {Failed, "was ended by a signal (killed)"},
	} {
		t.Run(text, func(t *testing.T) {
			p := newProject(t)
			s := p.awaitEnd(p.open(script(stubborn + "echo api_key=hunter2; " + text)))
			if s.State != want.state || s.Reason != want.reason {
				t.Errorf("got %+v", s)
			}
			p.awaitGone(s, p.childOf(s))
			err := p.write(s, "anyone?")
			wantError(t, err, result.SessionEnded, "agent dev (sh", want.reason, "api_key=[redacted]", "session open")
			if _, err := Settle(t.Context(), p.bus, s.ID); result.HasCode(err, result.AgentExited) != (want.state == Failed) {
				t.Errorf("Settle: %v", err)
			}
			saved, err := os.ReadFile(filepath.Join(p.bus.Root(), store.Folder, outputFolder, s.ID+".json"))
			if err != nil || strings.Contains(string(saved), "hunter2") {
				t.Errorf("the saved output is %s, %v", saved, err)
			}
			if closed, err := Close(t.Context(), p.bus, s.ID); err != nil || closed.State != want.state {
				t.Errorf("after a close: %+v, %v", closed, err)
			}
		})
	}
}

func TestProgramThatDoesNotStart(t *testing.T) {
	p := newProject(t)
	_, _, err := Open(t.Context(), p.bus, Launch{AgentID: "dev", Command: "gone", Argv: []string{"/no/such/program"}})
	wantError(t, err, result.SessionFailed, "agent dev (gone)", "no such file", "setup show")
	if all := p.sessions(); len(all) != 1 || all[0].State != Failed {
		t.Errorf("got %+v", all)
	}
}

func TestCloseInterruptsAndThenKills(t *testing.T) {
	p := newProject(t)
	s := p.open(script(`trap 'echo interrupted' INT; trap '' TERM HUP; ` + stubborn + `while :; do sleep 0.1; done`))
	child := p.childOf(s)
	closed, err := Close(t.Context(), p.bus, s.ID)
	if err != nil || closed.State != Exited || testenv.Alive(s.PID) {
		t.Errorf("got %+v, %v", closed, err)
	}
	p.awaitGone(s, child)
	p.awaitOutput(s, "interrupted")
}

func TestKilledHostLeavesNothingAndIsReplaced(t *testing.T) {
	p := newProject(t)
	launch := script(`trap '' HUP; ` + stubborn + "sleep 600")
	s := p.open(launch)
	child := p.childOf(s)
	must(t, testenv.KillOwned(s.HostPID, p.bus.Root()))
	p.awaitGone(s, child)
	s = p.awaitEnd(s)
	if s.State != Failed || s.Reason != hostLost {
		t.Errorf("got %+v", s)
	}
	p.open(launch)
}

func TestDaemonDoesNotOutliveAKilledHost(t *testing.T) {
	onlyOnLinux(t)
	p := newProject(t)
	s := p.open(script(testenv.Program(t, "setsid") + ` -f env -i sh -c 'echo "child $$"; exec sleep 600'; cat`))
	daemon := p.childOf(s)
	must(t, testenv.KillOwned(s.HostPID, p.bus.Root()))
	p.awaitGone(s, daemon)
}

func TestNextCommandCleansUpAfterAKilledGuardAndHost(t *testing.T) {
	onlyOnLinux(t)
	p := newProject(t)
	s := p.open(script(stubborn + `echo "guard $(cut -d' ' -f4 /proc/$PPID/stat)"; cat`))
	child := p.childOf(s)
	guard, _ := strconv.Atoi(p.awaitOutput(s, `guard (\d+)\n`)[1])
	must(t, testenv.KillOwned(guard, p.bus.Root()))
	must(t, testenv.KillOwned(s.HostPID, p.bus.Root()))
	p.awaitEnd(s)
	p.awaitGone(s, child)
}

func TestProcessIDsThatWereUsedAgainAreLeftAlone(t *testing.T) {
	p := newProject(t)
	bystander := p.open(script("cat"))
	stale := record{Session: Session{ID: "ses-stale", State: Starting, PID: bystander.PID, HostPID: bystander.HostPID}, Root: p.bus.Root()}
	must(t, p.bus.Update(func(tx *store.Tx) error { return stale.move(tx, Running) }))
	if s, err := Close(t.Context(), p.bus, stale.ID); err != nil || s.State != Failed {
		t.Errorf("got %+v, %v", s, err)
	}
	if _, ok := healthy(t.Context(), p.bus, bystander.ID); !ok {
		t.Error("the bystander was hit")
	}
}

func TestCopyOfAProjectLeavesTheOriginalsSessionAlone(t *testing.T) {
	p := newProject(t)
	s := p.open(script("cat"))
	root := testenv.TempDir(t)
	must(t, os.CopyFS(root, os.DirFS(p.bus.Root())))
	copied, err := store.Open(root)
	must(t, err)
	if closed, err := Close(t.Context(), copied, s.ID); err != nil || closed.State != Failed {
		t.Errorf("got %+v, %v", closed, err)
	}
	if _, ok := healthy(t.Context(), p.bus, s.ID); !ok {
		t.Error("the original was hit")
	}
}

func TestUnreachableHostIsReplacedAndCanBeClosed(t *testing.T) {
	p := newProject(t)
	s := p.open(script("cat"))
	must(t, os.Remove(p.record(s).Socket))
	err := p.write(s, "anyone?")
	wantError(t, err, result.SessionFailed, "cannot be reached", "session close")
	p.open(script("cat"))
	_, err = Close(t.Context(), p.bus, s.ID)
	must(t, err)
	p.awaitGone(s)
}

func TestHostEndsWhenItsStateIsRemoved(t *testing.T) {
	p := newProject(t)
	s := p.open(script("cat"))
	must(t, os.RemoveAll(filepath.Join(p.bus.Root(), store.Folder)))
	p.awaitGone(s)
	if entries, _ := os.ReadDir(p.bus.Root()); len(entries) > 0 {
		t.Errorf("the state came back: %v", entries)
	}
}

func TestOneShotGetsItsInputClosed(t *testing.T) {
	p := newProject(t)
	launch := script(`cat; test -t 1 || echo " and no terminal"; sleep 600`)
	launch.OneShot, launch.Stdin = true, "the prompt"
	s := p.open(launch)
	p.awaitOutput(s, "^the prompt and no terminal\n$")
	err := p.write(s, "more")
	wantError(t, err, result.InvalidInput, "one-shot")
	p.open(launch)
}

func TestReadFollowsItsCursorPastTheEnd(t *testing.T) {
	p := newProject(t)
	s := p.openSilent(`stty -echo; yes flood | head -n 100000; echo ">all"; read line; echo "got $line"`)
	p.awaitOutput(s, ">all\n")
	first, err := Read(t.Context(), p.bus.Root(), s.ID, 0)
	if err != nil || !first.Truncated || len(first.Output.Output) != 64<<10 || first.Cursor != 600005 {
		t.Fatalf("%d bytes, truncated %v, cursor %d, %v", len(first.Output.Output), first.Truncated, first.Cursor, err)
	}
	_, err = Read(t.Context(), p.bus.Root(), s.ID, first.Cursor+1)
	wantError(t, err, result.InvalidInput, "beyond the end")
	err = p.write(s, "this")
	must(t, err)
	p.awaitEnd(s)
	second, err := Read(t.Context(), p.bus.Root(), s.ID, first.Cursor)
	if want := (Output{"got this\n", first.Cursor + 9, false}); err != nil || second.Output != want {
		t.Errorf("got %+v, %v", second.Output, err)
	}
	_, err = Read(t.Context(), p.bus.Root(), "../dryfit", 0)
	wantError(t, err, result.SessionNotFound, "session list")
}
