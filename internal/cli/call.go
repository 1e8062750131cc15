package cli

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/mcp/call"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/sys"
)

// callFlags are the flags of `call`.
type callFlags struct {
	mcpFlags
	// These may be given once. They are lists so that a repeat is seen, and not dropped.
	tools, args, files []string

	allowWrites, expectError, show bool
}

func (a *app) callCommand() *cobra.Command {
	var f callFlags
	cmd := &cobra.Command{
		Use:   "call [URL] (--tool NAME | --calls FILE) [flags] [-- COMMAND [ARG...]]",
		Short: "Call an MCP server's tools, and see what each client's model gets",
		Long: `Make the tool calls that you wrote, each exactly once and in order. Each result
is judged by the protocol, by the tool's outputSchema, and by what real clients
give their models of it.

All calls are checked before the first is made. A tool that is not marked
read-only needs permission. No output holds an argument or a result, but for
that of --show.

` + exitCodeHelp,
		Example: `  dryfit call https://mcp.example/mcp --tool search --args '{"q": "otter"}'
  dryfit call --tool search --args '{"q": "otter"}' --show -- node server.js
  dryfit call https://mcp.example/mcp --calls calls.json --client codex`,
		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, args []string) error { return a.call(cmd, args, &f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.tools, "tool", nil, "call the tool `NAME`")
	flags.StringArrayVar(&f.args, "args", nil, "the arguments of --tool, as a `JSON` object")
	flags.BoolVar(&f.allowWrites, "allow-writes", false, "allow a --tool that is not marked read-only")
	flags.BoolVar(&f.expectError, "expect-error", false, "pass only if the server refuses the call of --tool")
	flags.StringArrayVar(&f.files, "calls", nil, "make the calls in `FILE`")
	flags.BoolVar(&f.show, "show", false, "show what each client gives its model; not for publishing")
	flags.StringVar(&f.options.Revision, "revision", "",
		"call under `REVISION`: "+strings.Join(engine.Revisions(), ", "))
	f.registerServer(cmd)
	f.network.timeout = call.DefaultTimeout
	flags.Lookup("timeout").DefValue = call.DefaultTimeout.String()
	return cmd
}

func (a *app) call(cmd *cobra.Command, args []string, f *callFlags) error {
	options, err := f.engineOptions(cmd)
	if err != nil {
		return err
	}
	calls, err := sys.Await(cmd.Context(), func() ([]call.Call, error) { return f.calls(cmd) })
	if err != nil {
		return err
	}
	if dash := cmd.ArgsLenAtDash(); dash > 0 || (dash < 0 && len(args) != 1) {
		const advice = "name a server, and only one: a URL, or a command after --. The JSON of --args needs quotes"
		return usageError(cmd, advice)
	}
	targets, err := f.targets(cmd, args)
	if err != nil {
		return err
	}
	inputs := slices.Concat(targets[0].Files(), f.files, []string{f.network.caFile})
	if err := f.output.prepare(cmd, inputs...); err != nil {
		return err
	}

	waiting := a.startProgress("waiting for the server")
	if f.verbose {
		waiting.stop() // the log takes its place
		options.Verbose = a.stderr
	}
	var shown bytes.Buffer
	var show io.Writer
	if f.show {
		show = &shown
	}
	run := f.output.newRun(cmd)
	err = call.Run(cmd.Context(), run, targets[0], calls, options, show)
	waiting.stop()
	if shown.Len() > 0 {
		// On stderr it stays out of a report that is piped to a file.
		fmt.Fprintf(a.stderr, "What each client gives its model. This holds results: do not publish it.\n\n%s", &shown)
	}
	return a.publish(f.output, run, nameHeaderFlag(cmd, err))
}

// calls returns those of --calls, or the one of --tool.
func (f *callFlags) calls(cmd *cobra.Command) ([]call.Call, error) {
	isGiven := cmd.Flags().Changed
	switch {
	case len(f.tools) > 1 || len(f.args) > 1 || len(f.files) > 1:
		return nil, usageError(cmd,
			"--tool, --args and --calls can each be given once; put several calls in one --calls file")
	case isGiven("calls") && slices.ContainsFunc([]string{"tool", "args", "allow-writes", "expect-error"}, isGiven):
		return nil, usageError(cmd,
			"with --calls, the file says each call's tool, args, allowWrites and expectError")
	case isGiven("calls"):
		calls, err := call.ReadFile(f.files[0])
		if err != nil {
			return nil, fmt.Errorf("--calls: %w", err)
		}
		return calls, nil
	case !isGiven("tool"):
		return nil, usageError(cmd, "say what to call: --tool NAME, or --calls FILE")
	}
	one := call.Call{Tool: f.tools[0], Args: []byte("{}"), AllowWrites: f.allowWrites, ExpectError: f.expectError}
	if isGiven("args") {
		one.Args = []byte(f.args[0])
	}
	return []call.Call{one}, nil
}
