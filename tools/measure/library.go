package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/dryfit/dryfit/internal/rehearsal"
)

var libraries = []string{"typescript-sdk-1", "typescript-sdk-2", "python-sdk", "ai-sdk", "openai-agents", "langchain"}

// job is one server, as the scripts in .ci/clients take it.
type job struct {
	Name    string   `json:"name"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Calls   []call   `json:"calls"`
}

// runLibrary has one library list and call the tools of every sample.
func runLibrary(ctx context.Context, name string, samples []sample, dir string) (measured, error) {
	jobs, stubs := make([]job, len(samples)), make([]rehearsal.Stub, len(samples))
	for i, s := range samples {
		stub, err := s.Save(dir)
		if err != nil {
			return measured{}, err
		}
		jobs[i] = job{Name: s.Name, Command: stub.Command[0], Args: stub.Command[1:], Calls: s.calls}
		stubs[i] = stub
	}
	input, err := json.Marshal(jobs)
	if err != nil {
		return measured{}, err
	}

	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("DRYFIT_TEST_NODE22"), "node"), ".ci/clients/libraries.mjs", name)
	if name == "python-sdk" {
		cmd = exec.CommandContext(ctx, ".ci/clients/python/bin/python", ".ci/clients/python_sdk.py")
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	output, err := cmd.Output()
	if err != nil {
		return measured{}, fmt.Errorf("%w (.ci/install provides the libraries)\n%s", err, stderr.Bytes())
	}
	var reply struct {
		Version string
		Servers []struct {
			Offers []rehearsal.Offer
			Error  string
		}
	}
	if err := json.Unmarshal(output, &reply); err != nil {
		return measured{}, err
	}
	result := measured{version: reply.Version}
	for i, server := range reply.Servers {
		result.cells = append(result.cells, cell{Outcome: rehearsal.CompareOffers(stubs[i].Tools(), server.Offers), complaint: server.Error})
	}
	return result, nil
}
