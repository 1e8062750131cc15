package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// count raises a counter, and adds an event and a message that must stay in step with it.
func count(tx *Tx) error {
	n := 0
	if _, err := tx.Get("counters/n", &n); err != nil {
		return err
	}
	tx.Record(Event{Type: "COUNTED"})
	return errors.Join(tx.Put("counters/n", n+1), tx.Post(Message{Round: n + 1}))
}

func all[T any](T) bool { return true }

func wantCount(t *testing.T, b *Bus, want int) {
	t.Helper()
	must(t, b.View(func(tx *Tx) error {
		n := 0
		_, err := tx.Get("counters/n", &n)
		events, _, journalErr := tx.Journal(1000, all)
		messages, _, messagesErr := tx.Messages(1000, all)
		if n != want || len(events) != want || len(messages) != want {
			t.Fatalf("counter %d, %d events, %d messages; want %d of each", n, len(events), len(messages), want)
		}
		for i := range want {
			if events[i].Sequence != int64(i+1) || messages[i].Round != i+1 {
				t.Errorf("place %d holds event %d and message %d", i+1, events[i].Sequence, messages[i].Round)
			}
		}
		return errors.Join(err, journalErr, messagesErr)
	}))
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	root := testenv.TempDir(t)
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			b, err := Open(root)
			if err == nil {
				err = errors.Join(b.Create(), b.Update(count))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	wantCount(t, created(t, root), 20)
}

func TestFailedUpdateAndViewStoreNothing(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	before := snapshot(t, b.dir)
	must(t, b.View(count))
	if err := b.Update(func(tx *Tx) error { return errors.Join(count(tx), os.ErrInvalid) }); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff(before, snapshot(t, b.dir)); diff != "" {
		t.Error(diff)
	}
}

func TestInterruptedUpdateCountsOnce(t *testing.T) {
	journal := func(cut int) func(*Tx) error {
		return func(tx *Tx) error {
			line, _ := json.Marshal(tx.Events[0])
			return writeSynced(tx.bus.path(journalFile), os.O_APPEND, append(line, '\n')[:len(line)+1-cut])
		}
	}
	for name, progress := range map[string]func(*Tx) error{
		"after the commit":       func(*Tx) error { return nil },
		"after one record":       func(tx *Tx) error { return tx.bus.store("counters/n", tx.Records["counters/n"]) },
		"within the event":       journal(30),
		"before the line's end":  journal(1),
		"after the whole events": journal(0),
	} {
		t.Run(name, func(t *testing.T) {
			b := created(t, testenv.TempDir(t))
			must(t, b.Update(count))
			tx := b.begin()
			must(t, errors.Join(count(tx), tx.commit(), progress(tx)))
			before := snapshot(t, b.dir)
			wantCount(t, b, 2)
			if diff := cmp.Diff(before, snapshot(t, b.dir)); diff != "" {
				t.Errorf("reading changed a file: %s", diff)
			}
			must(t, b.Update(count))
			wantCount(t, b, 3)
		})
	}
}

func TestJunkInTheJournalIsSkipped(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	for i, junk := range []string{`{"schemaVersion":1,"eventId":"evt_to`, "\x00\x00\x00", "null\n[]\n{}\n", strings.Repeat("x", 3*maxLine)} {
		must(t, b.Update(count))
		must(t, writeSynced(b.path(journalFile), os.O_APPEND, []byte(junk)))
		wantCount(t, b, i+1)
	}
	must(t, b.Update(count))
	wantCount(t, b, 5)

	must(t, writeSynced(b.path(journalFile), os.O_APPEND, []byte(`{"schemaVersion":2,"sequence":"6"}`)))
	wantError(t, b.Update(count), result.StateRefused, "newer dryfit")
}

func TestLimitsKeepTheNewest(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	for range 3 {
		must(t, b.Update(count))
	}
	must(t, b.View(func(tx *Tx) error {
		events, moreEvents, _ := tx.Journal(2, all)
		messages, moreMessages, _ := tx.Messages(2, all)
		if !moreEvents || !moreMessages || events[0].Sequence != 2 || messages[0].Round != 2 {
			t.Errorf("got %v and %v", events, messages)
		}
		return nil
	}))
}

func TestBadRecords(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	must(t, b.Update(count))
	for _, text := range []string{"", `{"version":1`, `{"version":1}`, `{"version":1,"data":"text"}`} {
		write(t, b.path("counters/n.json"), text)
		wantError(t, b.Update(count), result.StateDamaged, "n.json")
	}
	for _, name := range []string{"counters/../dryfit", "../x", "counters/", "counters/A", "a/b/c"} {
		if found, _ := b.begin().Get(name, new(any)); found || b.begin().Put(name, 1) == nil {
			t.Errorf("%q names a record", name)
		}
	}
}

func FuzzLinesBackward(f *testing.F) {
	f.Add([]byte("a\n\nb"), uint8(1))
	f.Add([]byte(strings.Repeat("x", 100)+"\n"), uint8(200))
	f.Fuzz(func(t *testing.T, piece []byte, times uint8) {
		text := bytes.Repeat(piece[:min(len(piece), 1000)], int(times))
		var got []string
		must(t, linesBackward(bytes.NewReader(text), int64(len(text)), func(line []byte) bool {
			got = append(got, string(line))
			return true
		}))
		slices.Reverse(got)
		if !slices.Equal(got, strings.Split(string(text), "\n")) {
			t.Errorf("the lines of %q are %q", text, got)
		}
	})
}

func BenchmarkJournalAppend(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		b.Run(fmt.Sprint(size, "-events"), func(b *testing.B) {
			record := func(n int) func(*Tx) error {
				return func(tx *Tx) error {
					for range n {
						tx.Record(Event{Type: "TASK_CREATED", TaskID: "task-1"})
					}
					return nil
				}
			}
			state := created(b, testenv.TempDir(b))
			must(b, state.Update(record(size)))
			for b.Loop() {
				must(b, state.Update(record(1)))
			}
		})
	}
}
