package pin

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

	"github.com/dryfit/dryfit/internal/sys"
)

const lockWait, lockRetry = 30 * time.Second, 20 * time.Millisecond

// Update reads the pin file anew, applies edit and writes it, all under a lock, so
// that what another run has recorded meanwhile is kept. A missing file is created.
func Update(ctx context.Context, path string, edit func(*File)) error {
	lock := lockFor(path)
	defer lock.Close()
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	// Any other error comes from a file system without locks, which can still hold a pin.
	_, err := lock.TryLockContext(waiting, lockRetry)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("cannot write %s: another program held its lock past the limit of %s", path, lockWait)
	}

	file := new(File)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		file, err = Load(path)
		if err != nil {
			return err
		}
	}
	edit(file)
	text, err := file.Marshal()
	if err != nil {
		return err
	}
	return sys.WriteFile(path, text, 0o666)
}

// lockFor locks the pin's folder: the file itself is replaced by each write, and
// a lock file would litter the repository. Windows cannot lock a folder, so there
// a temporary file stands for it.
func lockFor(path string) *flock.Flock {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder := filepath.Dir(path)
	if runtime.GOOS != "windows" {
		return flock.New(folder, flock.SetFlag(os.O_RDONLY))
	}
	folder, _ = filepath.Abs(folder) // without a working folder the write fails too
	name := fmt.Sprintf("dryfit-pin-%x.lock", sha256.Sum256([]byte(strings.ToLower(folder))))
	return flock.New(filepath.Join(os.TempDir(), name))
}
