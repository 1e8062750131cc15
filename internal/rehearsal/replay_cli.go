package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/sys"
)

// runLimit bounds one start of a CLI.
const runLimit = 3 * time.Minute

// CLINames returns the clients that [FindCLI] knows.
func CLINames() []string {
	var names []string
	for _, r := range clients.All() {
		if r.CLI != nil {
			names = append(names, r.Name)
		}
	}
	return names
}

// CLI is an installed agent CLI.
type CLI struct {
	record *clients.Record
	// Version is what the program reports, such as "0.177.3".
	Version string
	command []string
}

// FindCLI looks for a client's program on PATH, and asks it for its version.
func FindCLI(ctx context.Context, client string) (*CLI, error) {
	record := clients.Find(client)
	if record == nil || record.CLI == nil {
		return nil, fmt.Errorf("%s is not a CLI that can be run; choose from %s", client, strings.Join(CLINames(), ", "))
	}
	c := &CLI{record: record}
	program, err := sys.ResolveProgram(c.record.Package.Program, "")
	if errors.Is(err, sys.ErrNotFound) {
		return nil, fmt.Errorf("%s is not installed: %s was not found on PATH", client, c.record.Package.Program)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be run: %w", client, err)
	}
	c.command = append([]string{program.Path}, program.Prefix...)
	if err := c.onStage(func(stage *Stage) error { return c.readVersion(ctx, stage) }); err != nil {
		return nil, fmt.Errorf("%s cannot be run: %w", client, err)
	}
	return c, nil
}

// Client returns the name of the client.
func (c *CLI) Client() string { return c.record.Name }

func (c *CLI) onStage(play func(*Stage) error) error {
	cli := c.record.CLI
	stage, err := New(cli.Offline.With(clients.Recipe{Env: cli.Replay.Env}))
	if err != nil {
		return err
	}
	err = play(stage)
	return errors.Join(err, stage.Close())
}

func (c *CLI) readVersion(ctx context.Context, stage *Stage) error {
	const keptBytes = 4096
	cmd := stage.Command(c.command, "--version")
	ended, err := sys.RunProgram(ctx, cmd, DefaultLimit, keptBytes)
	if err != nil {
		return err
	}
	c.Version = regexp.MustCompile(`\d{1,9}\.\d{1,9}\.\d{1,9}(-[0-9A-Za-z.]{0,30}[0-9A-Za-z])?`).FindString(ended.Stdout)
	if ended.ExitCode != 0 || c.Version == "" {
		return fmt.Errorf("`%s --version` gave no version in an empty home, and exited with %d", c.record.Package.Program, ended.ExitCode)
	}
	return nil
}

// Replay gives the CLI all the servers at once, and returns what it made of each. Their
// names must differ within their first 16 characters. An error means that nothing is known.
func (c *CLI) Replay(ctx context.Context, servers ...Recording) ([]Outcome, error) {
	outcomes, err := c.start(ctx, servers)
	if !errors.Is(err, errNoControl) {
		return outcomes, err
	}
	// A list can bring the whole CLI down. That is the cause only if the CLI works without it.
	if _, err := c.start(ctx, nil); err != nil {
		return nil, err
	}
	return c.isolate(ctx, servers)
}

// isolate halves a group of servers that stops the CLI, until it has those that do so alone.
func (c *CLI) isolate(ctx context.Context, servers []Recording) ([]Outcome, error) {
	if len(servers) == 1 {
		tools := servers[0].Older.Tools()
		if len(tools) == 0 {
			tools = servers[0].Modern.Tools()
		}
		return []Outcome{CompareOffers(tools, nil)}, nil
	}
	var outcomes []Outcome
	for half := range slices.Chunk(servers, (len(servers)+1)/2) {
		more, err := c.start(ctx, half)
		if errors.Is(err, errNoControl) {
			more, err = c.isolate(ctx, half)
		}
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, more...)
	}
	return outcomes, nil
}

// errNoControl is the cause of an error for a CLI that ended without offering the control server's tool.
var errNoControl = errors.New("it did not offer the stand-in model the tool of a plain server")

// start runs the CLI once, with a plain control server beside the others. Without it, a
// CLI that offers no server's tools at all would seem to have lost these.
func (c *CLI) start(ctx context.Context, servers []Recording) ([]Outcome, error) {
	all := append(slices.Clone(servers), controlServer())
	prefixes := make([]string, len(all))
	for i, server := range all {
		prefixes[i] = strings.ReplaceAll(c.record.CLI.Replay.Prefix, "{key}", keyOf(server.Name))
	}
	var offers [][]Offer
	hasControl := func(requests []ModelRequest) bool {
		return slices.ContainsFunc(requests, func(request ModelRequest) bool {
			offers = sortByServer(offersIn(request), prefixes)
			return len(offers[len(servers)]) > 0
		})
	}
	outcomes := make([]Outcome, len(servers))
	err := c.onStage(func(stage *Stage) error {
		stubs, entries := make([]Stub, len(all)), map[string]string{}
		for i, server := range all {
			stub, err := server.Save(stage.Home)
			if err != nil {
				return err
			}
			key, replay := keyOf(server.Name), c.record.CLI.Replay
			stubs[i], entries[key] = stub, fillEntry(replay.Entry, key, stub.Command)
			if server.HTTP && replay.Remote != "" {
				web := stub.Listen()
				defer web.Close()
				entries[key] = strings.ReplaceAll(replay.Remote, "{url}", strconv.Quote(web.URL))
			}
		}
		if err := c.configure(stage, entries); err != nil {
			return err
		}
		cmd := stage.Command(c.command, c.record.CLI.Replay.Args...)
		cmd.Stdin = strings.NewReader("Say hello.")
		ended, err := stage.Run(ctx, cmd, Options{Limit: runLimit, Until: hasControl})
		if err != nil {
			return err
		}
		if !hasControl(stage.Model.Requests()) {
			return whyNoControl(ended, stage.Model.Problem())
		}
		for i := range outcomes {
			outcomes[i] = c.compare(stubs[i].Tools(), offers[i])
		}
		return nil
	})
	return outcomes, err
}

// compare does not count a withheld tool as lost, since a person at the CLI would get it.
func (c *CLI) compare(tools []jsondoc.Value, offers []Offer) Outcome {
	outcome := CompareOffers(tools, offers)
	outcome.Lost = slices.DeleteFunc(outcome.Lost, func(name string) bool {
		return slices.Contains(c.record.CLI.Replay.Withheld, name)
	})
	outcome.ServerLost = outcome.ServerLost && len(outcome.Lost) > 0
	return outcome
}

// whyNoControl quotes nothing that the CLI printed, which may repeat the server's text.
func whyNoControl(ended Result, problem error) error {
	switch {
	case problem != nil:
		return problem
	case ended.End == TimedOut:
		return fmt.Errorf("it sent the stand-in model no tools within the limit of %v", runLimit)
	case ended.End == Flooded:
		return fmt.Errorf("it printed more than the limit of %d MiB", MaxOutput>>20)
	}
	return fmt.Errorf("%w, and exited with %d", errNoControl, ended.ExitCode)
}

func controlServer() Recording {
	const page = `{"tools":[{"name":"control","description":"Does nothing.","inputSchema":{"type":"object","properties":{}}}]}`
	return Recording{Name: "dryfit7control", Older: Lists{ToolsList: {[]byte(page)}}}
}

// keyOf makes a server's name a key that every CLI takes and none interprets. It keeps
// the length, which counts against a client's limit on the names of tools.
func keyOf(name string) string {
	const maxKey = 256
	key := regexp.MustCompile(`[^A-Za-z0-9_-]`).ReplaceAllString(cmp.Or(name, "server"), "-")
	return key[:min(len(key), maxKey)]
}
