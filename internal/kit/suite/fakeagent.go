package suite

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
	// fakeCommandName is the name of the link to the running binary.
	fakeCommandName = "dryfit fake agent & [bin]"
	// fakeScriptName is the name of the file that holds [fakeScript].
	fakeScriptName = "dryfit fake agent & [script].cjs"

	maxStdin = 1 << 20
)

// fakeScript is the same fake for Node.js to run.
//
//go:embed fakeagent.cjs
var fakeScript []byte

// fakeInput is what the fake received.
type fakeInput struct {
	Argv  []string `json:"argv"`
	Cwd   string   `json:"cwd"`
	Stdin string   `json:"stdin"`
}

// parseFakeOutput finds the fake's line in its output, where other packages of the same
// binary may have printed first.
func parseFakeOutput(output string) (seen fakeInput, ok bool) {
	_, line, found := strings.Cut(output, Marker)
	line, _, _ = strings.Cut(line, "\n")
	ok = found && json.Unmarshal([]byte(line), &seen) == nil
	return seen, ok
}

// The fake takes over before main or any test runs, so an adapter's author needs no TestMain.
func init() {
	// Unlike os.Exit, syscall.Exit skips the second that the race detector waits.
	switch {
	case len(os.Args) > 1 && filepath.Base(os.Args[1]) == fakeScriptName:
		if _, err := os.Stat(os.Args[1]); err != nil {
			syscall.Exit(1) // as an interpreter would
		}
		syscall.Exit(runFake(os.Args[2:]))
	case len(os.Args) > 0 && strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == fakeCommandName:
		syscall.Exit(runFake(os.Args[1:]))
	}
}

func runFake(args []string) (exitCode int) {
	seen := fakeInput{Argv: args}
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
