//go:build unix

package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/testenv"
)

// The agents in these tests are shell scripts, so the tests are Unix-only. The gate
// in cmd/dryfit drives a session on every system.

// stubborn starts a child that only SIGKILL ends, and prints its id.
const stubborn = `(trap '' HUP INT TERM; exec sleep 600) & echo "child $!"; `

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, code result.Code, words ...string) {
	t.Helper()
	for _, word := range words {
		if !result.HasCode(err, code) || !strings.Contains(err.Error(), word) {
			t.Fatalf("got %v, want %s with %q", err, code, word)
		}
	}
}

type project struct {
	*testing.T
	bus *store.Bus
}

// newProject has a root that is too long for a socket's address.
func newProject(t *testing.T) project {
	t.Parallel()
	root := filepath.Join(testenv.TempDir(t), strings.Repeat("deep & ", 30))
	must(t, os.Mkdir(root, 0o700))
	b, err := store.Open(root)
	must(t, err)
	must(t, b.Create())
	testenv.RemoveIfKilled(t, root)
	p := project{t, b}
	t.Cleanup(func() {
		for _, s := range p.sessions() {
			if _, err := Close(context.Background(), b, s.ID); err != nil {
				t.Error(err)
			}
		}
	})
	return p
}

func script(text string) Launch {
	return Launch{AgentID: "dev", Command: "sh", Key: text, Argv: []string{"/bin/sh", "-c", text}}
}

func (p project) open(launch Launch) Session {
	p.Helper()
	s, reused, err := Open(p.Context(), p.bus, launch)
	if err != nil || reused {
		p.Fatalf("reused %v, error %v", reused, err)
	}
	return s
}

func (p project) sessions() (all []Session) {
	must(p.T, p.bus.View(func(tx *store.Tx) (err error) {
		all, err = All(tx)
		return err
	}))
	return all
}

func (p project) record(s Session) record {
	r, err := current(p.bus.Update, s.ID)
	must(p.T, err)
	return r
}

func (p project) awaitEnd(s Session) Session {
	p.Helper()
	testenv.Eventually(p, "the session ends", func() bool { return p.record(s).Ended() })
	return p.record(s).Session
}

// awaitOutput returns the groups of pattern's first match in the output.
func (p project) awaitOutput(s Session, pattern string) (match []string) {
	p.Helper()
	testenv.Eventually(p, "the agent prints "+pattern, func() bool {
		reading, err := Read(p.Context(), p.bus.Root(), s.ID, 0)
		must(p.T, err)
		match = regexp.MustCompile(pattern).FindStringSubmatch(reading.Output.Output)
		return match != nil
	})
	return match
}

func (p project) childOf(s Session) int {
	pid, _ := strconv.Atoi(p.awaitOutput(s, `child (\d+)\n`)[1])
	return pid
}

func (p project) awaitGone(s Session, pids ...int) {
	p.Helper()
	for _, pid := range append(pids, s.PID, s.HostPID) {
		testenv.Eventually(p, "a process is gone", func() bool { return !testenv.Alive(pid) })
	}
	testenv.Eventually(p, "the socket's folder is gone", func() bool {
		_, err := os.Stat(filepath.Dir(socketPath(s.ID)))
		return errors.Is(err, os.ErrNotExist)
	})
}

func onlyOnLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux can trace such processes")
	}
}
