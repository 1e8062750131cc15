// Command measure runs real MCP clients on fixture files, and fails if any of them
// does something else than dryfit's report says. Run it through .ci/measure.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

const committedFixtures = "internal/mcp/lint/testdata/fixtures/*.json"

// cell is what one client made of one sample.
type cell struct {
	rehearsal.Outcome
	// complaint is what the client said, if it lost the server.
	complaint string
	// failure says why nothing was seen.
	failure error
}

// measured is one client's cells, in the order of the samples.
type measured struct {
	version string
	cells   []cell
}

type options struct {
	clients []string
	cases   *regexp.Regexp
	files   []string
	verbose bool
	// newVersion allows a client to be of another version than its profile.
	newVersion bool

	// These are for the exchange.
	wait                  time.Duration
	batch                 int
	slow, write, requests bool
}

// part is one kind of fixture. Its measure returns how many cells differ.
type part struct {
	name    string
	measure func(context.Context, options) (int, error)
}

var parts = []part{{"lists", measureLists}, {"exchange", measureExchange}, {"results", measureResults}}

func main() {
	mock.RunBridge()
	var opts options
	names := flag.String("clients", "libraries", "the clients to run: libraries, clis, all, or `NAMES` with commas")
	only := flag.String("part", "", "only this `PART` of the fixtures: lists, exchange or results")
	cases := flag.String("run", "", "only the cases whose name matches `REGEXP`")
	flag.BoolVar(&opts.verbose, "v", false, "print every loss, and not only the cells that differ")
	flag.BoolVar(&opts.newVersion, "new-version", false, "allow a client of another version than its profile")
	flag.DurationVar(&opts.wait, "wait", 0, "exchange: how long a client may wait for a server (default 3s for a library, 30s for a CLI)")
	flag.IntVar(&opts.batch, "batch", 200, "exchange: how many servers one start of a client is given")
	flag.BoolVar(&opts.slow, "slow", false, "exchange: measure the clients' own time limits instead, which takes minutes")
	flag.BoolVar(&opts.write, "write", false, "write what the clients do to "+tablePath+", or with -part results to that part's table")
	flag.BoolVar(&opts.requests, "requests", false, "exchange: print each request that a client sends")
	flag.Parse()

	opts.clients, opts.files = clientsNamed(*names), flag.Args()
	if opts.slow {
		opts.wait = slowWait
	}
	switch {
	case opts.slow || opts.write:
		*only = cmp.Or(*only, "exchange")
	case len(opts.files) > 0:
		*only = cmp.Or(*only, "lists")
	}
	var err error
	opts.cases, err = regexp.Compile(*cases)
	if err == nil {
		err = run(opts, *only)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

// errNoCase is what a part returns when -run matches none of its cases.
var errNoCase = errors.New("there is no case to run")

func run(opts options, only string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, name := range opts.clients {
		if client := clients.Find(name); client == nil || client.Evidence != clients.Measured {
			return fmt.Errorf("%q is no measured client", name)
		}
	}
	outcome := errNoCase
	for _, p := range parts {
		if only != "" && only != p.name {
			continue
		}
		differing, err := p.measure(ctx, opts)
		switch {
		case errors.Is(err, errNoCase):
		case err != nil:
			return err
		case differing > 0:
			outcome = errors.New("the profiles differ from the real clients")
		case errors.Is(outcome, errNoCase):
			outcome = nil
		}
	}
	return outcome
}

func (o options) logf(format string, args ...any) {
	if o.verbose {
		fmt.Printf(format, args...)
	}
}

func (o options) logRequests(c mock.Case, log []mock.Request) {
	for _, request := range log {
		if o.requests {
			fmt.Printf("    %s %s: %s %v\n", c.ID, request.Step, request.Body, request.Header)
		}
	}
}

func (o options) requireVersion(client *clients.Record, installed string) error {
	if installed == client.Version || o.newVersion {
		return nil
	}
	return fmt.Errorf("%s is installed, but its profile is of %s; see .ci/refresh-client", installed, client.Version)
}

func clientsNamed(names string) []string {
	switch names {
	case "libraries":
		return libraries
	case "clis":
		return rehearsal.CLINames()
	case "all":
		return slices.Concat(libraries, rehearsal.CLINames(), []string{vsCode})
	}
	return strings.Split(names, ",")
}

func measureLists(ctx context.Context, opts options) (int, error) {
	if len(opts.files) == 0 {
		opts.files, _ = filepath.Glob(committedFixtures) // the pattern is well formed
	}
	samples, err := readSamples(opts.files, opts.cases)
	if err != nil {
		return 0, err
	}
	if len(samples) == 0 {
		return 0, errNoCase
	}
	differing := 0
	for _, round := range listRounds(opts.clients, samples) {
		opts.clients = round.clients
		more, err := compareLists(ctx, opts, round.samples)
		if err != nil {
			return 0, err
		}
		differing += more
	}
	return differing, nil
}

func compareLists(ctx context.Context, opts options, samples []sample) (int, error) {
	dir, err := os.MkdirTemp("", "dryfit-measure-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	predictions, err := predict(ctx, samples, dir)
	if err != nil {
		return 0, err
	}

	differing := 0
	for _, client := range opts.clients {
		seen, err := runClient(ctx, client, samples, dir)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", client, err)
		}
		fmt.Printf("%s %s\n", client, seen.version)
		for i, c := range seen.cells {
			said := predictions[i][client]
			if said.Version != "" && said.Version != seen.version && !opts.newVersion {
				return 0, fmt.Errorf("%s %s is installed, but its profile is of %s; see .ci/refresh-client", client, seen.version, said.Version)
			}
			switch {
			case errors.Is(c.failure, errNeedsService):
				fmt.Printf("  skipped %s: %v\n", samples[i].name, c.failure)
			case c.failure != nil:
				differing++
				fmt.Printf("  UNSEEN  %s: %v\n", samples[i].name, c.failure)
			case !said.agrees(c.Outcome):
				differing++
				fmt.Printf("  DIFFERS %s: dryfit says %s, real: %s\n", samples[i].name, said, c)
			case opts.verbose && c.Effect() != check.Works:
				fmt.Printf("  agrees  %s: %s\n", samples[i].name, c)
			}
		}
	}
	fmt.Printf("%d cases, %d clients, %d cells, %d differ\n", len(samples), len(opts.clients), len(samples)*len(opts.clients), differing)
	return differing, nil
}

func runClient(ctx context.Context, name string, samples []sample, dir string) (measured, error) {
	switch {
	case slices.Contains(libraries, name):
		return runLibrary(ctx, name, samples, dir)
	case name == vsCode:
		return runVSCode(ctx, samples, dir)
	}
	return runCLI(ctx, name, samples)
}

func (c cell) String() string {
	var detail string
	switch {
	case c.ServerLost:
		detail = c.complaint
	case len(c.Lost) > 0:
		return string(c.Effect()) + listed(shown(c.Lost))
	case len(c.Failing) > 0:
		detail = c.Failing[0].How
	case len(c.Changed) > 0:
		detail = c.Changed[0].How
	}
	if detail == "" {
		return string(c.Effect())
	}
	return fmt.Sprintf("%s (%.200s)", c.Effect(), strings.Join(strings.Fields(detail), " "))
}

// shown returns names as a report writes them.
func shown(names []string) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = check.Name(name).String()
	}
	return texts
}

func listed(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(" %.24q", names[:min(len(names), 4)])
}
