package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/clients"
	"github.com/dryfit/dryfit/internal/mcp/lint"
	"github.com/dryfit/dryfit/internal/render"
)

func (a *app) clientsCommand() *cobra.Command {
	var format string
	names := clients.Names(clients.All())
	cmd := &cobra.Command{
		Use:   "clients [NAME]",
		Short: "Print what each MCP client cannot take",
		Long: `Print what each client, or the one that you name, does with an unusual server.
Each line has the effect, its cause and, in brackets, the sample that shows it.

"Measured" means that the real client was run on those samples, at the version
and date shown. "Read" means that it was never run, and that its rules come from
source code and public reports.`,
		Example: `  dryfit clients codex
  dryfit clients --format json`,
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			records := clients.All()
			if len(args) > 0 {
				if err := exactArgs("NAME")(cmd, args); err != nil {
					return err
				}
				records = []*clients.Record{clients.Find(strings.ToLower(args[0]))}
			}
			if records[0] == nil {
				const problem = "there is no client %q; choose from %s"
				return usageError(cmd, problem, check.Name(args[0]), strings.Join(names, ", "))
			}
			return a.printProfiles(records, format)
		},
	}
	choiceFlag(cmd, cmd.Flags(), &format, "format", "what to print", "text", "json", "markdown")
	return cmd
}

func (a *app) printProfiles(records []*clients.Record, format string) error {
	rules := lint.TraitRules()
	profiles := make([]render.Profile, len(records))
	for i, record := range records {
		profiles[i] = render.ProfileOf(record, rules)
	}
	switch format {
	case "json":
		return render.JSON(a.stdout, profiles)
	case "markdown":
		return render.ProfilesMarkdown(a.stdout, profiles)
	}
	return render.ProfilesText(a.stdout, profiles, a.style())
}
