package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/mcpcheck"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

const (
	// libraryWait is short, since many fixtures make a library wait it out. cliWait is the
	// limit that most CLIs have by themselves.
	libraryWait, cliWait = 3 * time.Second, 30 * time.Second
	// slowWait outlasts the slowest fixture, which some clients start twice.
	slowWait = 130 * time.Second
)

// sighting is what one client made of one case.
type sighting struct {
	effect    check.Effect
	complaint string
	log       []mock.Request
}

// measureExchange serves the cases of package mock, and returns how many cells differ.
func measureExchange(ctx context.Context, opts options) (int, error) {
	all, err := mock.Cases()
	if err != nil {
		return 0, err
	}
	markUndecidedInVSCode(all)
	cases := slices.DeleteFunc(slices.Clone(all), func(c mock.Case) bool {
		return c.Slow != opts.slow || !opts.cases.MatchString(c.ID)
	})
	if len(cases) == 0 {
		return 0, errNoCase
	}
	if opts.write {
		return 0, writeTable(ctx, opts, all, cases)
	}
	cases = withStdioTwins(cases, opts.clients...)
	said, err := predictExchange(ctx, cases, cmp.Or(opts.wait, libraryWait))
	if err != nil {
		return 0, err
	}
	differing := 0
	for _, name := range opts.clients {
		client := clients.Find(name)
		agrees := func(i int, seen sighting) bool { return cellAgrees(client, cases[i], said[i][name], seen) }
		seen, err := sight(ctx, client, cases, opts, agrees)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
		unknown := 0
		for i, c := range cases {
			switch {
			case !agrees(i, seen[i]):
				differing++
				fmt.Printf("  DIFFERS %s: dryfit says %s, real: %s\n", c.ID, said[i][name].Effect, seen[i])
			case said[i][name].Effect == check.Unknown:
				unknown++
				fallthrough
			case seen[i].effect != check.Works:
				opts.logf("  agrees  %s: dryfit says %s, real: %s\n", c.ID, said[i][name].Effect, seen[i])
			}
			opts.logRequests(c, seen[i].log)
		}
		fmt.Printf("%s: %d exchanges, of which dryfit calls %d unknown\n", name, len(cases), unknown)
	}
	return differing, nil
}

// cellAgrees lets dryfit say "unknown" only where it has not read the tools, or where the
// table has no answer. It never may of a plain server.
func cellAgrees(client *clients.Record, c mock.Case, said exchangePrediction, seen sighting) bool {
	switch {
	case c.Challenge != "" && !logsIn(client):
		return said.Effect == check.Unknown
	case c.Trait == anyTrait && reaches(client, c):
		return said.Effect == seen.effect && tableCell(client, c) == cellOf(c, seen)
	case said.Effect != check.Unknown:
		return said.Effect == seen.effect
	case c.Trait == "":
		return !strings.HasPrefix(c.Name, "plain")
	}
	return tableCell(client, c) == '?' || mayBeUnread(c, said, seen.effect)
}

// mayBeUnread reports whether "unknown" is right for want of the tools. Without a readable
// reply to server/discover, dryfit cannot even tell that the server has no other era.
func mayBeUnread(c mock.Case, said exchangePrediction, truth check.Effect) bool {
	return !said.toolsRead && (truth == check.Works || c.Step == "modern-discover")
}

// sight runs a client on the cases. A busy machine can make a client late, and so lose a
// server. Each loss that is not expected is therefore tried again, among fewer servers.
func sight(ctx context.Context, client *clients.Record, cases []mock.Case, opts options, expected func(int, sighting) bool) ([]sighting, error) {
	seen, pending := make([]sighting, len(cases)), make([]int, len(cases))
	for i := range cases {
		pending[i] = i
	}
	for _, size := range []int{opts.batch, max(1, opts.batch*3/4)} {
		for batch := range slices.Chunk(pending, size) {
			if err := sightBatch(ctx, client, cases, batch, opts, seen); err != nil {
				return nil, err
			}
		}
		pending = slices.DeleteFunc(pending, func(i int) bool {
			return seen[i].effect == check.Works || expected(i, seen[i])
		})
	}
	return seen, nil
}

func sightBatch(ctx context.Context, client *clients.Record, cases []mock.Case, batch []int, opts options, seen []sighting) error {
	served := make([]mock.Case, len(batch))
	for place, index := range batch {
		served[place] = cases[index]
	}
	// Without a plain server beside them, a client that offers no tools at all would seem to lose these.
	control := mock.Case{Way: mock.JSON}
	host, err := mock.Serve(append([]mock.Case{control}, served...))
	if err != nil {
		return err
	}
	defer host.Close()
	run, wait := sightCLI, cmp.Or(cliSetups[client.Name].wait, cliWait)
	switch {
	case client.Library:
		run, wait = sightLibrary, libraryWait
	case client.Name == vsCode:
		run = sightLibrary
	}
	opts.wait = cmp.Or(opts.wait, wait)
	sightings, err := run(ctx, client, host.Servers, opts)
	if err != nil {
		return err
	}
	if sightings[0].effect != check.Works {
		return fmt.Errorf("it lost a plain server, so try a longer -wait: %s", sightings[0].complaint)
	}
	for place, index := range batch {
		seen[index] = sightings[1+place]
		seen[index].log = host.Log(1 + place)
		if cases[index].Challenge != "" && seen[index].took(mock.IssuerStep) {
			seen[index].effect = check.Works
		}
	}
	return nil
}

func (s sighting) took(step string) bool {
	return slices.ContainsFunc(s.log, func(r mock.Request) bool { return r.Step == step })
}

func (s sighting) String() string {
	if s.effect == check.Works || s.complaint == "" {
		return string(s.effect)
	}
	return fmt.Sprintf("%s (%.160s)", s.effect, strings.Join(strings.Fields(s.complaint), " "))
}

// exchangePrediction is what dryfit's report says of one client.
type exchangePrediction struct {
	prediction
	toolsRead bool
}

// predictExchange checks every case as a user would, and returns the entries by client.
func predictExchange(ctx context.Context, cases []mock.Case, wait time.Duration) ([]map[string]exchangePrediction, error) {
	predictions := make([]map[string]exchangePrediction, len(cases))
	errs := make(chan error, len(cases))
	// A check limits the targets on one origin, so each case has its own.
	places := make(chan struct{}, 64)
	for i, c := range cases {
		places <- struct{}{}
		go func() {
			var err error
			predictions[i], err = predictCase(ctx, c, wait)
			<-places
			errs <- err
		}()
	}
	var first error
	for range cases {
		if err := <-errs; first == nil {
			first = err
		}
	}
	return predictions, first
}

func predictCase(ctx context.Context, c mock.Case, wait time.Duration) (map[string]exchangePrediction, error) {
	host, err := mock.Serve([]mock.Case{c})
	if err != nil {
		return nil, err
	}
	defer host.Close()
	target, err := targetOf(host.Servers[0])
	if err != nil {
		return nil, err
	}
	opts := mcpcheck.Options{Timeout: wait, LoginOnly: c.Challenge != ""}
	report, err := mcpcheck.Run(ctx, []mcpcheck.Target{target}, opts)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	var published struct {
		Targets []struct {
			Clients   []prediction
			ToolNames []string
		}
	}
	if err := json.Unmarshal(text, &published); err != nil {
		return nil, err
	}
	byClient := map[string]exchangePrediction{}
	for _, client := range published.Targets[0].Clients {
		byClient[client.Name] = exchangePrediction{client, len(published.Targets[0].ToolNames) > 0}
	}
	return byClient, nil
}

func targetOf(server mock.Server) (mcpcheck.Target, error) {
	if server.Command != nil {
		return mcpcheck.Command(server.Command[0], server.Command[1:]...), nil
	}
	return mcpcheck.URL(server.URL, mcpcheck.Trust{})
}
