//go:build unix

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/testenv"
)

// killedAgent notes its own id, its host's and that of a child that ignores signals,
// and runs each `task done` that it is sent.
const killedAgent = `(trap '' HUP INT TERM; exec sleep 600) & echo $$ $PPID $! >>pids
while printf '> ' && read -r line; do case $line in *" task done "*) eval "$line";; esac; done`

func TestRandomKillsLeaveReadableStateAndNoProcess(t *testing.T) {
	t.Parallel()
	p := newRuntimeProject(t, testenv.Build(t, "./cmd/dryfit"))
	sockets := testenv.TempDir(t)
	p.env = append(p.env, "TMPDIR="+sockets)
	configure := p.configure("generic-cli", "/bin/sh", "-c", killedAgent)
	killAtRandom := func(random *rand.Rand, args ...string) {
		// Kills are spread over the time that commands take under the present load.
		start := time.Now()
		_ = p.command(t.Context(), "task", "list").Run()
		span := min(time.Since(start)<<random.IntN(6), time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(float64(span)*random.Float64()))
		defer cancel()
		out, _ := p.command(ctx, args...).Output()
		if strings.Contains(string(out), `"STATE_DAMAGED"`) || strings.Contains(string(out), `"STATE_REFUSED"`) {
			t.Errorf("dryfit %q: %s", args, out)
		}
	}
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 5 {
				killAtRandom(random, configure...)
			}
			// A failure of these shows below, as no work done.
			_ = p.command(t.Context(), configure...).Run()
			_ = p.command(t.Context(), "task", "create", "--agent", "dev", "--spec", "Work").Run()
			_ = p.command(t.Context(), "session", "open", "--agent", "dev").Run()
			for range 30 {
				report, err := task.Inspect(p.root, "")
				if err != nil {
					t.Error(err)
					return
				}
				killAtRandom(random, randomCommand(random, p.root, report)...)
			}
		})
	}
	workers.Wait()

	// A killed open may still be starting its host.
	testenv.Eventually(t, "no host or guard is left", func() bool {
		p.closeSessions()
		return !strings.Contains(commandLines(), p.root)
	})
	p.run("task", "list")
	report := p.run("inspect").Report
	checkJournal(t, report)
	noted, _ := os.ReadFile(filepath.Join(p.root, "pids"))
	for field := range strings.FieldsSeq(string(noted)) {
		pid, _ := strconv.Atoi(field)
		p.awaitGone(pid)
	}
	if left, _ := os.ReadDir(sockets); len(left) > 0 || len(noted) == 0 || len(report.Tasks) == 0 {
		t.Errorf("%d socket folders are left, after %d tasks and these processes: %s", len(left), len(report.Tasks), noted)
	}
	t.Logf("%d tasks, %d sessions, %d events", len(report.Tasks), len(report.Sessions), len(report.Events))
}

// randomCommand picks a command, and now and then kills a host first.
func randomCommand(random *rand.Rand, root string, report task.Report) []string {
	id, live := fmt.Sprint("task-", 1+random.IntN(len(report.Tasks)+1)), session.Session{ID: "none"}
	for _, s := range report.Sessions {
		if !s.Ended() {
			live = s
		}
	}
	if live.HostPID != 0 && random.IntN(6) == 0 {
		_ = testenv.KillOwned(live.HostPID, root) // it may have ended already
	}
	commands := [][]string{
		{"task", "create", "--agent", "dev", "--spec", "Work"}, {"task", "dispatch", id}, {"task", "dispatch", id, "--one-shot"},
		{"task", "done", id, "--round", "1"}, {"task", "review", id, "--request-changes", "Again"}, {"task", "resume", id},
		{"task", "stop", id}, {"session", "open", "--agent", "dev"}, {"session", "write", live.ID, "hello"}, {"session", "close", live.ID},
	}
	// Half the time it is the one that moves a task on, so that kills hit real changes.
	if len(report.Tasks) > 0 && random.IntN(2) == 0 {
		t := report.Tasks[random.IntN(len(report.Tasks))]
		return map[task.Status][]string{
			task.Created: {"task", "dispatch", t.ID}, task.ChangesRequested: {"task", "dispatch", t.ID},
			task.Error: {"task", "resume", t.ID}, task.Stopped: {"task", "resume", t.ID},
			task.WaitingImplementer: {"task", "done", t.ID, "--round", strconv.Itoa(t.Round)},
			task.Reviewing:          {"task", "review", t.ID, "--request-changes", "Again"},
		}[t.Status]
	}
	return commands[random.IntN(len(commands))]
}

// checkJournal checks that the journal has no gap, and tells what the tasks say.
func checkJournal(t *testing.T, report task.Report) {
	told := map[string]any{}
	for i, event := range report.Events {
		if event.Sequence != int64(i+1) {
			t.Fatalf("event %d has the sequence %d", i+1, event.Sequence)
		}
		if event.TaskID != "" {
			told[event.TaskID] = event.Data["status"]
		}
	}
	for _, stored := range report.Tasks {
		if told[stored.ID] != string(stored.Status) || len(told) != len(report.Tasks) {
			t.Errorf("%s is %s, and the journal has %v", stored.ID, stored.Status, told)
		}
	}
}

// commandLines returns those of every process.
func commandLines() string {
	var all []byte
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		line, _ := os.ReadFile(file)
		all = append(all, line...)
	}
	if len(files) == 0 {
		all, _ = exec.Command("ps", "-axww", "-o", "command=").Output()
	}
	return string(all)
}
