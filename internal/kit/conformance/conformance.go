// Package conformance runs the conformance kit on an adapter of any kind, given
// by its id or by its file.
package conformance

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/kit/external"
	"github.com/dryfit/dryfit/internal/kit/registry"
)

// Result is a finished check.
type Result struct {
	Report *adaptertest.Report
	Kind   registry.Kind
	// Stderr is the start of what an executable adapter wrote there. It is raw,
	// and must not be published.
	Stderr string
}

// ByID checks the built-in or registered adapter with an id. An error means that
// there is no verdict, as for an unknown id.
func ByID(ctx context.Context, id string, options adaptertest.Options) (Result, error) {
	loaded, err := registry.Load(ctx, id, options.Timeout)
	if err != nil {
		return Result{}, err
	}
	return run(ctx, loaded, options), nil
}

// File checks the adapter in a file. One that does not load gets a report; an
// error means that there is no verdict, as when Node.js is missing.
func File(ctx context.Context, entry registry.Entry, options adaptertest.Options) (Result, error) {
	loaded, err := registry.Open(ctx, entry, options.Timeout)
	if err == nil {
		return run(ctx, loaded, options), nil
	}
	fault, faulty := errors.AsType[*adapter.Error](err)
	if !faulty {
		return Result{}, err
	}
	// Where the file is kept is no part of a report.
	fault.Message = strings.ReplaceAll(fault.Message, entry.Path, filepath.Base(entry.Path))
	checked := Result{Report: adaptertest.Run(ctx, adapter.Definition{}, adaptertest.Options{LoadError: fault}), Kind: entry.Kind()}
	if crash, ok := errors.AsType[*external.LoadError](err); ok {
		checked.Stderr = crash.Stderr
	}
	return checked, nil
}

func run(ctx context.Context, loaded *registry.Loaded, options adaptertest.Options) Result {
	defer loaded.Close()
	options.AllowReserved = loaded.Kind == registry.Builtin
	if loaded.Kind == registry.JavaScript {
		options.Node = loaded.Process.Node
	}
	checked := Result{Report: adaptertest.Run(ctx, loaded.Descriptor, options), Kind: loaded.Kind}
	if loaded.Kind == registry.Executable {
		checked.Stderr = loaded.Process.Stderr()
	}
	return checked
}
