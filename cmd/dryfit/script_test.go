package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dryfit/dryfit/internal/testenv"
)

func TestMain(m *testing.M) {
	roles.Play()
	testscript.Main(m, map[string]func(){"dryfit": main})
}

// runScripts runs the scripts in testdata/<area>, each with its own home folder
// at $HOME. setup may be nil.
func runScripts(t *testing.T, area string, setup func(*testscript.Env) error) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", area),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			for name, value := range testenv.HomeVariables(filepath.Join(env.WorkDir, ".home")) {
				env.Setenv(name, value)
			}
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			if setup == nil {
				return nil
			}
			return setup(env)
		},
	})
}

// exits is the script command `exits CODE PROGRAM ARG...`: exec, with the exact
// exit code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func TestCommandScripts(t *testing.T) { runScripts(t, "cli", nil) }
