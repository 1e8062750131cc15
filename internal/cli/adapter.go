package cli

import (
	"github.com/spf13/cobra"
)

const trustHelp = `An adapter is trusted code: it runs with your permissions, and validation is no
sandbox. Use only files that you would run yourself.`

func (a *app) adapterCommand() *cobra.Command {
	cmd := group("adapter", "Start, test, register, list and remove adapters",
		a.adapterInitCommand(), a.adapterRunCommand(), a.adapterRegisterCommand(), a.adapterListCommand(), a.adapterRemoveCommand())
	cmd.Long = "An adapter tells dryfit how to find and start one coding-agent CLI.\n\n" + trustHelp
	jsonFlag(cmd)
	return cmd
}
