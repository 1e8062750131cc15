// Package results gives the results in internal/mcp/call/testdata to the real clients, and
// compares what their models get with what `dryfit call` says.
package results

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/call"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/rehearsal"
	"github.com/dryfit/dryfit/internal/result"
)

// fixtures is the folder of the shapes, from the repository's root.
const fixtures = "internal/mcp/call/testdata/results"

// ErrNoCase means that [Options.Cases] matches no shape.
var ErrNoCase = errors.New("there is no case to run")

// Options say what to measure.
type Options struct {
	Clients []string
	Cases   *regexp.Regexp
	// Verbose prints what the model got wherever that is not everything.
	Verbose bool
	// Write records the cells in the table that the tests read.
	Write bool
	// CheckVersion may refuse the installed version of a client.
	CheckVersion func(client *clients.Record, installed string) error
}

// Measure runs each client in each era that it speaks, and returns how many cells differ.
func Measure(ctx context.Context, opts Options) (differing int, err error) {
	shapes, err := readShapes(fixtures, opts.Cases)
	if err != nil {
		return 0, err
	}
	if len(shapes) == 0 {
		return 0, ErrNoCase
	}
	dir, err := os.MkdirTemp("", "dryfit-measure-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	said, err := predict(ctx, shapes, dir)
	if err != nil {
		return 0, err
	}
	seen := table{}
	for _, name := range opts.Clients {
		client := clients.Find(name)
		sights, err := opts.observe(ctx, client, shapes, dir)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
		for _, s := range shapes {
			got, wasSeen := sights[s.Name]
			at := cell{s.Name, client.Name}
			switch effect := got.effect(s); {
			case !s.isFor(client):
			case !wasSeen:
				differing++
				fmt.Printf("  UNSEEN  %s\n", s.Name)
			case !agree(said[at], effect):
				differing++
				seen[at] = effect
				fmt.Printf("  DIFFERS %s: dryfit says %s, real: %s, %.200q\n", s.Name, said[at], effect, got.Text)
			default:
				seen[at] = effect
				if opts.Verbose && effect != check.Works {
					fmt.Printf("  agrees  %s: %s, %.200q\n", s.Name, effect, got.Text)
				}
			}
		}
	}
	fmt.Printf("%d results, %d clients, %d cells, %d differ\n", len(shapes), len(opts.Clients), len(seen), differing)
	if opts.Write {
		err = seen.mergeInto(".")
	}
	return differing, err
}

// agree takes anything for a cell of which dryfit says that it does not know.
func agree(said, seen check.Effect) bool { return said == seen || said == check.Unknown }

// observe returns what one client's model got of each shape, by its name.
func (o Options) observe(ctx context.Context, client *clients.Record, shapes []shape, dir string) (map[string]sight, error) {
	own := slices.DeleteFunc(slices.Clone(shapes), func(s shape) bool { return !s.isFor(client) })
	if len(own) == 0 {
		return nil, nil
	}
	servers, err := saveServers(own, dir)
	if err != nil {
		return nil, err
	}
	var byTool map[string]sight
	var version string
	if client.Library {
		byTool, version, err = askLibrary(ctx, client.Name, servers, dir)
	} else {
		var cli *rehearsal.CLI
		if cli, err = rehearsal.FindCLI(ctx, client.Name); err == nil {
			version = cli.Version
			byTool, err = askCLI(ctx, cli, servers)
		}
	}
	if err != nil {
		return nil, err
	}
	fmt.Printf("%s %s\n", client.Name, version)
	sights := map[string]sight{}
	for i, s := range own {
		if got, wasSeen := byTool[toolName(i)]; wasSeen {
			sights[s.Name] = got
		}
	}
	return sights, o.CheckVersion(client, version)
}

// predict has dryfit call each shape's tool on the stub that the clients get.
func predict(ctx context.Context, shapes []shape, dir string) (table, error) {
	servers, err := saveServers(shapes, dir)
	if err != nil {
		return nil, err
	}
	said := table{}
	for _, host := range servers {
		var calls []call.Call
		for tool := range host.Tools {
			calls = append(calls, call.Call{Tool: tool, Args: []byte("{}")})
		}
		var run result.Run
		target := engine.Command(host.command[0], host.command[1:]...)
		if err := call.Run(ctx, &run, target, calls, engine.Options{}, nil); err != nil {
			return nil, err
		}
		for _, made := range call.ReportOf(&run).Targets[0].Calls {
			for _, client := range made.Clients {
				said[cell{host.Tools[made.Tool.String()].Name, client.Name}] = client.Effect
			}
		}
	}
	return said, nil
}

// ownErrors holds words of the errors that the clients make themselves. A server's own error
// is no failure of the client, and some clients quote the whole result in theirs.
var ownErrors = regexp.MustCompile(strings.Join([]string{
	droppedSign, "no answer within", "Invalid result", "Invalid (input|Base64)", "invalid_(type|union|format|value)", "too_big",
	"Unexpected response type", "expected CallToolResult", "not a valid MCP response", "malformed result",
	"does not match the tool", "did not return structured", "Failed to parse", "validation errors? for",
	"exceeds maximum allowed tokens", "Unsupported result type", "Failed to process server response",
	"may have completed",
}, "|"))

// redrawn finds a picture that a client has encoded afresh.
var redrawn = regexp.MustCompile(`(^|[,\n])(iVBORw0KGgo|/9j/)`)

// effect says what became of a shape.
func (got sight) effect(s shape) check.Effect {
	if ownErrors.MatchString(got.Text) || (got.Threw && !s.isError()) {
		return check.CallFails
	}
	for _, mark := range s.marks {
		isBinary := !markWord.MatchString(mark)
		arrived := strings.Contains(got.Text, mark) || (isBinary && (strings.Contains(got.around, mark) || redrawn.MatchString(got.Text)))
		if !arrived {
			return check.Changed
		}
	}
	return check.Works
}

func tablePath(root string) string { return filepath.Join(root, fixtures, "measured.txt") }
