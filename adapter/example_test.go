package adapter_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dryfit/dryfit/adapter"
)

type echo struct{ config adapter.Config }

func (echo) LaunchPolicy(context.Context) (adapter.LaunchPolicy, error) {
	return adapter.LaunchPolicy{Mode: adapter.ModeOneShot}, nil
}

func (e echo) ResolveLaunch(_ context.Context, request adapter.LaunchRequest) (adapter.Plan, error) {
	return adapter.Plan{Command: e.config.Command, Args: []string{"--", request.Prompt}}, nil
}

var echoDefinition = adapter.Definition{
	ContractVersion: adapter.ContractVersion,
	ID:              "echo-cli",
	Capabilities:    adapter.Capabilities{OneShotLaunch: true},
	Create:          func(_ context.Context, config adapter.Config) (adapter.Adapter, error) { return echo{config}, nil },
}

func ExampleDefine() {
	definition := echoDefinition
	definition.Capabilities = adapter.Capabilities{Detection: true}
	_, err := adapter.Define(definition)
	if fault, ok := errors.AsType[*adapter.Error](err); ok {
		fmt.Println(fault.Code, fault.Path)
	}
	// Output: UNSUPPORTED_CAPABILITY capabilities
}

func ExampleValidatePlan() {
	request := adapter.LaunchRequest{Root: "/work", Prompt: "Fix the failing test"}
	plan := adapter.Plan{Command: "agent", Args: []string{"run", "'Fix the failing test'"}}
	failures, _ := adapter.ValidatePlan(plan, adapter.Expectation{Request: request})
	fmt.Println(failures[0].Code, failures[0].Path)
	// Output: INITIAL_INPUT_MISMATCH resolveLaunch.args[1]
}

func ExampleServe() {
	// A program passes os.Stdin.
	requests := strings.NewReader(`{"jsonrpc":"2.0","id":"a","method":"create","params":{"config":{"command":"agent"}}}`)
	if err := adapter.Serve(context.Background(), adapter.MustDefine(echoDefinition), requests, os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output: {"jsonrpc":"2.0","id":"a","result":{"instance":1,"methods":["launchPolicy","resolveLaunch"]}}
}
