package cli

import (
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/result"
)

func (a *app) adapterRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run FILE [ARG...]",
		Short: "Run a JavaScript file that imports the adapter SDK",
		Long: `Run a JavaScript file, plain or node:test, on the node on PATH. Its import or
require of @hogancv/coordinate-agents/adapter-sdk.mjs gets dryfit's own module,
so nothing has to be installed. Everything after FILE goes to the file, and
dryfit exits with the file's exit code.`,
		Example: "  dryfit adapter run my-cli.test.mjs",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "FILE is missing")
			}
			path, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				return result.Errorf(result.InvalidInput, "%s is not a file; give the path of a JavaScript file", shownPath(args[0]))
			}
			signals := make(chan os.Signal, 4)
			signal.Notify(signals, a.signalsToPassOn()...)
			defer signal.Stop(signals)

			script := kit.Script{Path: path, Args: args[1:], Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, Signals: signals}
			if file := fileBehind(a.stdout); file != nil {
				script.Stdout = file // so that the script sees a terminal as one
			}
			a.exit, err = script.Run(cmd.Context())
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (a *app) signalsToPassOn() []os.Signal {
	signals := []os.Signal{syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		// The terminal sends Ctrl-C to the script too, so dryfit only has to outlive it.
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		return signals
	}
	return append(signals, os.Interrupt)
}
