package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var serve bool
	cmd := &cobra.Command{
		Use:   "demo [" + strings.Join(demo.Parts(), "|") + "]",
		Short: "See every check at work on local samples, offline",
		Long: `Take a short tour of the real checks, on samples on this machine: an MCP server,
its login, a made-up home, a board, an adapter, and a task on a fake agent. Name
a part to see more of it.

It needs no network, account or agent CLI, and leaves nothing behind.`,
		Example: `  dryfit demo
  dryfit demo login
  dryfit demo --serve`,
		ValidArgs: demo.Parts(),
		RunE: func(cmd *cobra.Command, args []string) error {
			part := strings.ToLower(strings.Join(args, " "))
			if len(args) > 0 && (serve || !slices.Contains(demo.Parts(), part)) {
				return usageError(cmd, "demo takes --serve, or one of %s", strings.Join(demo.Parts(), ", "))
			}
			tour := demo.Tour{Out: a.stdout, Style: a.style(), Dryfit: func(ctx context.Context, args []string, output io.Writer) int {
				return Run(ctx, args, strings.NewReader(""), output, output)
			}}
			if serve {
				return tour.Serve(cmd.Context())
			}
			return tour.Play(cmd.Context(), part)
		},
	}
	cmd.Flags().BoolVar(&serve, "serve", false, "keep the sample board up, and print the commands that check it")
	return cmd
}
