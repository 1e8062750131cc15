// Package demo plays the scenes of `dryfit demo`: the real checks and commands, on
// samples on this machine.
package demo

import (
	"context"
	"fmt"
	"io"
	"strings"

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

	// inFull adds the scenes that the short tour leaves out.
	inFull bool
}

// parts are in the order of the tour.
var parts = []struct {
	name string
	play func(Tour, context.Context) error
}{
	{"mcp", Tour.mcp}, {"call", Tour.call}, {"login", Tour.login}, {"doctor", Tour.doctor},
	{"board", Tour.board}, {"adapter", Tour.adapters}, {"runtime", Tour.runtime},
}

// Parts returns the names that [Tour.Play] takes.
func Parts() []string {
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	return names
}

// Play shows every scene of one of the [Parts], or the main scenes of all if
// partName is empty. It fails if a scene goes otherwise than it should.
func (t Tour) Play(ctx context.Context, partName string) error {
	t.inFull = partName != ""
	for _, part := range parts {
		if t.inFull && part.name != partName {
			continue
		}
		if err := part.play(t, ctx); err != nil {
			return fmt.Errorf("demo: %w", err)
		}
	}
	fmt.Fprintln(t.Out, "Every sample got the verdict that it should.")
	if !t.inFull {
		fmt.Fprintf(t.Out, "More of one part: dryfit demo %s\n", strings.Join(Parts(), "|"))
	}
	fmt.Fprintln(t.Out, "Next: dryfit check mcp YOUR-URL")
	return nil
}

func (t Tour) heading(title string) {
	fmt.Fprintf(t.Out, "%s\n\n", t.Style.Bold("── "+title))
}

// showCheck runs a check and prints its result, which must have the wanted outcome.
func (t Tour) showCheck(ctx context.Context, title string, want check.Outcome, runCheck func(context.Context, *result.Run) error) error {
	run := new(result.Run)
	if err := runCheck(ctx, run); err != nil {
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
