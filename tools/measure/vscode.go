package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/tools/measure/mock"
)

// vsCode takes jobs as a library does, through a script that drives its chat.
const vsCode = "vscode"

func vsCodeCommand(ctx context.Context) (*exec.Cmd, error) {
	folder := os.Getenv("DRYFIT_TEST_VSCODE")
	if folder == "" {
		return nil, errors.New("it is opt-in: export DRYFIT_TEST_VSCODE=$(.ci/clients/vscode/install)")
	}
	node := filepath.Join(folder, "node", "bin", "node")
	cmd := exec.CommandContext(ctx, node, ".ci/clients/vscode/main.mjs", folder)
	// The script has to end the server and the browser.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd, nil
}

// vsCodeGroupsFrom is the number of tools from which VS Code may sort them into groups.
const vsCodeGroupsFrom = 64

var errNeedsService = errors.New("VS Code needs GitHub's service to group this many tools")

// runVSCode gives the samples one start. A description that is no text fails the chat for
// all servers, even if its tool is switched off, so such a sample has a start of its own.
func runVSCode(ctx context.Context, samples []sample, dir string) (measured, error) {
	result := measured{cells: make([]cell, len(samples))}
	isOdd := func(tool jsondoc.Value) bool { return tool.Get("description").Kind() == jsondoc.Number }
	starts := [][]int{nil}
	for i, s := range samples {
		switch {
		case len(s.calls) >= vsCodeGroupsFrom:
			result.cells[i].failure = errNeedsService
		case slices.ContainsFunc(s.Older.Tools(), isOdd):
			starts = append(starts, []int{i})
		default:
			starts[0] = append(starts[0], i)
		}
	}
	const page = `{"tools":[{"name":"control","description":"Does nothing.","inputSchema":{"type":"object"}}]}`
	control, err := fixture{Pages: []json.RawMessage{[]byte(page)}}.sample("control")
	if err != nil {
		return result, err
	}
	for _, indexes := range starts {
		servers := []sample{control}
		for _, i := range indexes {
			servers = append(servers, withDistinctName(samples[i], i))
		}
		home, err := os.MkdirTemp(dir, "")
		if err != nil {
			return result, err
		}
		seen, err := runLibrary(ctx, vsCode, servers, home)
		if err != nil {
			return result, err
		}
		result.version = seen.version
		for place, i := range indexes {
			result.cells[i] = seen.cells[1+place]
		}
	}
	return result, nil
}

// markUndecidedInVSCode marks the cases in which VS Code asks a person, and those in which
// a race decides: any failed request ends its connection, before or after the tools have come.
func markUndecidedInVSCode(cases []mock.Case) {
	for i, c := range cases {
		asksPerson := c.Status == http.StatusUnauthorized || c.Status == http.StatusForbidden ||
			c.Ask == "elicitation/create" || c.Ask == "sampling/createMessage"
		races := (c.Step == "initialized" || c.Step == "prompts") && (c.Status >= http.StatusBadRequest || c.Reset)
		if (asksPerson && c.Step != "resources") || races {
			cases[i].Varies = append(slices.Clone(c.Varies), vsCode)
		}
	}
}

// withDistinctName overwrites the start of a server's name. VS Code numbers the servers
// that report the same name, which would leave less room for the names of their tools.
func withDistinctName(s sample, index int) sample {
	const digits, base = 3, 36
	if len(s.Name) >= digits {
		s.Name = strconv.FormatInt(int64(base*base+index), base) + s.Name[digits:]
	}
	return s
}
