package kit

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/result"
)

// loadedAtOnce bounds the processes that [Describe] has running.
const loadedAtOnce = 8

// Listing is what is known of a registered adapter.
type Listing struct {
	Entry
	// Definition has no Create. It is zero if there is an Err.
	Definition adapter.Definition
	Err        error
}

// Describe loads each entry to learn its id and capabilities. One that is broken,
// or has the id of an earlier one, gets an error and affects no other.
func Describe(ctx context.Context, entries []Entry) []Listing {
	listings := make([]Listing, len(entries))
	slots := make(chan struct{}, loadedAtOnce)
	var loading sync.WaitGroup
	for i, entry := range entries {
		slots <- struct{}{}
		loading.Go(func() {
			listings[i] = describeEntry(ctx, entry)
			<-slots
		})
	}
	loading.Wait()
	for i, listing := range listings {
		if listing.Err != nil {
			continue
		}
		if err := requireFreeID(listing, listings[:i]); err != nil {
			listings[i] = Listing{Entry: listing.Entry, Err: err}
		}
	}
	return listings
}

func describeEntry(ctx context.Context, entry Entry) Listing {
	loaded, err := openTrusted(ctx, entry, 0)
	if err != nil {
		return Listing{Entry: entry, Err: err}
	}
	defer loaded.Close()
	definition := loaded.Descriptor.Definition()
	definition.Create = nil
	return Listing{Entry: entry, Definition: definition}
}

func requireFreeID(candidate Listing, others []Listing) error {
	id := candidate.Definition.ID
	if i := slices.IndexFunc(others, func(other Listing) bool { return other.Definition.ID == id }); i >= 0 {
		return adapter.Errorf(adapter.CodeInvalidConfig, "id",
			"%q is already registered, by %s; choose another id, or remove that one", id, others[i].Path)
	}
	return nil
}

// Register adds the adapter at a path that the user typed. The path rules are
// checked before any of the file runs, and its descriptor before anything changes.
func Register(ctx context.Context, path string, exec bool) (Listing, *Config, error) {
	entry, err := Locate(path, exec)
	if err != nil {
		return Listing{}, nil, err
	}
	config, err := ReadConfig()
	if err == nil {
		err = config.requireNew(entry)
	}
	if err != nil {
		return Listing{}, nil, err
	}
	candidate := describeEntry(ctx, entry)
	if candidate.Err != nil {
		return Listing{}, nil, candidate.Err
	}
	// Loading can be slow, so only entries that arrive meanwhile load under the lock.
	seen := config.Adapters
	others := Describe(ctx, seen)
	config, err = UpdateConfig(ctx, func(config *Config) error {
		if err := config.requireNew(entry); err != nil {
			return err
		}
		arrived := slices.DeleteFunc(slices.Clone(config.Adapters), func(e Entry) bool { return slices.Contains(seen, e) })
		others = slices.DeleteFunc(others, func(l Listing) bool { return !slices.Contains(config.Adapters, l.Entry) })
		if err := requireFreeID(candidate, append(others, Describe(ctx, arrived)...)); err != nil {
			return err
		}
		return config.addEntry(entry)
	}, nil)
	return candidate, config, err
}

func (c *Config) requireNew(entry Entry) error {
	if c.indexOf(entry.Path) >= 0 {
		return result.Errorf(result.AlreadyRegistered, "%s is already registered", entry.Path)
	}
	return nil
}

// Remove takes a path out of the configuration and returns it as it was stored.
// The file need not exist, and is neither run nor deleted.
func Remove(ctx context.Context, path string) (removed string, config *Config, err error) {
	absolute, _ := absolutePath(path) // without a current folder, path can still match
	remove := func(config *Config) error {
		for _, spelling := range []string{path, absolute, realPath(absolute)} {
			if i := config.indexOf(spelling); i >= 0 {
				removed = config.Adapters[i].Path
				return config.removeEntry(i)
			}
		}
		return result.Errorf(result.AdapterNotFound, "%s is not a registered path; `dryfit adapter list` shows them", path)
	}
	// A dry run, so that a mistake does not even create the lock.
	config, err = ReadConfig()
	if err == nil {
		err = remove(config)
	}
	if err == nil {
		config, err = UpdateConfig(ctx, remove, nil)
	}
	return removed, config, err
}

func (c *Config) indexOf(path string) int {
	return slices.IndexFunc(c.Adapters, func(entry Entry) bool {
		return entry.Path == path || (runtime.GOOS == "windows" && strings.EqualFold(entry.Path, path))
	})
}
