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
		Long: `Print the profile of each client, or of one: its version, the date and the kind
of the evidence, and each trait of a server with its effect and, in brackets,
the fixture that shows it.`,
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
