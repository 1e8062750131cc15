package task

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withAgent returns a project whose agent is a shell script, and its one task.
func withAgent(t *testing.T, script string, args ...string) (*store.Bus, string) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the agent is a shell script")
	}
	testenv.IsolateHome(t)
	root := filepath.Join(testenv.TempDir(t), "it's $here")
	must(t, os.Mkdir(root, 0o700))
	b, err := store.Open(root)
	must(t, err)
	_, _, err = Configure(t.Context(), b, SetupRequest{
		Agent: "dev", Adapter: "generic-cli", Scope: Project, Command: new("/bin/sh"), Args: append([]string{"-c", script, "sh"}, args...),
	})
	must(t, err)
	created, err := Create(b, "dev", "The specification")
	must(t, err)
	testenv.RemoveIfKilled(t, root)
	t.Cleanup(func() { closeSessions(t, b) })
	return b, created.ID
}

func closeSessions(t *testing.T, b *store.Bus) {
	var all []session.Session
	must(t, b.View(func(tx *store.Tx) (err error) {
		all, err = session.All(tx)
		return err
	}))
	for _, s := range all {
		_, err := session.Close(context.Background(), b, s.ID)
		must(t, err)
	}
}

func dispatched(t *testing.T, b *store.Bus, id string) Task {
	t.Helper()
	task, err := Dispatch(t.Context(), b, id, Options{Warn: func(warning string) { t.Error(warning) }})
	must(t, err)
	return task
}

// takePrompts returns what the agent has logged once it is a whole prompt, and empties the log.
func takePrompts(t *testing.T, b *store.Bus) (log string) {
	path := filepath.Join(b.Root(), "log")
	testenv.Eventually(t, "the prompt arrives", func() bool {
		data, _ := os.ReadFile(path)
		log = string(data)
		return strings.Contains(log, "--root")
	})
	must(t, os.Truncate(path, 0))
	return log
}

const logger = `while printf '> ' && IFS= read -r line; do printf '%s\n' "$line" >>log; done`

func TestConcurrentDispatchesDeliverOnce(t *testing.T) {
	b, id := withAgent(t, logger)
	var group sync.WaitGroup
	var delivered atomic.Int32
	for range 5 {
		group.Go(func() {
			if _, err := Dispatch(t.Context(), b, id, Options{}); err == nil {
				delivered.Add(1)
			} else if !result.HasCode(err, result.TaskConflict) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	log := takePrompts(t, b)
	if delivered.Load() != 1 || strings.Count(log, "Task ID: task-1\nRound: 1\n") != 1 {
		t.Errorf("%d dispatches succeeded, and the agent got %q", delivered.Load(), log)
	}
	if want := ` task done task-1 --round 1 --root '` + filepath.Dir(b.Root()) + `/it'\''s $here'`; !strings.Contains(log, want) {
		t.Errorf("%q lacks %q", log, want)
	}
}

func TestOnlyANewSessionGetsTheSpecificationAgain(t *testing.T) {
	b, id := withAgent(t, logger)
	for i, wantSpec := range []bool{true, false, true} {
		if wantSpec {
			closeSessions(t, b)
		}
		dispatched(t, b, id)
		log := takePrompts(t, b)
		if strings.Contains(log, "The specification") != wantSpec || strings.Contains(log, "The feedback") != (i > 0) {
			t.Errorf("round %d: %q", i+1, log)
		}
		_, err := Done(b, id, i+1, "")
		must(t, err)
		_, err = RequestChanges(b, id, "The feedback")
		must(t, err)
	}
}

func TestReportBeforeTheDispatchHasFinished(t *testing.T) {
	b, id := withAgent(t, "until test -e wake; do sleep 0.05; done; "+logger)
	result := make(chan Task, 1)
	go func() {
		task, _ := Dispatch(t.Context(), b, id, Options{Wait: time.Minute})
		result <- task
	}()
	testenv.Eventually(t, "the report is taken", func() bool {
		_, err := Done(b, id, 1, "abc")
		return err == nil
	})
	must(t, os.WriteFile(filepath.Join(b.Root(), "wake"), nil, 0o600))
	if task := <-result; task.Status != Reviewing || task.Commit != "abc" || task.SessionID == "" {
		t.Errorf("got %+v", task)
	}
}

func TestKilledDispatchIsNotRepeated(t *testing.T) {
	b, id := withAgent(t, logger)
	_, err := updateStored(b, id, func(tx *store.Tx, r *record) error { return r.apply(tx, dispatch, nil) })
	must(t, err)
	if _, err := Dispatch(t.Context(), b, id, Options{}); !result.HasCode(err, result.TaskConflict) || !strings.Contains(err.Error(), "interrupted") {
		t.Errorf("got %v", err)
	}
	if task, err := Resume(b, id); err != nil || task.Status != Created || task.Error != "" {
		t.Errorf("got %+v, %v", task, err)
	}
}

func TestStopEndsAOneShot(t *testing.T) {
	b, id := withAgent(t, "echo working; sleep 600", "{prompt}")
	_, err := Dispatch(t.Context(), b, id, Options{OneShot: true})
	must(t, err)
	task, err := Stop(t.Context(), b, id)
	must(t, err)
	if reading, err := session.Read(t.Context(), b.Root(), string(task.SessionID), 0); err != nil || reading.Session.State != session.Exited {
		t.Errorf("got %+v, %v", reading, err)
	}
}

// Whatever is tried in whatever order, each change has its event, a refusal changes
// nothing, and a release is only ever that of an approved commit.
func TestAnyOrderOfActions(t *testing.T) {
	b, _ := withAgent(t, logger)
	// Events are counted from the journal's end, so that the cost stays flat.
	look := func(id string) (r record, lastEvent int64) {
		must(t, b.View(func(tx *store.Tx) error {
			r, _ = stored(tx, id)
			events, _, err := tx.Journal(1, func(event store.Event) bool { return event.TaskID == id })
			lastEvent = events[0].Sequence
			return err
		}))
		return r, lastEvent
	}
	actions := []func(record) (Task, error){
		func(r record) (Task, error) {
			return updateStored(b, r.ID, func(tx *store.Tx, r *record) error { return r.apply(tx, dispatch, nil) })
		},
		func(r record) (Task, error) { return Done(b, r.ID, r.Round, "abc") },
		func(r record) (Task, error) { return Done(b, r.ID, r.Round-1, "old") },
		func(r record) (Task, error) { return Approve(b, r.ID) },
		func(r record) (Task, error) { return RequestChanges(b, r.ID, "Again") },
		func(r record) (Task, error) { return AuthorizeRelease(b, r.ID, "abc") },
		func(r record) (Task, error) { return AuthorizeRelease(b, r.ID, "ab") },
		func(r record) (Task, error) { return Stop(t.Context(), b, r.ID) },
		func(r record) (Task, error) { return Resume(b, r.ID) },
	}
	for seed := range 25 {
		created, err := Create(b, "dev", "Work")
		must(t, err)
		for _, choice := range append([]int{0, 1}, rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 20, 20).Example(seed)...) {
			before, eventBefore := look(created.ID)
			_, err := actions[choice](before)
			after, eventAfter := look(created.ID)
			changed := after.UpdatedAt != before.UpdatedAt || after.Status != before.Status || (after.Release == nil) != (before.Release == nil)
			switch {
			case err != nil && !result.HasCode(err, result.TaskConflict),
				err != nil && changed && before.Status != WaitingImplementer, // which turns out to have no dispatch
				changed != (eventAfter > eventBefore),
				after.Release != nil && (after.Status != Approved || after.Release.Commit != "abc" || before.Release == nil && choice != 5),
				(before.Status == Error || before.Status == Stopped) && changed && choice < 7:
				t.Fatalf("action %d: %v\nbefore %+v\nafter  %+v", choice, err, before, after)
			}
		}
	}
}
