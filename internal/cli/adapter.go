package cli

import (
	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/adapter/adaptertest"
)

const trustHelp = `An adapter is trusted code: it runs with your permissions, and validation is no
sandbox. Use only files that you would run yourself.`

func adapterPart() part {
	return part{
		checks:   func(a *app) []*cobra.Command { return []*cobra.Command{a.checkAdapterCommand()} },
		commands: func(a *app) []*cobra.Command { return []*cobra.Command{a.adapterCommand()} },
		rules:    adaptertest.Rules,
		demo:     (*app).demoAdapters,
	}
}

func (a *app) adapterCommand() *cobra.Command {
	cmd := group("adapter", "Start, register, list and remove adapters",
		a.adapterInitCommand(), a.adapterRegisterCommand(), a.adapterListCommand(), a.adapterRemoveCommand())
	cmd.Long = "An adapter tells dryfit how to find and start one coding-agent CLI.\n\n" + trustHelp
	jsonFlag(cmd)
	return cmd
}
