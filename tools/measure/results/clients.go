package results

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"

	"github.com/dryfit/dryfit/internal/rehearsal"
)

// A CLI may limit the results of one turn together, and shorten those of a long conversation.
const (
	callsPerTurn  = 20
	bytesPerTurn  = 8_000
	callsPerStart = 90 // Qwen Code stops at 100
	bytesPerStart = 500_000
)

// allowances holds the arguments that let a CLI call the tools of one stub, whose key is %s.
var allowances = map[string][]string{
	"claude-code": {"--allowedTools=mcp__%s"},
	"codex-cli":   {`--config=mcp_servers.%s.default_tools_approval_mode="approve"`},
	"qwen-code":   {"--allowed-tools=mcp__%s"},
	"copilot-cli": {"--allow-tool=%s"},
}

// sight is what a client's model got of one call.
type sight struct {
	Text string
	// Threw means that a library gave its caller an error.
	Threw bool
	// around is the whole request, where binary data may stand apart from the text.
	around string
}

// batches splits the tools into runs of at most count, with at most size bytes of results
// in a run of more than one.
func batches(tools []string, shapes map[string]shape, count, size int) [][]string {
	var runs [][]string
	filled := 0
	for _, tool := range tools {
		weight := len(shapes[tool].Result)
		if len(runs) == 0 || len(runs[len(runs)-1]) == count || filled+weight > size {
			runs, filled = append(runs, nil), 0
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], tool)
		filled += weight
	}
	return runs
}

// askCLI has a CLI's model call every tool of the servers.
func askCLI(ctx context.Context, cli *rehearsal.CLI, servers []*server) (map[string]sight, error) {
	shapes, hosts := map[string]shape{}, map[string]*server{}
	for _, host := range servers {
		for tool, s := range host.Tools {
			shapes[tool], hosts[tool] = s, host
		}
	}
	seen := map[string]sight{}
	for _, tools := range batches(slices.Sorted(maps.Keys(shapes)), shapes, callsPerStart, bytesPerStart) {
		commands := map[string][]string{}
		for _, tool := range tools {
			commands[hosts[tool].Key] = hosts[tool].command
		}
		var args []string
		for key := range commands {
			for _, arg := range allowances[cli.Client()] {
				args = append(args, fmt.Sprintf(arg, key))
			}
		}
		model := &asker{turns: batches(tools, shapes, callsPerTurn, bytesPerTurn), seen: seen}
		ended, err := cli.Converse(ctx, commands, args, model.play)
		if err != nil {
			return nil, err
		}
		if ended.End != rehearsal.Exited || ended.ExitCode != 0 {
			fmt.Printf("  %s ended early: %.600s\n", cli.Client(), ended.Output[max(0, len(ended.Output)-600):])
		}
	}
	return seen, nil
}

// askLibrary has a library call every tool of the servers.
func askLibrary(ctx context.Context, name string, servers []*server, home string) (seen map[string]sight, version string, err error) {
	var jobs []object
	for _, host := range servers {
		var calls []object
		for tool := range host.Tools {
			calls = append(calls, object{"tool": tool, "arguments": object{}})
		}
		jobs = append(jobs, object{
			"name": host.Key, "command": host.command[0], "args": host.command[1:], "calls": calls,
			"limitMs": 60_000, "callLimitMs": 5_000,
		})
	}
	input, _ := json.Marshal(object{"jobs": jobs, "atOnce": 8}) // maps of strings always encode
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("DRYFIT_TEST_NODE22"), "node"), ".ci/clients/libraries.mjs", name)
	if name == "python-sdk" {
		cmd = exec.CommandContext(ctx, ".ci/clients/python/bin/python", ".ci/clients/python_sdk.py")
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	output, err := cmd.Output()
	if err != nil {
		return nil, "", fmt.Errorf("%w (.ci/install provides the libraries)\n%.2000s", err, stderr.Bytes())
	}
	var reply struct {
		Version string
		Servers []struct {
			Offers []struct{ Name, Result, CallError string }
		}
	}
	seen = map[string]sight{}
	err = json.Unmarshal(output, &reply)
	for _, host := range reply.Servers {
		for _, offer := range host.Offers {
			seen[offer.Name] = sight{Text: offer.Result + offer.CallError, Threw: offer.CallError != ""}
		}
	}
	return seen, reply.Version, err
}
