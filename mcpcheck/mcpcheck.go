// Package mcpcheck checks that MCP servers are sound and have not drifted. It is
// safe to aim at production: it holds the handshake, reads the lists that a server
// declares, and has no way to call a tool, get a prompt or read a resource.
//
// It speaks Streamable HTTP, HTTP+SSE and stdio, in the revisions from 2024-11-05
// to 2026-07-28, and finds out by itself which of them a server speaks.
package mcpcheck

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/version"
)

const (
	defaultJobs = 32
	maxJobs     = 256
)

// Options adjust a [Run]. The zero value is ready to use.
type Options struct {
	// Timeout bounds each attempt at a request. 0 means 20 seconds.
	Timeout time.Duration
	// ExtraCAs are certificates to trust beside those of the system.
	ExtraCAs *x509.CertPool
	// Proxy is the URL of an HTTP proxy, without credentials. Empty means none.
	Proxy string

	// Clients are those of [Clients] whose rules count as review, not as notes.
	Clients []string
	// Ignore holds waivers, each "RULE" or "RULE:TOOL". A waived finding stays in
	// the report, as a note.
	Ignore []string

	// PinFile is the path of a pin to compare the targets with.
	PinFile string
	// UpdatePin records the targets in PinFile instead. A target that could not be
	// read keeps what was pinned for it.
	UpdatePin bool

	// Jobs is how many targets are checked at a time: 32 if it is 0, and never
	// more than 4 on one origin.
	Jobs int
	// Progress, if set, is called after each target with the number that are done.
	// Calls do not overlap.
	Progress func(done int)
}

// Clients returns the names of the MCP clients and model APIs that have rules.
func Clients() []string { return lint.Clients() }

// Run checks the targets. A server that is broken or cannot be reached gives a
// finding and no error; an error without a report means that nothing was checked.
//
// If the context ends, Run stops every server that it started, leaves the pin
// alone, and returns what it knows together with the context's error. A pin that
// cannot be written is the other error that comes with a report.
func Run(ctx context.Context, targets []Target, opts Options) (*Report, error) {
	r, err := prepare(targets, opts)
	if err != nil {
		return nil, err
	}
	report := &Report{ToolVersion: version.String(), CheckedAt: check.RoundTime(time.Now())}
	if report.Targets, err = r.checkAll(ctx); err != nil {
		return nil, err
	}
	for _, target := range report.Targets {
		report.Outcome = report.Outcome.Worse(target.Outcome)
	}
	if err := ctx.Err(); err != nil {
		report.Interrupted = true
		return report, err
	}
	return report, r.pin.save()
}

// run is the checked options of one [Run].
type run struct {
	targets  []Target
	http     safehttp.Options
	clients  []string
	waivers  waivers
	pin      *pinning
	jobs     int
	progress func(int)
}

func prepare(targets []Target, opts Options) (r *run, err error) {
	switch {
	case len(targets) == 0:
		return nil, errors.New("there is no target to check")
	case slices.ContainsFunc(targets, func(t Target) bool { return t.shown.IsZero() }):
		return nil, errors.New("a target is empty: make each with URL, Command or one of the Read functions")
	case opts.Jobs < 0 || opts.Jobs > maxJobs:
		return nil, fmt.Errorf("the number of jobs must be from 1 to the limit of %d", maxJobs)
	}
	r = &run{targets: targets, jobs: cmp.Or(opts.Jobs, defaultJobs), progress: opts.Progress}
	for _, client := range opts.Clients {
		if client = strings.ToLower(client); !slices.Contains(Clients(), client) {
			return nil, fmt.Errorf("there are no rules for the client %q; choose from %s", check.Name(client), strings.Join(Clients(), ", "))
		}
		r.clients = append(r.clients, client)
	}
	if r.http, err = safehttp.NewOptions(opts.Timeout, opts.ExtraCAs, opts.Proxy); err != nil {
		return nil, err
	}
	if r.waivers, err = parseWaivers(opts.Ignore); err != nil {
		return nil, err
	}
	if r.pin, err = openPin(opts.PinFile, opts.UpdatePin, targets); err != nil {
		return nil, err
	}
	return r, nil
}
