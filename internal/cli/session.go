package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/runtime/session"
	"github.com/dryfit/dryfit/internal/runtime/store"
	"github.com/dryfit/dryfit/internal/runtime/task"
)

func (a *app) sessionCommand() *cobra.Command {
	return group("session", "Run an agent on a terminal that stays open between commands",
		a.sessionOpen(), a.sessionWrite(), a.sessionRead(), a.sessionList(),
		a.onSession(&cobra.Command{
			Use:     "status ID",
			Short:   "Show a session's state",
			Example: `  dryfit session status ses-k3v7q2m5x4ab`,
		},
			func(_ *cobra.Command, b *store.Bus, id string) (s session.Session, err error) {
				err = b.Observe(func(tx *store.Tx) (err error) {
					s, err = session.Get(tx, id)
					return err
				})
				return s, err
			}),
		a.onSession(&cobra.Command{
			Use:     "attach ID",
			Short:   "Join a session's terminal, as for a trust or login dialog; Ctrl-] leaves it",
			Example: `  dryfit session attach ses-k3v7q2m5x4ab`,
		}, a.attach),
		a.sessionClose(),
	)
}

// onSession completes a command that takes a session's id and returns the session.
func (a *app) onSession(cmd *cobra.Command, act func(*cobra.Command, *store.Bus, string) (session.Session, error)) *cobra.Command {
	cmd.Args = exactArgs("ID")
	cmd.RunE = inProject(func(cmd *cobra.Command, b *store.Bus, args []string) error {
		s, err := act(cmd, b, args[0])
		if err != nil {
			return err
		}
		return a.reply(cmd, map[string]any{"session": s}, func() { a.showSession(s) })
	})
	return cmd
}

func (a *app) showSession(s session.Session) {
	if s.Ended() {
		a.tell("%s has %s: agent %s (%s) %s", s.ID, s.State, s.AgentID, check.Line(s.Command), s.Reason)
	} else {
		a.tell("%s is %s: agent %s (%s), process %d", s.ID, s.State, s.AgentID, check.Line(s.Command), s.PID)
	}
}

func (a *app) sessionOpen() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "open --agent ID",
		Short:   "Start an agent's session, or reuse a healthy one",
		Example: `  dryfit session open --agent dev`,
		Args:    exactArgs(),
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, _ []string) error {
			plan, err := task.Prepare(cmd.Context(), b, agent, "", task.AsSession)
			if err != nil {
				return err
			}
			a.warnAll(plan.Warnings)
			s, reused, err := session.Open(cmd.Context(), b, plan.Launch)
			if err == nil && !reused {
				s, err = session.Settle(cmd.Context(), b, s.ID)
			}
			if err != nil {
				return err
			}
			return a.reply(cmd, map[string]any{"session": s, "reused": reused, "warnings": append([]string{}, plan.Warnings...)}, func() {
				a.showSession(s)
				if reused {
					a.tell("It was open already, and is reused.")
				} else {
					a.tell("Next: run `dryfit session read %s`", s.ID)
				}
			})
		}, "agent"),
	}
	cmd.Flags().StringVar(&agent, "agent", "", "the `ID` of an agent that is set up")
	return cmd
}

func (a *app) sessionClose() *cobra.Command {
	return &cobra.Command{
		Use:     "close ID",
		Short:   "End a session's agent and all that it started",
		Example: `  dryfit session close ses-k3v7q2m5x4ab`,
		Args:    exactArgs("ID"),
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, args []string) error {
			s, err := session.Close(cmd.Context(), b, args[0])
			if err != nil {
				return err
			}
			warnings := []string{}
			if session.LostOutput(b, s) {
				warnings = append(warnings, "the agent has ended, but its output could not be saved: "+
					"the disk may be full, or its host was killed")
			}
			a.warnAll(warnings)
			return a.reply(cmd, map[string]any{"session": s, "warnings": warnings}, func() { a.showSession(s) })
		}),
	}
}

func (a *app) sessionWrite() *cobra.Command {
	var keys []string
	cmd := &cobra.Command{
		Use:   "write ID (TEXT | --key NAME...)",
		Short: "Type text into a session and submit it, or press keys",
		Long: `Type text into a session, and press Enter once the agent shows it.

One character is sent as a key, and "" is Enter alone. --key presses keys whatever
the screen shows.`,
		Example: `  dryfit session write ses-k3v7q2m5x4ab "Explain the last change"
  dryfit session write ses-k3v7q2m5x4ab -- "- a text that begins with a dash"
  dryfit session write ses-k3v7q2m5x4ab --key down --key enter`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case keys == nil:
				return exactArgs("ID", "TEXT")(cmd, args)
			case len(args) > 1:
				return usageError(cmd, "give either TEXT or --key, and look at the screen between the two")
			}
			return exactArgs("ID")(cmd, args)
		},
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, args []string) error {
			waiting := a.startProgress("waiting until the agent is ready")
			s, keyOnly, err := writeToSession(cmd.Context(), b, args, keys)
			waiting.stop()
			if err != nil {
				return err
			}
			return a.reply(cmd, map[string]any{"session": s, "keyOnly": keyOnly}, func() {
				if keyOnly {
					a.tell("Sent to agent %s as a key, with no Enter. Next: run `dryfit session read %s --screen`", s.AgentID, s.ID)
				} else {
					a.tell("Sent to agent %s. Next: run `dryfit session read %s`", s.AgentID, s.ID)
				}
			})
		}),
	}
	cmd.Flags().StringArrayVar(&keys, "key", nil, "press the key `NAME` (repeatable): "+strings.Join(session.KeyNames(), ", "))
	completeWith(cmd, "key", session.KeyNames())
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("put -- before a TEXT that begins with a dash: %w", flagError(cmd, err))
	})
	return cmd
}

func writeToSession(ctx context.Context, b *store.Bus, args, keys []string) (s session.Session, keyOnly bool, err error) {
	if keys != nil {
		s, err = session.Press(ctx, b, args[0], keys)
		return s, false, err
	}
	signs, err := task.SignsOf(b, args[0])
	if err != nil {
		return s, false, err
	}
	return session.Write(ctx, b, args[0], args[1], signs)
}

func (a *app) sessionRead() *cobra.Command {
	var query session.Query
	cmd := &cobra.Command{
		Use:   "read ID",
		Short: "Print what a session has shown, as redacted plain text",
		Example: `  dryfit session read ses-k3v7q2m5x4ab
  dryfit session read ses-k3v7q2m5x4ab --screen
  dryfit session read ses-k3v7q2m5x4ab --until "tests passed" --timeout 5m
  dryfit session read ses-k3v7q2m5x4ab --cursor 1024 --json`,
		Args: exactArgs("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := projectRoot(cmd)
			if err != nil {
				return err
			}
			if err := checkQuery(cmd, query); err != nil {
				return err
			}
			reading, err := session.Ask(cmd.Context(), root, args[0], query)
			if err != nil {
				return err
			}
			return a.reply(cmd, reading, func() {
				if reading.Truncated {
					fmt.Fprintln(a.stderr, "[earlier output is beyond the limit of what a session keeps]")
				}
				if reading.Output.Output != "" {
					a.tell("%s", strings.TrimSuffix(reading.Output.Output, "\n"))
				}
				fmt.Fprintf(a.stderr, "[%s; --cursor %d reads on from here]\n", reading.Session.State, reading.Cursor)
			})
		},
	}
	cmd.Flags().Int64Var(&query.Cursor, "cursor", 0, "print only what has appeared since the cursor `N` of an earlier read")
	cmd.Flags().BoolVar(&query.Screen, "screen", false, "print the present screen")
	cmd.Flags().StringVar(&query.Until, "until", "", "first wait until the output holds `TEXT`")
	cmd.Flags().DurationVar(&query.Timeout, "timeout", 30*time.Second, "fail if --until has waited for `DURATION`")
	return cmd
}

func checkQuery(cmd *cobra.Command, query session.Query) error {
	given := cmd.Flags().Changed
	switch {
	case query.Screen && given("cursor"):
		return usageError(cmd, "give either --screen or --cursor")
	case given("until") && strings.TrimSpace(query.Until) == "":
		return usageError(cmd, "--until needs a text")
	case given("timeout") && !given("until"):
		return usageError(cmd, "--timeout bounds the wait of --until, which is missing")
	case query.Timeout <= 0:
		return usageError(cmd, "--timeout must be more than zero")
	}
	return nil
}

func (a *app) attach(cmd *cobra.Command, b *store.Bus, id string) (session.Session, error) {
	in, isFile := a.stdin.(*os.File)
	if _, isTerminal := terminalWidth(a.stdout); !isTerminal || !isFile || !term.IsTerminal(int(in.Fd())) {
		return session.Session{}, usageError(cmd,
			"attach needs a terminal on stdin and stdout; in a script, use `dryfit session write` and `read`")
	}
	out := fileBehind(a.stdout)
	cooked, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return session.Session{}, fmt.Errorf("cannot take over this terminal: %w", err)
	}
	defer func() { _ = term.Restore(int(in.Fd()), cooked) }() // a terminal that is gone needs none
	return session.Attach(cmd.Context(), b, id, session.Terminal{In: in, Out: out, Size: func() (cols, rows int) {
		cols, rows, _ = term.GetSize(int(out.Fd())) // without a size, the session keeps its own
		return cols, rows
	}})
}

func (a *app) sessionList() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the project's sessions",
		Example: `  dryfit session list`,
		Args:    exactArgs(),
		RunE: inProject(func(cmd *cobra.Command, b *store.Bus, _ []string) error {
			var sessions []session.Session
			if err := b.Observe(func(tx *store.Tx) (err error) {
				sessions, err = session.All(tx)
				return err
			}); err != nil {
				return err
			}
			return a.reply(cmd, map[string]any{"sessions": sessions}, func() { a.showSessions(sessions) })
		}),
	}
}

func (a *app) showSessions(sessions []session.Session) {
	var rows [][]any
	for _, s := range sessions {
		kind := "terminal"
		if s.OneShot {
			kind = "one-shot"
		}
		rows = append(rows, []any{s.ID, s.State, s.AgentID, kind, s.PID, s.Reason})
	}
	a.columns("SESSION\tSTATE\tAGENT\tKIND\tPID\tEND", rows, "There is no session. `dryfit session open` starts one.")
}
