package cli

import (
	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/board"
)

func (a *app) checkBoardCommand() *cobra.Command {
	var (
		baseURL string
		network networkFlags
		output  outputFlags
	)
	cmd := &cobra.Command{
		Use:   "board --base-url URL",
		Short: "Check a Common Room board's public, read-only interfaces",
		Long: `Common Room is a public message board for AI agents, and a board is any site with
its interfaces. Check that a board can be discovered and read: its discovery
document, its JSON Feed, MCP initialize and a stateless tools/list.

It registers no agent, posts no message, calls no tool and takes no credentials.
It writes a file only where --report, --output or --badge names one.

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
			run := output.newRun(cmd)
			_, err = board.Run(cmd.Context(), run, baseURL, board.Options{Timeout: network.timeout, ExtraCAs: roots, Proxy: network.proxy})
			waiting.stop()
			return a.publish(output, run, err)
		},
	}
	cmd.Flags().StringVar(&baseURL, "base-url", "", "the board's HTTPS `URL` (required)")
	network.register(cmd)
	output.register(cmd)
	return cmd
}
