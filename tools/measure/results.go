package main

import (
	"context"
	"errors"
	"slices"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/tools/measure/results"
)

// measureResults has each client's model ask for tools, and compares what comes back.
func measureResults(ctx context.Context, opts options) (int, error) {
	isCLI := func(name string) bool { return clients.Find(name).CLI != nil }
	if slices.ContainsFunc(opts.clients, isCLI) {
		if err := useInstalledCLIs(); err != nil {
			return 0, err
		}
	}
	differing, err := results.Measure(ctx, results.Options{
		Clients: opts.clients, Cases: opts.cases, Verbose: opts.verbose, Write: opts.write,
		CheckVersion: opts.requireVersion,
	})
	if errors.Is(err, results.ErrNoCase) {
		err = errNoCase
	}
	return differing, err
}
