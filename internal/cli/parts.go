package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/check"
)

// part is what one area of the product adds to the command. Any field may be nil.
type part struct {
	// checks returns its commands under `dryfit check`.
	checks func(*app) []*cobra.Command
	// commands returns its top-level commands.
	commands func(*app) []*cobra.Command
	// rules returns its entries of the catalogue.
	rules func() []check.Rule
	// demo runs its scenes of `dryfit demo`, and fails if one goes otherwise
	// than it should.
	demo func(*app, context.Context) error
}

// parts lists the areas in the order of the demo and of the catalogue.
func parts() []part {
	return []part{boardPart(), mcpPart(), adapterPart(), runtimePart()}
}
