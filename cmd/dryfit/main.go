// Command dryfit checks agent boards, coding-agent adapters and MCP servers,
// with no side effects, credentials or telemetry. Run `dryfit --help`.
package main

import (
	"os"

	"github.com/dryfit/dryfit/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
