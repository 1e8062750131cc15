package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dryfit/dryfit/internal/kit"
	"github.com/dryfit/dryfit/internal/result"
	"github.com/dryfit/dryfit/internal/sys"
)

func (a *app) adapterInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init PATH",
		Short: "Write a starter adapter that passes the check",
		Long: `Write a starter adapter: a manifest for a PATH that ends in .json, and a
JavaScript module for .mjs, .js or .cjs. The id comes from the file's name. An
existing file is never replaced.`,
		Example: `  dryfit adapter init my-cli.json
  dryfit adapter init my-cli.mjs`,
		Args: exactArgs("PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[0]
			text, id, ok := kit.Starter(path)
			if !ok {
				return usageError(cmd, "PATH must end in .json for a manifest, or in .mjs, .js or .cjs for a JavaScript module")
			}
			if _, err := os.Lstat(path); err == nil {
				return result.Errorf(result.InvalidInput, "%s already exists, and was left as it is", path)
			}
			if err := sys.WriteFile(path, []byte(text), 0o666); err != nil {
				return err
			}
			return a.reply(cmd, map[string]string{"path": path, "id": id}, func() {
				fmt.Fprintf(a.stdout, "Wrote the adapter %s to %s. Put in your CLI's command and arguments, then:\n", id, shownPath(path))
				fmt.Fprintf(a.stdout, "  dryfit check adapter %s --show-plan\n", shownPath(path))
			})
		},
	}
}

// shownPath quotes a path that has a space, or anything that a terminal would obey.
func shownPath(path string) string {
	if withoutControls(path) != path || strings.ContainsAny(path, "\n\t") {
		return strconv.Quote(path)
	}
	if strings.Contains(path, " ") {
		return `"` + path + `"`
	}
	return path
}
