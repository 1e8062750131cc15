package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
	"github.com/dryfit/dryfit/internal/sys"
)

func (a *app) taskCommand() *cobra.Command {
	return group("task", "Give an agent a task, and review its work",
		a.taskCreate(), a.taskDispatch(), a.taskDone(), a.taskReview(), a.taskAuthorize(), a.taskList(),
		a.onTask(&cobra.Command{
			Use:     "status ID",
			Short:   "Show a task, and what moves it on",
			Example: `  dryfit task status task-1`,
		}, func(c taskCall) (t task.Task, err error) {
			err = c.bus.Observe(func(tx *store.Tx) (err error) {
				t, err = task.Get(tx, c.id)
				return err
			})
			return t, err
		}),
		a.onTask(&cobra.Command{
			Use:     "stop ID",
			Short:   "Set a task aside; its one-shot is ended, and a session stays open",
			Example: `  dryfit task stop task-1`,
		},
			func(c taskCall) (task.Task, error) { return task.Stop(c.Context(), c.bus, c.id) }),
		a.onTask(&cobra.Command{
			Use:     "resume ID",
			Short:   "Take a stopped or failed task back to where it left off",
			Example: `  dryfit task resume task-1`,
		},
			func(c taskCall) (task.Task, error) { return task.Resume(c.bus, c.id) }),
	)
}

// taskCall is one run of a command that acts on a task.
type taskCall struct {
	*cobra.Command
	bus  *store.Bus
	id   string
	warn func(string)
}

// onTask completes a command that returns a task. Unless cmd has its own Args, it
// takes the task's id.
func (a *app) onTask(cmd *cobra.Command, act func(taskCall) (task.Task, error), required ...string) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = exactArgs("ID")
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, b *store.Bus, _ []string) error {
		warnings := []string{}
		t, err := act(taskCall{cmd, b, cmd.Flags().Arg(0), func(warning string) {
			warnings = append(warnings, warning)
			a.warnAll([]string{warning})
		}})
		if err != nil {
			return err
		}
		return a.reply(cmd, map[string]any{"task": t, "warnings": warnings}, func() { a.showTask(t) })
	}, required...)
	return cmd
}

func (a *app) showTask(t task.Task) {
	facts := fmt.Sprintf("%s is %s: round %d, agent %s", t.ID, t.Status, t.Round, t.AgentID)
	if t.SessionID != "" {
		facts += ", session " + string(t.SessionID)
	}
	if t.Commit != "" {
		facts += ", commit " + string(t.Commit)
	}
	if t.Release != nil {
		facts += ", release authorized"
	}
	if t.Error != "" {
		facts += "\nCause: " + t.Error
	}
	a.tell("%s\nNext: %s", facts, t.NextStep())
}

func (a *app) taskCreate() *cobra.Command {
	var agent, spec, file string
	cmd := a.onTask(&cobra.Command{
		Use:     "create --agent ID (--spec TEXT | --spec-file FILE)",
		Short:   "Create a task for an agent",
		Example: `  dryfit task create --agent dev --spec "Add a --quiet flag"`,
		Args:    exactArgs(),
	}, func(c taskCall) (task.Task, error) {
		if err := requireOneFlag(c.Command, "spec", "spec-file"); err != nil {
			return task.Task{}, err
		}
		if c.Flags().Changed("spec-file") {
			text, err := sys.Await(c.Context(), func() ([]byte, error) { return sys.ReadText(file, task.MaxText) })
			if c.Context().Err() != nil {
				return task.Task{}, c.Context().Err()
			}
			if err != nil {
				return task.Task{}, usageError(c.Command, "--spec-file: %v", err)
			}
			spec = string(text)
		}
		return task.Create(c.bus, agent, spec)
	}, "agent")
	cmd.Flags().StringVar(&agent, "agent", "", "the `ID` of the agent that is to do it")
	cmd.Flags().StringVar(&spec, "spec", "", "what to do, as `TEXT`")
	cmd.Flags().StringVar(&file, "spec-file", "", "a `FILE` that says what to do")
	return cmd
}

func (a *app) taskDispatch() *cobra.Command {
	var options task.Options
	cmd := a.onTask(&cobra.Command{
		Use:   "dispatch ID",
		Short: "Deliver a task's prompt to its agent, once",
		Long: `Open or reuse the agent's session, and deliver the task's prompt once. This starts
the real agent, with your environment and permissions.

If the agent shows a question, or no input box, the dispatch fails and leaves the
task ready. Answer with "dryfit session attach", and dispatch again. A question
with a text field can look like an input box, so declare any such question with
"dryfit setup configure --dialog".`,
		Example: `  dryfit task dispatch task-1 --wait 10m`,
	}, func(c taskCall) (task.Task, error) {
		if options.Wait < 0 {
			return task.Task{}, usageError(c.Command, "--wait cannot be negative")
		}
		const activity = "waiting for the agent"
		waiting := a.startProgress(activity)
		defer func() { waiting.stop() }()
		options.Warn = func(warning string) {
			waiting.stop()
			c.warn(warning)
			waiting = a.startProgress(activity)
		}
		return task.Dispatch(c.Context(), c.bus, c.id, options)
	})
	cmd.Flags().DurationVar(&options.Wait, "wait", 0, "wait up to `DURATION` for the round to be done")
	cmd.Flags().BoolVar(&options.OneShot, "one-shot", false, "run the agent once, without a terminal")
	return cmd
}

func (a *app) taskDone() *cobra.Command {
	var round int
	var commit string
	cmd := a.onTask(&cobra.Command{
		Use:     "done ID --round N",
		Short:   "Report a round as done; this is what the agent runs",
		Example: `  dryfit task done task-1 --round 1 --commit "$(git rev-parse HEAD)"`,
	},
		func(c taskCall) (task.Task, error) {
			t, err := task.Done(c.bus, c.id, round, commit)
			if err == nil && commit != "" && string(t.Commit) != commit {
				c.warn(fmt.Sprintf("round %d was already reported, so this commit was not recorded; it takes a new round", round))
			}
			return t, err
		}, "round")
	cmd.Flags().IntVar(&round, "round", 0, "the round `N` that the prompt named")
	cmd.Flags().StringVar(&commit, "commit", "", "the commit `SHA` that holds the work")
	return cmd
}

func (a *app) taskReview() *cobra.Command {
	var approve bool
	var feedback string
	cmd := a.onTask(&cobra.Command{
		Use:   "review ID (--approve | --request-changes TEXT)",
		Short: "Approve a round, or send it back with feedback",
		Example: `  dryfit task review task-1 --request-changes "Document it too"
  dryfit task review task-1 --approve`,
	},
		func(c taskCall) (task.Task, error) {
			if err := requireOneFlag(c.Command, "approve", "request-changes"); err != nil {
				return task.Task{}, err
			}
			if approve {
				return task.Approve(c.bus, c.id)
			}
			return task.RequestChanges(c.bus, c.id, feedback)
		})
	cmd.Flags().BoolVar(&approve, "approve", false, "accept the work; this authorizes no release")
	cmd.Flags().StringVar(&feedback, "request-changes", "", "begin another round, whose dispatch carries this `TEXT`")
	return cmd
}

func (a *app) taskAuthorize() *cobra.Command {
	var commit string
	cmd := a.onTask(&cobra.Command{
		Use:     "authorize-release ID --commit SHA",
		Short:   "Record that you allow the release of an approved task's commit",
		Example: `  dryfit task authorize-release task-1 --commit c0ffee1`,
	}, func(c taskCall) (task.Task, error) { return task.AuthorizeRelease(c.bus, c.id, commit) }, "commit")
	cmd.Flags().StringVar(&commit, "commit", "", "the task's commit `SHA`, exactly as it was reported")
	return cmd
}

func (a *app) taskList() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the project's tasks",
		Example: `  dryfit task list`,
		Args:    exactArgs(),
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, _ []string) error {
			var tasks []task.Task
			if err := b.Observe(func(tx *store.Tx) (err error) {
				tasks, err = task.All(tx)
				return err
			}); err != nil {
				return err
			}
			return a.reply(cmd, map[string]any{"tasks": tasks}, func() { a.showTasks(tasks) })
		}),
	}
}

func (a *app) showTasks(tasks []task.Task) {
	var rows [][]any
	for _, t := range tasks {
		release := ""
		if t.Release != nil {
			release = "authorized"
		}
		rows = append(rows, []any{t.ID, t.Status, t.Round, t.AgentID, t.Commit, release, t.Title})
	}
	a.columns("TASK\tSTATUS\tROUND\tAGENT\tCOMMIT\tRELEASE\tTITLE", rows, "There is no task. `dryfit task create` makes one.")
}
