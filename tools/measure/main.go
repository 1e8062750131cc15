// Command measure runs real MCP clients on fixture files, and fails if any of them
// does something else than dryfit's report says. Run it through .ci/measure.
package main

import (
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

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/rehearsal"
)

const committedFixtures = "internal/mcp/clients/testdata/fixtures/*.json"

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
}

func main() {
	clients := flag.String("clients", "libraries", "the clients to run: libraries, clis, all, or `NAMES` with commas")
	cases := flag.String("run", "", "only the cases whose FILE/NAME matches `REGEXP`")
	verbose := flag.Bool("v", false, "print every loss, and not only the cells that differ")
	newVersion := flag.Bool("new-version", false, "allow a client of another version than its profile")
	flag.Parse()

	opts := options{clients: clientsNamed(*clients), files: flag.Args(), verbose: *verbose, newVersion: *newVersion}
	var err error
	opts.cases, err = regexp.Compile(*cases)
	if err == nil {
		err = run(opts)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

func clientsNamed(names string) []string {
	switch names {
	case "libraries":
		return libraries
	case "clis":
		return rehearsal.CLINames()
	case "all":
		return slices.Concat(libraries, rehearsal.CLINames())
	}
	return strings.Split(names, ",")
}

func run(opts options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if len(opts.files) == 0 {
		opts.files, _ = filepath.Glob(committedFixtures) // the pattern is well formed
	}
	samples, err := readSamples(opts.files, opts.cases)
	if err != nil {
		return err
	}
	if len(samples) == 0 {
		return errors.New("there is no case to run")
	}
	dir, err := os.MkdirTemp("", "dryfit-measure-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	predictions, err := predict(ctx, samples, dir)
	if err != nil {
		return err
	}

	differing := 0
	for _, client := range opts.clients {
		seen, err := runClient(ctx, client, samples, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", client, err)
		}
		fmt.Printf("%s %s\n", client, seen.version)
		for i, c := range seen.cells {
			said := predictions[i][client]
			if said.Version != "" && said.Version != seen.version && !opts.newVersion {
				return fmt.Errorf("%s %s is installed, but its profile is of %s; see .ci/refresh-client", client, seen.version, said.Version)
			}
			switch {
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
	if differing > 0 {
		return errors.New("the profiles differ from the real clients")
	}
	return nil
}

func runClient(ctx context.Context, name string, samples []sample, dir string) (measured, error) {
	if slices.Contains(libraries, name) {
		return runLibrary(ctx, name, samples, dir)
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
