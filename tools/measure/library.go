package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/rehearsal"
)

var libraries = clients.Names(slices.DeleteFunc(clients.All(), func(r *clients.Record) bool { return !r.Library }))

// job is one server, as the scripts in .ci/clients take it. It has a command or a URL.
type job struct {
	Name    string   `json:"name"`
	Command string   `json:"command,omitempty"`
	Args    []string `json:"args,omitempty"`
	URL     string   `json:"url,omitempty"`
	// Old chooses HTTP+SSE, and Login gives the library what it needs to start a login.
	Old   bool `json:"old"`
	Login bool `json:"login"`
	// Patient raises a time limit of the library's own that is too short for a busy machine.
	Patient bool `json:"patient"`
	// LimitMs bounds the wait for the tools, since a library that drops a reply may wait for ever.
	LimitMs int64  `json:"limitMs"`
	Calls   []call `json:"calls"`
}

// jobResults is what the scripts print.
type jobResults struct {
	Version string
	Servers []struct {
		Offers []rehearsal.Offer
		Error  string
	}
}

// runLibrary has one library list and call the tools of every sample.
func runLibrary(ctx context.Context, name string, samples []sample, dir string) (measured, error) {
	const serversAtOnce, limitMs = 8, 30_000
	jobs, stubs := make([]job, len(samples)), make([]rehearsal.Stub, len(samples))
	for i, s := range samples {
		stub, err := s.Save(dir)
		if err != nil {
			return measured{}, err
		}
		jobs[i] = job{Name: s.Name, Command: stub.Command[0], Args: stub.Command[1:], LimitMs: limitMs, Calls: s.calls}
		stubs[i] = stub
	}
	reply, err := runJobs(ctx, name, jobs, serversAtOnce, dir)
	if err != nil {
		return measured{}, err
	}
	result := measured{version: reply.Version}
	for i, server := range reply.Servers {
		result.cells = append(result.cells, cell{Outcome: rehearsal.CompareOffers(stubs[i].Tools(), server.Offers), complaint: server.Error})
	}
	return result, nil
}

// runJobs starts one library, in an empty home, on some of the jobs at a time.
func runJobs(ctx context.Context, name string, jobs []job, atOnce int, home string) (results jobResults, err error) {
	input, err := json.Marshal(map[string]any{"jobs": jobs, "atOnce": atOnce})
	if err != nil {
		return results, err
	}
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("DRYFIT_TEST_NODE22"), "node"), ".ci/clients/libraries.mjs", name)
	switch name {
	case "python-sdk":
		cmd = exec.CommandContext(ctx, ".ci/clients/python/bin/python", ".ci/clients/python_sdk.py")
	case vsCode:
		if cmd, err = vsCodeCommand(ctx); err != nil {
			return results, err
		}
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	// A server that the library leaves running would keep the pipes open.
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return results, fmt.Errorf("%w (.ci/install provides the libraries)\n%s", err, stderr.Bytes())
	}
	err = json.Unmarshal(output, &results)
	return results, err
}
