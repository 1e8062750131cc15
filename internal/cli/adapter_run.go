package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/result"
)

var (
	scriptName = regexp.MustCompile(`(?i)^[^-].*\.[cm]?[jt]s$`)
	// testName has the words by which node --test and Vitest know a test file or its folder.
	testName = regexp.MustCompile(`(?i)(^|[/\\._-])(tests?|spec)[/\\._-]`)
)

func (a *app) adapterRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run FILE [TEST-FILE...] [-- ARG...]",
		Short: "Run JavaScript files that import the adapter SDK",
		Long: `Run JavaScript files, plain or node:test, on the node on PATH. An import or
require of dryfit/adapter-sdk.mjs gets dryfit's own module, so nothing has to be
installed. After FILE, each test file is run too: one with test or spec as a word
of its path. Other arguments, and all after --, go to each file. dryfit exits
with the first exit code that is not 0.`,
		Example: "  dryfit adapter run my-cli.test.mjs\n  dryfit adapter run test/*.mjs -- --verbose",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "FILE is missing")
			}
			files, args := a.splitScripts(args)
			for _, file := range files {
				if info, err := os.Stat(file); err != nil || info.IsDir() {
					return result.Errorf(result.InvalidInput,
						"%s is not a file; give the path of a JavaScript file", shownPath(file))
				}
			}
			return a.runScripts(cmd.Context(), files, args)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// splitScripts tells the files to run from the arguments for them.
func (a *app) splitScripts(given []string) (files, args []string) {
	files = []string{given[0]}
	for i, arg := range given[1:] {
		switch {
		case arg == "--":
			return files, append(args, given[i+2:]...)
		case !scriptName.MatchString(arg):
			args = append(args, arg)
		case testName.MatchString(arg):
			files = append(files, arg)
		default:
			args = append(args, arg)
			a.complain(fmt.Errorf("%s is not named like a test, so it is an argument and is not run; "+
				"put it after -- if you mean that", shownPath(arg)))
		}
	}
	return files, args
}

// runScripts runs each file in turn, also after one has failed.
func (a *app) runScripts(ctx context.Context, files, args []string) error {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, a.signalsToPassOn()...)
	defer signal.Stop(signals)

	script := kit.Script{Args: args, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, Signals: signals}
	if file := fileBehind(a.stdout); file != nil {
		script.Stdout = file // so that the script sees a terminal as one
	}
	for _, file := range files {
		if ctx.Err() != nil && a.exit != 0 {
			return nil // a signal ended the last file, and its code says so
		}
		var err error
		if script.Path, err = filepath.Abs(file); err != nil {
			return err
		}
		code, err := script.Run(ctx)
		if err != nil {
			return err
		}
		if code != 0 && len(files) > 1 {
			a.complain(fmt.Errorf("%s exited with %d", shownPath(file), code))
		}
		a.exit = cmp.Or(a.exit, code)
	}
	return nil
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
