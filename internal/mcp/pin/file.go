package pin

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/mcp"
	"github.com/dryfit/dryfit/internal/mcp/wire"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	// formatVersion is the version of the file that this package writes.
	formatVersion = 1
	// maxFile is the limit on a pin file, in bytes.
	maxFile = 256 << 20
)

// File holds the snapshots of targets by name. The zero File is empty. Reading
// one from several goroutines is safe; [File.Set] needs it to itself.
type File struct {
	targets map[string]Snapshot
}

// Get returns the snapshot of a target.
func (f *File) Get(name string) (Snapshot, bool) {
	snapshot, ok := f.targets[name]
	return snapshot, ok
}

// Set records the snapshot of a target, and keeps those of all others.
func (f *File) Set(name string, snapshot Snapshot) {
	if f.targets == nil {
		f.targets = map[string]Snapshot{}
	}
	f.targets[name] = snapshot
}

// Delete removes a target, if it is there.
func (f *File) Delete(name string) { delete(f.targets, name) }

// Names returns the names of the targets, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.targets)) }

// Load reads a pin file. The error for a missing one matches [io/fs.ErrNotExist].
func Load(path string) (*File, error) {
	text, err := sys.ReadText(path, maxFile)
	if err != nil {
		return nil, err
	}
	file, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot use the pin file %s: %w", path, err)
	}
	return file, nil
}

func damaged(cause error) error {
	fix := &result.OptionError{Advice: "restore it from Git, or delete it and run with", Option: "Options.UpdatePin"}
	return fmt.Errorf("it is damaged: %w; %w", cause, fix)
}

func parse(text []byte) (*File, error) {
	document, err := sys.ParseJSON(text)
	switch {
	case err != nil && bytes.Contains(text, []byte("\n<<<<<<< ")):
		return nil, damaged(errors.New("it holds the markers of a merge conflict"))
	case err != nil:
		return nil, damaged(err)
	}
	version, ok := document.Get("pinVersion").Int()
	switch targets := document.Get("targets"); {
	case !ok || version < 1:
		return nil, errors.New(`it is damaged or is not a pin file: it has no whole number under "pinVersion"`)
	case version > formatVersion:
		return nil, fmt.Errorf("it has version %d, which is newer than the version %d that this dryfit reads; upgrade dryfit", version, formatVersion)
	case targets.Kind() != jsondoc.Object:
		return nil, damaged(fmt.Errorf(`"targets" is %s, not an object`, targets.Kind()))
	default:
		return parseTargets(targets)
	}
}

func parseTargets(targets jsondoc.Value) (*File, error) {
	file := &File{}
	for name, target := range targets.Members() {
		listing, err := parseTarget(target)
		if _, repeated := file.Get(name); repeated {
			err = errors.New("it is there twice")
		}
		if err != nil {
			return nil, damaged(fmt.Errorf("target %s: %w", check.Name(name), err))
		}
		file.Set(strings.Clone(name), Capture(listing))
	}
	return file, nil
}

func parseTarget(target jsondoc.Value) (listing mcp.Listing, err error) {
	instructions := target.Get("instructions")
	if instructions.Exists() && instructions.Kind() != jsondoc.String {
		return listing, fmt.Errorf(`"instructions" is %s, not a string`, instructions.Kind())
	}
	listing.Instructions = instructions.Str()
	listing.Tools, err = parseEntries(target, "tools")
	if err == nil {
		listing.Prompts, err = parseEntries(target, "prompts")
	}
	return listing, err
}

func parseEntries(target jsondoc.Value, key string) ([]jsondoc.Value, error) {
	list := target.Get(key)
	if list.Kind() != jsondoc.Array {
		return nil, fmt.Errorf("%q is %s, not an array", key, list.Kind())
	}
	var entries []jsondoc.Value
	for i, item := range list.Items() {
		if i == wire.MaxEntries {
			return nil, fmt.Errorf("%q has more than the limit of %d entries", key, wire.MaxEntries)
		}
		if item.Get("name").Kind() != jsondoc.String {
			return nil, fmt.Errorf("%s[%d] has no name", key, i)
		}
		entries = append(entries, item)
	}
	return entries, nil
}
