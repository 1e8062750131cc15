package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/adapter/adaptertest"
	"github.com/dryfit/dryfit/internal/kit/conformance"
	"github.com/dryfit/dryfit/internal/kit/invoke"
	"github.com/dryfit/dryfit/internal/kit/registry"
	"github.com/dryfit/dryfit/internal/sys/userfile"
)

type checkAdapterFlags struct {
	output         outputFlags
	options        adaptertest.Options
	config         string
	exec, showPlan bool
}

func (a *app) checkAdapterCommand() *cobra.Command {
	var f checkAdapterFlags
	cmd := &cobra.Command{
		Use:   "adapter (ID | PATH)...",
		Short: "Check an adapter for a coding-agent CLI against Contract v1",
		Long: `Run the conformance kit on adapters, against a temporary repository and a fake
agent. It needs no account, network or agent CLI.

ID is a built-in or registered adapter. PATH is a manifest (.json), a JavaScript
module (.mjs, .js, .cjs) or, with --exec, a program that speaks the adapter
protocol.

` + trustHelp + "\n\n" + exitCodeHelp,
		Example: `  dryfit check adapter codex-cli --show-plan
  dryfit check adapter ./my-cli.json ./other.mjs --strict
  dryfit check adapter --exec ./my-adapter --config '{"args": ["--model", "small"]}'`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return adapter.ReservedIDs(), cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, targets []string) error { return a.checkAdapters(cmd, f, targets) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.exec, "exec", false, "each PATH is a program that speaks the adapter protocol")
	flags.BoolVar(&f.options.NoExecute, "no-execute", false, "validate the plans without starting them")
	flags.BoolVar(&f.options.Strict, "strict", false, "make each warning a failure")
	flags.StringVar(&f.config, "config", "", "the adapter's configuration, as a `JSON` object")
	flags.DurationVar(&f.options.Timeout, "timeout", invoke.DefaultTimeout, "the deadline of each call into an adapter")
	flags.BoolVar(&f.showPlan, "show-plan", false, "print each launch kind's arguments for a sample prompt")
	f.output.register(cmd)
	return cmd
}

func (a *app) checkAdapters(cmd *cobra.Command, f checkAdapterFlags, targets []string) error {
	if len(targets) == 0 {
		return usageError(cmd, "give the id or the path of an adapter; the built-in ids are %s", strings.Join(adapter.ReservedIDs(), ", "))
	}
	if f.options.Timeout <= 0 {
		return usageError(cmd, "--timeout must be more than zero")
	}
	if cmd.Flags().Changed("config") {
		document, err := userfile.ParseJSON([]byte(f.config))
		if err == nil {
			err = json.Unmarshal([]byte(document.Raw()), &f.options.Config)
		}
		if err != nil {
			return usageError(cmd, "--config: %v", err)
		}
	}
	files, paths, err := locateAdapters(targets, f.exec)
	if err == nil {
		err = f.output.prepare(cmd, paths...)
	}
	if err != nil {
		return err
	}

	var checked []checkedAdapter
	for _, target := range targets {
		one := checkedAdapter{name: filepath.Base(target)}
		if file, isFile := files[target]; isFile {
			one.Result, err = conformance.File(cmd.Context(), file, f.options)
		} else {
			one.Result, err = conformance.ByID(cmd.Context(), target, f.options)
		}
		if err != nil {
			return err
		}
		if checked = append(checked, one); cmd.Context().Err() != nil {
			break
		}
	}
	r := adapterResult(checked, f.showPlan)
	r.document.Interrupted = cmd.Context().Err() != nil
	if f.showPlan && f.output.format != "text" {
		a.printPlans(checked)
	}
	return a.publish(f.output, r)
}

// locateAdapters returns the targets that are files. An id has no dot or separator,
// so only a program in the current folder can look like one.
func locateAdapters(targets []string, exec bool) (files map[string]registry.Entry, paths []string, err error) {
	files = map[string]registry.Entry{}
	for _, target := range targets {
		if _, err := os.Stat(target); !strings.ContainsAny(target, `./\`) && (!exec || err != nil) {
			continue
		}
		if files[target], err = registry.Locate(target, exec); err != nil {
			return nil, nil, err
		}
		paths = append(paths, target)
	}
	return files, paths, nil
}
