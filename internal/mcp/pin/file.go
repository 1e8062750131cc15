package pin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// formatVersion is the version of the file that this package writes.
	formatVersion = 1
	// maxFile is the limit on a pin file, and maxTarget on one target in it, in bytes.
	maxFile, maxTarget = 256 << 20, 32 << 20
	// The names of the targets stay in memory, so they have limits too.
	maxTargets, maxName = 100_000, 1 << 10
)

// maxHeld is how much of a File stays in memory. Tests lower it.
var maxHeld int64 = 8 << 20

var (
	errLargeFile = fmt.Errorf("it passes the limit of %s or %d targets; pin fewer in each file",
		sys.FormatSize(maxFile), maxTargets)
	errLargeTarget = errors.New("a target passes the limit of " + sys.FormatSize(maxTarget))
)

// File holds targets by name, as text that is parsed only when it is needed. The zero File
// is empty. Reading one from several goroutines is safe; changing it needs it to itself.
type File struct {
	targets map[string]*io.SectionReader
	// size counts all text that was stored. What passes maxHeld is in overflow.
	size     int64
	overflow *os.File
}

// Names returns the names of the targets, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.targets)) }

// Size returns the length of a target's text, or 0 if it is not there.
func (f *File) Size(name string) int {
	if text := f.targets[name]; text != nil {
		return int(text.Size())
	}
	return 0
}

// Get returns the snapshot of a target, or nil if it is not there.
func (f *File) Get(name string) (Snapshot, error) {
	if f.Size(name) == 0 {
		return nil, nil
	}
	text, err := f.text(name)
	if err != nil {
		return nil, err
	}
	target, _ := jsondoc.Parse(text) // it was checked as it was stored
	return readSnapshot(target), nil
}

// Set records the snapshot of a target, and keeps those of all others.
func (f *File) Set(name string, snapshot Snapshot) error { return f.store(name, snapshot.marshal()) }

// Rename gives targets new names, all at once. It passes over those that are not there.
func (f *File) Rename(newNames map[string]string) {
	moved := map[string]*io.SectionReader{}
	for old, name := range newNames {
		if text := f.targets[old]; text != nil {
			moved[name] = text
			delete(f.targets, old)
		}
	}
	maps.Copy(f.targets, moved)
}

// Close removes the temporary file that a large File has.
func (f *File) Close() {
	if f.overflow != nil {
		_ = errors.Join(f.overflow.Close(), os.Remove(f.overflow.Name()))
	}
}

func (f *File) text(name string) ([]byte, error) {
	text := make([]byte, f.Size(name))
	_, err := f.targets[name].ReadAt(text, 0)
	return text, err
}

func (f *File) store(name, text string) (err error) {
	start, size := f.size, int64(len(text))
	if f.size += size; f.size > maxFile {
		return errLargeFile
	}
	if f.targets == nil {
		f.targets = map[string]*io.SectionReader{}
	}
	if f.size <= maxHeld {
		f.targets[name] = io.NewSectionReader(strings.NewReader(text), 0, size)
		return nil
	}
	if f.overflow == nil {
		if f.overflow, err = os.CreateTemp("", "dryfit-pin-"); err != nil {
			return err
		}
		_ = os.Remove(f.overflow.Name()) // only Windows makes this wait until it is closed
	}
	f.targets[name] = io.NewSectionReader(f.overflow, start, size)
	_, err = io.Copy(io.NewOffsetWriter(f.overflow, start), strings.NewReader(text))
	return err
}

// Update reads the pin file anew, renames targets, adds those of recorded and writes it, all
// under a lock, so that what another run has recorded meanwhile is kept. A missing file is created.
func Update(ctx context.Context, path string, newNames map[string]string, recorded *File) error {
	return sys.WithLock(ctx, path, func() error {
		file := &File{targets: map[string]*io.SectionReader{}}
		defer file.Close()
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if err := file.Load(path); err != nil {
				return fmt.Errorf("nothing was recorded: %w", err)
			}
		}
		file.Rename(newNames)
		maps.Copy(file.targets, recorded.targets)
		return sys.WriteFileWith(path, file.write, 0o666)
	})
}
