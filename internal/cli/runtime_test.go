package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestAdapterAndRuntimeCommandsHaveExamples(t *testing.T) {
	root := &cobra.Command{Use: "dryfit"}
	root.AddCommand(append(adapterPart().commands(&app{}), runtimePart().commands(&app{})...)...)
	for queue := []*cobra.Command{root}; len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		if cmd := queue[0]; !cmd.HasSubCommands() && !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
}
