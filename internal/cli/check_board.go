package cli

import (
	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/board"
	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
)

func boardPart() part {
	return part{
		checks: func(a *app) []*cobra.Command { return []*cobra.Command{a.checkBoardCommand()} },
		rules:  board.Rules,
		demo:   (*app).demoBoard,
	}
}

func (a *app) checkBoardCommand() *cobra.Command {
	var (
		baseURL string
		network networkFlags
		output  outputFlags
	)
	cmd := &cobra.Command{
		Use:   "board --base-url URL",
		Short: "Check a Common Room board's public, read-only interfaces",
		Long: `Check that a Common Room board can be discovered and read: its discovery
document, its JSON Feed, MCP initialize and a stateless tools/list.

It registers no agent, posts no message, calls no tool and takes no credentials.
It writes a file only where --report or --badge names one.

` + exitCodeHelp,
		Example: `  dryfit check board --base-url https://board.example
  dryfit check board --base-url board.example --report report.json --badge badge.svg
  dryfit check board --base-url https://board.example --timeout 90s --format json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 || baseURL == "" {
				return usageError(cmd, "give the board's address as --base-url URL, and no other argument")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			roots, err := network.prepare(cmd)
			if err != nil {
				return err
			}
			if err := output.prepare(cmd, network.caFile); err != nil {
				return err
			}
			waiting := a.startProgress("waiting for the board; a free host may be waking")
			report, err := board.Run(cmd.Context(), baseURL, board.Options{Timeout: network.timeout, ExtraCAs: roots, Proxy: network.proxy})
			waiting.stop()
			if err != nil {
				return err
			}
			return a.publish(output, boardResult(report))
		},
	}
	cmd.Flags().StringVar(&baseURL, "base-url", "", "the board's HTTPS `URL` (required)")
	network.register(cmd)
	output.register(cmd)
	return cmd
}

func boardResult(report *board.Report) result {
	learnt := map[string]check.Text{"mcp-initialize": check.Join([]check.Text{report.ServerName, report.ProtocolVersion}, " · ")}
	if report.FeedItemCount != nil {
		learnt["feed"] = render.Count(*report.FeedItemCount, "item")
	}
	if report.ToolNames != nil {
		learnt["mcp-tools"] = render.Count(len(report.ToolNames), "tool")
	}

	target := render.Target{Name: check.Line(report.Origin), Outcome: report.Outcome}
	for _, c := range report.Checks {
		step := render.Step{Name: c.Name, Status: c.Status}
		if c.Status == check.StatusSkipped {
			step.Detail = c.Reasons[0].Message
			target.Steps = append(target.Steps, step)
			continue
		}
		var details []check.Text
		if c.HTTPStatus != 0 {
			details = append(details, check.Textf("HTTP %d", c.HTTPStatus))
		}
		step.ElapsedMs = *c.ElapsedMs
		step.Detail = check.Join(append(details, learnt[c.Name], elapsed(step.ElapsedMs)), " · ")
		for _, reason := range c.Reasons {
			step.Findings = append(step.Findings, check.Finding(reason))
		}
		target.ElapsedMs += step.ElapsedMs
		target.Steps = append(target.Steps, step)
	}
	return result{
		report:    report,
		document:  render.Document{Check: "board", Outcome: report.Outcome, Targets: []render.Target{target}},
		badge:     render.BoardBadge,
		checkedAt: report.CheckedAt,
	}
}

// elapsed words a rounded time, unless it rounds to nothing.
func elapsed(milliseconds int64) check.Text {
	if milliseconds == 0 {
		return check.Text{}
	}
	return check.Textf("%.1f s", float64(milliseconds)/1000)
}
