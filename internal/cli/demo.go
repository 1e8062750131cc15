package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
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
			if serve {
				return a.demoServe(cmd.Context())
			}
			for _, p := range parts() {
				if p.demo == nil {
					continue
				}
				if err := p.demo(a, cmd.Context()); err != nil {
					return fmt.Errorf("demo: %w", err)
				}
			}
			fmt.Fprintln(a.stdout, "Every sample got the verdict that it should. Next: dryfit check mcp YOUR-URL")
			return nil
		},
	}
	cmd.Flags().BoolVar(&serve, "serve", false, "keep the sample board up, and print the commands that check it")
	return cmd
}

// scene starts one scene of the demo.
func (a *app) scene(title string) {
	fmt.Fprintf(a.stdout, "%s\n\n", a.style().Bold("── "+title))
}

// showScene prints the result of a check in the demo, which fails unless the
// outcome is the wanted one.
func (a *app) showScene(title string, r result, want check.Outcome) error {
	a.scene(title)
	if err := a.print("text", r); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout)
	if got := r.document.Outcome; got != want {
		return fmt.Errorf("%q came out %s, and should be %s", title, got, want)
	}
	return nil
}
