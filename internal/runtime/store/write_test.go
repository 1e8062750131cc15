package store

import (
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/testenv"
)

// leaveRoom makes the disk full after that many more bytes.
func leaveRoom(t *testing.T, room int) {
	t.Cleanup(func() { writeTo = (*os.File).Write })
	writeTo = func(file *os.File, data []byte) (int, error) {
		n, err := file.Write(data[:min(len(data), room)])
		room -= n
		if n < len(data) {
			err = &fs.PathError{Op: "write", Path: file.Name(), Err: syscall.ENOSPC}
		}
		return n, err
	}
}

func TestAFullDiskChangesNothing(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	must(t, b.Update(count))
	before := snapshot(t, b.dir)
	for room := 0; ; room += 50 {
		leaveRoom(t, room)
		err := b.Update(count)
		if err == nil {
			break
		}
		wantError(t, err, result.StateUnavailable, "free space")
		if diff := cmp.Diff(before, snapshot(t, b.dir)); diff != "" {
			t.Fatalf("with room for %d bytes: %s", room, diff)
		}
	}
	wantCount(t, b, 2)
}

func TestObserveWorksOnAFullDisk(t *testing.T) {
	b := created(t, testenv.TempDir(t))
	killed := b.begin()
	must(t, count(killed))
	must(t, killed.commit())
	leaveRoom(t, 0)
	seen := 0
	must(t, b.Observe(func(tx *Tx) error {
		if _, err := tx.Get("counters/n", &seen); err != nil {
			return err
		}
		return count(tx)
	}))
	if seen != 1 {
		t.Errorf("saw the counter at %d", seen)
	}
	wantCount(t, b, 1)
}

func TestCreateLeavesNothingOnAFullDisk(t *testing.T) {
	root := testenv.TempDir(t)
	b, err := Open(root)
	must(t, err)
	leaveRoom(t, 20_000)
	wantError(t, b.Create(), result.StateUnavailable, "free space")
	if entries, _ := os.ReadDir(root); len(entries) > 0 {
		t.Errorf("it left %v", entries)
	}
}
