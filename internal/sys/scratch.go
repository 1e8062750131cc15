package sys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	removeAttempts = 20
	removePause    = 25 * time.Millisecond
)

// ScratchDir makes a temporary folder and returns its path as a process in it sees it:
// absolute and without links, of which macOS has one in every temporary path.
func ScratchDir(prefix string) (string, error) {
	made, err := os.MkdirTemp("", prefix)
	if err != nil {
		return "", fmt.Errorf("the temporary folder cannot be made: %w", err)
	}
	dir, err := filepath.Abs(made)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("the temporary folder cannot be made: %w", errors.Join(err, os.Remove(made)))
	}
	return dir, nil
}

// InitRepository writes what `git init` would. Running Git would be slower, and
// would bring in the user's configuration, templates and hooks.
func InitRepository(root string) error {
	git := filepath.Join(root, ".git")
	return errors.Join(
		os.MkdirAll(filepath.Join(git, "refs", "heads"), 0o700),
		os.Mkdir(filepath.Join(git, "objects"), 0o700),
		os.WriteFile(filepath.Join(git, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(git, "config"), []byte("[core]\n\trepositoryformatversion = 0\n\tbare = false\n"), 0o600),
	)
}

// RemoveScratch removes dir, and returns nil only once it is gone.
func RemoveScratch(dir string) error {
	err := os.RemoveAll(dir)
	// A program may have made a folder read-only, or may still be ending.
	for attempt := 1; err != nil && attempt < removeAttempts; attempt++ {
		var left []string
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // RemoveAll reports what is still in the way
			}
			left = append(left, path)
			return nil
		})
		// Wine 8 lacks the system call of RemoveAll, and has that of Remove.
		for _, path := range slices.Backward(left) {
			_ = os.Remove(path)
		}
		time.Sleep(removePause)
		err = os.RemoveAll(dir)
	}
	return err
}
