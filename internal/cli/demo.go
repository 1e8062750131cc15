package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var serve bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See every check at work on local samples, offline",
		Long: `Run the real checks against samples on this machine: a board, an MCP server and
the built-in adapters, each beside a faulty one, and then a task on a fake agent.

It needs no network, account or agent CLI, and leaves nothing behind.`,
		Example: `  dryfit demo
  dryfit demo --serve`,
		Args: exactArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			tour := demo.Tour{Out: a.stdout, Style: a.style(), Dryfit: func(ctx context.Context, args []string, output io.Writer) int {
				return Run(ctx, args, strings.NewReader(""), output, output)
			}}
			if serve {
				return tour.Serve(cmd.Context())
			}
			return tour.Play(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&serve, "serve", false, "keep the sample board up, and print the commands that check it")
	return cmd
}
