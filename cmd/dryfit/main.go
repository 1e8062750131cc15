// Command dryfit checks agent boards, coding-agent adapters and MCP servers,
// with no side effects, account or telemetry. Run `dryfit --help`.
package main

import (
	"os"

	"github.com/dryfit/dryfit/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
