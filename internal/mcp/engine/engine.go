// Package engine checks MCP servers. It schedules the targets, has each one observed
// and judged, compares it with its pin, and adds it to the run that it is given.
// Package mcpcheck is its public facade.
package engine

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/mcp/probe"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/safehttp"
	"github.com/dryfit/dryfit/internal/sys"
)

const (
	defaultJobs = 32
	maxJobs     = 256
)

// Options adjust a [Check]. They are those of mcpcheck.Options, which explains each.
type Options struct {
	Timeout  time.Duration
	ExtraCAs *x509.CertPool
	Proxy    string

	LoginOnly  bool
	SameOrigin bool
	HeaderEnv  []string

	Revision  string
	Verbose   io.Writer
	SaveTools string

	Clients []string
	Real    bool
	Ignore  []string

	MaxTokens   int
	Directories []string

	PinFile     string
	UpdatePin   bool
	ShowChanges bool

	Jobs     int
	Progress func(done int)
}

// Clients returns the names of the MCP clients and model APIs that have a profile.
func Clients() []string { return clients.Names(clients.Judged()) }

// Directories returns the names of the vendors' directories that have rules.
func Directories() []string { return lint.Directories() }

// Check checks the targets, and adds each to checked. A server that is broken or cannot be
// reached gives a finding and no error. After an error that added no target, nothing was checked.
//
// If the context ends, Check stops every server that it started, leaves the pin alone,
// adds what it knows, and returns the context's error.
func Check(ctx context.Context, checked *result.Run, targets []Target, opts Options) error {
	return checkWith(ctx, checked, targets, opts, nil)
}

// checkWith is [Check], with calls if caller is not nil.
func checkWith(ctx context.Context, checked *result.Run, targets []Target, opts Options, caller *Caller) error {
	checked.Begin("mcp", Rules())
	if caller != nil {
		checked.Rules = slices.Concat(checked.Rules, caller.Rules)
	}
	if err := addToPolicy(checked, opts); err != nil {
		return err
	}
	opts.Clients = checked.Policy.Clients
	targets, stop, err := startInMemory(targets)
	defer stop()
	if err != nil {
		return err
	}
	r, err := prepare(ctx, targets, opts)
	if err != nil {
		return err
	}
	defer r.pin.close()
	r.checked, r.caller = checked, caller
	results, err := r.checkAll(ctx)
	if err != nil {
		return err
	}
	err = ctx.Err()
	checked.Interrupted = err != nil
	if err == nil {
		err = r.observing.saver.save()
	}
	if err == nil {
		err = r.pin.save(ctx, results) // last, so that a run which fails records nothing
	} else {
		r.pin.forget(results)
	}
	addFileFacts(targets, results, checked)
	for _, target := range results {
		checked.Add(target)
	}
	checked.NoteIdleWaivers()
	checked.Reports = append(checked.Reports, longReportOf(checked))
	return err
}

// addToPolicy adds the options' clients and waivers to the run's policy.
func addToPolicy(checked *result.Run, opts Options) error {
	named, err := clients.Select(lowerCased(opts.Clients))
	if err != nil {
		return err
	}
	checked.Policy.Clients, checked.Policy.AskedFor = clients.Names(named), askedFor
	for _, text := range opts.Ignore {
		waiver, err := result.ParseWaiver(text, checked.Rules)
		if err != nil {
			return err
		}
		checked.Policy.Waivers = append(checked.Policy.Waivers, waiver)
	}
	return nil
}

func lowerCased(names []string) []string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	return lower
}

// run is the checked options of one [Check].
type run struct {
	caller    *Caller
	targets   []Target
	http      safehttp.Options
	observing observing
	installed installed
	logins    logins
	pin       *pinning
	demands   lint.Demands
	jobs      int
	progress  func(int)
	// turns holds a token for each stdio server that is running.
	turns chan struct{}
	// checked is the run that the results go to.
	checked *result.Run
}

func prepare(ctx context.Context, targets []Target, opts Options) (r *run, err error) {
	switch {
	case len(targets) == 0:
		return nil, errors.New("there is no target to check")
	case slices.ContainsFunc(targets, func(t Target) bool { return t.shown.IsZero() }):
		return nil, errors.New("a target is empty: make each with URL, Command or one of the Read functions")
	case opts.Jobs < 0 || opts.Jobs > maxJobs:
		return nil, fmt.Errorf("the number of jobs must be from 1 to the limit of %d", maxJobs)
	}
	targets, err = withCredential(targets, opts)
	if err != nil {
		return nil, err
	}
	r = &run{targets: targets, jobs: cmp.Or(opts.Jobs, defaultJobs), progress: opts.Progress}
	r.turns = make(chan struct{}, min(runtime.NumCPU(), runtime.GOMAXPROCS(0)))
	r.logins = logins{only: opts.LoginOnly, walker: &probe.LoginWalker{SameOrigin: opts.SameOrigin}}
	r.demands, err = lint.NewDemands(opts.MaxTokens, opts.Directories)
	if err != nil {
		return nil, err
	}
	r.observing, err = newObserving(targets, opts)
	if err != nil {
		return nil, err
	}
	r.http, err = safehttp.NewOptions(opts.Timeout, opts.ExtraCAs, opts.Proxy)
	if err != nil {
		return nil, err
	}
	r.installed, err = findInstalled(ctx, opts)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	r.pin, err = sys.Await(ctx, func() (*pinning, error) { return openPin(opts, targets) })
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return r, nil // the targets are reported as interrupted
	}
	return r, err
}
