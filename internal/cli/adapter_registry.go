package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/kit/contract"
)

func (a *app) adapterRegisterCommand() *cobra.Command {
	var exec bool
	cmd := &cobra.Command{
		Use:   "register PATH",
		Short: "Add a local adapter to your configuration",
		Long: `Load the adapter at PATH, validate its descriptor, and add the path to your user
configuration. A failure changes nothing.

PATH is one regular local file: a manifest (.json), a JavaScript module (.mjs,
.js, .cjs) or, with --exec, a program. It may hold no symbolic link, junction or
hard link. dryfit scans no folder and downloads nothing.

` + trustHelp,
		Example: `  dryfit adapter register ./my-cli.json
  dryfit adapter register --exec ./my-adapter --json`,
		Args: exactArgs("PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			added, config, err := kit.Register(cmd.Context(), args[0], exec)
			if err != nil {
				return fmt.Errorf("nothing was registered: %w", err)
			}
			return a.reply(cmd, map[string]any{
				"path": config.Path, "configuredPaths": config.ConfiguredPaths(),
				"adapter": map[string]any{"path": added.Path, "descriptor": added.Definition},
			}, func() {
				fmt.Fprintf(a.stdout, "Registered %s from %s.\n", added.Definition.ID, shownPath(added.Path))
				fmt.Fprintf(a.stdout,
					"It is trusted from now on, and runs with your permissions. Check it with:\n  dryfit check adapter %s\n", added.Definition.ID)
			})
		},
	}
	cmd.Flags().BoolVar(&exec, "exec", false, "PATH is a program that speaks the adapter protocol")
	return cmd
}

func (a *app) adapterRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove PATH",
		Short:   "Take a registered adapter out of your configuration",
		Long:    "Take PATH out of your user configuration. The file is neither run nor deleted,\nand need not exist.",
		Example: `  dryfit adapter remove ./my-cli.json`,
		Args:    exactArgs("PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			removed, config, err := kit.Remove(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.reply(cmd, map[string]any{"path": config.Path, "removedPath": removed, "configuredPaths": config.ConfiguredPaths()}, func() {
				fmt.Fprintf(a.stdout, "%s is no longer registered. The file was not touched.\n", shownPath(removed))
			})
		},
	}
}

// listedAdapter is a registered adapter in JSON. A broken one has only a path, a
// kind and an error.
type listedAdapter struct {
	Path string   `json:"path"`
	Kind kit.Kind `json:"kind,omitempty"`
	*adapter.Definition
	Error *listedError `json:"error,omitempty"`
}

type listedError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (a *app) adapterListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the built-in and registered adapters",
		Long:  "List the built-in and registered adapters. Each registered one is loaded, which\nruns its code, and one that does not load is shown with the reason.",
		Example: `  dryfit adapter list
  dryfit adapter list --json`,
		Args: exactArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := kit.ReadConfig()
			if err != nil {
				return err
			}
			registered := []listedAdapter{}
			for _, listing := range kit.Describe(cmd.Context(), config.Adapters) {
				listed := listedAdapter{Path: listing.Path, Kind: listing.Kind(), Definition: &listing.Definition}
				if coded, ok := errors.AsType[codedError](listing.Err); ok {
					listed.Definition, listed.Error = nil, &listedError{coded.ErrorCode(), withoutControls(coded.Error())}
				}
				registered = append(registered, listed)
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			var builtins []adapter.Definition
			for _, descriptor := range contract.Builtins() {
				builtins = append(builtins, descriptor.Definition())
			}
			return a.reply(cmd, map[string]any{
				"path": config.Path, "adapters": registered, "builtins": builtins, "configuredPaths": config.ConfiguredPaths(),
			}, func() { a.printAdapters(builtins, registered) })
		},
	}
}

func (a *app) printAdapters(builtins []adapter.Definition, registered []listedAdapter) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tLAUNCH\tSOURCE")
	for _, definition := range builtins {
		fmt.Fprintf(table, "%s\t%s\t%s\n", definition.ID, launchKinds(definition.Capabilities), kit.Builtin)
	}
	for _, listed := range registered {
		if listed.Error == nil {
			fmt.Fprintf(table, "%s\t%s\t%s\n", listed.ID, launchKinds(listed.Capabilities), shownPath(listed.Path))
		}
	}
	_ = table.Flush() // as with any other line of output
	for _, listed := range registered {
		if listed.Error != nil {
			fmt.Fprintf(a.stdout, "\n%s %s does not load\n  %s\n", a.style().Mark(check.StatusFailed), shownPath(listed.Path), listed.Error.Message)
		}
	}
	if len(registered) == 0 {
		fmt.Fprintln(a.stdout, "\nNone is registered. Start your own with: dryfit adapter init my-cli.json")
	}
}

func launchKinds(declared adapter.Capabilities) string {
	switch {
	case !declared.PersistentSession:
		return "one-shot"
	case !declared.OneShotLaunch:
		return "session"
	}
	return "one-shot, session"
}
