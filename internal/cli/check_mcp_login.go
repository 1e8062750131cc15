package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/safehttp/secret"
)

func (f *mcpFlags) registerLogin(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.options.LoginOnly, "login-only", false, "check how the server advertises its login, and not its tools")
	flags.BoolVar(&f.options.SameOrigin, "same-origin", false, "request no login metadata from another origin")
}

// withholdBadge drops --badge from a check of the login alone, since a badge vouches for the tools.
func (a *app) withholdBadge(f *mcpFlags) {
	if f.options.LoginOnly && f.output.badge != "" {
		fmt.Fprintln(a.stderr, "No badge is written, because --login-only does not check the tools. An existing one is left as it is.")
		f.output.badge = ""
	}
}

// nameHeaderFlag turns an error about a credential into a usage error of its flag.
func nameHeaderFlag(cmd *cobra.Command, err error) error {
	if unusable, ok := errors.AsType[*secret.CredentialError](err); ok {
		return usageError(cmd, "--header-env: %s", unusable)
	}
	return err
}
