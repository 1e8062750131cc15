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

// Subject is an adapter to check: the one in File, or else the one with ID.
type Subject struct {
	ID   string
	File registry.Entry
}

// ByID checks the built-in or registered adapter with an id. An error means that
// there is no verdict, as for an unknown id.
func ByID(ctx context.Context, id string, options adaptertest.Options) (Result, error) {
	return Subject{ID: id}.check(ctx, Options{Kit: options})
}

// File checks the adapter in a file. One that does not load gets a report; an
// error means that there is no verdict, as when Node.js is missing.
func File(ctx context.Context, entry registry.Entry, options adaptertest.Options) (Result, error) {
	return Subject{File: entry}.check(ctx, Options{Kit: options})
}

func (s Subject) load(ctx context.Context, options Options) (*registry.Loaded, error) {
	if s.File.Path == "" {
		return registry.Load(ctx, s.ID, options.Kit.Timeout)
	}
	return registry.Open(ctx, s.File, options.Kit.Timeout)
}

func (s Subject) check(ctx context.Context, options Options) (Result, error) {
	loaded, err := s.load(ctx, options)
	if err != nil {
		return s.reportLoadFailure(ctx, err)
	}
	defer loaded.Close()
	options.Kit.AllowReserved = loaded.Kind == registry.Builtin
	if loaded.Kind == registry.JavaScript {
		options.Kit.Node = loaded.Process.Node
	}
	report, err := runKit(ctx, loaded, options)
	checked := Result{Report: report, Kind: loaded.Kind}
	if loaded.Kind == registry.Executable {
		checked.Stderr = loaded.Process.Stderr()
	}
	return checked, err
}

// reportLoadFailure gives a report for a file that is at fault, and otherwise returns err.
func (s Subject) reportLoadFailure(ctx context.Context, err error) (Result, error) {
	fault, faulty := errors.AsType[*adapter.Error](err)
	if !faulty || s.File.Path == "" {
		return Result{}, err
	}
	// Where the file is kept is no part of a report.
	fault.Message = strings.ReplaceAll(fault.Message, s.File.Path, filepath.Base(s.File.Path))
	checked := Result{Report: adaptertest.Run(ctx, adapter.Definition{}, adaptertest.Options{LoadError: fault}), Kind: s.File.Kind()}
	if crash, ok := errors.AsType[*external.LoadError](err); ok {
		checked.Stderr = crash.Stderr
	}
	return checked, nil
}
