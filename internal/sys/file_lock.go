package sys

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const lockWait, lockRetry = 30 * time.Second, 20 * time.Millisecond

// WithLock calls update while no other dryfit is updating the file at path. So that what
// another run has written is kept, update must read the file anew before it writes it.
func WithLock(ctx context.Context, path string, update func() error) error {
	lock := lockFor(path)
	defer lock.Close()
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	// Any other error comes from a file system without locks, which can still hold the file.
	_, err := lock.TryLockContext(waiting, lockRetry)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		const held = "cannot write %s: another program held its lock past the limit of %s"
		return fmt.Errorf(held, path, lockWait)
	}
	return update()
}

// lockFor locks the file's folder: the file itself is replaced by each write, and
// a lock file would litter the repository. Windows cannot lock a folder, so there
// a temporary file stands for it.
func lockFor(path string) *flock.Flock {
	folder := filepath.Dir(realPath(path))
	if runtime.GOOS != "windows" {
		return flock.New(folder, flock.SetFlag(os.O_RDONLY))
	}
	folder, _ = filepath.Abs(folder) // without a working folder the write fails too
	name := fmt.Sprintf("dryfit-pin-%x.lock", sha256.Sum256([]byte(strings.ToLower(folder))))
	return flock.New(filepath.Join(os.TempDir(), name))
}
