// This command is an adapter for the fake agent, as a program that speaks the
// adapter protocol.
package main

import (
	"cmp"
	"context"
	"log"
	"os"
	"os/exec"
	"slices"

	"github.com/dryfit/dryfit/adapter"
)

var descriptor = adapter.MustDefine(adapter.Definition{
	ContractVersion: adapter.ContractVersion,
	ID:              "example-go",
	Capabilities:    adapter.Capabilities{Detection: true, OneShotLaunch: true, PersistentSession: true},
	Create: func(_ context.Context, config adapter.Config) (adapter.Adapter, error) {
		e := example{command: cmp.Or(config.Command, "fake-agent"), args: config.Args}
		if config.Fixture != nil {
			e.prefix = config.Fixture.Prefix
		}
		return e, nil
	},
})

type example struct {
	command      string
	prefix, args []string
}

// The compiler confirms a method for each declared capability.
var (
	_ adapter.Detector        = example{}
	_ adapter.OneShotLauncher = example{}
	_ adapter.SessionLauncher = example{}
)

func (e example) Detect(context.Context, adapter.DetectRequest) (adapter.Detection, error) {
	path, err := exec.LookPath(e.command)
	if err != nil {
		return adapter.Detection{Code: "COMMAND_NOT_FOUND", Details: err.Error()}, nil
	}
	return adapter.Detection{Available: true, Command: e.command, ResolvedCommand: path, Prefix: e.prefix}, nil
}

func (example) LaunchPolicy(context.Context) (adapter.LaunchPolicy, error) {
	return adapter.LaunchPolicy{Mode: adapter.ModeOneShot}, nil
}

// ResolveLaunch has the host send the prompt on stdin, where any length fits.
func (e example) ResolveLaunch(context.Context, adapter.LaunchRequest) (adapter.Plan, error) {
	return adapter.Plan{Command: e.command, Prefix: e.prefix, Args: slices.Concat([]string{"run"}, e.args), PromptOnStdin: true}, nil
}

// ResolveSessionLaunch leaves the first prompt for the host to type.
func (e example) ResolveSessionLaunch(context.Context, adapter.LaunchRequest) (adapter.Plan, error) {
	return adapter.Plan{Command: e.command, Prefix: e.prefix, Args: slices.Concat([]string{"chat"}, e.args)}, nil
}

func main() {
	if err := adapter.Serve(context.Background(), descriptor, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
