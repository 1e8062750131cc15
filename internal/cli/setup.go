package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/adapter"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/jsondoc"
	"github.com/dryfit/dryfit/internal/kit/contract"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/sys"
)

func (a *app) setupCommand() *cobra.Command {
	return group("setup", "Set up a project's agents, so that they can be given tasks", a.setupConfigure(), a.setupShow())
}

func (a *app) setupConfigure() *cobra.Command {
	var request task.SetupRequest
	var command, arguments, options, scope string
	var signs contract.Signs
	var noEcho bool
	cmd := &cobra.Command{
		Use:   "configure --agent ID --adapter ID",
		Short: "Validate and detect an agent, then record it",
		Long: `Validate an agent's configuration, detect its command, and only then record it.

The adapter is recorded in the project. The command, arguments, options and signs go
to --scope, and the project's win over the user's, which win over the adapter's default.
What is not given stays as it is; --command '' removes the command.

The signs are --ready, --dialog and --no-echo. They tell dryfit when it may type to
a CLI whose screens it does not understand.
Each RE is a regular expression (RE2) for a row of the screen, without its borders.`,
		Example: `  dryfit setup configure --agent dev --adapter claude-code
  dryfit setup configure --agent dev --adapter generic-cli --command my-cli --args '["chat"]'
  dryfit setup configure --agent dev --adapter generic-cli --command my-cli --ready '^You:' --dialog '^Pick a model'`,
		Args: exactArgs(),
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, _ []string) error {
			request.Scope = task.Source(scope)
			if cmd.Flags().Changed("command") {
				request.Command = &command
			}
			if cmd.Flags().Changed("args") {
				request.Args = stringList(arguments)
				if request.Args == nil {
					return usageError(cmd, `--args must be a JSON array of strings, such as '["chat", "--quiet"]'`)
				}
			}
			if cmd.Flags().Changed("options") {
				var err error
				request.Options, err = jsonObject(options)
				if err != nil {
					return usageError(cmd, `--options must be a JSON object, such as '{"model": "small"}': %v`, err)
				}
			}
			if cmd.Flags().Changed("no-echo") {
				signs.Echo = new(!noEcho)
			}
			if signs.Dialogs != nil || signs.Ready != nil || signs.Echo != nil || request.ForgetSigns {
				request.Signs = &signs
			}
			agent, warnings, err := task.Configure(cmd.Context(), b, request)
			if err != nil {
				return err
			}
			a.warnAll(warnings)
			return a.reply(cmd, map[string]any{"agent": agent, "warnings": append([]string{}, warnings...)}, func() {
				a.showAgents([]task.Agent{agent})
				a.tell("Next: run `dryfit task create --agent %s --spec TEXT`", agent.ID)
			})
		}, "agent", "adapter"),
	}
	cmd.Flags().StringVar(&request.Agent, "agent", "", "your own `ID` for the agent, such as dev")
	cmd.Flags().StringVar(&request.Adapter, "adapter", "", "the `ID` of a built-in or registered adapter")
	cmd.Flags().StringVar(&command, "command", "", "the program `CMD` to start (default: the adapter's)")
	cmd.Flags().StringVar(&arguments, "args", "", "arguments for the adapter, as a `JSON` array")
	cmd.Flags().StringVar(&options, "options", "", "other members of the adapter's configuration, as a `JSON` object")
	cmd.Flags().StringArrayVar(&signs.Dialogs, "dialog", nil, "a pattern `RE` for a question of the CLI (repeatable)")
	cmd.Flags().StringArrayVar(&signs.Ready, "ready", nil, "a pattern `RE` for the CLI's input line (repeatable)")
	cmd.Flags().BoolVar(&noEcho, "no-echo", false, "the CLI draws nothing of its input; needs --ready")
	cmd.Flags().BoolVar(&request.ForgetSigns, "forget-signs", false, "drop the earlier --dialog, --ready and --no-echo")
	choiceFlag(cmd, cmd.Flags(), &scope, "scope", "where the command, arguments, options and signs are kept",
		string(task.User), string(task.Project))
	completeWith(cmd, "adapter", adapter.ReservedIDs())
	return cmd
}

func jsonObject(text string) (json.RawMessage, error) {
	document, err := sys.ParseJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	if document.Kind() != jsondoc.Object {
		return nil, fmt.Errorf("it is %s", document.Kind())
	}
	return json.RawMessage(document.Raw()), nil
}

// stringList returns nil unless text is a JSON array of strings.
func stringList(text string) []string {
	var items []*string
	if json.Unmarshal([]byte(text), &items) != nil || items == nil || slices.Contains(items, nil) {
		return nil
	}
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = *item
	}
	return list
}

func (a *app) setupShow() *cobra.Command {
	return &cobra.Command{
		Use:   "show",
		Short: "Show each agent's effective command, and where it comes from",
		Example: `  dryfit setup show
  dryfit setup show --root ../other-project --json`,
		Args: exactArgs(),
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, _ []string) error {
			agents, err := task.Agents(cmd.Context(), b)
			if err != nil {
				return err
			}
			return a.reply(cmd, map[string]any{"agents": agents}, func() { a.showAgents(agents) })
		}),
	}
}

func (a *app) showAgents(agents []task.Agent) {
	var rows [][]any
	for _, agent := range agents {
		var version check.Text
		if agent.Version != nil {
			version = *agent.Version
		}
		rows = append(rows, []any{agent.ID, agent.Adapter, check.Line(agent.Command), agent.CommandSource, version})
	}
	a.columns("AGENT\tADAPTER\tCOMMAND\tFROM\tVERSION", rows,
		"No agent is set up. Next: run `dryfit setup configure --agent dev --adapter ID`")
	for _, agent := range agents {
		if agent.Error != "" {
			a.tell("\nCannot start %s", agent.Error)
		}
	}
}
