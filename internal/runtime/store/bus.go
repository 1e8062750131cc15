// Package store keeps a project's runtime state in .agent-bus: records, the Agent
// Bus messages and the Event Journal. Every change is a transaction that other
// processes see whole or not at all, even if its author is killed.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dryfit/dryfit/internal/result"
)

const (
	// Folder is the name of the state folder in a project's root.
	Folder = ".agent-bus"

	formatVersion = 1
	formatRecord  = "dryfit"
	// lockFile is made before anything else, so it also marks a folder that
	// dryfit was killed while making.
	lockFile = "dryfit.lock"
)

// Bus is the state of one project. It need not exist yet.
type Bus struct{ root, dir string }

// Open finds the state of the project at root or, if root is empty, of the Git
// repository around the working folder. It refuses state that may not be the
// user's own, and changes no file.
func Open(root string) (*Bus, error) {
	root, err := findRoot(root)
	if err != nil {
		return nil, err
	}
	b := &Bus{root, filepath.Join(root, Folder)}
	if err := b.checkFolder(); err != nil {
		return nil, err
	}
	if err := b.checkUntracked(); err != nil {
		return nil, err
	}
	if _, err := b.begin().Get(formatRecord, &struct{}{}); err != nil {
		return nil, err
	}
	return b, nil
}

// Root returns the project's folder, absolute and free of links.
func (b *Bus) Root() string { return b.root }

// Exists reports whether the state has been created and not removed since.
func (b *Bus) Exists() bool {
	_, err := os.Lstat(b.path(lockFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// Create makes the state folder, unless it exists.
func (b *Bus) Create() error {
	if !b.Exists() {
		if err := b.RequireRoom(3, 0); err != nil { // for the folder, its format and its first change
			return err
		}
	}
	if err := os.Mkdir(b.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return ioError(err)
	}
	lock, err := os.OpenFile(b.path(lockFile), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return ioError(err)
	}
	if err := lock.Close(); err != nil {
		return ioError(err)
	}
	return b.Update(func(tx *Tx) error {
		if found, err := tx.Get(formatRecord, &struct{}{}); found || err != nil {
			return err
		}
		if err := b.replace(".gitignore", []byte("*\n")); err != nil {
			return err
		}
		return tx.Put(formatRecord, map[string]string{"tool": "dryfit"})
	})
}

func (b *Bus) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

// checkFolder refuses a folder that is a link, holds one at its top, or is not ours.
func (b *Bus) checkFolder() error {
	info, err := os.Lstat(b.dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return ioError(err)
	case isLink(info.Mode()):
		return linkError(b.dir)
	case !info.IsDir():
		return refuse(b.dir, "it is a file, not a folder that dryfit made", moveAway)
	case !ownedByUser(info):
		return refuse(b.dir, "it belongs to another user", "run dryfit as that user, or choose another --root")
	}
	entries, err := os.ReadDir(b.dir)
	if err != nil {
		return ioError(err)
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return isLink(e.Type()) }); i >= 0 {
		return linkError(b.path(entries[i].Name()))
	}
	if len(entries) > 0 && !b.Exists() {
		return refuse(b.dir, "another tool made it", moveAway)
	}
	_, err = b.regularFile(journalFile)
	return err
}

// regularFile describes a file of the state, or returns nil if there is none.
// It refuses a link, and a pipe or device that a read would hang on.
func (b *Bus) regularFile(name string) (fs.FileInfo, error) {
	info, err := os.Lstat(b.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, ioError(err)
	case isLink(info.Mode()):
		return nil, linkError(b.path(name))
	case !info.Mode().IsRegular():
		return nil, refuse(b.path(name), "it is not a regular file", "move it away")
	}
	return info, nil
}

// isLink includes Windows junctions, which Go calls irregular.
func isLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

const moveAway = "move it away, or choose another --root"

func linkError(path string) error { return refuse(path, "it is a link", "remove the link") }

func refuse(path, cause, next string) error {
	return result.Errorf(result.StateRefused, "refusing to use %s: %s; %s", path, cause, next)
}

// ioError gives a failure of the file system its code. It returns nil for nil.
func ioError(err error) error {
	if err == nil {
		return nil
	}
	return result.Errorf(result.StateUnavailable, "cannot use the project's state: %w; check the folder's permissions and free space", err)
}
