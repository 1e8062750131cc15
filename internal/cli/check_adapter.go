package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

type checkAdapterFlags struct {
	output  outputFlags
	options kit.Options
	config  string
	exec    bool
	// command and offline go with real.
	real             bool
	command, offline string
}

func (a *app) checkAdapterCommand() *cobra.Command {
	var f checkAdapterFlags
	cmd := &cobra.Command{
		Use:   "adapter (ID | PATH)...",
		Short: "Check an adapter for a coding-agent CLI against Contract v1",
		Long: `An adapter says how to find and start one coding agent's CLI. Test adapters
against a temporary repository and a fake agent. That needs no account, network
or installed CLI.

ID is a built-in or registered adapter. PATH is a manifest (.json), a JavaScript
module (.mjs, .js, .cjs) or, with --exec, a program that speaks the adapter
protocol.

With --real, it then starts the installed CLI in an empty home, with a local
stand-in for its model, and checks that the prompt reaches that model intact.
That needs no account or network either, but it is no sandbox.

` + trustHelp + "\n\n" + exitCodeHelp,
		Example: `  dryfit check adapter codex-cli --show-plan
  dryfit check adapter ./my-cli.json ./other.mjs --strict
  dryfit check adapter ./my-cli.json --real
  dryfit check adapter --exec ./my-adapter --config '{"args": ["--model", "small"]}'`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return adapter.ReservedIDs(), cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, targets []string) error { return a.checkAdapters(cmd, f, targets) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.exec, "exec", false, "each PATH is a program that speaks the adapter protocol")
	flags.BoolVar(&f.options.Kit.NoExecute, "no-execute", false, "validate the plans without starting them")
	flags.BoolVar(&f.options.Kit.Strict, "strict", false, "make each warning a failure")
	flags.StringVar(&f.config, "config", "", "the adapter's configuration, as a `JSON` object")
	flags.DurationVar(&f.options.Kit.Timeout, "timeout", contract.DefaultTimeout,
		"time limit of each call into an adapter; it also replaces the "+kit.DefaultRealLimit.String()+" of each start under --real")
	flags.BoolVar(&f.options.ShowPlans, "show-plan", false, "print each launch kind's arguments for a sample prompt")
	flags.BoolVar(&f.real, "real", false, "also start the installed CLI, against a stand-in model")
	flags.StringVar(&f.command, "command", "", "with --real, the `CMD` to start in place of the adapter's default")
	flags.StringVar(&f.offline, "offline", "", "with --real, a JSON `FILE` of env, files and args that point the CLI at the stand-in")
	f.output.register(cmd)
	f.output.policy.register(cmd)
	return cmd
}

func (a *app) checkAdapters(cmd *cobra.Command, f checkAdapterFlags, targets []string) error {
	if len(targets) == 0 {
		return usageError(cmd, "give the id or the path of an adapter; the built-in ids are %s", strings.Join(adapter.ReservedIDs(), ", "))
	}
	if f.options.Kit.Timeout <= 0 {
		return usageError(cmd, "--timeout must be more than zero")
	}
	if cmd.Flags().Changed("config") {
		document, err := sys.ParseJSON([]byte(f.config))
		if err == nil {
			err = json.Unmarshal([]byte(document.Raw()), &f.options.Kit.Config)
		}
		if err != nil {
			return usageError(cmd, "--config: %v", err)
		}
	}
	if err := f.output.policy.read(cmd); err != nil {
		return err
	}
	subjects, paths, err := locateAdapters(targets, f.exec)
	if err != nil {
		return err
	}
	f.options.Real, err = f.realOptions(cmd)
	if err != nil {
		return err
	}
	command, _ := sys.LookUpProgram(f.command, "") // it was found above, or is not given
	if err := f.output.prepare(cmd, append(paths, f.offline, command)...); err != nil {
		return err
	}
	run := f.output.newRun(cmd)
	err = kit.CheckAll(cmd.Context(), run, subjects, f.options)
	if errors.Is(err, kit.ErrNotInstalled) && f.command == "" {
		return fmt.Errorf("%w\n--command names the program to start", err)
	}
	if err != nil {
		return err
	}
	if f.output.format != "text" {
		a.printConsoleRows(run)
	}
	return a.publish(f.output, run, nil)
}

// realOptions returns nil without --real.
func (f checkAdapterFlags) realOptions(cmd *cobra.Command) (*kit.RealOptions, error) {
	given := cmd.Flags().Changed
	switch {
	case !f.real && (given("command") || given("offline")):
		return nil, usageError(cmd, "--command and --offline are for --real; without it, only a fake agent is started")
	case !f.real:
		return nil, nil
	case f.options.Kit.NoExecute:
		return nil, usageError(cmd, "--real starts the CLI, which --no-execute forbids; give one of the two")
	case given("command") && f.command == "":
		return nil, usageError(cmd, "--command needs the name or the path of a program")
	case given("offline") && f.offline == "":
		return nil, usageError(cmd, "--offline needs the path of a file")
	}
	options := new(kit.RealOptions)
	if given("timeout") {
		options.Limit = f.options.Kit.Timeout
	}
	if f.command != "" {
		// The CLI starts in another folder and home, so the command is looked up here.
		path, err := sys.LookUpProgram(f.command, "")
		if err != nil {
			return nil, fmt.Errorf("--command: %w", err)
		}
		options.Command = path
	}
	if f.offline != "" {
		offline, err := kit.ReadOffline(f.offline)
		if err != nil {
			return nil, fmt.Errorf("--offline: %w", err)
		}
		options.Offline = offline
	}
	return options, nil
}

// printConsoleRows keeps the plans and a program's own words on the console when stdout holds a report.
func (a *app) printConsoleRows(run *result.Run) {
	for _, target := range run.Targets {
		label := ""
		for _, row := range slices.Concat(target.Plans, target.Rows) {
			label = cmp.Or(row.Label, label)
			_, _ = a.stderr.Write(render.InertText(fmt.Appendf(nil, "%s %s: %s\n", target.Name, label, row.Value)))
		}
	}
}

// locateAdapters tells ids from files, whose paths it also returns. An id has no
// dot or separator, so only a program in the current folder can look like one.
func locateAdapters(targets []string, exec bool) (subjects []kit.Subject, paths []string, err error) {
	for _, target := range targets {
		_, statErr := os.Stat(target)
		isLocalProgram := exec && statErr == nil
		if !strings.ContainsAny(target, `./\`) && !isLocalProgram {
			subjects = append(subjects, kit.Subject{ID: target})
			continue
		}
		file, err := kit.Locate(target, exec)
		if err != nil {
			return nil, nil, err
		}
		subjects = append(subjects, kit.Subject{File: file})
		paths = append(paths, target)
	}
	return subjects, paths, nil
}
