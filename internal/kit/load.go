package kit

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/result"
)

// headStart is how long [Load] waits for one adapter before it also tries the
// next, so that one that hangs does not hold up the others.
const headStart = time.Second

// Loaded is an adapter that is ready to be created. It must be closed.
type Loaded struct {
	Descriptor adapter.Descriptor
	Kind       Kind
	// Path is the adapter's file, or empty for a built-in.
	Path string
	// Process runs a JavaScript or executable adapter, and is otherwise nil.
	Process *Process
}

// Close ends the adapter's process, if it has one, and with it every instance.
func (l *Loaded) Close() {
	if l.Process != nil {
		l.Process.Close()
	}
}

// Signs returns what the adapter declares of its CLI's screens.
func (l *Loaded) Signs() (contract.Signs, error) {
	if l.Kind == Manifest {
		return contract.LoadSigns(l.Path)
	}
	return contract.Signs{Dialogs: contract.BuiltinDialogs(l.Descriptor.ID())}, nil
}

// open loads the adapter in a file that [Locate] accepted, whether or not that is
// registered or could be. A fault of the adapter is an [*adapter.Error]. A timeout
// of zero is the host's default. The adapter outlives ctx.
func open(ctx context.Context, entry Entry, env environment, timeout time.Duration) (*Loaded, error) {
	loaded := &Loaded{Kind: entry.Kind(), Path: entry.Path}
	var err error
	switch loaded.Kind {
	case JavaScript:
		loaded.Process, err = startModule(ctx, entry.Path, env, timeout)
	case Executable:
		loaded.Process, err = startProgram(ctx, entry.Path, env, timeout)
	default:
		loaded.Descriptor, err = contract.LoadManifest(entry.Path)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, err
	case loaded.Process != nil:
		loaded.Descriptor = loaded.Process.Descriptor
	}
	return loaded, nil
}

// openTrusted is [open] under the rules for a registered adapter.
func openTrusted(ctx context.Context, entry Entry, timeout time.Duration) (*Loaded, error) {
	if err := entry.trust(); err != nil {
		return nil, err
	}
	loaded, err := open(ctx, entry, usersEnvironment(), timeout)
	if err != nil {
		return nil, err
	}
	if err := loaded.Descriptor.CheckIdentity(nil, false); err != nil {
		loaded.Close()
		return nil, err
	}
	return loaded, nil
}

// Load returns the built-in or registered adapter with an id. A built-in needs no
// user configuration. A timeout of zero is the host's default.
func Load(ctx context.Context, id string, timeout time.Duration) (*Loaded, error) {
	if descriptor, ok := contract.LookupBuiltin(id); ok {
		return &Loaded{Descriptor: descriptor, Kind: Builtin}, nil
	}
	config, err := ReadConfig()
	if err != nil {
		return nil, err
	}
	found, faults := searchEntries(ctx, config.Adapters, id, timeout)
	if found != nil {
		return found, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var broken strings.Builder
	for i, err := range faults {
		if err != nil {
			fmt.Fprintf(&broken, "\nIt may be %s, which does not load: %v", config.Adapters[i].Path, err)
		}
	}
	return nil, result.Errorf(result.AdapterNotFound,
		"no built-in or registered adapter has the id %q; `dryfit adapter list` shows them%s", check.Name(id), broken.String())
}

// searchEntries loads entries in order until one has the id, and returns that one, or
// why each entry did not load.
func searchEntries(ctx context.Context, entries []Entry, id string, timeout time.Duration) (found *Loaded, faults []error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	faults = make([]error, len(entries))
	var loading sync.WaitGroup
	var first sync.Once
	for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
		done := make(chan struct{})
		loading.Go(func() {
			defer close(done)
			var loaded *Loaded
			loaded, faults[i] = openTrusted(ctx, entries[i], timeout)
			if loaded == nil {
				return
			}
			if loaded.Descriptor.ID() == id {
				first.Do(func() { found, loaded = loaded, nil })
				stop()
			}
			if loaded != nil {
				loaded.Close()
			}
		})
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(headStart):
		}
	}
	loading.Wait()
	return found, faults
}
