// Package fakeagent is the program that the conformance kit launches in place of
// an agent. Linking the package is enough: a binary that is started under
// [CommandName], or with the script as its first argument, becomes the fake
// before main or any test runs.
package fakeagent

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	// Marker starts the line that the fake prints.
	Marker = "COORDINATE_ADAPTER_CONFORMANCE:"
	// CommandName is the name of the link to the running binary.
	CommandName = "dryfit fake agent & [bin]"
	// ScriptName is the name of the file that holds [Script].
	ScriptName = "dryfit fake agent & [script].cjs"

	maxStdin = 1 << 20
)

// Script is the same fake for Node.js to run.
//
//go:embed fakeagent.cjs
var Script []byte

// Observation is what the fake received.
type Observation struct {
	Argv  []string `json:"argv"`
	Cwd   string   `json:"cwd"`
	Stdin string   `json:"stdin"`
}

// Parse finds the fake's line in its output, where other packages of the same
// binary may have printed first.
func Parse(output string) (seen Observation, ok bool) {
	_, line, found := strings.Cut(output, Marker)
	line, _, _ = strings.Cut(line, "\n")
	ok = found && json.Unmarshal([]byte(line), &seen) == nil
	return seen, ok
}

func init() {
	// Unlike os.Exit, syscall.Exit skips the second that the race detector waits.
	switch {
	case len(os.Args) > 1 && filepath.Base(os.Args[1]) == ScriptName:
		if _, err := os.Stat(os.Args[1]); err != nil {
			syscall.Exit(1) // as an interpreter would
		}
		syscall.Exit(run(os.Args[2:]))
	case len(os.Args) > 0 && strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == CommandName:
		syscall.Exit(run(os.Args[1:]))
	}
}

func run(args []string) (exitCode int) {
	seen := Observation{Argv: args}
	seen.Cwd, _ = os.Getwd() // the kit reports an empty one
	if !slices.Equal(args, []string{"--version"}) {
		stdin, _ := io.ReadAll(io.LimitReader(os.Stdin, maxStdin))
		seen.Stdin = string(stdin)
	}
	line, _ := json.Marshal(seen) // it holds only strings
	if _, err := fmt.Printf("%s%s\n", Marker, line); err != nil {
		return 1
	}
	return 0
}
