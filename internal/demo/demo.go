// Package demo plays the scenes of `dryfit demo`: the real checks and commands, on
// samples on this machine.
package demo

import (
	"context"
	"fmt"
	"io"

	"github.com/dryfit/dryfit/check"
	"github.com/dryfit/dryfit/internal/render"
	"github.com/dryfit/dryfit/internal/result"
)

// Tour is one showing of the demo.
type Tour struct {
	Out   io.Writer
	Style render.Style
	// Dryfit runs a dryfit command line in this process, and returns its exit code.
	Dryfit func(ctx context.Context, args []string, output io.Writer) int
}

// Play shows every scene. It fails if one goes otherwise than it should.
func (t Tour) Play(ctx context.Context) error {
	for _, part := range []func(context.Context) error{t.board, t.mcp, t.login, t.adapters, t.runtime} {
		if err := part(ctx); err != nil {
			return fmt.Errorf("demo: %w", err)
		}
	}
	fmt.Fprintln(t.Out, "Every sample got the verdict that it should. Next: dryfit check mcp YOUR-URL")
	return nil
}

func (t Tour) heading(title string) {
	fmt.Fprintf(t.Out, "%s\n\n", t.Style.Bold("── "+title))
}

// showCheck runs a check and prints its result, which must have the wanted outcome.
func (t Tour) showCheck(ctx context.Context, title string, want check.Outcome, runCheck func(context.Context) error) error {
	run := new(result.Run)
	if err := runCheck(result.Into(ctx, run)); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	t.heading(title)
	if err := render.Write(t.Out, "text", run, t.Style); err != nil {
		return err
	}
	fmt.Fprintln(t.Out)
	if run.Outcome != want {
		return fmt.Errorf("%q came out %s, and should be %s", title, run.Outcome, want)
	}
	return nil
}
