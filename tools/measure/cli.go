package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/dryfit/dryfit/internal/rehearsal"
)

const (
	// serversPerStart is how many samples share one start of a CLI.
	serversPerStart = 50
	// maxSharedTools keeps a long list away from the others, since a CLI may limit the tools of all servers together.
	maxSharedTools = 200
)

// useInstalledCLIs puts the pinned CLIs first on PATH.
func useInstalledCLIs() error {
	folder := os.Getenv("DRYFIT_TEST_CLIS")
	if folder == "" {
		return errors.New("the CLIs are opt-in: export DRYFIT_TEST_CLIS=$(.ci/install-clis)")
	}
	return os.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// runCLI replays every sample to one CLI, with the code behind `check mcp --real`.
func runCLI(ctx context.Context, name string, samples []sample) (measured, error) {
	if err := useInstalledCLIs(); err != nil {
		return measured{}, err
	}
	cli, err := rehearsal.FindCLI(ctx, name)
	if err != nil {
		return measured{}, err
	}
	result := measured{version: cli.Version, cells: make([]cell, len(samples))}
	for _, group := range groups(samples) {
		servers := make([]rehearsal.Recording, len(group))
		for place, index := range group {
			servers[place] = samples[index].Recording
			if len(group) > 1 {
				servers[place].Name = fmt.Sprintf("s%02d", place) + servers[place].Name[3:]
			}
		}
		outcomes, err := cli.Replay(ctx, servers...)
		if ctx.Err() != nil {
			return measured{}, ctx.Err()
		}
		// One start that hangs does not throw away what the others showed.
		for place, index := range group {
			result.cells[index].failure = err
			if err == nil {
				result.cells[index].Outcome = outcomes[place]
			}
		}
	}
	return result, nil
}

// groups returns the indexes of the samples for each start. Servers that share a start
// are told apart by their first three letters, so one with another kind of name is alone.
func groups(samples []sample) [][]int {
	renamable := regexp.MustCompile(`^[A-Za-z]{3}`)
	var shared []int
	var alone [][]int
	for i, s := range samples {
		if renamable.MatchString(s.Name) && len(s.calls) <= maxSharedTools {
			shared = append(shared, i)
		} else {
			alone = append(alone, []int{i})
		}
	}
	return slices.AppendSeq(alone, slices.Chunk(shared, serversPerStart))
}
