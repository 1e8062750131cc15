package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
)

func (a *app) inspectCommand() *cobra.Command {
	var taskID string
	cmd := &cobra.Command{
		Use:   "inspect",
		Short: "Show a project's tasks, sessions, messages and timeline, changing nothing",
		Example: `  dryfit inspect
  dryfit inspect --task task-1 --json`,
		Args: exactArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := projectRoot(cmd)
			if err != nil {
				return err
			}
			report, err := task.Inspect(root, taskID)
			if err != nil {
				return err
			}
			return a.reply(cmd, report, func() { a.showInspection(report) })
		},
	}
	cmd.Flags().StringVar(&taskID, "task", "", "show only what concerns the task `ID`")
	return cmd
}

func (a *app) showInspection(report task.Report) {
	a.showTasks(report.Tasks)
	a.tell("")
	a.showSessions(report.Sessions)
	a.tell("")
	var rows [][]any
	for _, m := range report.Messages {
		rows = append(rows, []any{m.Type, m.TaskID, m.Round, m.From + " → " + m.To, cmp.Or(m.Text.String(), m.Commit)})
	}
	a.columns("MESSAGE\tTASK\tROUND\tFROM → TO\tCONTENT", rows, "There is no message.")
	a.tell("")
	rows = nil
	for _, e := range report.Events {
		about := cmp.Or(e.TaskID, e.SessionID, e.AgentID)
		rows = append(rows, []any{e.Sequence, e.Timestamp.Format(time.DateTime), about, check.Line(narrate(e))})
	}
	a.columns("#\tTIME (UTC)\tABOUT\tWHAT HAPPENED", rows, "The journal is empty.")
	if report.Truncated {
		a.tell("\nOlder entries are beyond the limit of %d. %s holds them all.", task.ReportLimit, store.Folder)
	}
}

// narrations word each type of event, with its data in braces.
var narrations = map[string]string{
	"AGENT_CONFIGURED":    "set up with adapter {adapter} (command: {commandSource})",
	"SESSION_STARTING":    "starting for agent {agent}",
	"SESSION_STARTED":     "running as process {pid}",
	"SESSION_EXITED":      "ended: agent {agent} {reason}",
	"SESSION_FAILED":      "failed: agent {agent} {reason}",
	"TASK_CREATED":        "created for agent {agent}: {title}",
	"TASK_DISPATCHED":     "round {round} dispatched",
	"PROMPT_DELIVERED":    "prompt delivered to {session}",
	"PROMPT_WITHHELD":     "prompt withheld from {session}, which was not ready for it",
	"IMPLEMENTATION_DONE": "round {round} reported as done, commit {commit}",
	"CHANGES_REQUESTED":   "changes requested; round {round} begins",
	"REVIEW_APPROVED":     "round {round} approved",
	"RELEASE_AUTHORIZED":  "release of {commit} authorized",
	"TASK_FAILED":         "failed: {error}",
	"TASK_STOPPED":        "stopped",
	"TASK_RESUMED":        "resumed as {status}",
}

func narrate(event store.Event) string {
	pairs := []string{"{agent}", event.AgentID, "{session}", event.SessionID}
	for key, value := range event.Data {
		switch number := value.(type) {
		case nil:
			value = "none"
		case float64:
			value = int64(number)
		}
		pairs = append(pairs, "{"+key+"}", fmt.Sprint(value))
	}
	return strings.NewReplacer(pairs...).Replace(cmp.Or(narrations[event.Type], event.Type))
}
