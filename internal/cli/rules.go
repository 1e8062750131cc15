package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/board"
	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/mcp/call"
	"github.com/dryfit/dryfit/internal/mcp/doctor"
	"github.com/dryfit/dryfit/internal/mcp/engine"
	"github.com/dryfit/dryfit/internal/render"
)

func rulesOfEveryCheck() []check.Rule {
	return slices.Concat(board.Rules(), engine.Rules(), doctor.Rules(), call.Rules(), kit.Rules())
}

// catalogue returns every rule once, although checks share some.
func catalogue() []check.Rule {
	var rules []check.Rule
	seen := map[string]bool{}
	for _, rule := range rulesOfEveryCheck() {
		if !seen[rule.ID] {
			seen[rule.ID] = true
			rules = append(rules, rule)
		}
	}
	return rules
}

func (a *app) rulesCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "Print the rules behind the findings",
		Long: `Print the catalogue of rules: id, level, requirement, source and fix.

ID is one rule, or an area: the part of an id before its dot.`,
		Example: `  dryfit rules
  dryfit rules http.redirect-origin
  dryfit rules client --format json`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return ruleIDs(catalogue()), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			rules := catalogue()
			if len(args) > 0 {
				if err := exactArgs("ID")(cmd, args); err != nil {
					return err
				}
				rules = slices.DeleteFunc(rules, func(rule check.Rule) bool {
					area, _, _ := strings.Cut(rule.ID, ".")
					return !strings.EqualFold(rule.ID, args[0]) && !strings.EqualFold(area, args[0])
				})
				if len(rules) == 0 {
					return usageError(cmd, "no rule or area is called %q; `dryfit rules` lists them all", check.Name(args[0]))
				}
			}
			switch format {
			case "json":
				return render.JSON(a.stdout, rules)
			case "markdown":
				return render.RulesMarkdown(a.stdout, rules)
			}
			return render.RulesText(a.stdout, rules, a.style())
		},
	}
	choiceFlag(cmd, cmd.Flags(), &format, "format", "what to print", "text", "json", "markdown")
	return cmd
}

func ruleIDs(rules []check.Rule) []string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = rule.ID
	}
	return ids
}
