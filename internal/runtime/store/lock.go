package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/dryfit/dryfit/internal/result"
)

const (
	// lockLimit bounds the wait for the state, which is only ever held for the
	// time that it takes to read and write a few files.
	lockLimit = 15 * time.Second
	lockRetry = 3 * time.Millisecond
)

// Claim is a lock that the system releases when its process ends, however it
// ends. Unlike a process id, it cannot come to mean another process.
type Claim struct{ lock *flock.Flock }

// Release gives the claim up.
func (c Claim) Release() { _ = c.lock.Unlock() } // the end of the process releases it too

// Claim takes the named claim, and waits up to limit for another holder.
func (b *Bus) Claim(ctx context.Context, name string, limit time.Duration) (Claim, error) {
	name = "locks/" + name
	if _, err := b.regularFile(name); err != nil {
		return Claim{}, err
	}
	if err := b.makeParent(name); err != nil {
		return Claim{}, err
	}
	lock := flock.New(b.path(name))
	return Claim{lock}, acquire(ctx, lock, lock.TryLockContext, limit)
}

// Claimed reports whether a living process holds the named claim. It changes no file.
func (b *Bus) Claimed(name string) bool {
	lock := existingLock(b.path("locks/" + name))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}

func existingLock(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }

func acquire(ctx context.Context, lock *flock.Flock, try func(context.Context, time.Duration) (bool, error), limit time.Duration) error {
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	switch _, err := try(bounded, lockRetry); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case bounded.Err() != nil:
		return result.Errorf(result.StateUnavailable, "another dryfit command held %s for longer than the limit of %s; let it end, then try again",
			lock.Path(), limit)
	default:
		return ioError(err)
	}
}

// makeParent never makes the state folder itself, so that a late write cannot
// bring back state that the user has removed.
func (b *Bus) makeParent(name string) error {
	if parent := filepath.Dir(b.path(name)); parent != b.dir {
		if err := os.Mkdir(parent, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return ioError(err)
		}
	}
	return nil
}
