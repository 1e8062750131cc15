package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/runtime/store"
)

func (a *app) runtimeCommands() []*cobra.Command {
	commands := []*cobra.Command{a.setupCommand(), a.taskCommand(), a.sessionCommand(), a.inspectCommand()}
	for _, cmd := range commands {
		jsonFlag(cmd)
		cmd.PersistentFlags().String("root", "", "the project's folder `DIR` (default: the enclosing Git repository)")
		_ = cmd.MarkPersistentFlagDirname("root") // the flag exists
	}
	return commands
}

// projectRoot returns the value of --root. An empty one, as from an unset shell
// variable, must not quietly mean the default.
func projectRoot(cmd *cobra.Command) (string, error) {
	flag := cmd.Flag("root")
	if flag.Changed && flag.Value.String() == "" {
		return "", usageError(cmd, "--root needs a folder")
	}
	return flag.Value.String(), nil
}

// inProject returns the RunE of a command that needs the given flags and the
// project's state.
func inProject(run func(cmd *cobra.Command, b *store.Bus, args []string) error, required ...string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		for _, flag := range required {
			if !cmd.Flags().Changed(flag) {
				return usageError(cmd, "--%s is missing", flag)
			}
		}
		root, err := projectRoot(cmd)
		if err != nil {
			return err
		}
		b, err := store.Open(root)
		if err != nil {
			return err
		}
		return run(cmd, b, args)
	}
}

// requireOneFlag fails unless exactly one of two flags is given.
func requireOneFlag(cmd *cobra.Command, first, second string) error {
	if cmd.Flags().Changed(first) == cmd.Flags().Changed(second) {
		return usageError(cmd, "give either --%s or --%s", first, second)
	}
	return nil
}

// tell prints a line for people. The state can be edited, so none of it is trusted
// with the terminal.
func (a *app) tell(format string, args ...any) {
	fmt.Fprintln(a.stdout, withoutControls(fmt.Sprintf(format, args...)))
}

// warnAll prints warnings on stderr, where they cannot disturb the JSON.
func (a *app) warnAll(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(a.stderr, "dryfit: warning: %s\n", withoutControls(warning))
	}
}

// columns prints rows under a heading of tab-separated names, or else a hint.
func (a *app) columns(heading string, rows [][]any, hint string) {
	if len(rows) == 0 {
		a.tell("%s", hint)
		return
	}
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Join(strings.Fields(withoutControls(fmt.Sprint(cell))), " ")
			if cells[i] == "" {
				cells[i] = "-"
			}
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // into memory
	first, rest, _ := strings.Cut(aligned.String(), "\n")
	fmt.Fprint(a.stdout, a.style().Dim(first), "\n", rest)
}
