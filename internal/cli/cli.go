// Package cli is the dryfit command: flags, exit codes and file writing, with a
// file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
)

// Exit codes. Go's own code for a panic is 2, so a panic must never escape.
const (
	exitOK           = 0
	exitError        = 1
	exitReviewNeeded = 2
	exitIncompatible = 3
)

// softMemoryLimit makes the collector work sooner once replies are large. It
// refuses no allocation. Under a lower one, the collector of a large run would never rest.
const softMemoryLimit = 192 << 20

// cleanUpTime is how long further signals are caught after the first. People press
// Ctrl-C twice, and timeout(1) sends its signal twice.
const cleanUpTime = 3 * time.Second

// errInterrupted ends a command that a signal stopped.
var errInterrupted = errors.New("interrupted")

// app is what the commands of one run share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// color is the value of --color.
	color string
	// exit is the exit code of a command that returns no error.
	exit int
}

// Main runs dryfit with the arguments and streams of this process, and returns
// its exit code. A signal cancels the command so that it can clean up. The signals
// stay caught, since the process is about to end and releasing them takes time.
func Main() int {
	if debug.SetMemoryLimit(-1) == math.MaxInt64 { // GOMEMLIMIT is not set
		debug.SetMemoryLimit(softMemoryLimit)
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // keep nohup working
		signals = append(signals, syscall.SIGHUP)
	}
	// A closed stdout must be an error to handle, not a death that leaves processes behind.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(cleanUpTime, stop) })
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watched := &watchedWriter{out: stdout, onFailure: cancel}
	a := &app{stdin: stdin, stdout: watched, stderr: stderr, color: "auto"}
	code := a.execute(ctx, a.rootCommand(), args)
	if watched.err != nil {
		a.complain(fmt.Errorf("cannot write to stdout: %w", watched.err))
		return exitError
	}
	return code
}

func (a *app) execute(ctx context.Context, root *cobra.Command, args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			cmd, _, _ := root.Find(args)
			code = a.fail(cmd, args, fmt.Errorf("internal error, which is a bug in dryfit: %s", check.Line(fmt.Sprint(cause))))
		}
	}()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args for a nil slice
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return a.exit
	}
	if errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	return a.fail(cmd, args, err)
}

// fail reports an error in the form that the user asked for.
func (a *app) fail(cmd *cobra.Command, args []string, err error) int {
	watched, _ := a.stdout.(*watchedWriter)
	switch {
	case watched != nil && watched.err != nil: // that is the cause, and Run reports it
	case cmd != nil && wantsJSON(cmd, args):
		a.replyFailure(cmd, err)
	default:
		a.complain(err)
	}
	return exitError
}

func (a *app) complain(err error) {
	_, _ = a.stderr.Write(render.InertText(fmt.Appendf(nil, "dryfit: %s\n", withoutControls(messageOf(err)))))
}

// withoutControls keeps the lines of a local message, such as one with a file
// name in it, and drops whatever a terminal would obey.
func withoutControls(message string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			return r
		}
		return -1
	}, message)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "dryfit",
		Short: "Check that AI-agent integrations fit, with no side effects",
		Long: `dryfit tells you whether an MCP server, or an adapter for a coding agent's CLI,
works with real clients. It needs no account and sends no telemetry.

  Why does my client not show my tools?   dryfit doctor
  Will my server work?                    dryfit check mcp, dryfit call
  Does my adapter conform?                dryfit check adapter

"dryfit check board" checks a site like Common Room, a public message board for
AI agents.

` + exitCodeHelp,
		Example: `  dryfit demo
  dryfit doctor
  dryfit check mcp https://mcp.example/mcp
  dryfit check mcp -- node server.js
  dryfit call --tool search --args '{"q": "otter"}' -- node server.js
  dryfit check adapter ./my-cli.json
  dryfit check board --base-url https://board.example`,
		Version:       result.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		Args:          cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			return unknownCommand(cmd, args)
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("dryfit {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	choiceFlag(root, root.PersistentFlags(), &a.color, "color", "colour the output", "auto", "always", "never")

	checks := group("check", "Check an MCP server, an adapter or an agents' message board", a.checkBoardCommand(), a.checkMCPCommand(), a.checkAdapterCommand())
	root.AddCommand(checks, a.doctorCommand(), a.callCommand(), a.adapterCommand(), a.demoCommand(), a.rulesCommand())
	root.AddCommand(a.clientsCommand())
	root.AddCommand(a.runtimeCommands()...)

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args, completion.RunE = cobra.ArbitraryArgs, unknownCommand
	return root
}

const exitCodeHelp = `A check exits with 0 for compatible, 2 for review needed, 3 for incompatible,
and 1 for a usage, file or internal error. --fail-on incompatible lets a review
exit with 0.`
